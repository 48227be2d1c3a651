"""The word lists in a kit's data folder, each read when it is first needed."""

import codecs
from collections.abc import Sequence
from functools import cached_property

from ladderkit.assignment.kit import Kit
from ladderkit.errors import KitError
from ladderkit.stable_random import StableRandom
from ladderkit.words.graph import LadderGraph, MeltGraph
from ladderkit.words.lists import read_words


class WordLists:
    def __init__(self, kit: Kit) -> None:
        self._data = kit.data

    @cached_property
    def blocked(self) -> frozenset[str]:
        """Slurs and obscenities. Knuth's list holds some, and may not be changed."""
        return frozenset(
            codecs.decode(w, "rot13") for w in read_words(self._data / "blocked.rot13")
        )

    @cached_property
    def knuth(self) -> LadderGraph:
        return self._five_letters("knuth.dat")

    @cached_property
    def common(self) -> LadderGraph:
        return self._five_letters("words5.dat")

    @cached_property
    def english(self) -> list[str]:
        return read_words(self._data / "english.txt")

    @cached_property
    def short_english(self) -> MeltGraph:
        return MeltGraph(word for word in self.english if len(word) <= 4)

    def made_up(
        self, rng: StableRandom, letters: Sequence[str], lengths: Sequence[int], count: int
    ) -> list[str]:
        """Up to `count` different strings. Few letters make a dense graph."""
        words = dict.fromkeys(rng.word(letters, rng.pick(lengths)) for _ in range(count))
        return [word for word in words if word not in self.blocked]

    def _five_letters(self, name: str) -> LadderGraph:
        words = read_words(self._data / name)
        if other := next((word for word in words if len(word) != 5), None):
            raise KitError(f"the kit needs five-letter words in {self._data / name}, not {other!r}")
        return LadderGraph(words).precompute()
