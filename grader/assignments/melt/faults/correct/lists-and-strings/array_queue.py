"""Has 1,024 slots, grows one step early, clears as it goes, and copies every slot."""

from typing import Any

from fixed_array import FixedArray

CAPACITY = 1024


class ArrayQueue:
    """Counts adds and removes; a count's slot is its remainder."""

    def __class_getitem__(cls, _: object) -> type:
        return cls

    def __init__(self) -> None:
        self.array: FixedArray[Any] = FixedArray(CAPACITY)
        self.adds = self.removes = 0

    def add(self, item: Any) -> None:
        """Store, then grow if that filled the array."""
        self.array[self.adds % len(self.array)] = item
        self.adds += 1
        if self.get_length() == len(self.array):
            old, self.array = self.array, FixedArray(len(self.array) * 2)
            for count in range(self.removes, self.adds):
                self.array[count % len(self.array)] = old[count % len(old)]

    def remove(self) -> None:
        """Clear the slot."""
        self.get_front()
        self.array[self.removes % len(self.array)] = None
        self.removes += 1

    def get_front(self) -> Any:
        """The oldest item."""
        if self.adds == self.removes:
            raise IndexError("empty")
        return self.array[self.removes % len(self.array)]

    def get_length(self) -> int:
        """Adds less removes."""
        return self.adds - self.removes

    def copy(self) -> "ArrayQueue":
        """Assign to a new queue."""
        twin = ArrayQueue()
        twin.assign(self)
        return twin

    def assign(self, other: "ArrayQueue") -> None:
        """Copy slot for slot."""
        if other is not self:
            self.array = FixedArray(len(other.array))
            for slot in range(len(other.array)):
                self.array[slot] = other.array[slot]
            self.adds, self.removes = other.adds, other.removes
