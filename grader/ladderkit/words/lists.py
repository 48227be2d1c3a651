"""Read word lists in the forms that people keep them in."""

import csv
import re
import sys
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ladderkit.errors import KitError
from ladderkit.limits import read_stream
from ladderkit.text import decode, visible

MAX_WORD_LETTERS = 1000

_BARE = b"abcdefghijklmnopqrstuvwxyz\n"
_HEADER_WITHIN = 6  # how many lines are searched for a header, since a title may stand above it
_DIGIT = re.compile(r"\d")
_COMMENT = re.compile(r"\n[^\S\n]*(?:[*#].*|(?=\n))")  # a comment, or a blank line
# A word stands between separators, or before a marker such as Knuth's `*` or Hunspell's `/`.
_WORD = re.compile(r'(?<![^\s,;|"])[a-z]+(?![^\s,;|"*+%!?#$^&~=:/\x1a])')
_NOT_ONLY_LETTERS = re.compile(r'(?<![^\s,;|"])(?=[a-z]*[^\s,;|"a-z])[^\s,;|"]+')
_LETTER = re.compile(r"[^\W\d_]")
_COLUMN_NAMES = {"", "word", "words", "index", "id", "rank", "count", "frequency", "length"}


class WordList(NamedTuple):
    """The words that were read from a file, and any header that stood above them."""

    words: list[str]  # lower case, in file order, repeats included
    header: str = ""  # the first line, if it was read as column names
    left_out: tuple[str, ...] = ()  # the entries with letters that are in none of the words


def read_words(path: str | Path) -> list[str]:
    """Return the words of a file in order, each once."""
    return list(dict.fromkeys(read_list(path).words))


def read_list(path: str | Path) -> WordList:
    """Read a word file, and say on standard error what was left out of it, if anything.

    Raises KitError if it is missing, too large, binary or empty.
    """
    try:
        with open(path, "rb") as stream:
            listed = parse_list(read_text(stream, str(path)), str(path))
    except OSError as error:
        reason = "it is a folder" if Path(path).is_dir() else error.strerror
        raise KitError(f"cannot read {path}: {reason}") from None
    if listed.left_out:
        examples = ", ".join(visible(entry, 30) for entry in listed.left_out[:3])
        print(
            f"note: only words of the letters a to z were read from {visible(str(path))}. Entries "
            f"left out or cut short: {len(listed.left_out):,}, such as {examples}",
            file=sys.stderr,
        )
    return listed


def read_text(stream: BinaryIO, name: str) -> str:
    """Return all of a stream as text. Raises KitError if it is too large or binary."""
    return decode(read_stream(stream, name), name)


def parse_list(text: str, name: str) -> WordList:
    """Return the words in a list's text, less entries with accents, apostrophes or digits.

    Raises KitError if there is no word, or if one is too long.
    """
    # Most large lists are bare words, which need none of the slower patterns.
    is_bare = text.isascii() and not text.encode().translate(None, _BARE)
    uncommented = text if is_bare else _COMMENT.sub("", "\n" + text.lower())
    above, header, body = _split_header(uncommented.lstrip("\n"))
    words = body.split() if is_bare else _WORD.findall(body)
    if not words:
        raise KitError(f"{name} holds no words" if text.strip() else f"{name} is empty")
    if not _has_only_short_lines(body) and (longest := max(map(len, words))) > MAX_WORD_LETTERS:
        raise KitError(f"{name} has a word of {longest} letters; the limit is {MAX_WORD_LETTERS}")
    odd = () if is_bare else _NOT_ONLY_LETTERS.findall(body)
    cut = [entry for entry in odd if _LETTER.search(_WORD.sub("", entry))]
    return WordList(words, header, (*above, *cut))


def _has_only_short_lines(text: str) -> bool:
    """Say whether a quick look proves that no word is too long. False proves nothing.

    The proof is a line end in every stretch of half the limit.
    """
    step = MAX_WORD_LETTERS // 2
    return all("\n" in text[at : at + step] for at in range(0, len(text) - step, step))


def _split_header(text: str) -> tuple[list[str], str, str]:
    """Return the lines above a table's header, that header, and the table's `word` column.

    A text that is no table has no such lines and no header, and is returned whole.
    """
    lines = text.split("\n", _HEADER_WITHIN)
    for at, line in enumerate(lines[:_HEADER_WITHIN]):
        separator = max(",;\t| ", key=line.count)
        names = [name.strip(' "') for name in line.split(separator)]
        column = next((names.index(name) for name in ("word", "words") if name in names), None)
        if column is None or _DIGIT.search(line):
            continue
        rest = "\n".join(lines[at + 1 :])
        has_numbers = bool(_DIGIT.search(rest.partition("\n")[0]))
        if len(list(filter(None, names))) > 1:
            is_header = has_numbers or _COLUMN_NAMES.issuperset(names)
        else:  # only a column of row numbers goes without a name
            is_header = has_numbers and column > 0 and separator != " "
        if is_header:
            above = [title for title in lines[:at] if not title.startswith("sep=")]
            return above, line, _column(rest, separator, column)
    if lines[0].strip(' \t",;|') == "word":  # a table of one column
        return [], "word", text[len(lines[0]) :]
    return [], "", text


def _column(table: str, separator: str, column: int) -> str:
    """Return one column of a table, an entry a line, or the whole table if it cannot be split."""
    if separator == " ":
        return table  # columns that are lined up with spaces cannot be counted
    try:
        rows = list(csv.reader(table.split("\n"), delimiter=separator))
    except csv.Error:
        return table
    return "\n".join(row[column] for row in rows if len(row) > column)


def checked_word(text: str) -> str:
    """Return a word that someone typed, in lower case. Raises KitError if it is not a word."""
    word = text.strip().lower()
    if len(word) > MAX_WORD_LETTERS:
        raise KitError(f"a word of {len(word)} letters is past the limit of {MAX_WORD_LETTERS}")
    if not (word.isascii() and word.isalpha()):
        raise KitError(f"{text[:40]!r} is not a word: use the letters a to z only")
    return word
