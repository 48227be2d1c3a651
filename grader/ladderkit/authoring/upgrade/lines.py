"""Lay the stock's changes to a text over a course's own, line by line."""

import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class _LineChange(NamedTuple):
    """A run of the origin's lines, and the lines that replace it."""

    start: int  # this and `end` are lines of the origin
    end: int
    lines: tuple[str, ...]

    def clashes_with(self, other: "_LineChange") -> bool:
        """Say whether the two changes overlap, or insert at the same place."""
        is_same_place = self.start == other.start and self.end == other.end
        return is_same_place or (self.start < other.end and other.start < self.end)


def merge_lines(origin: str, course: str, stock: str) -> tuple[str, bool]:
    """Return the merged text, and whether it has all of the stock's changes.

    It always has all of the course's. A change of the stock's is left out if it clashes with one.
    """
    lines = _lines(origin)
    made, is_whole = _changes(lines, _lines(course)), True
    for change in _changes(lines, _lines(stock)):
        if change in made:
            continue
        if any(map(change.clashes_with, made)):
            is_whole = False
        else:
            made.append(change)
    return _changed(lines, made), is_whole


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _changes(old: Sequence[str], new: Sequence[str]) -> list[_LineChange]:
    """Return the changes that turn the old lines into the new."""
    found = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        _LineChange(start, end, tuple(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in found
        if kind != "equal"
    ]


def _changed(lines: Sequence[str], changes: Iterable[_LineChange]) -> str:
    """Return the text that results from making these changes to the lines."""
    result = list(lines)
    for start, end, new in sorted(changes, reverse=True):
        result[start:end] = new
    return "".join(line + "\n" for line in result)
