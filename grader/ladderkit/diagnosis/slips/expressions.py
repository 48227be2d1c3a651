"""Slips that one line shows."""

import ast
import re
from collections import deque
from collections.abc import Iterator

from ladderkit.diagnosis.code import dotted, nodes_of
from ladderkit.diagnosis.slips.facts import Facts, Found, last_name

_GIVE_A_NEW_VALUE = {"strip", "rstrip", "lower", "upper", "replace", "split", "sorted", "reversed"}
_GIVE_NONE = {"append", "appendleft", "extend", "reverse", "sort", "insert"}
_BUILT_IN_METHODS = {"readline", "copy", "clear"} | _GIVE_A_NEW_VALUE | _GIVE_NONE
_BUILT_IN_METHODS |= {name for name in dir(deque) if name.startswith("pop")}
_WORDLIKE = re.compile("word|goal|letter|char|^(str|chr)$|^(ch|c)$")


def slips_in(tree: ast.Module, facts: Facts) -> Found:
    for node in nodes_of(tree):
        if isinstance(node, ast.expr | ast.stmt):
            for rule in (_uncalled, _no_effect, _comparison, _odd_value):
                yield from ((node.lineno, *found) for found in rule(node, facts))


def _uncalled(node: ast.AST, facts: Facts) -> Iterator[tuple[str, bool]]:
    name, parent = last_name(node), facts.parents[node]
    if isinstance(node, ast.Attribute):
        is_function = name in facts.methods | _BUILT_IN_METHODS and name not in facts.stored
    else:
        known = name in facts.classes or any(name == f.name for f in facts.functions)
        is_function = (
            known and name not in facts.variables and isinstance(parent, ast.Expr | ast.Assign)
        )
    if not is_function or isinstance(parent, ast.keyword | ast.Attribute):
        return
    if isinstance(parent, ast.Call) and (
        parent.func is node or last_name(parent.func) in ("map", "filter")
    ):
        return
    is_alias = isinstance(parent, ast.Assign) and last_name(parent.targets[0]) in facts.called
    if not is_alias and not (isinstance(parent, ast.IfExp) and parent.test is not node):
        yield f"{name} is named but not called: that takes ().", True


def _no_effect(node: ast.AST, facts: Facts) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            yield "This compares, and throws the answer away. It neither assigns nor returns.", True
        case ast.Expr(value=ast.BinOp() | ast.Compare() | ast.Subscript() | ast.UnaryOp()):
            yield "This works out a value and throws it away, so it changes nothing.", True
        case ast.Expr(value=ast.Call(func=called)) if last_name(called).endswith("Error"):
            yield "This makes an exception, but does not raise it.", True
        case ast.Expr(value=ast.Call(func=called)) if (
            last_name(called) in _GIVE_A_NEW_VALUE - facts.methods
        ):
            yield f"{last_name(called)} changes nothing: it gives a new value, which is lost.", True
        case ast.Assign(value=ast.UnaryOp(op=ast.UAdd())):
            yield "=+ assigns a positive number. It is not +=.", True
        case ast.Assign(targets=[target], value=value) if dotted(target) == dotted(value) != "":
            yield "This assigns a name to itself, so it changes nothing.", True


def _comparison(node: ast.AST, facts: Facts) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot()], comparators=[right]):
            values = [side.value for side in (left, right) if isinstance(side, ast.Constant)]
            is_singleton = any(value is None or isinstance(value, bool) for value in values)
            if not is_singleton and (values or any(map(_is_plain_value, (left, right)))):
                yield (
                    "`is` asks if two values are one object. Equal strings or numbers may not be.",
                    True,
                )
        case ast.If(
            test=ast.BoolOp(op=ast.Or(), values=[ast.Compare(), *_, ast.Constant(value=value)])
        ) if value:
            yield (
                "The value after `or` is not compared with anything, so this is always true.",
                True,
            )


def _is_plain_value(node: ast.expr) -> bool:
    called = node.func if isinstance(node, ast.Call) else node
    name = last_name(called).lower()
    return bool(_WORDLIKE.search(name)) or any(
        part in name for part in ("len", "size", "count", "capacity")
    )


def _odd_value(node: ast.AST, facts: Facts) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Return(value=ast.Call(func=kind) | (ast.Name() as kind)) if last_name(
            kind
        ).endswith("Error"):
            yield "This returns an exception as a value. Only `raise` raises one.", True
        case ast.Return(
            value=ast.Constant(value="True" | "False" | "true" | "false" | "None" as text)
        ):
            yield (
                f'"{text}" in quotes is a string, and any string with letters in it is true.',
                True,
            )
        case ast.Call(func=ast.Attribute(attr=name)) if facts.is_used(node) or isinstance(
            facts.parents[node], ast.Return
        ):
            gives_none = name in _GIVE_NONE - facts.methods
            if gives_none or (
                facts.promises.get(name) is False
                and name not in ("read", "load")
                and facts.is_used(node)
            ):
                yield f"{name} returns nothing, so the value that is used here is None.", True
