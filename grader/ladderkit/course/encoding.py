"""Decode a file that may be in a legacy encoding. Students' own commands never need this."""

import json

from ladderkit.text import unicode_text

LEGACY = {"windows-1252": "Windows-1252", "macroman": "Mac Roman"}


def guess_text(data: bytes) -> tuple[str, str]:
    """Return the decoded text, and the name of its encoding if that is in `LEGACY`, or else ""."""
    if json.detect_encoding(data) != "utf-8":
        return unicode_text(data), ""
    import ftfy  # slower to load than an unchanged class is to regrade

    text, encoding = ftfy.guess_bytes(data)
    return text, LEGACY.get(encoding.removeprefix("sloppy-"), "")


def guessed_text(data: bytes) -> str:
    """Return the text of a file, guessing its encoding if need be."""
    return guess_text(data)[0]
