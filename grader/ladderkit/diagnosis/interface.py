"""Compare a student's classes with the starter's. This only explains a case that has failed."""

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from ladderkit.diagnosis.code import Function, OwnCode, dotted, nodes_of
from ladderkit.diagnosis.stderr import StackFrame

_ALSO_SERVES = {"__str__": "__repr__", "__lt__": "__gt__"}
_HARMLESS_BASES = ("object", "Generic")
MOST_BASES = 10
MOST_COMPARED = 200  # names, when looking for a near miss


def interface_problems(
    file: str, stubs: ast.Module, code: OwnCode
) -> Iterator[tuple[StackFrame, str]]:
    """Yield each way in which a file's classes differ from the starter's, with its place."""
    tree = code.trees[file]
    classes = {node.name: node for _, node in code.nodes() if isinstance(node, ast.ClassDef)}
    asked_for = [node for node in stubs.body if isinstance(node, ast.ClassDef)]
    for wanted in asked_for:
        if wanted.name in classes:
            for line, problem in _class_problems(classes[wanted.name], wanted, classes, tree):
                yield StackFrame(file, line), problem
        elif any(name[0] != "_" for name in _methods(wanted)) and not _binds(tree, wanted.name):
            others = {name: node for name, node in classes.items() if node in tree.body}
            near = _near(wanted.name, others.keys() - {node.name for node in asked_for})
            hint = f" It has a class {near}." if near else ""
            line = others[near].lineno if near else 0
            yield StackFrame(file, line), f"{file} has no class named {wanted.name}.{hint}"


def problems_behind(error: str, source: str, code: OwnCode) -> Iterator[tuple[StackFrame, str]]:
    """Yield what is wrong with any method that a crash's error, or its line of source, names."""
    named = set(re.findall(r"(\w+)\(", f"{error} {source}"))
    if not re.search("positional argument|'self' is not defined|is not callable", error):
        return
    for file, node in code.nodes():
        if isinstance(node, ast.ClassDef):
            for name, line, text in _own_problems(node):
                if name in named:
                    yield StackFrame(file, line), text


def _class_problems(
    own: ast.ClassDef, wanted: ast.ClassDef, classes: Mapping[str, ast.ClassDef], tree: ast.Module
) -> Iterator[tuple[int, str]]:
    """Yield a line and a sentence for each of the starter's methods that is missing or misfits."""
    family = _with_its_bases(own, wanted, classes)
    if not family or own not in tree.body or any(member.decorator_list for member in family):
        return
    # A starter whose class has a base of the kit's lets `Find` stand for `find`.
    either_case = any(isinstance(base, ast.Name) for base in wanted.bases)
    have: dict[str, Function] = {}
    for member in reversed(family):
        have |= _methods(member)
    if either_case:
        have = {name.lower(): method for name, method in have.items()}
    expected = _methods(wanted)
    others = {name: method for name, method in _methods(own).items() if name not in expected}
    for name, stub in expected.items():
        if method := have.get(name):
            if method in own.body and (misfit := _misfit(method, stub)):
                yield method.lineno, f"{own.name}.{name} {misfit}"
        elif _ALSO_SERVES.get(name) not in have and not any(_binds(m, name) for m in family):
            yield from _why_missing(stub, own, others, tree)


def _with_its_bases(
    own: ast.ClassDef, wanted: ast.ClassDef, classes: Mapping[str, ast.ClassDef]
) -> list[ast.ClassDef]:
    """Return a class and the student's classes that it inherits from.

    The list is empty if it has some other base, from which it may inherit anything. The bases of
    the starter's own class are harmless.
    """
    harmless = {*_HARMLESS_BASES, *_base_names(wanted)}
    family = [own]
    for member in family:
        for base in sorted(_base_names(member)):
            if base in classes and classes[base] not in family and len(family) < MOST_BASES:
                family.append(classes[base])
            elif base.rpartition(".")[2] not in harmless:
                return []
    return family


def _base_names(owner: ast.ClassDef) -> set[str]:
    return {dotted(b.value if isinstance(b, ast.Subscript) else b) for b in owner.bases}


