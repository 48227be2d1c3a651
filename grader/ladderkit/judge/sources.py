"""Read a student's Python files without running them."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    tree: ast.Module


@dataclass(frozen=True)
class Unparsed:
    name: str
    line: int
    reason: str


def parse(name: str, content: bytes) -> Source | Unparsed:
    try:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        text = content.decode(tokenize.detect_encoding(io.BytesIO(content).readline)[0], "replace")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return Source(name, text, ast.parse(content, name))
    except SyntaxError as error:
        return Unparsed(name, error.lineno or 1, error.msg)
    except (ValueError, LookupError, RecursionError, MemoryError) as error:
        return Unparsed(name, 1, str(error) or "it is nested too deeply")


def used_sources(files: Mapping[str, bytes], asked_for: Iterable[str]) -> list[Source | Unparsed]:
    """The files asked for and the student's modules that they import; not scratch files."""
    names = [name for name in asked_for if name in files]
    sources = []
    for name in names:
        sources.append(source := parse(name, files[name]))
        for imported in _imported_files(source) if isinstance(source, Source) else ():
            if imported in files and imported not in names:
                names.append(imported)
    return sources


def _imported_files(source: Source) -> Iterator[str]:
    for node in ast.walk(source.tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        base: list[str] = []
        if isinstance(node, ast.ImportFrom):
            base = source.name.split("/")[: -node.level] if node.level else []
            base += node.module.split(".") if node.module else []
        for alias in node.names:
            parts = base + alias.name.split(".")
            for length in range(1, len(parts) + 1):
                stem = "/".join(parts[:length])
                yield from (f"{stem}.py", f"{stem}/__init__.py")


def statements(function: Function) -> list[ast.stmt]:
    """A function's body, without its docstring."""
    return function.body[1:] if ast.get_docstring(function) is not None else function.body


def unwritten_stubs(source: Source) -> Iterator[str]:
    """The functions and methods that still only raise NotImplementedError."""
    for top in source.tree.body:
        owner, members = (
            (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        )
        functions = [member for member in members if isinstance(member, Function)]
        written = {function.name.lower() for function in functions if not is_stub(function)}
        for function in functions:
            if function.name.lower() not in written:  # `Find` stands in for `find`
                yield f"{source.name}: {owner}{function.name}"


def is_stub(function: Function) -> bool:
    match statements(function):
        case [ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name)))]:
            return name == "NotImplementedError"
    return False
