"""Choose the lines of a student's program that go on their sheet."""

import ast
import contextlib
import io
import math
import tokenize
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ladderkit.course.quiz.questions import Listing
from ladderkit.diagnosis.code import Function, OwnCode, nodes_of
from ladderkit.diagnosis.slips.facts import last_name
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.recording.events import Recording

MOST_ROWS = 46  # of print, with the gaps between parts and the lines that wrap
ROW_WIDTH = 96
_NOT_SHOWN = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class _Part:
    """A function, or the statements of a file that are in none."""

    file: str
    name: str
    lines: tuple[tuple[int, str], ...]
    calls: frozenset[str]

    @property
    def rows(self) -> int:
        return 1 + sum(math.ceil(len(text) / ROW_WIDTH) for _, text in self.lines)

    def holds(self, place: StackFrame) -> bool:
        return place.file == self.file and place.line in dict(self.lines)


def heart_of(code: OwnCode, recording: Recording, needed: Collection[StackFrame]) -> Listing | None:
    """The functions with the needed lines, and as many as fit of those around them.

    None if the needed ones alone are too long for a page.
    """
    ran = {(event.file, event.line) for event in recording.events if event.kind == "line"}
    parts = [
        part
        for file in sorted({place.file for place in needed})
        for part in _parts(file, code)
        # A def line runs when it is read, so only the lines after it show that it was called.
        if any((file, number) in ran for number, _ in part.lines[bool(part.name) :])
    ]
    chosen = [part for part in parts if any(map(part.holds, needed))]
    if _rows(chosen) > MOST_ROWS:
        return None
    for part in chosen:  # which grows, so that the nearest in the chain of calls come first
        for other in parts:
            is_near = other.name in part.calls or part.name in other.calls
            if is_near and other not in chosen and _rows([*chosen, other]) <= MOST_ROWS:
                chosen.append(other)
    for other in parts:
        if other.name != "__init__" and other not in chosen:
            chosen += [other] if _rows([*chosen, other]) <= MOST_ROWS else []
    return {file: _listing(file, chosen, code) for file in sorted({part.file for part in chosen})}


def _listing(file: str, parts: Sequence[_Part], code: OwnCode) -> list[tuple[int, str]]:
    """The parts' lines in a file. A method gets its class's line, or it would look nested."""
    lines = {number: text for part in parts if part.file == file for number, text in part.lines}
    for node in code.trees[file].body:
        inside = range(node.lineno, (node.end_lineno or 0) + 1)
        if isinstance(node, ast.ClassDef) and any(number in inside for number in lines):
            lines.setdefault(node.lineno, f"class {node.name[: ROW_WIDTH // 2]}:")
    return sorted(lines.items())


def _rows(parts: Sequence[_Part]) -> int:
    return sum(part.rows for part in parts)


def _parts(file: str, code: OwnCode) -> Iterator[_Part]:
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
    """Each line without its comment, and none of a docstring: they may tell the answers."""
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
