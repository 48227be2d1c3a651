"""A first-in, first-out queue, kept in one circular FixedArray."""

from typing import Generic, TypeVar

from fixed_array import FixedArray

# T stands for the type of the items, whatever it is. With Generic[T] below, you can
# write ArrayQueue[int] for a queue of ints. Both are only hints: they change nothing
# when the program runs, and you need not use them.
T = TypeVar("T")


class ArrayQueue(Generic[T]):
    """A queue whose items wrap round from the end of its array to the beginning."""

    def __init__(self) -> None:
        """Make an empty queue, with any capacity from 1 to 1,024.

        Cost: constant.
        Example: ArrayQueue().get_length() is 0.
        """
        raise NotImplementedError("ArrayQueue.__init__")

    def add(self, item: T) -> None:
        """Put an item at the back. If the array is full, first double it.

        Cost: constant, moving no other item; one step an item when it doubles.
        Example: after add(1) and add(2), the front is 1 and the length is 2.
        """
        raise NotImplementedError("ArrayQueue.add")

    def remove(self) -> None:
        """Drop the item at the front. Nothing is returned.

        Errors: IndexError if the queue is empty.
        Cost: constant, moving no other item.
        Example: after add(1), add(2) and remove(), the front is 2.
        """
        raise NotImplementedError("ArrayQueue.remove")

    def get_front(self) -> T:
        """Return the item at the front, and leave it there.

        Errors: IndexError if the queue is empty.
        Cost: constant.
        Example: after add(1) and add(2), get_front() is 1, however often you ask.
        """
        raise NotImplementedError("ArrayQueue.get_front")

    def get_length(self) -> int:
        """Return the number of items in the queue.

        Cost: constant.
        Example: after add(1), add(2) and remove(), it is 1.
        """
        raise NotImplementedError("ArrayQueue.get_length")

    def copy(self) -> "ArrayQueue[T]":
        """Return a new queue with the same items, in an array of its own.

        Cost: at most one step a slot.
        Example: after other = queue.copy(), other.add(3) leaves queue as it was.
        """
        raise NotImplementedError("ArrayQueue.copy")

    def assign(self, other: "ArrayQueue[T]") -> None:
        """Replace this queue's items with other's, in an array of its own.

        queue.assign(queue) changes nothing.
        Cost: at most one step a slot.
        Example: after queue.assign(other), other.remove() leaves queue as it was.
        """
        raise NotImplementedError("ArrayQueue.assign")
