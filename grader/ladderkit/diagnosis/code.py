"""The student's own code, for turning a line number into something that they can find."""

import ast
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.text import visible

Function = ast.FunctionDef | ast.AsyncFunctionDef


@functools.lru_cache(maxsize=16)
def nodes_of(module: ast.Module) -> tuple[ast.AST, ...]:
    """Walked once, for the many readers of each file."""
    return tuple(ast.walk(module))


class OwnCode:
    """`trees` has the files that parse; `files` has them all."""

    def __init__(self, files: Mapping[str, bytes], trees: Mapping[str, ast.Module]) -> None:
        self.trees = trees
        self._lines = functools.cache(lambda name: files.get(name, b"").splitlines())

    def own(self, frames: Iterable[StackFrame]) -> list[StackFrame]:
        """Those that are real lines of the student's, with the text of each."""
        real = (
            f for f in frames if f.file.endswith(".py") and 0 < f.line <= len(self._lines(f.file))
        )
        return [replace(frame, source=self.text(frame.file, frame.line)) for frame in real]

    def text(self, file: str, line: int) -> str:
        return visible(self._lines(file)[line - 1].decode(errors="replace").strip(), 100)

    def quoted(self, frame: StackFrame) -> str:
        return f"\n  {frame}: {self.text(frame.file, frame.line)}"

    def nodes(self) -> Iterator[tuple[str, ast.AST]]:
        return ((file, node) for file, tree in self.trees.items() for node in nodes_of(tree))

    def definition(self, names: Sequence[str]) -> StackFrame | None:
        """The def or class line of the first of these names that the student has written."""
        found = {
            node.name: StackFrame(file, node.lineno)
            for file, node in self.nodes()
            if isinstance(node, Function | ast.ClassDef)
        }
        return next((found[name] for name in names if name in found), None)

    def print_of(self, text: str) -> StackFrame | None:
        """The call of print or input whose own words make up most of this text."""
        scores = {
            StackFrame(file, node.lineno): sum(
                len(word) for word in _literals(node) if word in text
            )
            for file, node in self.nodes()
            if isinstance(node, ast.Call) and dotted(node.func) in ("print", "input")
        }
        return max((p for p in scores if scores[p] > 2), key=scores.__getitem__, default=None)

    def loop_around(self, file: str, first: int, last: int) -> StackFrame | None:
        """The innermost loop that holds these lines, if it is of a kind that can be endless."""
        around = [
            node
            for node in ast.walk(self.trees.get(file) or ast.Pass())
            if isinstance(node, ast.While | ast.For | Function)
            and node.lineno <= first <= last <= (node.end_lineno or 0)
        ]
        loops = [
            n
            for n in around
            if isinstance(n, ast.While) or (isinstance(n, ast.For) and _feeds_itself(n))
        ]
        names = ["", *(node.name for node in around if isinstance(node, Function))]
        return StackFrame(file, loops[-1].lineno, names[-1]) if loops else None


def _literals(call: ast.Call) -> list[str]:
    constants = (
        node for arg in call.args for node in ast.walk(arg) if isinstance(node, ast.Constant)
    )
    return [node.value.strip() for node in constants if isinstance(node.value, str)]


def _feeds_itself(loop: ast.For) -> bool:
    """Is it a loop over a list that it adds to?"""
    added_to = (
        node.value if isinstance(node, ast.Attribute) else node.target
        for node in ast.walk(loop)
        if isinstance(node, ast.AugAssign)
        or (isinstance(node, ast.Attribute) and node.attr in ("append", "extend", "insert"))
    )
    return dotted(loop.iter) in set(map(dotted, added_to)) - {""}


def dotted(node: ast.AST | None) -> str:
    """Such as `self.items`; empty for any other kind of expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)])[:200] if isinstance(node, ast.Name) else ""
