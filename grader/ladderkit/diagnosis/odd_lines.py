"""Find an odd line: valid Python that cannot be what was meant, as in `seen == True`.

Right programs have such lines too. So one is shown only if it ran, and is on a failure's trail or
is about a value on it.
"""

import ast
import difflib
from collections import deque
from collections.abc import Iterator, Sequence

from ladderkit.diagnosis.code import OwnCode, dotted, last_name
from ladderkit.recording.events import Event, Thing
from ladderkit.recording.statements import Statements
from ladderkit.recording.values import describe, value_of, word_of

_GIVE_A_NEW_VALUE = {"strip", "rstrip", "lower", "upper", "replace", "split", "sorted", "reversed"}
_GIVE_NONE = {"append", "extend", "insert", "reverse", "sort"}
_METHODS = {*filter(str.isalpha, dir(deque)), "readline", *_GIVE_NONE, *_GIVE_A_NEW_VALUE} - {
    "maxlen"
}
_NEEDS_AN_ANSWER = (ast.Expr, ast.If, ast.While, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.Return)
_USES_A_VALUE = (ast.Assign, ast.For, ast.Call)
_COLLECTIONS = (ast.List, ast.Dict, ast.Set, ast.Call)
MOST_NAMES = 100  # that are compared, in looking for a misspelling


class OddLines:
    """The odd lines that are behind the lines of one trail."""

    def __init__(self, followed: Sequence[Event], statements: Statements, code: OwnCode) -> None:
        self._followed, self._statements = followed, statements
        nodes = [node for _, node in code.nodes()]
        defs = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self._methods = {node.name for node in defs if not node.decorator_list}  # no property
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        self._stored = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
        self._loaded = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}
        names = {last_name(node) for line in followed for node in statements.own_nodes(line)}
        self._names = names - {"self", ""}
        self._functions = {statements.function_of(line) for line in followed}
        self._shared = dict(_made_once(nodes, self._stored))

    def find(self) -> Iterator[tuple[Event, str]]:
        """Yield a run of each odd line with a sentence on it, those on the trail itself first."""
        for line in self._followed:
            yield from ((line, said) for said in self._on_the_trail(line))
        for statement, (*_, line) in self._statements.runs.items():
            nodes = self._statements.own_nodes(line)
            function = self._statements.function_of(line)
            found = [said for node in nodes for said in self._wrong_name(node, function)]
            if function in self._functions or self._names.intersection(map(last_name, nodes)):
                found += [*_futile(statement, self._methods), *self._misused(nodes)]
            yield from ((line, said) for said in found)

    def _on_the_trail(self, line: Event) -> Iterator[str]:
        statement = self._statements.at(line)
        for holder in self._statements.around(statement):
            if isinstance(holder, ast.For | ast.While) and statement in _ending_at_once(holder):
                yield f"The loop of line {holder.lineno} always ends on its first turn."
        has_said_yes = any(end.value for end in self._statements.returns(line))  # as __eq__ may
        for node in self._statements.own_nodes(line):
            if isinstance(node, ast.Compare) and not has_said_yes:
                yield from _unequal_twins(node, line)
            for key in self._shared.keys() & {dotted(node), f"{line.function} {dotted(node)}"}:
                yield self._shared[key]

    def _wrong_name(self, node: ast.AST, function: ast.AST | None) -> Iterator[str]:
        """Yield a sentence on a name that is set and never read, if the trail has one like it."""
        name, wanted = last_name(node), self._names & self._loaded
        if not isinstance(getattr(node, "ctx", None), ast.Store):
            return
        if isinstance(node, ast.Attribute) and name not in self._loaded:
            for other in difflib.get_close_matches(name[:60], sorted(wanted)[:MOST_NAMES], 1, 0.8):
                yield f"{name} is set but never read. Elsewhere it is {other}."
        elif isinstance(function, ast.FunctionDef) and wanted & {name, f"_{name}"}:
            uses = [use for use in ast.walk(function) if getattr(use, "id", "") == name]
            if node in uses and all(isinstance(vars(use)["ctx"], ast.Store) for use in uses):
                yield f"{name} is a local variable here, and is lost when the call ends."

    def _misused(self, nodes: Sequence[ast.AST]) -> Iterator[str]:
        """Yield a sentence on a method that is not called, or whose None is used."""
        parents = self._statements.parents
        for node in (node for node in nodes if isinstance(node, ast.Attribute)):
            is_a_method = node.attr in (self._methods | _METHODS) - self._stored
            if is_a_method and isinstance(parents[node], _NEEDS_AN_ANSWER):
                yield f"{node.attr} is named but not called: that takes ()."
            call, user = parents[node], parents.get(parents[node])
            is_used = getattr(call, "func", None) is node and isinstance(user, _USES_A_VALUE)
            if is_used and node.attr in _GIVE_NONE - self._methods:
                yield f"{node.attr} changes its collection and gives None, which is used here."


