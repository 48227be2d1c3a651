"""Find uses of the standard library that work on some Pythons and not on others.

library.txt lists them, and tools/python_differences.py writes it. A line has the first and the
last version that have some names, and then those names:

    itertools.batched     a module, or a name in one
    int.is_integer        an attribute of a class
    replace(count=)       a parameter that can be given by name
    to_bytes(-length)     a parameter that can be left out
"""

import ast
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ladderkit.diagnosis.code import Function, OwnCode, dotted
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.pythons.syntax import NEWEST, Version

_CLASS = r"(?:\w+\.)*(?P<owner>\w+)"
_CALL = r"\b(?:\w+\.)*?(?P<owner>\w+)(?:\.__init__|\.__new__)?\(\)"
# What Python says of a name that it lacks, and that name as the list spells it.
_ERRORS = {
    r"No module named '(?P<name>[\w.]+)'": "{name}",
    r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'": "{module}.{name}",
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'": "{module}.{name}",
    rf"'{_CLASS}' (?:object )?has no attribute '(?P<name>\w+)'": "{owner}.{name}",
    r"name '(?P<owner>\w+)' is not defined": "builtins.{owner}",
    rf"{_CALL} got an unexpected keyword argument '(?P<name>\w+)'": "{owner}({name}=)",
    rf"'(?P<name>\w+)' is an invalid keyword argument for {_CALL}": "{owner}({name}=)",
    rf"{_CALL} missing (?:\d required positional|required) arguments?:? '(?P<name>\w+)'": (
        "{owner}(-{name})"
    ),
}
_NO_KEYWORDS = re.compile(rf"{_CALL} takes no keyword arguments")
_CATCH_ALL = {"", "BaseException", "Exception"}  # "" is a bare `except:`


@dataclass(frozen=True)
class LibraryName:
    """A name in the standard library, with the first and the last Python that have it."""

    name: str
    first: Version
    last: Version

    @property
    def as_written(self) -> str:
        """The name in words for a message."""
        if left_out := re.fullmatch(r"(\w+)\(-(\w+)\)", self.name):
            return f"{left_out[1]}() without its {left_out[2]}"
        return self.name.removeprefix("builtins.").replace("=)", "=...)")


@functools.cache
def _differences() -> dict[str, LibraryName]:
    names = {}
    for line in Path(__file__).with_name("library.txt").read_text("utf-8").splitlines():
        first, last, *listed = line.split()
        for name in listed:
            names[name] = LibraryName(name, read_version(first), read_version(last))
    return names


def read_version(text: str) -> Version:
    """Turn text such as "3.12" into (3, 12)."""
    major, minor = text.split(".")
    return int(major), int(minor)


def _lacking(name: str, python: Version) -> LibraryName | None:
    """Return the list's entry for a name, if this Python lacks it and another has it."""
    known = _differences().get(name)
    if known is None or known.first <= min(python, NEWEST) <= known.last:
        return None
    return known


def named_in_error(error: str, code: OwnCode, python: Version) -> LibraryName | None:
    """Return the name that an error's last line says is missing, if another Python has it."""
    own = set(_own_names(code))
    names = [
        spelling.format_map(match.groupdict())
        for pattern, spelling in _ERRORS.items()
        if (match := re.search(pattern, error)) and match.groupdict().get("owner") not in own
    ]
    if match := _NO_KEYWORDS.search(error):
        names += [f"{match['owner']}({word}=)" for word in _keywords_given(match["owner"], code)]
    return next(filter(None, (_lacking(name, python) for name in names)), None)


def hidden_by_a_handler(code: OwnCode, python: Version) -> tuple[LibraryName, StackFrame] | None:
    """Return a name that the code uses and this Python lacks, with its place.

    It is looked for only in code that catches every error, where no traceback would show it.
    """
    handlers = (node for _, node in code.nodes() if isinstance(node, ast.ExceptHandler))
    caught = {dotted(h.type) for h in handlers if not isinstance(h.type, ast.Tuple)}
    if not caught & _CATCH_ALL:
        return None
    imported: dict[str, str] = {}
    for _, node in code.nodes():
        if isinstance(node, ast.Import):
            imported |= {alias.asname or alias.name: alias.name for alias in node.names}
    for file, node in code.nodes():
        for name in _library_names(node, imported):
            if lacking := _lacking(name, python):
                return lacking, StackFrame(file, vars(node)["lineno"])
    return None


def _library_names(node: ast.AST, imported: dict[str, str]) -> list[str]:
    """Return the names in the library that a node may refer to, spelt as in the list."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [node.module or "", *(f"{node.module}.{alias.name}" for alias in node.names)]
    if isinstance(node, ast.Attribute) and dotted(node.value) in imported:
        return [f"{imported[dotted(node.value)]}.{node.attr}"]
    return []


def _own_names(code: OwnCode) -> Iterator[str]:
    """Yield the names that the student defines. An error about one is not about the library."""
    for _, node in code.nodes():
        if isinstance(node, Function | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _keywords_given(function: str, code: OwnCode) -> Iterator[str]:
    for _, node in code.nodes():
        if isinstance(node, ast.Call):
            called = node.func.attr if isinstance(node.func, ast.Attribute) else dotted(node.func)
            yield from (given.arg for given in node.keywords if given.arg and called == function)
