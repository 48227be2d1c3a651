"""Reduce a program to small steps, leaving out what is easily changed, such as names."""

import ast
import builtins
import collections
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ladderkit.course.similarity.plainest import Locals, plainest
from ladderkit.running.bytecode import is_tangled

MOST_PARTS = 60  # of one step; this bounds the work on temporaries that stand for each other

# Names that nobody can change.
_FUNCTIONS = {*dir(builtins), *collections.__all__}
_METHODS = {name for kind in (str, list, dict, set, collections.deque) for name in dir(kind)}
_UNSEEN = ("ctx", "annotation", "simple", "type_comment")
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")

Outline = tuple[str, list[str]]  # a shape, and the variables that are in it, in order


@dataclass(frozen=True)
class CodeStep:
    """A statement, a condition, or a part of a comprehension."""

    shape: str
    variables: list[str]
    parts: list[str]  # the shapes of its larger expressions
    inside: str  # the shape of the loop or branch around it
    after: str  # and of the step before it
    first: int  # its first and last lines
    last: int


def steps(code: bytes) -> list[CodeStep]:
    """Return a file's statements as small steps.

    A file that does not parse has none. It earns no points, so it does not matter if it was copied.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = [] if is_tangled(code) else ast.parse(code).body
        return list(_Scope(Locals(ast.Pass())).of_block(body, ""))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


@dataclass
class _Scope:
    """Reduces the statements of one function, or of a file's top level, to their shapes."""

    names: Locals
    line: int = 0  # of the function's def; 0 at the top level
    parts: list[str] = field(default_factory=list)  # the shapes so far within the current step
    seen: int = 0  # how many nodes of the current step have been visited

    def of_block(self, block: list[Any], inside: str) -> Iterator[CodeStep]:
        """Yield the steps of a block and of the blocks in it. `inside` is the shape around it."""
        after = ""
        for node in block:
            if isinstance(node, ast.FunctionDef) and not self.line:
                yield from _Scope(Locals(node), node.lineno).of_block(node.body, "")
                continue
            inner = [part for name in _BLOCKS if (part := getattr(node, name, None))]
            pieces = [] if self.names.is_idle(node) else _pieces(node)
            for piece in pieces:
                self.parts, self.seen = [], 0
                shape, variables = self._shape(piece)
                last = node.lineno if inner else node.end_lineno
                yield CodeStep(shape, variables, self.parts[:-1], inside, after, node.lineno, last)
                after = shape
            for part in inner:
                yield from self.of_block(part, after if self.line else "")

    def _shape(self, node: Any) -> Outline:
        """Return a node's shape, which has no name that a student chose, and the names left out."""
        self.seen += 1
        match node := plainest(node):
            case _ if self.seen > MOST_PARTS:
                return "", []
            case ast.Constant(value):
                return "text" if isinstance(value, str) and value else f"{value!a:.20}", []
            case ast.Name(name) if name in self.names.standing_for:
                return self._shape(self.names.standing_for[name])
            case ast.Name(name):
                is_fixed = name in _FUNCTIONS and name not in self.names.own
                return (name, []) if is_fixed else ("v", [f"{self.line} {name}"])
            case ast.Attribute(ast.Name("self"), name):
                return "self.a", [name]
            case ast.Attribute(value, name):
                shape, variables = self._shape(value)
                return f"{shape}.a", [*variables, name]
            case ast.Call(ast.Attribute(value, name), args) if name in _METHODS:
                return self._joined(name, [value, *args])
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), args) if name not in _FUNCTIONS:
                shape, variables = self._joined("call", args, in_any_order=True)
                return shape, [*variables, name]
            case ast.Compare(left, [ast.Eq()], right):
                return self._joined("Eq", [left, *right], in_any_order=True)
            case ast.BoolOp(_, values):
                return self._joined("and", values, in_any_order=True)
        unseen = _UNSEEN + _BLOCKS if isinstance(node, ast.stmt) else _UNSEEN
        fields = (value for name, value in ast.iter_fields(node) if name not in unseen)
        parts = [p for value in fields for p in (value if isinstance(value, list) else [value])]
        return self._joined(type(node).__name__, parts)

    def _joined(self, kind: str, parts: list[Any], in_any_order: bool = False) -> Outline:
        """Return the outline `kind(part,part,...)`, and add its shape to `self.parts`."""
        shapes = [self._shape(part) for part in parts if isinstance(part, ast.AST)]
        if in_any_order:
            shapes.sort(key=lambda pair: pair[0])
        shape = f"{kind}({','.join(inner for inner, _ in shapes)})"
        self.parts.append(shape)
        return shape, [name for _, variables in shapes for name in variables]


def _pieces(node: Any) -> list[Any]:
    """Return the nodes of a statement that each make a step: none for one such as an import.

    `if a and b` is two steps, as two ifs are.
    """
    match node:
        case ast.If(test) | ast.While(test):
            tests = test.values if isinstance(test, ast.BoolOp) else [test]
            return [type(node)(each, [], []) for each in tests]
        case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.Pass():
            return []
        case ast.FunctionDef() | ast.ClassDef() | ast.Continue() | ast.match_case():
            return []
    return [node]
