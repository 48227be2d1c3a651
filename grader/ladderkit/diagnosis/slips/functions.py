"""Find the suspicions that take a whole loop, function, class or file to see."""

import ast
import difflib
from ast import unparse
from collections.abc import Iterator

from ladderkit.diagnosis.code import Function, dotted, nodes_of
from ladderkit.diagnosis.slips.facts import Facts, Mend, Suspicion, inside
from ladderkit.recording.recorder import FILE as RECORDER

MOST_COMPARED = 100  # names, when looking for a misspelling


def suspicions(file: str, tree: ast.Module, facts: Facts) -> Iterator[Suspicion]:
    """Yield the suspicions in a file and its classes, and in its functions and loops that ran."""
    yield from _runs_on_import(file, tree, facts)
    yield from _main_never_called(tree, facts)
    for node in nodes_of(tree):
        if isinstance(node, ast.ClassDef):
            yield from _shared(node)
            yield from _defined_twice(file, node, facts)
        elif not isinstance(node, ast.stmt | ast.Attribute) or not facts.has_run(file, node):
            continue
        elif isinstance(node, Function):
            yield from _mutable_default(node)
            yield from _lost_local(node, facts)
        elif isinstance(node, ast.For | ast.While):
            yield from _ends_at_once(node)
            yield from _shrinks_its_list(node)
        elif isinstance(node, ast.Attribute):
            yield from _misspelt(node, facts)


def _is_mutable(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.Dict | ast.Set | ast.Call | ast.BinOp)


def _mutable_default(function: Function) -> Iterator[Suspicion]:
    first = function.body[0]
    for arg, default in zip(function.args.args[::-1], function.args.defaults[::-1], strict=False):
        if _is_mutable(default):
            said = f"The default value of {arg.arg} is made once, and shared by every call."
            fresh = f"{arg.arg} = {arg.arg} or {unparse(default)}\n{unparse(first)}"
            yield Suspicion(function.lineno, said, [{first: fresh}])


def _shared(owner: ast.ClassDef) -> Iterator[Suspicion]:
    """Suspect a mutable value that is made in a class's body, since all its objects share it."""
    for node in owner.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            name = dotted(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            if _is_mutable(node.value) and not name.isupper():
                said = f"{name} is made in the class body, so every {owner.name} shares this one."
                own_copy = (
                    f"{unparse(node)}\ndef __new__(cls, *given, **named):\n"
                    f" made = object.__new__(cls); made.{name} = {unparse(node.value)}; return made"
                )
                yield Suspicion(node.lineno, said, [{node: own_copy}])


def _defined_twice(file: str, owner: ast.ClassDef, facts: Facts) -> Iterator[Suspicion]:
    seen: dict[str, Function] = {}
    for method in (node for node in owner.body if isinstance(node, Function)):
        earlier = seen.get(method.name)
        seen[method.name] = method
        if earlier and facts.has_run(file, method):
            again = f"{owner.name}.{method.name} is defined twice, and this def replaces"
            said = f"{again} the one at line {earlier.lineno}."
            yield Suspicion(method.lineno, said, [{method: "pass"}])


def _lost_local(method: Function, facts: Facts) -> Iterator[Suspicion]:
    """Suspect an assignment to a local variable that has the name of an attribute."""
    if not isinstance(owner := facts.parents[method], ast.ClassDef):
        return
    own = {dotted(node) for node in ast.walk(owner) if isinstance(node, ast.Attribute)}
    for node in inside(method):
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                for meant in own & {f"self.{name}", f"self._{name}"}:
                    said = f"{name} here is a local variable, lost when {method.name} ends."
                    kept = f"{name} = {meant} = {unparse(value)}"
                    yield Suspicion(node.lineno, f"{said} It is not {meant}.", [{node: kept}])


def _main_never_called(tree: ast.Module, facts: Facts) -> Iterator[Suspicion]:
    for node in tree.body:
        if isinstance(node, Function) and node.name == "main" and "main" not in facts.names_read:
            last = tree.body[-1]
            said = "main is defined, but nothing calls it."
            yield Suspicion(node.lineno, said, [{last: f"{unparse(last)}\nmain()"}])


def _ends_at_once(loop: ast.For | ast.While) -> Iterator[Suspicion]:
    """Suspect a return or break that ends a loop on its first turn."""
    last = loop.body[-1]
    if (
        isinstance(last, ast.If)
        and last.orelse
        and isinstance(last.body[-1], ast.Return | ast.Break)
    ):
        last = last.orelse[-1]
    is_skipped = any(isinstance(node, ast.Continue) for node in inside(loop))
    if isinstance(last, ast.Return | ast.Break) and not is_skipped:
        lines = unparse(loop).split("\n")
        at = max(n for n, line in enumerate(lines) if line.strip() == unparse(last))
        lines[at] = lines[at].replace(unparse(last), "pass")
        after = unparse(last) if isinstance(last, ast.Return) else ""
        said = f"This ends the loop of line {loop.lineno} on its first turn."
        yield Suspicion(last.lineno, said, [{loop: "\n".join([*lines, after])}])


def _shrinks_its_list(loop: ast.For | ast.While) -> Iterator[Suspicion]:
    """Suspect a for loop that takes items out of what it goes over."""
    methods = (node for node in inside(loop) if isinstance(node, ast.Attribute))
    shrunk = {dotted(node.value) for node in methods if node.attr in ("remove", "pop")}
    if isinstance(loop, ast.For) and dotted(loop.iter) in shrunk - {""}:
        said = "This loop takes items out of what it goes over, and so skips some."
        yield Suspicion(loop.lineno, said, [{loop.iter: f"list({unparse(loop.iter)})"}])


def _misspelt(target: ast.Attribute, facts: Facts) -> Iterator[Suspicion]:
    """Suspect an attribute that is set but never read, if one with a like name is read."""
    if isinstance(target.ctx, ast.Store) and target.attr not in facts.attributes_read:
        read = sorted(facts.attributes_read - facts.methods)[:MOST_COMPARED]
        for close in difflib.get_close_matches(target.attr[:60], read, 1):
            said = f"{target.attr} is set but never read. Elsewhere it is {close}."
            yield Suspicion(target.lineno, said, [{target: f"{unparse(target.value)}.{close}"}])


def _runs_on_import(file: str, tree: ast.Module, facts: Facts) -> Iterator[Suspicion]:
    """Suspect trial code at the top level of a file that grading imports."""
    loads = (
        e for e in facts.recording.calls.values() if (e.file, e.function) == (file, "<module>")
    )
    if all(event.from_file == RECORDER for event in loads):
        return
    trial = [
        node
        for node in tree.body
        if isinstance(node, ast.Expr | ast.For | ast.While)
        and any(isinstance(part, ast.Call) for part in ast.walk(node))
        and facts.has_run(file, node)
    ]
    if trial:
        later = (n for n in tree.body if n.lineno >= trial[0].lineno and isinstance(n, ast.Assign))
        said = "This is outside any function, so it runs when grading imports the file."
        mends: list[Mend] = [dict.fromkeys(nodes, "pass") for nodes in (trial, [*trial, *later])]
        yield Suspicion(trial[0].lineno, said, mends)
