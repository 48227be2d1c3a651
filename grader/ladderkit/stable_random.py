"""Random choices that are the same for a seed on every version of Python."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class StableRandom:
    """A seeded source of random choices.

    It is built on `random()` alone, the one method whose sequence Python promises to keep.
    """

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Return a whole number from low to high, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        """Return one of the items."""
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Return a new list of the items, in random order."""
        return sorted(items, key=lambda _: self._random())

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """Return `count` of the items in random order, or all of them if there are fewer."""
        return self.shuffled(items)[:count]

    def word(self, letters: Sequence[str], length: int) -> str:
        """Return a string of `length` random picks from `letters`."""
        return "".join(self.pick(letters) for _ in range(length))
