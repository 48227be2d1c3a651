"""Choose the lines of a student's program that go on their sheet."""

import ast
import contextlib
import io
import math
import tokenize
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ladderkit.course.quiz.questions import ShownLines
from ladderkit.diagnosis.code import Function, OwnCode, last_name, nodes_of
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.recording.events import Recording

MOST_ROWS = 46  # of print, with the gaps between parts and the lines that wrap
ROW_WIDTH = 96
_NOT_SHOWN = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class _Part:
    """A function, or all of a file's top-level statements but its imports and definitions."""

    file: str
    name: str  # "" for the top-level statements
    lines: tuple[tuple[int, str], ...]
    calls: frozenset[str]  # the names of the functions that it calls

    @property
    def rows(self) -> int:
        """Return how many printed rows the part takes, with the gap before it."""
        return 1 + sum(math.ceil(len(text) / ROW_WIDTH) for _, text in self.lines)

    def holds(self, place: StackFrame) -> bool:
        return place.file == self.file and place.line in dict(self.lines)

    def is_among(self, ran: Collection[tuple[str, int]]) -> bool:
        """Say whether the part ran, given the file and number of each line that did."""
        # A def line runs when it is read, so only the lines after it show that it was called.
        body = self.lines[1:] if self.name else self.lines
        return any((self.file, number) in ran for number, _ in body)


def excerpt_of(
    code: OwnCode, recording: Recording, needed: Collection[StackFrame]
) -> ShownLines | None:
    """Return the code to print: the parts with the needed lines, and as many others as fit.

    Only parts that ran are shown. Return None if the needed ones alone are too long for a page.
    """
    ran = {(event.file, event.line) for event in recording.events if event.kind == "line"}
    files = sorted({place.file for place in needed})
    parts = [part for file in files for part in _parts(file, code) if part.is_among(ran)]
    chosen = [part for part in parts if any(map(part.holds, needed))]
    if _rows(chosen) > MOST_ROWS:
        return None

    def add_if_it_fits(other: _Part) -> None:
        if other not in chosen and _rows([*chosen, other]) <= MOST_ROWS:
            chosen.append(other)

    # The list grows during this loop, so the nearest callers and callees are added first.
    for part in chosen:
        for other in parts:
            if other.name in part.calls or part.name in other.calls:
                add_if_it_fits(other)
    for other in parts:
        if other.name != "__init__":
            add_if_it_fits(other)
    return {file: _listing(file, chosen, code) for file in sorted({part.file for part in chosen})}


def _listing(file: str, parts: Sequence[_Part], code: OwnCode) -> list[tuple[int, str]]:
    """Return the numbered lines that these parts have in one file.

    A method gets its class's line too, or it would look like a nested function.
    """
    lines = {number: text for part in parts if part.file == file for number, text in part.lines}
    for node in code.trees[file].body:
        inside = range(node.lineno, (node.end_lineno or 0) + 1)
        if isinstance(node, ast.ClassDef) and any(number in inside for number in lines):
            lines.setdefault(node.lineno, f"class {node.name[: ROW_WIDTH // 2]}:")
    return sorted(lines.items())


def _rows(parts: Sequence[_Part]) -> int:
    return sum(part.rows for part in parts)


def _parts(file: str, code: OwnCode) -> Iterator[_Part]:
    """Yield each function and method of a file, and then its top-level statements as one part."""
    tree = code.trees[file]
    bare = _bare_lines(code.lines(file), tree)

    def part(name: str, nodes: Sequence[ast.stmt]) -> _Part:
        numbers = (n for node in nodes for n in range(node.lineno, (node.end_lineno or 0) + 1))
        inside = (inner for node in nodes for inner in ast.walk(node))
        calls = frozenset(last_name(n.func) for n in inside if isinstance(n, ast.Call)) - {""}
        return _Part(file, name, tuple((n, bare[n]) for n in numbers if bare.get(n)), calls)

    for top in tree.body:
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, Function):
                yield part(node.name, [node])
    yield part("", [node for node in tree.body if not isinstance(node, _NOT_SHOWN)])


def _bare_lines(lines: Sequence[str], tree: ast.Module) -> dict[int, str]:
    """Return the lines by number, without comments and docstrings, which may tell the answers."""
    bare = dict(enumerate(lines, 1))
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                bare[row] = bare[row][:column]
    for node in nodes_of(tree):
        match node:
            case ast.Expr(value=ast.Constant(value=str()), end_lineno=int(end)):
                bare |= dict.fromkeys(range(node.lineno, end + 1), "")
    return {number: text.rstrip() for number, text in bare.items()}
