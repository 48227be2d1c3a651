"""What an assignment's rules/draw.py has to work with."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from ladderkit.judge.assignment import Kit, read_part
from ladderkit.judge.dice import Dice
from ladderkit.words.graph import LadderGraph, MeltGraph
from ladderkit.words.lists import read_words

CaseFiles = dict[str, str]  # ".in", and any attachments such as ".words"


class Supply:
    """The kit's word lists, read once."""

    def __init__(self, kit: Kit) -> None:
        self._data = kit.data
        hidden = read_part(kit.data / "blocked.rot13").decode()
        self.blocked = frozenset(codecs.decode(hidden, "rot13").split())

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
        self, dice: Dice, letters: Sequence[str], lengths: Sequence[int], count: int
    ) -> list[str]:
        """Up to `count` different strings. Few letters make a dense graph."""
        words = dict.fromkeys(dice.word(letters, dice.pick(lengths)) for _ in range(count))
        return [word for word in words if word not in self.blocked]


# Draws one case, or gives None if these dice did not make the kind of case that is wanted.
Recipe = Callable[[Dice, Supply], CaseFiles | None]


def numbered(name: str, count: int, recipe: Recipe) -> dict[str, Recipe]:
    return {f"{name}-{number:02}": recipe for number in range(1, count + 1)}


def as_lines(lines: Iterable[object]) -> str:
    return "".join(f"{line}\n" for line in lines)
