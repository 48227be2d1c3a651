"""Fingerprints of Python code that survive new names, comments and layout."""

import bisect
import functools
import hashlib
import importlib
import importlib.util
import itertools
import json
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType

from ladderkit.course.folder import OutFolder
from ladderkit.course.suite import digest
from ladderkit.judge.submission import Submission

GRAM = 25  # characters of code, once each name is cut to one letter
WINDOW = 6  # any match of GRAM + WINDOW - 1 characters is found
MAX_CHARACTERS = 100_000  # of one submission
MAX_LINE = 500
_METHOD = 1  # raise this when the same code would get other fingerprints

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
    utils = _copydetect()
    lines = code_lines(text)
    numbers, text = list(lines), "\n".join(lines.values())
    code, offsets = utils.filter_code(text, name, "python")
    grams = (code[at : at + GRAM].encode() for at in range(len(code) - GRAM + 1))
    # copydetect's own hash is salted anew in each process, so it could not be cached.
    hashes = [int.from_bytes(hashlib.blake2b(gram, digest_size=6).digest()) for gram in grams]
    if not hashes:
        return
    places = offsets[:, 0].tolist()
    dropped = list(itertools.accumulate(offsets[:, 1].tolist(), max))
    breaks = [match.start() for match in re.finditer("\n", text)]

    def line(at: int) -> int:
        # Each offset counts what was dropped before its own token.
        after = min(bisect.bisect_left(places, at, 1), len(dropped) - 1)
        return numbers[bisect.bisect_left(breaks, at + dropped[after])]

    for at in utils.winnow(utils.np.array(hashes), window, remove_duplicates=False)[1].tolist():
        yield hashes[at], name, line(at), line(at + GRAM - 1)


@functools.cache
def _copydetect() -> ModuleType:
    """Its `utils` alone: the package's __init__ takes most of a second to import Matplotlib."""
    if "copydetect" not in sys.modules and (spec := importlib.util.find_spec("copydetect")):
        sys.modules["copydetect"] = importlib.util.module_from_spec(spec)
    return importlib.import_module("copydetect.utils")
