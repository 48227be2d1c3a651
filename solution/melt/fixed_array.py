"""Provided: an array that cannot grow. Grading uses a clean copy of this file."""

from typing import Any, Generic, TypeVar

T = TypeVar("T")


class FixedArray(Generic[T]):
    """A row of slots. It offers a[i], a[i] = x and len(a), and nothing else.

    Every slot starts as None. An index runs from 0 to len(a) - 1: there are no
    negative indexes, no slices and no for loops over the array.
    """

    __slots__ = ("__items",)
    __iter__ = None

    def __init__(self, capacity: int) -> None:
        if capacity < 0:
            raise ValueError(f"a FixedArray cannot have {capacity} slots")
        self.__items: list[Any] = [None] * capacity

    def __len__(self) -> int:
        return len(self.__items)

    def __getitem__(self, index: int) -> T:
        item: T = self.__items[self.__checked(index)]
        return item

    def __setitem__(self, index: int, item: T | None) -> None:
        self.__items[self.__checked(index)] = item

    def __checked(self, index: int) -> int:
        if not isinstance(index, int):
            kind = type(index).__name__
            raise TypeError(f"a FixedArray index must be an int, not {kind}")
        if not 0 <= index < len(self.__items):
            raise IndexError(f"no slot {index} in a FixedArray of {len(self.__items)}")
        return index
