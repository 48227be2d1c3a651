"""Check that a write-up is there and filled in. Marking it is the instructor's job."""

import re

from ladderkit.errors import KitError
from ladderkit.judge.results import Writeup
from ladderkit.judge.settings import WriteupRule
from ladderkit.words.lists import decode

KEPT_CHARACTERS = 50_000


def read_writeup(content: bytes | None, template: bytes, rule: WriteupRule) -> Writeup:
    """Any words beyond the template's make it present, and so pending rather than zero."""
    try:
        text = decode(content or b"", rule.file)[:KEPT_CHARACTERS]
    except KitError:
        return Writeup(True, (*rule.fields, *rule.sections), "(not plain text: open the original)")
    prose = re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL)
    unfilled = [name for name in rule.fields if not _has_field(prose, name, rule)]
    unfilled += [name for name in rule.sections if not _has_section(prose, name)]
    present = bool(text.strip()) and text.split() != decode(template, rule.file).split()
    return Writeup(present, tuple(unfilled), text)


def _has_field(text: str, name: str, rule: WriteupRule) -> bool:
    """Is there a value after `Name:`, on its line or the next?"""
    label = rf"^[ \t>*_#-]*{re.escape(name)}\b[^:\n]*:[*_]*"
    labels = "|".join(map(re.escape, rule.fields))
    value = rf"[ \t]*(?:\S|\n\s*(?![\s*_>-]*(?:{labels})\b[^:\n]*:)[^\s#])"
    match = re.search(label, text, re.IGNORECASE | re.MULTILINE)
    return bool(match and re.match(value, text[match.end() :], re.IGNORECASE))


def _has_section(text: str, heading: str) -> bool:
    match = re.search(rf"{re.escape(heading)}.*\n", text, re.IGNORECASE)
    return bool(match and re.split(r"^#{1,2} ", text[match.end() :], flags=re.M)[0].strip())
