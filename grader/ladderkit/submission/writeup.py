"""Check that a write-up is there and filled in. Marking it is the instructor's job."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from ladderkit.assignment.settings import WriteupRule
from ladderkit.errors import KitError
from ladderkit.submission.select import NAMES_LISTED, Submission
from ladderkit.text import decode, unicode_text

KEPT_CHARACTERS = 50_000

Decode = Callable[[bytes, str], str]  # given a file's content and its name

_NOT_PLAIN = re.compile(r"\.(rtf|pdf|docx?|odt|pages|png|jpe?g|heic)$", re.I)


@dataclass(frozen=True)
class Writeup:
    """What was found of a student's write-up."""

    present: bool  # there is something to mark
    unfilled: tuple[str, ...] = ()  # the fields and sections that are missing or empty
    text: str = ""
    files: tuple[str, ...] = ()  # where the text is from
    unread: tuple[str, ...] = ()  # documents that are not plain text
    checksum: str = ""  # of the text and the unread documents; the text's spacing does not count


def read_writeup(
    submission: Submission, template: bytes, rule: WriteupRule, decode: Decode = decode
) -> Writeup:
    """Gather the write-up from the file that was asked for and from any other documents.

    Any words beyond the template's make it present, so it waits for a mark and is not given zero.
    """
    texts, unread = {}, []
    template_words = set(unicode_text(template).split())
    whole = hashlib.sha256()
    for name, content in _distinct(submission, rule).items():
        text = _text_of(name, content, decode)
        if text is None:
            unread.append(name)
            whole.update(content)
        elif not template_words.issuperset(text.split()):
            texts[name] = text
            whole.update(" ".join(text.split()).encode(errors="replace"))
    text = "\n\n".join(texts.values())[:KEPT_CHARACTERS]
    return Writeup(
        present=bool(texts or unread),
        unfilled=() if unread else tuple(_unfilled(text, rule)),
        text=text,
        files=tuple(texts)[:NAMES_LISTED],
        unread=tuple(unread[:NAMES_LISTED]),
        checksum=whole.hexdigest()[:16],
    )


def writeup_flags(writeup: Writeup, rule: WriteupRule) -> Iterator[str]:
    """Yield a flag if the write-up was found in other files, or may be in an unreadable one."""
    if writeup.unread:
        yield f"the write-up may be in {', '.join(writeup.unread)}, which only a person can read"
    if elsewhere := [name for name in writeup.files if name != rule.file]:
        yield f"the write-up was read from {', '.join(elsewhere)}"


def _distinct(submission: Submission, rule: WriteupRule) -> Mapping[str, bytes]:
    """Return the file that was asked for, then each other document that differs, by name."""
    names = {submission.files[rule.file]: rule.file} if rule.file in submission.files else {}
    for name, content in sorted(submission.documents.items()):
        names.setdefault(content, name)
    return {name: content for content, name in names.items()}


def _text_of(name: str, content: bytes, decode: Decode) -> str | None:
    """Return the start of a document's text, or None if it is not plain text."""
    if content.startswith((b"%PDF", b"{\\rtf")) or (content and _NOT_PLAIN.search(name)):
        return None
    try:
        return decode(content[: 4 * KEPT_CHARACTERS], name)
    except KitError:
        return None


def _has_value(field: str, pairs: list[tuple[str, str]], rule: WriteupRule) -> bool:
    """Say whether a value follows the first label of a field, on its line or on the next."""
    for line, below in pairs:
        value = _after_label(line, field)
        if value is not None:
            is_label = any(_after_label(below, other) is not None for other in rule.fields)
            is_value_below = bool(below) and not below.startswith("#") and not is_label
            return bool(value) or is_value_below
    return False


def _unfilled(text: str, rule: WriteupRule) -> Iterator[str]:
    """Yield the name of each field and section that the write-up lacks or leaves empty."""
    first, *pieces = text.split("<!--")
    without_comments = first + "".join(piece.split("-->", 1)[-1] for piece in pieces)
    lines = [line.strip().lower() for line in without_comments.split("\n") if line.strip()]
    pairs = list(zip(lines, [*lines[1:], ""], strict=False))  # each line, and the one below it
    for name in rule.fields:
        if not _has_value(name, pairs, rule):
            yield name
    for name in rule.sections:
        below = next((below for line, below in pairs if name.lower() in line), "")
        if not below or below.startswith(("# ", "## ")):
            yield name


def _after_label(line: str, name: str) -> str | None:
    """Return what follows `name:` on a line in lower case, or None if that is not its label."""
    label, colon, value = line.lstrip(" \t>*_#-").partition(":")
    if colon and re.match(rf"{re.escape(name.lower())}\b", label):
        return value.lstrip("*_").strip()
    return None
