"""The word lists in a kit's data folder, each read when it is first needed."""

import codecs
from collections.abc import Sequence
from functools import cached_property

from ladderkit.assignment.kit import Kit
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
        return LadderGraph(read_words(self._data / "knuth.dat")).precompute()

    @cached_property
    def common(self) -> LadderGraph:
        return LadderGraph(read_words(self._data / "words5.dat")).precompute()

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
