"""Read text, compare it with a golden, and show it safely."""

import difflib
import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from typing import cast

from ladderkit.errors import KitError
from ladderkit.limits import MAX_FILE_BYTES, MB

DIFF_CONTEXT = 3
DIFF_WINDOW = 60
DIFF_LINES = 24
LINE_WIDTH = 160
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Control characters except the newline, Unicode's line breaks and changes of direction, a stray
# byte-order mark, and surrogates.
_DISRUPTIVE = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def output_lines(data: bytes) -> list[str]:
    """Return output's lines as they are compared.

    The kind of line end, trailing spaces and tabs, and final blank lines make no difference.
    """
    text = data.decode("utf-8", errors="backslashreplace")
    lines = [line.rstrip(" \t") for line in re.split(r"\r\n|\r|\n", text)]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def first_difference(expected: Sequence[str], actual: Sequence[str]) -> int:
    """Return the index of the first line that differs, or at which one side has ended."""
    pairs = enumerate(zip(expected, actual, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(expected), len(actual)))


def unified_diff(expected: Sequence[str], actual: Sequence[str], start: int | None = None) -> str:
    """Return a short diff from the first difference (or from `start`), with nothing invisible."""
    first = first_difference(expected, actual) if start is None else start
    top = max(0, first - DIFF_CONTEXT)
    sides = [side[top : top + DIFF_WINDOW] for side in (expected, actual)]
    diff = difflib.unified_diff(sides[0], sides[1], "expected", "yours", lineterm="")
    lines = [_renumbered(line, top) if line.startswith("@@") else visible(line) for line in diff]
    more = ["..."] if len(lines) > DIFF_LINES else []
    return "\n".join(lines[:DIFF_LINES] + more)


def _renumbered(header: str, offset: int) -> str:
    """Add `offset` to the line numbers in a diff's `@@` header."""
    return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + offset), header)


def visible(line: str, width: int = LINE_WIDTH) -> str:
    """Return a line cut to `width` and escaped to ASCII, so that look-alike letters stand out."""
    shown = re.sub(r"[^ -~]", lambda match: ascii(match[0])[1:-1], line[:width])
    return shown + ("..." if len(line) > width else "")


def printable(text: str) -> str:
    """Escape the characters that could move or hide other text. Letters of any script are kept."""
    return _DISRUPTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def excerpt(lines: Sequence[str], most: int) -> str:
    """Return the first `most` lines, made safe to show, and a count of any that are left out."""
    more = [f"... and {len(lines) - most:,} more lines"] if len(lines) > most else []
    return "\n".join([*map(visible, lines[:most]), *more])


def counted(number: float, noun: str) -> str:
    """Return a number with its noun, such as "1 point" or "1,200 points"."""
    return f"{number:,.10g} {noun}" + ("" if number == 1 else "s")


def unicode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Bad bytes are replaced."""
    return data.decode(json.detect_encoding(data), "replace")


def plain_text(text: str, name: str) -> str:
    """Return text with plain line ends and no byte-order mark. Raises KitError if it is binary."""
    if "\0" in text or _CONTROL.search(text, 0, 8192):
        raise KitError(f"{name} is a binary file, not text")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, name: str) -> str:
    """Return a file's bytes as text with plain line ends. Raises KitError if it is binary."""
    return plain_text(unicode_text(data), name)


def typed_lines() -> Iterator[str]:
    """Yield the lines of standard input.

    Piped text may be in any Unicode encoding, whatever the console's is.
    """
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        first_bytes = cast(io.BufferedReader, sys.stdin.buffer).peek()
        sys.stdin.reconfigure(encoding=json.detect_encoding(first_bytes), errors="replace")
    room = MAX_FILE_BYTES
    while line := sys.stdin.readline(room + 1):
        room -= len(line)
        if room < 0:
            raise KitError(f"the input is larger than the limit of {MAX_FILE_BYTES // MB} MB")
        yield line
