"""Tell syntax that a newer Python accepts from syntax that no Python does.

Each newer construct is rewritten in an older form. If the file then parses, those constructs
were all that was wrong with it.
"""

import ast
import keyword
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ladderkit.pythons.tokens import Token, Unreadable, read_tokens

Version = tuple[int, int]


@dataclass(frozen=True)
class Construct:
    """A piece of newer syntax, and what an older Python could read in its place."""

    since: Version
    what: str  # its name in a message
    start: int
    end: int
    older: str = ""


def newer_syntax(text: str, python: Version) -> tuple[Construct, int] | None:
    """Return the newest construct in the text that `python` lacks, and its line.

    Return None if there is no such construct, or if the text also has a real error.
    """
    try:
        newer = _newer_than(python, read_tokens(text), text)
        if not newer or not _parses(_rewritten(text, newer, 0, len(text))):
            return None
    except (Unreadable, RecursionError):
        return None
    newest = max(newer, key=lambda construct: construct.since)
    return newest, text.count("\n", 0, newest.start) + 1


def _newer_than(python: Version, tokens: Sequence[Token], text: str) -> list[Construct]:
    found = [*_in_statements(tokens), *_in_expressions(tokens, text, python)]
    return sorted((c for c in found if c.since > python), key=lambda c: (c.start, -c.end))


def _rewritten(text: str, constructs: Sequence[Construct], start: int, end: int) -> str:
    """Return `text[start:end]` with each construct in its older form."""
    pieces = []
    for construct in constructs:
        if construct.start >= start:  # otherwise it lies in one that is already replaced
            pieces += [text[start : construct.start], construct.older]
            start = construct.end
    return "".join([*pieces, text[start:end]])


def _parses(text: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(text)
    except (SyntaxError, ValueError, MemoryError):
        return False
    return True


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def _in_statements(tokens: Sequence[Token]) -> Iterator[Construct]:
    words = [token.text for token in tokens]
    for at, token in enumerate(tokens):
        first, second, third = [*words[at : at + 3], "", ""][:3]
        begins_statement = at == 0 or words[at - 1] in ("\n", ";", ":")
        is_alias = begins_statement and first == "type" and _is_name(second) and third in ("=", "[")
        if is_alias:
            yield Construct((3, 12), "a type statement", token.start, tokens[at + 1].start)
        if (is_alias or first in ("def", "class")) and third == "[":
            yield from _type_parameters(tokens[at + 2])
        if begins_statement and first == "lazy" and second in ("import", "from"):
            yield Construct((3, 15), "a lazy import", token.start, tokens[at + 1].start)
        if first == "except":
            yield from _except_clause(tokens, at + 1)


def _type_parameters(brackets: Token) -> Iterator[Construct]:
    words = [token.text for token in brackets.inside if token.text not in ("*", "**")]
    if words and _is_name(words[0]) and words[1:2] in ([], [","], [":"], ["="]):
        since = (3, 13) if "=" in words else (3, 12)
        yield Construct(since, "type parameters in square brackets", brackets.start, brackets.end)


def _except_clause(tokens: Sequence[Token], at: int) -> Iterator[Construct]:
    """Yield the newer syntax in an except clause. `at` is the index of the token after `except`."""
    if at < len(tokens) and tokens[at].text == "*":
        yield Construct((3, 11), "except*", tokens[at].start, tokens[at].end, " ")
    commas = []
    while at < len(tokens) and tokens[at].text not in (":", "\n", "except"):
        if tokens[at].text == "as":
            return
        if tokens[at].text == ",":
            commas.append(tokens[at])
        at += 1
    for comma in commas:
        older = "" if at < len(tokens) and comma is tokens[at - 1] else "|"
        yield Construct((3, 14), "exceptions without brackets", comma.start, comma.end, older)


def _in_expressions(tokens: Sequence[Token], text: str, python: Version) -> Iterator[Construct]:
    for at, token in enumerate(tokens):
        if token.is_string:
            yield from _in_string(token, text, python)
        elif token.inside:
            yield from _stars(token, before=tokens[at - 1].text if at else "")
            yield from _in_expressions(token.inside, text, python)


def _stars(brackets: Token, before: str) -> Iterator[Construct]:
    """Yield each unpacking in these brackets that older Pythons do not allow."""
    tokens, first = brackets.inside, brackets.inside[0]
    words = [token.text for token in tokens]
    if first.text in ("*", "**") and "for" in words:
        older = "0:" if first.text == "**" else ""
        yield Construct((3, 15), "unpacking in a comprehension", first.start, first.end, older)
        return
    is_index = brackets.text == "[" and (_is_name(before) or before in ("(", "["))
    for previous, token in zip([",", *words], tokens, strict=False):
        is_in_annotation = brackets.text == "(" and previous == ":" and "lambda" not in words
        if token.text == "*" and (is_in_annotation or (is_index and previous == ",")):
            yield Construct((3, 11), "* in an index or an annotation", token.start, token.end)


def _in_string(string: Token, text: str, python: Version) -> Iterator[Construct]:
    """Yield the newer syntax in an f-string or a t-string. Raises Unreadable for a bad field."""
    if "t" not in string.prefix and ("f" not in string.prefix or _parses(string.text)):
        return
    inner = []
    for field in string.fields:
        if not field:
            raise Unreadable
        newer = _newer_than(python, field, text)
        if not _parses(f"[{_rewritten(text, newer, field[0].start, field[-1].end)}\n]"):
            raise Unreadable
        inner += newer
    if "t" in string.prefix:
        yield Construct((3, 14), "a t-string", string.start, string.end, ' "" ')
    elif sys.version_info < (3, 12):
        what = "an f-string with its own quotes, a backslash or a line break inside the braces"
        yield Construct((3, 12), what, string.start, string.end, ' "" ')
    yield from inner
