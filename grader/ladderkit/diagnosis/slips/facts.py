"""Gather what the rules for slips need to know of the whole program and its recorded run."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ladderkit.diagnosis.code import Function, OwnCode
from ladderkit.recording.events import Event, Recording

Mend = Mapping[ast.AST, str]  # nodes, and the source of what takes the place of each

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class Suspicion(NamedTuple):
    """A line that looks odd, and what to say of it if it proves to be behind the failure."""

    line: int
    message: str
    mends: Sequence[Mend]  # what may have been meant


class Facts:
    """The names that a program defines, sets and reads, and the lines of it that ran."""

    def __init__(self, code: OwnCode, recording: Recording) -> None:
        nodes = [node for _, node in code.nodes()]
        self.recording = recording
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self.functions = [node for node in nodes if isinstance(node, Function)]
        self.classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        self.methods = {f.name for f in self.functions if isinstance(self.parents[f], ast.ClassDef)}
        self.attributes_set = _names(nodes, ast.Attribute, ast.Store)
        self.attributes_read = _names(nodes, ast.Attribute, ast.Load)
        self.names_read = _names(nodes, ast.Name, ast.Load)
        self._runs: dict[tuple[str, int], list[Event]] = defaultdict(list)
        for event in recording.events:
            if event.kind == "line":
                self._runs[event.file, event.line].append(event)

    def runs_of(self, file: str, node: ast.stmt | ast.expr) -> list[Event]:
        """Return the events at which a node's first line was about to run."""
        return self._runs.get((file, node.lineno), [])

    def has_run(self, file: str, node: ast.stmt | ast.expr) -> bool:
        """Say whether any line of a node ran. Of a function, only the body counts."""
        first = node.body[0] if isinstance(node, Function) else node
        lines = range(first.lineno, (node.end_lineno or 0) + 1)
        return any((file, line) in self._runs for line in lines)

    def is_used(self, call: ast.AST) -> bool:
        """Say whether the program does anything with a call's value, other than return it."""
        match self.parents[call]:
            case ast.Expr() | ast.Return() | ast.Lambda():
                return False
            case ast.Assign(targets=[ast.Name(id=name)]):
                return name in self.names_read
        return True


def _names(nodes: Iterable[ast.AST], kind: type, context: type) -> set[str]:
    chosen = (node for node in nodes if isinstance(node, kind))
    return {last_name(node) for node in chosen if isinstance(vars(node)["ctx"], context)}


def last_name(node: ast.AST) -> str:
    """Return `c` for `a.b.c` or for `c`, and "" for any other kind of node."""
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def inside(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of a function or a loop, without entering functions or classes within it."""
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)
