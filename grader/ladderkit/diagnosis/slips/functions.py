"""Slips that take a whole function, class or file to see."""

import ast
import difflib
import itertools

from ladderkit.diagnosis.code import Function, dotted, nodes_of
from ladderkit.diagnosis.slips.facts import Facts, Found, inside, last_name

_CHANGERS = {"append", "add", "extend", "insert", "update", "setdefault", "pop", "remove"}
_MAKERS = {"list", "set", "dict", "deque", "defaultdict", "FixedArray"}


def slips_in(tree: ast.Module, facts: Facts) -> Found:
    yield from _runs_on_import(tree, facts)
    for node in nodes_of(tree):
        if isinstance(node, Function):
            for rule in (_mutable_default, _no_return, _never_called):
                yield from rule(node, facts)
        elif isinstance(node, ast.ClassDef):
            yield from _shared(node)
            own = {dotted(part) for part in ast.walk(node) if isinstance(part, ast.Attribute)}
            for method in (member for member in node.body if isinstance(member, Function)):
                yield from _lost_local(method, own, facts)
        elif isinstance(node, ast.For | ast.While):
            yield from _odd_loop(node)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield from _misspelt(node, facts)
        body = getattr(node, "body", None)
        for before, after in itertools.pairwise(body if isinstance(body, list) else ()):
            if isinstance(before, ast.Return | ast.Break | ast.Continue) and not isinstance(
                after, ast.Raise
            ):
                yield after.lineno, "This is never reached, because of the line before it.", True


def _is_mutable(node: ast.AST | None) -> bool:
    made = last_name(node.func) if isinstance(node, ast.Call) else ""
    return isinstance(node, ast.List | ast.Dict | ast.Set) or made in _MAKERS


