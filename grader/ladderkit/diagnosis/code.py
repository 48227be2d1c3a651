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

    def lines(self, file: str) -> list[str]:
        """A whole file, for showing."""
        return [line.decode("utf-8-sig", "replace").expandtabs(4) for line in self._lines(file)]

    def text(self, file: str, line: int) -> str:
        lines = self._lines(file)[line - 1 : line]
        return visible(b"".join(lines).decode(errors="replace").strip(), 100)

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

    def place(self, file: str, line: int) -> StackFrame:
        """A line, with the name of the innermost function that holds it."""
        nodes = nodes_of(self.trees[file]) if file in self.trees else ()
        functions = (node for node in nodes if isinstance(node, Function))
        around = [f.name for f in functions if f.lineno <= line <= (f.end_lineno or 0)]
        return StackFrame(file, line, around[-1] if around else "")

    def is_in_a_return(self, file: str, line: int) -> bool:
        """Is the line part of a return statement?"""
        nodes = nodes_of(self.trees[file]) if file in self.trees else ()
        returns = (node for node in nodes if isinstance(node, ast.Return))
        return any(node.lineno <= line <= (node.end_lineno or 0) for node in returns)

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
