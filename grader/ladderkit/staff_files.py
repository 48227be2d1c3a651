"""Read the files that staff write: settings, handouts, rosters and sheets of marks.

Office programs may save these in an older encoding. What students run never calls this module.
"""

import codecs
import json
import sys
from typing import Any

from ladderkit.errors import KitError
from ladderkit.limits import MAX_NESTING, parse_nested
from ladderkit.text import plain_text

MAX_TOML_BYTES = 256 * 1024


def guess_text(data: bytes, name: str) -> tuple[str, str]:
    """Return a file's text, with plain line ends, and the name of the encoding that it was read in.

    Raises KitError if it is not text.
    """
    if data.removeprefix(codecs.BOM_UTF8).isascii():  # as most are, and ftfy is slow to import
        return plain_text(data.decode("utf-8-sig"), name), "utf-8"
    import ftfy  # the zips that carry this module lack it

    try:
        text, encoding = ftfy.guess_bytes(data)
    except UnicodeError:
        raise KitError(f"{name} is a binary file, not text") from None
    return plain_text(text, name), encoding.removeprefix("sloppy-")


def staff_text(data: bytes, name: str) -> str:
    """Return a file's text, with plain line ends. Raises KitError if it is not text."""
    return guess_text(data, name)[0]


def parse_toml(text: str) -> Any:
    """Return the tables of a TOML text, with each date as text. Raises ValueError if it is bad."""
    # tomllib's memory grows as the square of the parts in a dotted key.
    if any(line.count(".") > MAX_NESTING for line in text.split("\n")):
        raise ValueError(f"a line has more than {MAX_NESTING} dots, which is the limit")
    if sys.version_info >= (3, 11):
        import tomllib

        return json.loads(json.dumps(parse_nested(tomllib.loads, text), default=str))
    raise ValueError("reading TOML needs Python 3.11 or later")
