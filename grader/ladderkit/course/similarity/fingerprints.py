"""Fingerprints of Python code that survive new names, comments and layout."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pygments.token import Token

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.keys import digest
from ladderkit.submission.select import Submission

GRAM = 25  # characters of code, once each name is cut to one letter
WINDOW = 6  # any match of GRAM + WINDOW - 1 characters is found
MAX_CHARACTERS = 100_000  # of one submission
MAX_LINE = 500
_METHOD = 2  # raise this when the same code would get other fingerprints

# A fingerprint, its file, and its first and last line.
Print = tuple[int, str, int, int]

_DOCSTRING = re.compile(r"""^[ \t]*[rR]?("{3}|'{3})(?s:.*?)\1""", re.M)


def sources(files: Mapping[str, bytes]) -> dict[str, str]:
    """The code that is compared. Small files come first, so that a huge one hides nothing."""
    texts, room = {}, MAX_CHARACTERS
    for name in sorted(files, key=lambda name: (len(files[name]), name)):
        if name.endswith(".py") and room:
            text = re.sub(r"\r\n?", "\n", files[name].decode("utf-8-sig", "replace"))
            texts[name] = text[:room]
            room -= len(texts[name])
    return dict(sorted(texts.items()))


def code_lines(text: str) -> dict[int, str]:
    """By line number, without docstrings. Long runs of white space would stall the lexer."""
    text = _DOCSTRING.sub(lambda match: "\n" * match[0].count("\n"), text)
    lines = (" ".join(line.split())[:MAX_LINE] for line in text.split("\n"))
    return {number: line for number, line in enumerate(lines, 1) if line}


def cache_path(checksum: str, out: OutFolder, window: int = WINDOW) -> Path:
    return out.cache / "prints" / f"{digest(checksum, GRAM, window, _METHOD)}.json"


def cached(checksum: str, out: OutFolder, window: int = WINDOW) -> list[Print] | None:
    try:
        return list(map(tuple, json.loads(cache_path(checksum, out, window).read_bytes())))
    except (OSError, ValueError, TypeError):
        return None


def fingerprints(files: Mapping[str, bytes], out: OutFolder, window: int = WINDOW) -> list[Print]:
    """A window of 1 keeps every fingerprint, as is needed to discount the starter."""
    checksum = Submission(files).checksum
    prints = cached(checksum, out, window)
    if prints is None:
        texts = sources(files).items()
        prints = [found for name, text in texts for found in _of_file(name, text, window)]
        out.save(cache_path(checksum, out, window), prints)
    return prints


def _of_file(name: str, text: str, window: int) -> Iterator[Print]:
    """Winnowing: of each `window` hashes in a row, the smallest is kept."""
    code, lines = _skeleton(code_lines(text))
    grams = (code[at : at + GRAM].encode() for at in range(len(code) - GRAM + 1))
    hashes = [int.from_bytes(hashlib.blake2b(gram, digest_size=6).digest()) for gram in grams]
    windows = (range(at, at + window) for at in range(len(hashes) - window + 1))
    for at in dict.fromkeys(min(places, key=hashes.__getitem__) for places in windows):
        yield hashes[at], name, lines[at], lines[at + GRAM - 1]


def _skeleton(lines: Mapping[int, str]) -> tuple[str, list[int]]:
    """The code with each name and string cut to a letter, and the line of each character."""
    from pygments.lexers.python import PythonLexer  # which, unlike Python's own, reads anything

    numbers, pieces, line_of, at = [*lines, 0], [], [], 0
    for kind, text in PythonLexer().get_tokens("\n".join(lines.values())):
        pieces.append(piece := _letter(kind, text))
        line_of += [numbers[at]] * len(piece)
        at += text.count("\n")
    return "".join(pieces), line_of


def _letter(kind: Any, text: str) -> str:
    if kind in Token.Text or kind in Token.Comment:
        return ""
    if kind in Token.String:
        return '"' if text in ("'", '"') else "S"
    if kind in Token.Name.Function or kind in Token.Name.Class:
        return "F" if kind in Token.Name.Function else "O"
    return "V" if kind is Token.Name else text
