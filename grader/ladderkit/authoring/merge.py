"""Lay the stock's changes to a text over a course's own, line by line."""

import contextlib
import difflib
import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class _Change(NamedTuple):
    """A run of the origin's lines, and the lines that replace it."""

    start: int  # this and `end` are lines of the origin
    end: int
    lines: tuple[bytes, ...]

    def clashes_with(self, other: "_Change") -> bool:
        """Say whether the two changes overlap, or insert at the same place."""
        is_same_place = self.start == other.start and self.end == other.end
        return is_same_place or (self.start < other.end and other.start < self.end)


def merge(
    origin: bytes, course: bytes, stock: bytes, is_valid: Callable[[bytes], bool] = lambda _: True
) -> tuple[bytes, bool]:
    """Return the merged text, and whether it has all of the stock's changes.

    It always has all of the course's. A change of the stock's is left out if it clashes with one of
    those, or if `is_valid` rejects the text that it would give.
    """
    lines = _lines(origin)
    made, is_whole = _changes(lines, _lines(course)), True
    for change in _changes(lines, _lines(stock)):
        if change in made:
            continue
        if any(map(change.clashes_with, made)) or not is_valid(_changed(lines, [*made, change])):
            is_whole = False
        else:
            made.append(change)
    return _changed(lines, made), is_whole


def _lines(text: bytes) -> list[bytes]:
    """Split a text into lines, in UTF-8 even if it was saved as UTF-16 or UTF-32."""
    with contextlib.suppress(UnicodeError):  # bytes that are not Unicode are kept as they are
        text = text.decode(json.detect_encoding(text)).encode()
    return text.splitlines()


def _changes(old: Sequence[bytes], new: Sequence[bytes]) -> list[_Change]:
    """Return the changes that turn the old lines into the new."""
    found = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        _Change(start, end, tuple(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in found
        if kind != "equal"
    ]


def _changed(lines: Sequence[bytes], changes: Iterable[_Change]) -> bytes:
    """Return the text that results from making these changes to the lines."""
    result = list(lines)
    for start, end, new in sorted(changes, reverse=True):
        result[start:end] = new
    return b"".join(line + b"\n" for line in result)
