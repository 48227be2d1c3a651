"""Compare a student's classes with the starter's. This only explains a case that has failed."""

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from ladderkit.diagnosis.code import Function, OwnCode, dotted, nodes_of
from ladderkit.diagnosis.stderr import StackFrame

_ALSO_SERVES = {"__str__": "__repr__", "__lt__": "__gt__"}
_HARMLESS_BASES = ("object", "Generic", "EitherSpelling")
MOST_COMPARED = 200  # names, when looking for a near miss


def interface_problems(
    file: str, stubs: ast.Module, code: OwnCode
) -> Iterator[tuple[StackFrame, str]]:
    """Each with the line to look at."""
    tree = code.trees[file]
    classes = {node.name: node for _, node in code.nodes() if isinstance(node, ast.ClassDef)}
    for wanted in (node for node in stubs.body if isinstance(node, ast.ClassDef)):
        if wanted.name in classes:
            for line, problem in _class_problems(classes[wanted.name], wanted, classes, tree):
                yield StackFrame(file, line), problem
        elif any(not name.startswith("_") for name in _methods(wanted)) and not _binds(
            tree, wanted.name
        ):
            near = _near(wanted.name, classes)
            hint = f" It has {near}, which is spelt differently." if near else ""
            line = classes[near].lineno if near and classes[near] in tree.body else 1
            yield StackFrame(file, line), f"{file} has no class named {wanted.name}.{hint}"
    for own in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        yield from ((StackFrame(file, line), text) for line, text in _own_problems(own))


def _class_problems(
    own: ast.ClassDef, wanted: ast.ClassDef, classes: Mapping[str, ast.ClassDef], tree: ast.Module
) -> Iterator[tuple[int, str]]:
    family = [own]
    for member in family:
        for base in (dotted(b.value if isinstance(b, ast.Subscript) else b) for b in member.bases):
            if base in classes and classes[base] not in family and len(family) < 10:
                family.append(classes[base])
            elif base.rpartition(".")[2] not in _HARMLESS_BASES:
                return  # it may inherit anything
    if own not in tree.body or any(member.decorator_list for member in family):
        return
    # A starter whose class has a base of the kit's lets `Find` stand for `find`.
    either_case = any(isinstance(base, ast.Name) for base in wanted.bases)
    have = {
        name: method for member in reversed(family) for name, method in _methods(member).items()
    }
    have = {name.lower(): method for name, method in have.items()} if either_case else have
    expected = _methods(wanted)
    for name, stub in expected.items():
        if method := have.get(name):
            if method in own.body and not method.decorator_list and not _takes(method, stub):
                shown = ", ".join(arg.arg for arg in stub.args.args)
                yield (
                    method.lineno,
                    f"{own.name}.{name} must take the stub's parameters: ({shown}).",
                )
        elif _ALSO_SERVES.get(name) not in have and not any(_binds(m, name) for m in family):
            others = {other: m for other, m in _methods(own).items() if other not in expected}
            yield from _why_missing(name, own, others, tree)


def _why_missing(
    name: str, own: ast.ClassDef, others: Mapping[str, Function], tree: ast.Module
) -> Iterator[tuple[int, str]]:
    lacks = f"{own.name} has no method {name}."
    strays = [node for node in nodes_of(tree) if isinstance(node, Function) and node.name == name]
    in_a_class = {m for node in tree.body if isinstance(node, ast.ClassDef) for m in node.body}
    if stray := next((node for node in strays if node not in in_a_class), None):
        place = "outside the class" if stray in tree.body else "inside another function"
        yield stray.lineno, f"{lacks} This def is {place}, because of how it is indented."
    elif near := _near(name, others):
        yield others[near].lineno, f"{lacks} It has {near}, which is spelt differently."
    elif name == "__hash__":
        yield (
            own.lineno,
            f"{lacks} Without it, its objects cannot be keys of a dict by their value.",
        )
    elif name != "__init__":
        yield own.lineno, lacks


def _own_problems(own: ast.ClassDef) -> Iterator[tuple[int, str]]:
    """What is wrong with any class, whatever was asked for."""
    methods = {name: method for name, method in _methods(own).items() if not method.decorator_list}
    called = {dotted(node.func) for node in ast.walk(own) if isinstance(node, ast.Call)}
    seen: dict[str, Function] = {}
    for method in (node for node in own.body if isinstance(node, Function)):
        earlier, seen[method.name] = seen.get(method.name), method
        if earlier and not method.decorator_list:
            again = f"{own.name}.{method.name} is defined twice, and this def replaces"
            yield method.lineno, f"{again} the one at line {earlier.lineno}."
    for name, method in methods.items():
        first = [arg.arg for arg in method.args.posonlyargs + method.args.args][:1]
        uses = {node.id for node in ast.walk(method) if isinstance(node, ast.Name)}
        is_other_name = first in (["this"], ["me"], ["s"], ["_"]) and "self" not in uses
        if (
            first != ["self"]
            and not (is_other_name or method.args.vararg)
            and ("self" in uses or f"self.{name}" in called)
        ):
            yield method.lineno, f"{own.name}.{name} has no self as its first parameter."
    for node in ast.walk(own):
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and (name := dotted(node).removeprefix("self.")) in methods
        ):
            hides = f"The attribute self.{name} hides the method {own.name}.{name}"
            yield node.lineno, f"{hides}, since they have the same name."


def _methods(owner: ast.ClassDef) -> dict[str, Function]:
    return {node.name: node for node in owner.body if isinstance(node, Function)}


def _binds(owner: ast.Module | ast.ClassDef, name: str) -> bool:
    """Is the name given by an assignment or an import?"""
    names = [dotted(t) for node in owner.body if isinstance(node, ast.Assign) for t in node.targets]
    imports = [a for node in owner.body if isinstance(node, ast.ImportFrom) for a in node.names]
    return name in names or any((alias.asname or alias.name) in (name, "*") for alias in imports)


def _takes(method: Function, stub: Function) -> bool:
    """Can it be called in every way that the stub can?"""
    most, stub_most = (len(f.args.posonlyargs + f.args.args) for f in (method, stub))
    fewest, stub_fewest = most - len(method.args.defaults), stub_most - len(stub.args.defaults)
    return fewest <= stub_fewest and (most >= stub_most or method.args.vararg is not None)


def _near(name: str, names: Iterable[str]) -> str:
    plain = {re.sub("_", "", other.lower())[:60]: other for other in islice(names, MOST_COMPARED)}
    close = difflib.get_close_matches(name.lower().replace("_", ""), plain, 1, 0.7)
    return plain[close[0]] if close else ""
