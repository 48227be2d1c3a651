"""A first-in, first-out queue, kept in one circular FixedArray."""

from typing import Generic, TypeVar

from fixed_array import FixedArray

# T stands for the type of the items, whatever it is. With Generic[T] below, you can
# write ArrayQueue[int] for a queue of ints. Both are only hints: they change nothing
# when the program runs, and you need not use them.
T = TypeVar("T")

FIRST_CAPACITY = 8


class ArrayQueue(Generic[T]):
    """A queue whose items wrap round from the end of its array to the beginning."""

    def __init__(self) -> None:
        """Make an empty queue, with any capacity from 1 to 1,024.

        Cost: constant.
        Example: ArrayQueue().get_length() is 0.
        """
        self._array: FixedArray[T] = FixedArray(FIRST_CAPACITY)
        self._front = 0  # the slot of the oldest item
        self._length = 0

    def add(self, item: T) -> None:
        """Put an item at the back. If the array is full, first double it.

        Cost: constant, moving no other item; one step an item when it doubles.
        Example: after add(1) and add(2), the front is 1 and the length is 2.
        """
        if self._length == len(self._array):
            self._array = self._unwrapped(2 * len(self._array))
            self._front = 0
        self._array[self._slot_of(self._length)] = item
        self._length += 1

    def remove(self) -> None:
        """Drop the item at the front. Nothing is returned.

        Errors: IndexError if the queue is empty.
        Cost: constant, moving no other item.
        Example: after add(1), add(2) and remove(), the front is 2.
        """
        if self._length == 0:
            raise IndexError("remove from an empty queue")
        self._front = self._slot_of(1)
        self._length -= 1

    def get_front(self) -> T:
        """Return the item at the front, and leave it there.

        Errors: IndexError if the queue is empty.
        Cost: constant.
        Example: after add(1) and add(2), get_front() is 1, however often you ask.
        """
        if self._length == 0:
            raise IndexError("an empty queue has no front")
        return self._array[self._front]

    def get_length(self) -> int:
        """Return the number of items in the queue.

        Cost: constant.
        Example: after add(1), add(2) and remove(), it is 1.
        """
        return self._length

    def copy(self) -> "ArrayQueue[T]":
        """Return a new queue with the same items, in an array of its own.

        Cost: at most one step a slot.
        Example: after other = queue.copy(), other.add(3) leaves queue as it was.
        """
        twin: ArrayQueue[T] = ArrayQueue()
        twin.assign(self)
        return twin

    def assign(self, other: "ArrayQueue[T]") -> None:
        """Replace this queue's items with other's, in an array of its own.

        queue.assign(queue) changes nothing.
        Cost: at most one step a slot.
        Example: after queue.assign(other), other.remove() leaves queue as it was.
        """
        self._array = other._unwrapped(len(other._array))
        self._front = 0
        self._length = other._length

    def _slot_of(self, place: int) -> int:
        """Return the slot of the item that is this many places behind the front."""
        return (self._front + place) % len(self._array)

    def _unwrapped(self, capacity: int) -> FixedArray[T]:
        """Return a new array that holds the items in order, from slot 0."""
        array: FixedArray[T] = FixedArray(capacity)
        for place in range(self._length):
            array[place] = self._array[self._slot_of(place)]
        return array
