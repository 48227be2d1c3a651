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
    """A kit's word lists, as graphs or plain words, for making cases and examples."""

    def __init__(self, kit: Kit) -> None:
        self._data = kit.data

    @cached_property
    def blocked(self) -> frozenset[str]:
        """The slurs and obscenities to avoid. Knuth's list holds some, and may not be changed."""
        return frozenset(
            codecs.decode(w, "rot13") for w in read_words(self._data / "blocked.rot13")
        )

    @cached_property
    def knuth(self) -> LadderGraph:
        """The graph of Knuth's five-letter words."""
        return self._five_letters("knuth.dat")

    @cached_property
    def common(self) -> LadderGraph:
        """The graph of the five-letter words in words5.dat."""
        return self._five_letters("words5.dat")

    @cached_property
    def english(self) -> list[str]:
        """The words of english.txt, of all lengths."""
        return read_words(self._data / "english.txt")

    @cached_property
    def short_english(self) -> MeltGraph:
        """The melt graph of the English words that have up to four letters."""
        return MeltGraph(word for word in self.english if len(word) <= 4)

    def made_up(
        self, rng: StableRandom, letters: Sequence[str], lengths: Sequence[int], count: int
    ) -> list[str]:
        """Return up to `count` different random strings. Few letters make a dense graph."""
        words = dict.fromkeys(rng.word(letters, rng.pick(lengths)) for _ in range(count))
        return [word for word in words if word not in self.blocked]

    def _five_letters(self, name: str) -> LadderGraph:
        """Return the graph of a file's words. Raises KitError unless all have five letters."""
        words = read_words(self._data / name)
        if other := next((word for word in words if len(word) != 5), None):
            raise KitError(f"the kit needs five-letter words in {self._data / name}, not {other!r}")
        return LadderGraph(words).precompute()
