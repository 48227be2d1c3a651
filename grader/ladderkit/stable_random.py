"""Random choices that are the same for a seed on every version of Python."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class StableRandom:
    """Built on `random()` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        return self.shuffled(items)[:count]

    def word(self, letters: Sequence[str], length: int) -> str:
        return "".join(self.pick(letters) for _ in range(length))
