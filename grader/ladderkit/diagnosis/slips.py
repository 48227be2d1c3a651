"""Find a slip: a line that is valid Python but cannot be what was meant, as in `seen == True`.

Right programs have odd lines too. So only one that ran, and that is on a failure's trail or is
about a value on it, is a slip.
"""

import ast
import difflib
from collections.abc import Iterator, Mapping, Sequence

from ladderkit.diagnosis.code import OwnCode, dotted, last_name
from ladderkit.recording.events import Event, Thing
from ladderkit.recording.statements import Statements
from ladderkit.recording.values import describe, value_of, word_of

_GIVE_A_NEW_VALUE = {"strip", "rstrip", "lower", "upper", "replace", "split", "sorted", "reversed"}
_METHODS = {"popleft", "pop", "reverse", "sort", "clear", "copy", "readline"} | _GIVE_A_NEW_VALUE
_NEEDS_AN_ANSWER = (ast.Expr, ast.If, ast.While, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.Return)
_COLLECTIONS = (ast.List, ast.Dict, ast.Set, ast.Call)
MOST_NAMES = 100  # that are compared, in looking for a misspelling


def first_slip(
    followed: Sequence[Event], statements: Statements, code: OwnCode
) -> tuple[Event, str] | None:
    """Return a run of the first slip behind the lines of a trail, and a sentence on it."""
    defs = [node for _, node in code.nodes() if isinstance(node, ast.FunctionDef)]
    methods = {node.name for node in defs if not node.decorator_list}  # which may be a property
    attributes = [node for _, node in code.nodes() if isinstance(node, ast.Attribute)]
    stored = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    loaded = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}
    read = {last_name(node) for line in followed for node in statements.own_nodes(line)} - {
        "self",
        "",
    }
    uncalled = (methods | _METHODS) - stored
    functions = {statements.function_of(line) for line in followed}
    shared = {
        name: said for name, said in _made_once(code) if name.removeprefix("self.") not in stored
    }
    for line in followed:
        for said in _on_the_trail(line, statements, shared):
            return line, said
    for statement, runs in statements.runs.items():
        function, nodes = statements.function_of(runs[-1]), statements.own_nodes(runs[-1])
        is_near = function in functions or not read.isdisjoint(map(last_name, nodes))
        found = [*_futile(statement, methods)] if is_near else []
        for node in (node for node in nodes if isinstance(node, ast.Attribute | ast.Name)):
            name, is_set = last_name(node), isinstance(node.ctx, ast.Store)
            if isinstance(node, ast.Name):
                meant = {name, f"_{name}"} & read & (stored | loaded)
                if is_set and meant and _is_never_read(name, function):
                    found.append(
                        f"{name} is a local variable here, and is lost when the call ends."
                    )
            elif is_set and name not in loaded:
                close = difflib.get_close_matches(
                    name[:60], sorted(read & loaded)[:MOST_NAMES], 1, 0.8
                )
                found += [
                    f"{name} is set but never read. Elsewhere it is {other}." for other in close
                ]
            elif (
                name in uncalled
                and isinstance(statements.parents[node], _NEEDS_AN_ANSWER)
                and is_near
            ):
                found.append(f"{name} is named but not called: that takes ().")
        for said in found:
            return runs[-1], said
    return None


def _is_never_read(name: str, function: ast.AST | None) -> bool:
    uses = (node for node in ast.walk(function or ast.Pass()) if isinstance(node, ast.Name))
    is_read = any(node.id == name and isinstance(node.ctx, ast.Load) for node in uses)
    return isinstance(function, ast.FunctionDef) and not is_read


def _futile(statement: ast.stmt, methods: set[str]) -> Iterator[str]:
    """Yield a sentence on a statement that cannot do what it seems to."""
    match statement:
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            yield "This compares, and throws the answer away. It neither assigns nor returns."
        case ast.Expr(value=ast.BinOp() | ast.Compare()):
            yield "This works out a value and throws it away, so it changes nothing."
        case ast.Expr(ast.Call(made)) | ast.Return(ast.Call(made)) if "Error" in last_name(made):
            yield "This makes an exception, but does not raise it."
        case ast.For(iter=items) if f"{dotted(items)}.remove" in map(dotted, ast.walk(statement)):
            yield "This loop takes items out of what it goes over, and so skips some."
        case ast.Expr(value=ast.Call(func=called)) if (
            last_name(called) in _GIVE_A_NEW_VALUE - methods
        ):
            yield f"{last_name(called)} changes nothing: it gives a new value, which is lost."


def _on_the_trail(line: Event, statements: Statements, shared: Mapping[str, str]) -> Iterator[str]:
    """Yield a sentence on what a line of the trail was seen to do that is seldom meant."""
    statement = statements.at(line)
    loop = next(
        (n for n in statements.around(statement) if isinstance(n, ast.For | ast.While)), None
    )
    if loop and isinstance(statement, ast.Return):
        last = loop.body[-1]
        endings = (
            [*last.body[-1:], *(last.orelse[-1:] or [last])] if isinstance(last, ast.If) else [last]
        )
        can_go_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if (
            statement in endings
            and all(isinstance(n, ast.Return) for n in endings)
            and not can_go_on
        ):
            yield f"The loop of line {loop.lineno} always ends on its first turn."
    for node in statements.own_nodes(line):
        if isinstance(node, ast.Compare) and not any(e.value for e in statements.returns(line)):
            yield from _unequal_twins(node, line)
        for key in (dotted(node), f"{line.function} {dotted(node)}"):
            yield from [shared[key]] if key in shared else []


def _made_once(code: OwnCode) -> Iterator[tuple[str, str]]:
    """Yield `self.NAME` or `FUNCTION NAME` for each collection that is shared, with a sentence."""
    for _, node in code.nodes():
        if isinstance(node, ast.FunctionDef):
            for arg, value in zip(node.args.args[::-1], node.args.defaults[::-1], strict=False):
                if isinstance(value, _COLLECTIONS):
                    said = f"The default value of {arg.arg} is made once, and shared by every call."
                    yield f"{node.name} {arg.arg}", said
        for part in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(part, ast.Assign | ast.AnnAssign) and isinstance(
                part.value, _COLLECTIONS
            ):
                name = dotted(part.targets[0] if isinstance(part, ast.Assign) else part.target)
                said = f"{name} is made once, at line {part.lineno}, so all objects share this one."
                yield from [] if name.isupper() else [(f"self.{name}", said)]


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