def _misfit(method: Function, stub: Function) -> str:
    """Return how a method cannot be called as its stub is, or "" if it can."""
    if not method.decorator_list and not _takes(method, stub):
        return f"must take the stub's parameters: ({', '.join(a.arg for a in stub.args.args)})."
    if _is_generator(method) and not _may_generate(stub):
        return (
            "has a yield, so calling it runs none of its lines and gives a generator. "
            "Its stub says what it must return."
        )
    return ""


def _why_missing(
    stub: Function, own: ast.ClassDef, others: Mapping[str, Function], tree: ast.Module
) -> Iterator[tuple[int, str]]:
    """Yield a line and a sentence on a missing method, with the likeliest reason for it.

    A missing `__init__` is reported only if there is such a reason.
    """
    name = stub.name
    lacks = f"{own.name} has no method {name}."
    strays = [node for node in nodes_of(tree) if isinstance(node, Function) and node.name == name]
    in_a_class = {m for node in tree.body if isinstance(node, ast.ClassDef) for m in node.body}
    public = [other for other in others if other[0] != "_"]
    public.sort(key=lambda other: (name not in other.lower(), not _takes(others[other], stub)))
    if stray := next((node for node in strays if node not in in_a_class), None):
        place = "outside the class" if stray in tree.body else "inside another function"
        yield stray.lineno, f"{lacks} This def is {place}, because of how it is indented."
    elif near := _near(name, others):
        yield others[near].lineno, f"{lacks} It has {near}, which is spelt differently."
    elif public and name[0] != "_":
        also = f"It has {', '.join(public[:3])}, which the starter does not."
        yield others[public[0]].lineno, f"{lacks} {also}"
    elif name == "__hash__":
        yield (
            own.lineno,
            f"{lacks} Without it, its objects cannot be keys of a dict by their value.",
        )
    elif name != "__init__":
        yield own.lineno, lacks


def _own_problems(own: ast.ClassDef) -> Iterator[tuple[str, int, str]]:
    """Yield a name, a line and a sentence for each method that lacks self or that is hidden."""
    methods = {name: method for name, method in _methods(own).items() if not method.decorator_list}
    for name, method in methods.items():
        parameters = method.args.posonlyargs + method.args.args
        first = parameters[0].arg if parameters else ""
        if first not in ("self", "this", "me", "s", "_") and not method.args.vararg:
            yield name, method.lineno, f"{own.name}.{name} has no self as its first parameter."
    for node in ast.walk(own):
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and (name := dotted(node).removeprefix("self.")) in methods
        ):
            hides = f"The attribute self.{name} hides the method {own.name}.{name}"
            yield name, node.lineno, f"{hides}, since they have the same name."


def _is_generator(function: Function) -> bool:
    nodes = list(ast.walk(function))[1:]
    inner = {part for node in nodes if isinstance(node, Function) for part in ast.walk(node)}
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in set(nodes) - inner)


def _may_generate(stub: Function) -> bool:
    return not stub.returns or bool(re.search("Iter|Generator", ast.unparse(stub.returns)))


def _methods(owner: ast.ClassDef) -> dict[str, Function]:
    return {node.name: node for node in owner.body if isinstance(node, Function)}


def _binds(owner: ast.Module | ast.ClassDef, name: str) -> bool:
    """Say whether an assignment or a `from` import in this body gives the name."""
    names = [dotted(t) for node in owner.body if isinstance(node, ast.Assign) for t in node.targets]
    imports = [a for node in owner.body if isinstance(node, ast.ImportFrom) for a in node.names]
    return name in names or any((alias.asname or alias.name) in (name, "*") for alias in imports)


def _takes(method: Function, stub: Function) -> bool:
    """Say whether a method takes every number of positional arguments that its stub does."""
    most, stub_most = (len(f.args.posonlyargs + f.args.args) for f in (method, stub))
    fewest, stub_fewest = most - len(method.args.defaults), stub_most - len(stub.args.defaults)
    return fewest <= stub_fewest and (most >= stub_most or method.args.vararg is not None)


def _near(name: str, names: Iterable[str]) -> str:
    """Return the one of `names` that is most like `name`, or "" if none is close."""
    plain = {re.sub("_", "", other.lower())[:60]: other for other in islice(names, MOST_COMPARED)}
    close = difflib.get_close_matches(name.lower().replace("_", ""), plain, 1, 0.7)
    return plain[close[0]] if close else ""
