"""A front, a back and a spare slot. It starts with one slot, and grows through add."""

from typing import Generic, TypeVar

from fixed_array import FixedArray

T = TypeVar("T")


class ArrayQueue(Generic[T]):
    """Empty when front equals back."""

    def __init__(self) -> None:
        self._reset(1)

    def _reset(self, slots: int) -> None:
        self.slots: FixedArray[T] = FixedArray(slots)
        self.front = self.back = 0

    def _refill(self, source: "ArrayQueue[T]", slots: int) -> None:
        old, front, length = source.slots, source.front, source.get_length()
        self._reset(slots)
        for place in range(length):
            self.add(old[(front + place) % len(old)])

    def add(self, item: T) -> None:
        """Grow if only the spare slot is left."""
        if self.get_length() == len(self.slots) - 1:
            self._refill(self, 2 * len(self.slots))
        self.slots[self.back] = item
        self.back = (self.back + 1) % len(self.slots)

    def remove(self) -> None:
        """Let get_front raise the error."""
        self.get_front()
        self.front = (self.front + 1) % len(self.slots)

    def get_front(self) -> T:
        """The oldest item."""
        if self.front == self.back:
            raise IndexError
        return self.slots[self.front]

    def get_length(self) -> int:
        """From front to back."""
        return (self.back - self.front) % len(self.slots)

    def copy(self) -> "ArrayQueue[T]":
        """Assign to a new queue."""
        twin: ArrayQueue[T] = ArrayQueue()
        twin.assign(self)
        return twin

    def assign(self, other: "ArrayQueue[T]") -> None:
        """Add the other's items, one by one."""
        self._refill(other, len(other.slots))
