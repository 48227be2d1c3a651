"""Undo what a disguise adds to a function: temporaries, dead stores and roundabout phrases."""

import ast
from collections import Counter
from typing import Any

_MIRRORED = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_OPPOSITE = {ast.NotEq: ast.Eq, ast.Is: ast.Eq, ast.IsNot: ast.Eq, ast.NotIn: ast.In}
_PURE = {"len", "zip", "range", "enumerate", "str", "tuple"}


def plainest(node: Any) -> Any:
    """Return a node in the one form that stands for several ways of saying the same thing.

    A condition and its opposite count as the same.
    """
    match node:
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return ast.Assign([target], value)
        case ast.AugAssign(target=target, op=op, value=value):
            return ast.Assign([target], ast.BinOp(target, op, value))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return plainest(operand)
        case ast.Compare(ast.Call(ast.Name("len"), [sized]), _, [ast.Constant(0)]):
            return sized
        case ast.Compare(left, _, [ast.Constant(None | True | False)]):
            return plainest(left)
        case ast.Compare(left, [op], [right]) if type(op) in _MIRRORED:
            return ast.Compare(right, [_MIRRORED[type(op)]()], [left])
        case ast.Compare(left, [op], right) if type(op) in _OPPOSITE:
            return ast.Compare(left, [_OPPOSITE[type(op)]()], right)
        case ast.Call(ast.Name("range"), [ast.Constant(0), end]):
            return ast.Call(node.func, [end], [])
    return node


class Locals:
    """A function's variables that only stand for an expression, and those that do nothing."""

    def __init__(self, function: ast.AST) -> None:
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        stores = Counter(name.id for name in names if not isinstance(name.ctx, ast.Load))
        stores.update(node.arg for node in ast.walk(function) if isinstance(node, ast.arg))
        loads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))
        self.own = set(stores)
        self.standing_for: dict[str, ast.expr] = {}
        for node in ast.walk(function):
            match plainest(node):
                case ast.Assign([ast.Name(name)], ast.expr() as value) if stores[name] == 1:
                    if loads[name] == 1 or _is_pure(value):
                        self.standing_for[name] = value
        self.idle = {name for name in stores if not loads[name]} | self.standing_for.keys()

    def is_idle(self, statement: ast.AST) -> bool:
        """Say whether a statement only assigns to a temporary, or to a name that is never read."""
        match plainest(statement):
            case ast.Assign([ast.Name(name)]):
                return name in self.idle
        return False


def _is_pure(value: ast.expr) -> bool:
    """Say whether an expression has no list, dict, set or comprehension, and calls only _PURE."""
    return not any(
        isinstance(node, ast.List | ast.Dict | ast.Set | ast.comprehension)
        or (isinstance(node, ast.Call) and getattr(node.func, "id", "") not in _PURE)
        for node in ast.walk(value)
    )
