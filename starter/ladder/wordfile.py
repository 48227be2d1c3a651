"""Provided: reads five-letter words from a file. Grading uses a clean copy of it."""

import codecs
import re
from pathlib import Path

WORD_LENGTH = 5
MAX_FILE_BYTES = 64 * 1024 * 1024

# A word stands between separators, or before a marker such as Knuth's * and +.
_WORD = re.compile(r'(?<![^\s,;|"])[a-z]+(?![^\s,;|"*+%!?#$^&~=:\x1a])')
_HEADER_WITHIN = 6
_COLUMN_NAMES = {"word", "words", "index", "id", "rank", "count", "frequency", "length"}


class WordFileError(Exception):
    """The word file cannot be used. The message says why."""


def read_words(path: str | Path) -> list[str]:
    """Return a file's five-letter words: in lower case, in file order, each once.

    Lines that start with * or # are skipped, and so is a table's header row.
    A longer word is left out, never cut down.
    """
    lines = [line.strip() for line in _read_text(path).lower().splitlines()]
    lines = [line for line in lines if line and not line.startswith(("*", "#"))]
    del lines[: _header_end(lines)]
    found = _WORD.findall("\n".join(lines))
    words = list(dict.fromkeys(word for word in found if len(word) == WORD_LENGTH))
    if not words:
        problem = f"holds no {WORD_LENGTH}-letter words" if lines else "is empty"
        raise WordFileError(f"{path} {problem}")
    return words


def _read_text(path: str | Path) -> str:
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise WordFileError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise WordFileError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
    from_notepad = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if from_notepad else "utf-8-sig", errors="replace")
    if re.search(r"[\x00-\x08]", text):
        raise WordFileError(f"{path} is a binary file, not text")
    return text


def _header_end(lines: list[str]) -> int:
    """Return how many lines a table's title and column names take up."""
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        names = set(re.findall(r"\w+", line))
        if len(names) > 1 and names & {"word", "words"} and not re.search(r"\d", line):
            below = "".join(lines[number : number + 1])
            if names <= _COLUMN_NAMES or re.search(r"\d", below):
                return number
    return 0
