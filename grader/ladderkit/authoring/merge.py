"""Lay the stock's changes to a text over a course's own, line by line."""

import contextlib
import difflib
import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class _Change(NamedTuple):
    start: int  # this and `end` are lines of the origin
    end: int
    lines: tuple[bytes, ...]

    def clashes_with(self, other: "_Change") -> bool:
        return self[:2] == other[:2] or (self.start < other.end and other.start < self.end)


def merge(
    origin: bytes, course: bytes, stock: bytes, is_valid: Callable[[bytes], bool] = lambda _: True
) -> tuple[bytes, bool]:
    """The text, and whether it has all of the stock's changes. It has all of the course's."""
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
    with contextlib.suppress(UnicodeError):  # bytes that are not Unicode are kept as they are
        text = text.decode(json.detect_encoding(text)).encode()
    return text.splitlines()


def _changes(old: Sequence[bytes], new: Sequence[bytes]) -> list[_Change]:
    found = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [_Change(a, b, tuple(new[c:d])) for kind, a, b, c, d in found if kind != "equal"]


def _changed(lines: Sequence[bytes], changes: Iterable[_Change]) -> bytes:
    result = list(lines)
    for start, end, new in sorted(changes, reverse=True):
        result[start:end] = new
    return b"".join(line + b"\n" for line in result)