def _changed_in(scope: ast.AST) -> set[str]:
    """The collections that are changed in place."""
    return {
        dotted(node.value)
        for node in ast.walk(scope)
        if (isinstance(node, ast.Attribute) and node.attr in _CHANGERS)
        or (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
    }


def _mutable_default(function: Function, facts: Facts) -> Found:
    kept = {dotted(node.value) for node in inside(function) if isinstance(node, ast.Assign)}
    kept |= _changed_in(function)
    for arg, default in zip(function.args.args[::-1], function.args.defaults[::-1], strict=False):
        if _is_mutable(default) and arg.arg in kept:
            shared = f"The default value of {arg.arg} is made once, and shared by every call."
            yield function.lineno, shared, True


def _shared(owner: ast.ClassDef) -> Found:
    changed = {name.rpartition(".")[2] for name in _changed_in(owner) if "." in name}
    rebound = {
        dotted(node)
        for node in ast.walk(owner)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }
    for node in owner.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_mutable(node.value):
            name = dotted(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            if name in changed:
                shared = f"{name} is made in the class body, so every {owner.name} shares this one."
                yield node.lineno, shared, f"self.{name}" not in rebound


def _lost_local(method: Function, own: set[str], facts: Facts) -> Found:
    """A local variable that has an attribute's name, and that the method does nothing with."""
    names = [node for node in ast.walk(method) if isinstance(node, ast.Name)]
    # Setting a part of it is no use of it.
    used = {
        n.id
        for n in names
        if isinstance(n.ctx, ast.Load)
        and not isinstance(getattr(facts.parents[n], "ctx", None), ast.Store)
    }
    set_here = {
        dotted(n)
        for n in ast.walk(method)
        if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    }
    for node in names:
        meant = next((name for name in (f"self.{node.id}", f"self._{node.id}") if name in own), "")
        is_assigned = isinstance(node.ctx, ast.Store) and isinstance(
            facts.parents[node], ast.Assign | ast.AugAssign | ast.AnnAssign
        )
        never_set = meant.removeprefix("self.") not in facts.members
        if is_assigned and meant and (node.id not in used or never_set):
            local = f"{node.id} here is a local variable, lost when {method.name} ends."
            yield (
                node.lineno,
                f"{local} It is not {meant}.",
                meant not in set_here or node.id not in used,
            )


def _no_return(function: Function, facts: Facts) -> Found:
    nodes = list(inside(function))
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes) or isinstance(
        function.body[-1], ast.Raise
    ):
        return
    values = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    is_wanted = facts.promises.get(function.name)
    if is_wanted is None:
        is_wanted = function.name in facts.called_for_a_value
    says_true = any(isinstance(value, ast.Constant) and value.value is True for value in values)
    if is_wanted and not values:
        yield function.lineno, f"{function.name} never returns a value, so it gives None.", True
    elif is_wanted and _can_end(function.body) and not says_true:
        is_sure = all(isinstance(value, ast.Constant) for value in values)
        yield (
            function.lineno,
            f"{function.name} can reach its end without a return, and then gives None.",
            is_sure,
        )
    for call in (node for node in nodes if isinstance(node, ast.Call) and values):
        if (
            last_name(call.func) == function.name
            and dotted(call.func) in (function.name, f"self.{function.name}")
            and isinstance(facts.parents[call], ast.Expr)
        ):
            yield call.lineno, f"What this call of {function.name} returns is thrown away.", False


def _can_end(body: list[ast.stmt]) -> bool:
    while body and isinstance(last := body[-1], ast.If):  # an elif chain can be very long
        if _can_end(last.body):
            return True
        body = last.orelse
    match body[-1:]:
        case [
            ast.Return()
            | ast.Raise()
            | ast.Try()
            | ast.With()
            | ast.Match()
            | ast.While(test=ast.Constant())
        ]:
            return False
    return True


def _never_called(function: Function, facts: Facts) -> Found:
    name = function.name
    is_called_by_others = name.startswith("__") or (
        name.lower() in facts.promises and name != "main"
    )
    if not is_called_by_others and name not in facts.read and name not in facts.names_read:
        yield function.lineno, f"{name} is defined, but nothing calls it.", name == "main"


def _odd_loop(loop: ast.For | ast.While) -> Found:
    has_continue = any(isinstance(node, ast.Continue) for node in inside(loop))
    if (
        not has_continue
        and (not _can_end(loop.body) or isinstance(loop.body[-1], ast.Break))
        and isinstance(loop.body[-1], ast.Return | ast.If | ast.Break)
    ):
        yield (
            loop.body[-1].lineno,
            f"This ends the loop of line {loop.lineno} on its first turn.",
            True,
        )
    removed = {
        dotted(n.value)
        for n in inside(loop)
        if isinstance(n, ast.Attribute) and n.attr in ("remove", "pop")
    }
    if isinstance(loop, ast.For) and dotted(loop.iter) in removed - {""}:
        yield (
            loop.lineno,
            "This loop takes items out of what it goes over, and so skips some.",
            True,
        )


def _misspelt(target: ast.Attribute, facts: Facts) -> Found:
    if target.attr not in facts.read and not isinstance(facts.parents[target], ast.AugAssign):
        for close in difflib.get_close_matches(target.attr[:60], facts.first_read, 1, 0.8):
            if close not in facts.methods:
                yield (
                    target.lineno,
                    f"{target.attr} is set but never read. Elsewhere it is {close}.",
                    True,
                )


def _runs_on_import(tree: ast.Module, facts: Facts) -> Found:
    members = {
        getattr(m, "name", "") for c in tree.body if isinstance(c, ast.ClassDef) for m in c.body
    }
    if facts.promises.keys() & members - {"__init__"}:  # so it is a file that is imported
        own = facts.classes | facts.methods | {function.name for function in facts.functions}
        for statement in (s for s in tree.body if isinstance(s, ast.Expr | ast.Assign | ast.For)):
            calls = {last_name(n.func) for n in ast.walk(statement) if isinstance(n, ast.Call)}
            if calls & {"print", "input", "open"} or (
                calls & own and isinstance(statement, ast.Expr)
            ):
                yield (
                    statement.lineno,
                    "This is outside any function, so it runs when grading imports the file.",
                    True,
                )
