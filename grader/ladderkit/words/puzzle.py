"""A melt puzzle, and the text of its input and output."""

from collections.abc import Sequence
from typing import NamedTuple

from ladderkit.errors import KitError
from ladderkit.words.lists import checked_word

FOUND = "Solution found:"
NOT_FOUND = "No solution found"
_MAX_COUNT_DIGITS = 9


class Puzzle(NamedTuple):
    """One melt puzzle: the words that may be used, the start and the goal."""

    words: Sequence[str]
    start: str
    goal: str

    def text(self) -> str:
        """Return the puzzle as the driver reads it."""
        return "\n".join([str(len(self.words)), *self.words, self.start, self.goal, ""])


def parse_puzzle(text: str) -> Puzzle:
    """Read a count, that many words, a start and a goal. Raises KitError if it cannot."""
    items = text.split()
    if not items:
        raise KitError("the puzzle is empty")
    count, *rest = items
    if not (count.isascii() and count.isdigit() and len(count) <= _MAX_COUNT_DIGITS):
        raise KitError(f"a puzzle starts with its count of words, not {count[:40]!r}")
    if len(rest) != int(count) + 2:
        raise KitError(
            f"the count is {int(count)}, so {int(count) + 2} words should follow it "
            f"(the list, the start and the goal), but {len(rest)} do"
        )
    *words, start, goal = map(checked_word, rest)
    return checked_puzzle(words, start, goal)


def checked_puzzle(words: Sequence[str], start: str, goal: str) -> Puzzle:
    """Return a puzzle. Raises KitError unless both of its ends are among its words."""
    for role, word in (("start", start), ("goal", goal)):
        if word not in words:
            raise KitError(f"the {role} word {word!r} is not among the puzzle's words")
    return Puzzle(words, start, goal)


def answer_text(path: Sequence[str] | None) -> str:
    """Return what the driver prints for this path, or for none."""
    return "\n".join([FOUND, *path, ""] if path else [NOT_FOUND, ""])
