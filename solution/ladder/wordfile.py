"""Provided: reads five-letter words from a file. Grading uses a clean copy of it."""

import contextlib
import csv
import json
import re
import sys
from pathlib import Path

WORD_LENGTH = 5
MAX_FILE_BYTES = 64 * 1024 * 1024

# A word stands between separators, or before a marker such as Knuth's * and +.
_WORD = re.compile(r'(?<![^\s,;|"])[a-z]+(?![^\s,;|"*+%!?#$^&~=:/\x1a])')
_ENTRY = re.compile(r'[^\s,;|"]+')
_HEADER_WITHIN = 6
_COLUMN_NAMES = {
    "",
    *["word", "words", "index", "id", "rank", "count", "frequency", "length"],
}


class WordFileError(Exception):
    """The word file cannot be used. The message says why."""


def read_words(path: str | Path) -> list[str]:
    """Return a file's five-letter words: in lower case, in file order, each once.

    Lines that start with * or # are skipped. Of a table, only the column headed
    "word" is read. A longer word is left out, never cut down.
    """
    lines = re.split("[\r\n]", _read_text(path).lower())
    lines = [line for line in lines if line.strip()[:1] not in ("", "*", "#")]
    titles: list[str] = []
    with contextlib.suppress(csv.Error):  # then it was no table after all
        titles, lines = _word_column(lines)
    found = _WORD.findall("\n".join(lines))
    words = list(dict.fromkeys(word for word in found if len(word) == WORD_LENGTH))
    if not words:
        problem = f"holds no {WORD_LENGTH}-letter words" if lines else "is empty"
        raise WordFileError(f"{path} {problem}")
    _mention_left_out(titles, _ENTRY.findall("\n".join(lines)), path)
    return words


def _mention_left_out(titles: list[str], entries: list[str], path: str | Path) -> None:
    """Say on standard error if any letters of the file are in none of its words."""
    odd = [entry for entry in entries if not (entry.isascii() and entry.isalpha())]
    cut = [entry for entry in odd if any(map(str.isalpha, _WORD.sub("", entry)))]
    if left_out := titles + cut:
        print(
            f"note: only words of the letters a to z were read from {path}. Entries "
            f"left out or cut short: {len(left_out):,}, such as {left_out[0][:30]!a}",
            file=sys.stderr,
        )


def _read_text(path: str | Path) -> str:
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise WordFileError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise WordFileError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
    text = data.decode(json.detect_encoding(data), "replace").replace("\ufeff", "")
    if re.search(r"[\x00-\x08]", text):
        raise WordFileError(f"{path} is a binary file, not text")
    return text


def _word_column(lines: list[str]) -> tuple[list[str], list[str]]:
    """Return the lines above a table and its words' column, or [] and all the lines."""
    for at, line in enumerate(lines[:_HEADER_WITHIN]):
        separator = max(",;\t| ", key=line.count)
        names = [name.strip(' "') for name in line.split(separator)]
        columns = [names.index(name) for name in ("word", "words") if name in names]
        if not columns or re.search(r"\d", line):
            continue
        rows = lines[at + 1 :]
        has_numbers = bool(rows and re.search(r"\d", rows[0]))
        if len(list(filter(None, names))) > 1:
            is_header = has_numbers or _COLUMN_NAMES.issuperset(names)
        else:  # only a column of row numbers goes without a name
            is_header = has_numbers and columns[0] > 0 and separator != " "
        if is_header:
            titles = [title for title in lines[:at] if not title.startswith("sep=")]
            if separator == " ":  # columns lined up with spaces cannot be counted
                return titles, rows
            table = csv.reader(rows, delimiter=separator)
            return titles, [row[columns[0]] for row in table if len(row) > columns[0]]
    return [], lines
