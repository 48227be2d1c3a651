"""Look things up in the student's own code, to turn a line number into a place they can find."""

import ast
import functools
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.text import unicode_text, visible

Function = ast.FunctionDef | ast.AsyncFunctionDef


@functools.lru_cache(maxsize=16)
def nodes_of(module: ast.Module) -> tuple[ast.AST, ...]:
    """Return all the nodes of a file. They are cached, since each file has many readers."""
    return tuple(ast.walk(module))


class OwnCode:
    """A student's source files. `files` has them all, and `trees` those that are used and parse."""

    def __init__(self, files: Mapping[str, bytes], trees: Mapping[str, ast.Module]) -> None:
        self.trees = trees
        self._lines = functools.cache(lambda name: _lines_of(files.get(name, b"")))

    def own(self, frames: Iterable[StackFrame]) -> list[StackFrame]:
        """Return the frames that are real lines of the student's, each with its text."""
        real = (
            f for f in frames if f.file.endswith(".py") and 0 < f.line <= len(self._lines(f.file))
        )
        return [replace(frame, source=self.text(frame.file, frame.line)) for frame in real]

    def lines(self, file: str) -> list[str]:
        """Return the lines of a whole file, for showing."""
        return [line.expandtabs(4) for line in self._lines(file)]

    def text(self, file: str, line: int, last: int | None = None) -> str:
        """Return a line, or those down to `last`, as one: stripped, shortened and in ASCII."""
        lines = self._lines(file)[line - 1 : last or line]
        return visible(" ".join(map(str.strip, lines)), 100 if len(lines) == 1 else 150)

    def quoted(self, frame: StackFrame) -> str:
        """Return a frame's place and text, on an indented new line that can follow a message."""
        return f"\n  {frame}: {self.text(frame.file, frame.line)}"

    def nodes(self) -> Iterator[tuple[str, ast.AST]]:
        """Yield every node of every parsed file, with the name of its file."""
        return ((file, node) for file, tree in self.trees.items() for node in nodes_of(tree))

    def definition(self, names: Sequence[str]) -> StackFrame | None:
        """Return the def or class line of the first of these names that the student defines."""
        found = {
            node.name: StackFrame(file, node.lineno)
            for file, node in self.nodes()
            if isinstance(node, Function | ast.ClassDef)
        }
        return next((found[name] for name in names if name in found), None)

    def place(self, file: str, line: int) -> StackFrame:
        """Return a line as a frame, with the name of the innermost function that holds it."""
        nodes = nodes_of(self.trees[file]) if file in self.trees else ()
        functions = (node for node in nodes if isinstance(node, Function))
        around = [f.name for f in functions if f.lineno <= line <= (f.end_lineno or 0)]
        return StackFrame(file, line, around[-1] if around else "")

    def loop_around(self, file: str, first: int, last: int) -> StackFrame | None:
        """Return the innermost loop around these lines that is of a kind that can be endless."""
        nodes = ast.walk(self.trees.get(file) or ast.Pass())
        blocks = (node for node in nodes if isinstance(node, ast.While | ast.For | Function))
        around = [node for node in blocks if node.lineno <= first <= last <= (node.end_lineno or 0)]
        loops = list(filter(_can_be_endless, around))
        if not loops:
            return None
        functions = [node.name for node in around if isinstance(node, Function)]
        return StackFrame(file, loops[-1].lineno, functions[-1] if functions else "")


def _can_be_endless(loop: ast.stmt) -> bool:
    """Say whether a statement is a while loop, or a for loop that adds to the list it goes over."""
    if not isinstance(loop, ast.For):
        return isinstance(loop, ast.While)
    added_to = set()
    for node in ast.walk(loop):
        if isinstance(node, ast.AugAssign):
            added_to.add(dotted(node.target))
        elif isinstance(node, ast.Attribute) and node.attr in ("append", "extend", "insert"):
            added_to.add(dotted(node.value))
    return dotted(loop.iter) in added_to - {""}


def dotted(node: ast.AST | None) -> str:
    """Return a name or a dotted name, such as `self.items`, as text; "" for any other node."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)])[:200] if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    """Return `c` for `a.b.c` or for `c`, and "" for any other kind of node."""
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def _lines_of(content: bytes) -> list[str]:
    """Return a file's lines as Python numbers them, which `str.splitlines` would not do."""
    return [line.removesuffix("\n") for line in io.StringIO(unicode_text(content), newline=None)]
