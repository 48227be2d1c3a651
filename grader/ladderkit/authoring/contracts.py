"""Check that the starter and the solution promise the same things, and no more."""

import ast
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.diagnosis.code import Function
from ladderkit.errors import KitError
from ladderkit.submission.sources import Source, Unparsed, parse
from ladderkit.text import unicode_text

Definitions = dict[str, Function | ast.ClassDef]


def disagreements(assignment: Assignment) -> Iterator[str]:
    """Yield a sentence on each way in which the starter and the solution disagree.

    That includes a starter that gives away the name of one of the solution's helpers.
    """
    files = assignment.settings.files
    for name in files.provided:
        if read_part(assignment.starter / name) != read_part(assignment.solution / name):
            yield f"the provided {name} differs between starter and solution"
    names = files.code
    stubs = _definitions([assignment.starter / name for name in names])
    written = _definitions([assignment.solution / name for name in names])
    for name, stub in stubs.items():
        yield from _compare(name, stub, written)
    for name in written.keys() - stubs.keys():
        owner, _, member = name.rpartition(".")
        if owner in stubs and not member.startswith("_"):
            yield f"the solution's {name} has no stub"
    yield from _leaked_names(assignment, stubs, written)


def lacking_names(assignment: Assignment, files: Mapping[str, bytes]) -> set[str]:
    """Return the functions, classes and methods that the starter has and these files do not."""
    names = assignment.settings.files.code
    stubs = _definitions([assignment.starter / name for name in names])
    sources = (parse(name, files[name]) for name in names if name in files)
    written = {n for s in sources if isinstance(s, Source) for n in _defined_in(s.tree)}
    return stubs.keys() - written


def _definitions(paths: list[Path]) -> Definitions:
    """Return the files' top-level functions and classes, and their methods as `Class.method`."""
    found: Definitions = {}
    for path in paths:
        source = parse(path.name, read_part(path))
        if isinstance(source, Unparsed):
            raise KitError(f"{path}, line {source.line}: {source.reason}")
        found |= _defined_in(source.tree)
    return found


def _defined_in(module: ast.Module) -> Definitions:
    found: Definitions = {}
    for top in module.body:
        if isinstance(top, Function | ast.ClassDef):
            found[top.name] = top
        if isinstance(top, ast.ClassDef):
            found |= {f"{top.name}.{m.name}": m for m in top.body if isinstance(m, Function)}
    return found


def _compare(name: str, stub: Function | ast.ClassDef, written: Definitions) -> Iterator[str]:
    """Yield a sentence if the solution lacks this stub, or has another signature or docstring."""
    twin = written.get(name) or _inherited(name, written)
    if twin is None:
        yield f"the starter's {name} is not in the solution"
    elif _signature(stub) != _signature(twin):
        yield f"{name} has different signatures in starter and solution"
    elif name in written and ast.get_docstring(stub) != ast.get_docstring(twin):
        yield f"{name} has different docstrings in starter and solution"


def _inherited(name: str, written: Definitions) -> Function | ast.ClassDef | None:
    """Return the method that a class of the solution gets from a direct base, or None."""
    owner, _, member = name.rpartition(".")
    for base in getattr(written.get(owner), "bases", []):
        if method := written.get(f"{ast.unparse(base)}.{member}"):
            return method
    return None


def _signature(node: Function | ast.ClassDef) -> list[str]:
    """Return the text of a function's parameters and return type, or of a class's bases."""
    parts = node.bases if isinstance(node, ast.ClassDef) else [node.args, node.returns]
    return [ast.unparse(part) for part in parts if part]


def _leaked_names(
    assignment: Assignment, stubs: Definitions, written: Definitions
) -> Iterator[str]:
    """Yield a sentence wherever a file of the starter names what only the solution defines."""

    def bare(names: Definitions) -> set[str]:
        return {name.rpartition(".")[2] for name in names}

    helpers = bare(written) - bare(stubs)
    for path in sorted(assignment.starter.rglob("*")):
        if path.suffix in (".py", ".md"):
            # A plain word such as "search" is a name only where it is called.
            words = set(re.findall(r"\w*_\w*|\w+(?=\()", unicode_text(read_part(path))))
            for name in sorted(words & helpers):
                yield f"{path.name} names the solution's {name}"
