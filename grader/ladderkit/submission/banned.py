"""Find the uses of the modules, built-ins and methods that a course has banned."""

import ast
import builtins
import sys
from collections.abc import Collection, Iterator, Sequence

from ladderkit.diagnosis.code import Function, dotted, nodes_of
from ladderkit.submission.sources import Source

_IMPORTERS = ("__import__", "importlib.import_module", "import_module")
_LITERALS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
_CONTAINERS = ("list", "dict", "set", "str", "tuple")


class BannedNames:
    """Finds banned names in one submission. A name that the student defines is not a use."""

    def __init__(self, names: Sequence[str], sources: Sequence[Source]) -> None:
        self._names = names
        self._own_modules = {source.name.removesuffix(".py").split("/")[0] for source in sources}
        self._own_members: set[str] = set()
        for source in sources:
            for node in nodes_of(source.tree):
                if isinstance(node, Function | ast.ClassDef):
                    self._own_members.add(node.name)
                elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                    self._own_members.add(node.attr)

    def uses_in(self, source: Source) -> list[tuple[int, str]]:
        """Return the line and banned name of each use. A module counts where it is imported."""
        nodes = _outside_annotations(source.tree)
        found = {*self._imports(nodes), *self._built_ins(nodes), *self._members(nodes)}
        return sorted(found)

    def _imports(self, nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
        """Yield each import of a banned name."""
        for line, path in _imported_paths(nodes):
            parts = path.lstrip("_").split(".")  # _heapq is what heapq is made of
            if parts[0] not in self._own_modules:
                known_as = {".".join(parts[:n]) for n in range(1, len(parts) + 1)} | {parts[-1]}
                yield from ((line, name) for name in self._names if name in known_as)

    def _built_ins(self, nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
        """Yield each banned name that is used bare: a built-in, or one that `import *` brought."""
        bound = set(_bound_names(nodes))
        has_star_import = "*" in bound
        for node in nodes:
            if isinstance(node, ast.Name) and node.id not in bound:
                for name in self._names:
                    is_brought = has_star_import and name.endswith(f".{node.id}")
                    is_its_own = has_star_import and node.id in self._own_members
                    if (name == node.id or is_brought) and not is_its_own:
                        yield node.lineno, name

    def _members(self, nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
        """Yield each banned name that is used after a dot: a method, or a module's member."""
        modules, containers = self._imported_modules(nodes), _container_names(nodes)
        for node in (node for node in nodes if isinstance(node, ast.Attribute)):
            owner = dotted(node.value)
            is_own = node.attr in self._own_members and owner not in containers
            for name in (name for name in self._names if name.rpartition(".")[2] == node.attr):
                if owner in modules:
                    is_used = name in (node.attr, f"{modules[owner]}.{node.attr}")
                else:
                    is_used = _may_be_a_method(name) and not is_own
                if is_used:
                    yield node.lineno, name

    def _imported_modules(self, nodes: Sequence[ast.AST]) -> dict[str, str]:
        """Return each imported module that is not the student's own, by the name it goes by."""
        modules = {}
        for node in nodes:
            for alias in node.names if isinstance(node, ast.Import) else ():
                if alias.name.split(".")[0] not in self._own_modules:
                    modules[alias.asname or alias.name] = alias.name
        return modules


def _may_be_a_method(name: str) -> bool:
    """Say whether a banned name could be a method's.

    `list.sort` and `sort` could be, but not `heapq.merge`, `queue` or `sorted`.
    """
    first, dot, _ = name.partition(".")
    if dot:
        return first not in sys.stdlib_module_names or name.count(".") > 1
    return name not in sys.stdlib_module_names and not hasattr(builtins, name)


def _outside_annotations(tree: ast.Module) -> list[ast.AST]:
    """Return the file's nodes, without those that are part of a type annotation."""
    nodes = nodes_of(tree)
    inside: set[ast.AST] = set()
    for node in nodes:
        for field in ("annotation", "returns"):
            if hint := getattr(node, field, None):
                inside.update(ast.walk(hint))
    return [node for node in nodes if node not in inside]


def _imported_paths(nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
    """Yield the line and dotted name of each absolute import, by statement or by call."""
    for node in nodes:
        match node:
            case ast.Import(names):
                yield from ((node.lineno, alias.name) for alias in names)
            case ast.ImportFrom(str(module), names, 0):
                yield from ((node.lineno, f"{module}.{alias.name}") for alias in names)
            case ast.Call(function, [ast.Constant(str(module)), *_]):
                if dotted(function) in _IMPORTERS:
                    yield node.lineno, module[:200]


def _bound_names(nodes: Sequence[ast.AST]) -> Iterator[str]:
    """Yield the names that a file binds, less its methods, which hide no built-in."""
    methods = {part for node in nodes if isinstance(node, ast.ClassDef) for part in node.body}
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                yield name
            case ast.alias(name, other):
                yield other or name.split(".")[0]
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                if node not in methods:
                    yield name


def _container_names(nodes: Sequence[ast.AST]) -> Collection[str]:
    """Return the names, such as `self.items`, that are given one of Python's own containers.

    The names of those types, such as `list`, are included.
    """
    found = set(_CONTAINERS)
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            is_made = isinstance(node.value, ast.Call) and dotted(node.value.func) in _CONTAINERS
            if is_made or isinstance(node.value, _LITERALS):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                found.update(map(dotted, targets))
    return found - {""}
