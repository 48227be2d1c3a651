"""Colour a student's code, and tell their own lines from the starter's."""

import difflib
import functools
import html
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

from ladderkit.text import printable, unicode_text

MOST_CHARACTERS = 60_000  # of one submission
MOST_LINES = 3_000  # of one file
MOST_COLOURED = 5_000  # characters of one piece, since the lexer can be slow on a long one
FEWEST_FOLDED = 3  # lines
MOST_HANG = 24  # the deepest indent that a wrapped line keeps

# The classes that marking.css colours. A token takes that of its narrowest family.
_CLASSES = {
    Comment: "c",
    String: "s",
    Number: "d",
    Keyword: "k",
    Operator.Word: "k",
    Name.Function: "f",
    Name.Class: "f",
    Name.Decorator: "f",
    Name.Builtin.Pseudo: "",
    Name.Builtin: "b",
    Name.Exception: "b",
}
# The least that the lexer must see at once to colour it rightly.
_PIECE = re.compile(
    r"""  \#[^\n]*+
        | [A-Za-z]{0,2} ("{3}|'{3}) (?:\\.|(?!\1).)*+ \1?
        | [A-Za-z]{0,2} (["']) (?:\\.|(?!\2)[^\n])*+ \2?
        | ^[ ]*+ (?:match|case) [ ] [^\n]*: $
        | (?:from|import) [ ]
        | (?:(?:def|class)[ ]+ | [@.])? \w+
        | [ ]+
        | .
    """,
    re.S | re.M | re.X,
)
_DEFINITION = re.compile(r"\s*(async def|def|class) ")


@dataclass(frozen=True)
class Stretch:
    """Consecutive lines of a file, which are all shown or all folded away."""

    is_folded: bool
    length: int
    html: Markup


@dataclass(frozen=True)
class Listing:
    """One file of code, as a marker sees it."""

    name: str
    own_lines: int  # those that are not blank and not the starter's
    stretches: list[Stretch]
    is_cut: bool


def listings(files: Mapping[str, bytes], starter: Mapping[str, bytes]) -> list[Listing]:
    """Return a listing of each Python file. Those that the student left untouched come last."""
    found, room = [], MOST_CHARACTERS
    for name, content in files.items():
        if name.endswith(".py"):
            whole = _text(content)
            lines = whole[:room].split("\n")[:MOST_LINES] if whole and room else []
            shown = len("\n".join(lines))
            room -= shown
            own = _own_lines(lines, _text(starter.get(name, b"")).split("\n"))
            found.append(Listing(name, len(own), list(_stretches(lines, own)), shown < len(whole)))
    return sorted(found, key=lambda listing: not (listing.own_lines or listing.is_cut))


def _text(content: bytes) -> str:
    """Return a file's text with its lines as Python counts them, and nothing invisible."""
    return printable(re.sub(r"\r\n?", "\n", unicode_text(content)).expandtabs(4)).rstrip("\n")


def _own_lines(lines: Sequence[str], starter: Sequence[str]) -> set[int]:
    """Return the indexes of the lines that the student wrote or changed, less the blank ones."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    given = [line.rstrip() for line in starter if line.strip()]
    matcher = difflib.SequenceMatcher(None, given, [lines[at].rstrip() for at in filled])
    same = (filled[at : at + size] for _, at, size in matcher.get_matching_blocks())
    return set(filled).difference(*same)


def _in_view(lines: Sequence[str], own: set[int]) -> set[int]:
    """Return the indexes of the student's lines, and of the `def` or `class` above each."""
    shown, definition = set(own), None
    for at, line in enumerate(lines):
        if _DEFINITION.match(line):
            definition = at
        if at in own and definition is not None and line.startswith(" "):
            shown.add(definition)
    return shown


def _stretches(lines: Sequence[str], own: set[int]) -> Iterator[Stretch]:
    """Yield a file's numbered lines, with each long run of the starter's folded."""
    coloured = _coloured("\n".join(lines))
    in_view = _in_view(lines, own)
    for is_in_view, run in itertools.groupby(range(len(lines)), in_view.__contains__):
        rows = [_row(at + 1, lines[at], coloured[at], at in own) for at in run]
        # A file with no line of the student's is folded as a whole.
        is_folded = bool(own) and not is_in_view and len(rows) >= FEWEST_FOLDED
        yield Stretch(is_folded, len(rows), Markup("".join(rows)))


def _row(number: int, line: str, coloured: str, is_own: bool) -> str:
    """Return the HTML of one line. Its number is an attribute, so that it is never copied."""
    kind, indent = "own" if is_own else "given", min(len(line) - len(line.lstrip(" ")), MOST_HANG)
    return f'<div class="{kind}" data-line="{number}" style="--indent:{indent}ch">{coloured}</div>'


def _coloured(source: str) -> list[str]:
    """Return the HTML of each line of Python source."""
    return "".join(_coloured_piece(piece[0]) for piece in _PIECE.finditer(source)).split("\n")


# The lexer is the slow part of writing a page, and a class has most of its words in common.
@functools.lru_cache(maxsize=20_000)
def _coloured_piece(piece: str) -> str:
    """Return a piece of source as HTML in which no element runs over the end of a line."""
    if len(piece) > MOST_COLOURED:
        return html.escape(piece)
    parts = []
    tokens = PythonLexer().get_tokens_unprocessed(piece)
    for name, run in itertools.groupby(tokens, lambda token: _class_of(token[1])):
        lines = html.escape("".join(text for _, _, text in run), quote=False).split("\n")
        spans = (f'<span class="{name}">{line}</span>' if name else line for line in lines)
        parts.append("\n".join(spans))
    return "".join(parts)


@functools.cache
def _class_of(kind: _TokenType) -> str:
    """Return the class that colours a kind of token, or "" if it has the colour of plain text."""
    return next((_CLASSES[family] for family in reversed(kind.split()) if family in _CLASSES), "")
