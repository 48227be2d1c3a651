"""Find the suspicions that can be seen in a single line."""

import ast
from ast import unparse
from collections import deque
from collections.abc import Iterator

from ladderkit.diagnosis.code import dotted, nodes_of
from ladderkit.diagnosis.slips.facts import Facts, Suspicion, last_name
from ladderkit.recording.events import Event, Thing
from ladderkit.recording.values import describe, value_of, word_of

_GIVE_A_NEW_VALUE = {"strip", "rstrip", "lower", "upper", "replace", "split", "sorted", "reversed"}
_GIVE_NONE = {"append", "appendleft", "extend", "reverse", "sort", "insert", "add", "remove"}
_BUILT_IN_METHODS = {"readline", "copy", "clear"} | _GIVE_A_NEW_VALUE | _GIVE_NONE
_BUILT_IN_METHODS |= {name for name in dir(deque) if name.startswith("pop")}


def suspicions(file: str, tree: ast.Module, facts: Facts) -> Iterator[Suspicion]:
    """Yield the suspicions in those lines of a file that ran.

    Each rule below yields lists: a message, and then what may have been meant in the node's place.
    """
    for node in nodes_of(tree):
        if isinstance(node, ast.expr | ast.stmt) and (runs := facts.runs_of(file, node)):
            found = [*_uncalled(node, facts), *_no_effect(node, facts), *_comparison(node)]
            found += [*_odd_value(node, facts), *_unlike_values(node, runs)]
            for message, *meant in found:
                yield Suspicion(node.lineno, message, [{node: text} for text in meant])


def _uncalled(node: ast.AST, facts: Facts) -> Iterator[list[str]]:
    """Suspect a function, method or class that is named without being called."""
    name, parent = last_name(node), facts.parents[node]
    if isinstance(node, ast.Attribute):
        known = (facts.methods | _BUILT_IN_METHODS) - facts.attributes_set
    else:
        known = facts.classes | ({function.name for function in facts.functions} - facts.methods)
    is_read = isinstance(getattr(node, "ctx", None), ast.Load)
    # A class's name also stands in annotations, in isinstance and before a dot.
    if name in facts.classes:
        is_read &= isinstance(parent, ast.Expr | ast.Assign | ast.Return)
    if name in known and is_read and getattr(parent, "func", None) is not node:
        yield [f"{name} is named but not called: that takes ().", f"{unparse(node)}()"]


def _no_effect(node: ast.AST, facts: Facts) -> Iterator[list[str]]:
    """Suspect a statement that changes nothing, or that has `=+` for `+=` or `=-` for `-=`."""
    match node:
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            said = "This compares, and throws the answer away. It neither assigns nor returns."
            yield [said, f"{unparse(left)} = {unparse(right)}", f"return {unparse(node)}"]
        case ast.Expr(value=ast.BinOp() | ast.Compare() | ast.Subscript() | ast.BoolOp() as value):
            # In `a + b`, `a < b` and `a[b]`, it is `a` that may have been meant to change.
            changed = getattr(value, "left", getattr(value, "value", value))
            said = "This works out a value and throws it away, so it changes nothing."
            yield [said, f"{unparse(changed)} = {unparse(node)}", f"return {unparse(node)}"]
        case ast.Expr(value=ast.Call(func=called)) if last_name(called).endswith("Error"):
            yield ["This makes an exception, but does not raise it.", f"raise {unparse(node)}"]
        case ast.Expr(value=ast.Call(func=called, args=arguments)) if (
            last_name(called) in _GIVE_A_NEW_VALUE - facts.methods
        ):
            said = f"{last_name(called)} changes nothing: it gives a new value, which is lost."
            if isinstance(called, ast.Attribute):
                yield [said, f"{unparse(called.value)} = {unparse(node)}"]
            elif arguments:
                yield [said, f"{unparse(arguments[0])} = list({unparse(node)})"]
        case ast.Assign(targets=[target], value=ast.UnaryOp(op=ast.UAdd() | ast.USub()) as value):
            sign = unparse(value)[0]
            if value.col_offset - (target.end_col_offset or 0) <= len(" ="):
                meant = f"{unparse(target)} {sign}= {unparse(value.operand)}"
                yield [f"={sign} assigns a number with a sign. It is not {sign}=.", meant]
        case ast.Assign(targets=[target], value=value):
            if dotted(target) and dotted(target) == dotted(value):
                said = "This assigns a name to itself, so it changes nothing."
                yield [said, f"self.{unparse(node)}"]


def _comparison(node: ast.AST) -> Iterator[list[str]]:
    """Suspect `is` between ordinary values, and a test such as `x == 1 or 2`."""
    match node:
        case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot() as op], comparators=[right]):
            if unparse(right) not in ("None", "True", "False"):
                sign = "==" if isinstance(op, ast.Is) else "!="
                said = "`is` asks if two values are one object. Two equal values may not be."
                yield [said, f"({unparse(left)}) {sign} ({unparse(right)})"]
        case ast.BoolOp(
            op=ast.Or(), values=[ast.Compare(left=left) as first, ast.Constant(value=value)]
        ) if value:
            said = "The value after `or` is not compared with anything, so this is always true."
            yield [said, f"{unparse(first)} or {unparse(left)} == {value!r}"]


def _odd_value(node: ast.AST, facts: Facts) -> Iterator[list[str]]:
    """Suspect a returned exception, a returned "True" or "False", or a use of a method's None."""
    match node:
        case ast.Return(value=ast.Call(func=kind) | (ast.Name() as kind)):
            if last_name(kind).endswith("Error"):
                said = "This returns an exception as a value. Only `raise` raises one."
                yield [said, f"raise {unparse(kind)}"]
        case ast.Return(value=ast.Constant(value="True" | "False" | "true" | "false" as text)):
            said = f'"{text}" in quotes is a string, and any string with letters in it is true.'
            yield [said, f"return {str(text).title()}"]
        case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _GIVE_NONE:
            is_wanted = facts.is_used(node) or isinstance(facts.parents[node], ast.Return)
            if is_wanted and name not in facts.methods:
                said = f"{name} returns nothing, so the value that is used here is None."
                yield [said, f"({unparse(node)}, {unparse(owner)})[1]"]


def _unlike_values(node: ast.AST, runs: list[Event]) -> Iterator[list[str]]:
    """Suspect a comparison that was seen to set an object against a string, or several of them."""
    if not isinstance(node, ast.Compare) or len(node.ops) > 1:
        return
    left, op, right = node.left, node.ops[0], node.comparators[0]
    test = "not in" if isinstance(op, ast.NotEq | ast.NotIn) else "in"
    for event in runs:
        first, second = value_of(left, event), value_of(right, event)
        if isinstance(op, ast.In | ast.NotIn) and isinstance(second, Thing):
            members = [*second.items, *(key for key, _ in second.pairs)]
            second, others = next(iter(members), None), unparse(right)
        elif isinstance(op, ast.Eq | ast.NotEq):
            others = f"[{unparse(right)}]"
        else:
            return
        for thing, text in ((first, second), (second, first)):
            if isinstance(thing, Thing) and isinstance(text, str) and word_of(thing) is not None:
                field = thing.recording.word_fields.get(thing.kind, "word")
                word = f"(lambda item: getattr(item, {field!r}, item))"
                said = (
                    f"This compares a {thing.kind} with a str, such as {describe(thing)} with "
                    f"{text!a}. They are unequal even when the word is the same."
                )
                yield [said, f"{word}({unparse(left)}) {test} map({word}, {others})"]
                return