def _futile(statement: ast.stmt, methods: set[str]) -> Iterator[str]:
    """Yield a sentence on a statement that cannot do what it seems to."""
    match statement:
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            yield "This compares, and throws the answer away. It neither assigns nor returns."
        case ast.Expr(value=ast.BinOp() | ast.Compare()):
            yield "This works out a value and throws it away, so it changes nothing."
        case ast.Expr(ast.Call(made)) | ast.Return(ast.Call(made)) if "Error" in last_name(made):
            yield "This makes an exception, but does not raise it."
        case ast.Expr(ast.Call(called)) if last_name(called) in _GIVE_A_NEW_VALUE - methods:
            yield f"{last_name(called)} changes nothing: it gives a new value, which is lost."
        case ast.For(iter=items) if f"{dotted(items)}.remove" in map(dotted, ast.walk(statement)):
            yield "This loop takes items out of what it goes over. If it goes on, it skips some."


def _ending_at_once(loop: ast.For | ast.While) -> list[ast.stmt]:
    """Return the returns by which a loop is left on its first turn, if it can have no second."""
    last = loop.body[-1]
    endings = [last.body[-1], *(last.orelse or [last])[-1:]] if isinstance(last, ast.If) else [last]
    can_go_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
    return endings if all(isinstance(n, ast.Return) for n in endings) and not can_go_on else []


def _made_once(nodes: Sequence[ast.AST], stored: set[str]) -> Iterator[tuple[str, str]]:
    """Yield `self.NAME` or `FUNCTION NAME` for each collection that is shared, with a sentence."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            for arg, value in zip(node.args.args[::-1], node.args.defaults[::-1], strict=False):
                if isinstance(value, _COLLECTIONS):
                    said = f"The default value of {arg.arg} is made once, and shared by every call."
                    yield f"{node.name} {arg.arg}", said
        for part in node.body if isinstance(node, ast.ClassDef) else ():
            name = dotted(getattr(part, "target", None) or getattr(part, "targets", [None])[0])
            is_fixed = not name or name.isupper() or name in stored
            if isinstance(getattr(part, "value", None), _COLLECTIONS) and not is_fixed:
                yield (
                    f"self.{name}",
                    f"{name} is made once, at line {part.lineno}, for all objects.",
                )


def _unequal_twins(test: ast.Compare, line: Event) -> Iterator[str]:
    """Yield a sentence on a comparison that takes two values with the same word to differ."""
    left, right = value_of(test.left, line), value_of(test.comparators[0], line)
    others, is_identity = [right], isinstance(test.ops[0], ast.Is | ast.IsNot)
    if isinstance(test.ops[0], ast.In | ast.NotIn) and isinstance(right, Thing):
        others = [*right.items, *(key for key, _ in right.pairs)]
    for other in others:
        if not isinstance(left, Thing | str) or not isinstance(other, Thing | str):
            continue
        if word_of(left) is not None and word_of(left) == word_of(other):
            kinds = [value.kind if isinstance(value, Thing) else "str" for value in (left, other)]
            if kinds[0] != kinds[1]:
                both = f"{describe(left)} with {describe(other)}"
                yield f"This compares a {kinds[0]} with a {kinds[1]}: {both}. They are not equal."
            elif is_identity and kinds[0] == "str":
                yield "`is` asks if two values are one object. Two equal strings may not be."
