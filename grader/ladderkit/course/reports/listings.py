"""List a student's code for a marker, and tell their own lines from the starter's."""

import difflib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ladderkit.draw.colouring import coloured_lines
from ladderkit.text import printable, unicode_text

MOST_CHARACTERS = 60_000  # of one submission
MOST_LINES = 3_000  # of one file
FEWEST_FOLDED = 3  # lines
MOST_HANG = 24  # the deepest indent that a wrapped line keeps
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
    coloured = coloured_lines("\n".join(lines))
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
