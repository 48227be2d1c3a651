"""Read a student's Python files without running them."""

import ast
import functools
import io
import tokenize
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ladderkit.diagnosis.code import Function, nodes_of
from ladderkit.errors import SubmissionError
from ladderkit.running.bytecode import MAX_MARKS, is_tangled
from ladderkit.submission.unpack import MAX_DEPTH

MAX_USED_BYTES = 2**20
MAX_NAME = 200  # characters of a dotted name that are looked at
_UNREADABLE = "\N{REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Source:
    """A Python file that parses, with its text and its syntax tree."""

    name: str
    text: str
    tree: ast.Module
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Unparsed:
    """A Python file that does not parse, with the line and the reason."""

    name: str
    line: int
    reason: str
    text: str = ""


@functools.lru_cache(maxsize=16)
def parse(name: str, content: bytes) -> Source | Unparsed:
    """Read a file as any Python would, but let a comment hold bytes that are not text."""
    text = ""
    try:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        head = io.BytesIO(content.decode("utf-8", "replace").encode())
        encoding = tokenize.detect_encoding(head.readline)[0]
        text = content.decode(encoding, "replace")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Python allows such bytes in a comment before 3.14, and nowhere else.
            is_forgiven = _UNREADABLE in text and _is_only_in_comments(text)
            return Source(name, text, ast.parse(text if is_forgiven else content, name), encoding)
    except SyntaxError as error:
        return Unparsed(name, error.lineno or 1, error.msg, text)
    except (ValueError, LookupError, RecursionError, MemoryError) as error:
        return Unparsed(name, 1, str(error) or "it is nested too deeply")


def _is_only_in_comments(text: str) -> bool:
    """Say whether the text parses, and has no unreadable character in any of its strings."""
    try:
        constants = (n.value for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Constant))
    except SyntaxError:
        return False
    return not any(isinstance(value, str) and _UNREADABLE in value for value in constants)


def used_sources(files: Mapping[str, bytes], asked_for: Iterable[str]) -> list[Source | Unparsed]:
    """Parse the files asked for and the student's modules that they import, but no scratch file.

    Raises SubmissionError if the code is too large, or would stall the parser.
    """
    names = [name for name in asked_for if name in files]
    unseen = files.keys() - names
    room = MAX_USED_BYTES
    sources = []
    for name in names:  # the list grows as imports are found
        room -= len(files[name])
        if room < 0:
            raise SubmissionError(f"the code that it imports is over {MAX_USED_BYTES >> 20} MB")
        if is_tangled(files[name]):
            raise SubmissionError(f"{name} has a line with over {MAX_MARKS:,} dots or braces")
        source = parse(name, files[name])
        sources.append(source)
        if isinstance(source, Source):
            for imported in _imported_files(source):
                if imported in unseen:
                    unseen.remove(imported)
                    names.append(imported)
    return sources


def _imported_files(source: Source) -> Iterator[str]:
    """Yield every path that the file's imports could refer to, whether or not it exists."""
    for node in nodes_of(source.tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        base: list[str] = []
        if isinstance(node, ast.ImportFrom):
            base = source.name.split("/")[: -node.level] if node.level else []
            base += node.module[:MAX_NAME].split(".") if node.module else []
        for alias in node.names:
            parts = (base + alias.name[:MAX_NAME].split("."))[:MAX_DEPTH]
            for length in range(1, len(parts) + 1):
                stem = "/".join(parts[:length])
                yield from (f"{stem}.py", f"{stem}/__init__.py")


def statements(function: Function) -> list[ast.stmt]:
    """Return a function's body, without its docstring."""
    has_docstring = ast.get_docstring(function, clean=False) is not None
    return function.body[1:] if has_docstring else function.body


def unwritten_stubs(source: Source) -> Iterator[str]:
    """Yield `FILE: NAME` for each function or method that still only raises NotImplementedError."""
    for top in source.tree.body:
        if isinstance(top, ast.ClassDef):
            owner, members = f"{top.name[:MAX_NAME]}.", top.body
        else:
            owner, members = "", [top]
        functions = [member for member in members if isinstance(member, Function)]
        written = {function.name.lower() for function in functions if not is_stub(function)}
        for function in functions:
            if function.name.lower() not in written:  # `Find` stands in for `find`
                yield f"{source.name}: {owner}{function.name}"


def is_provided(node: Function | ast.Module) -> bool:
    """Say whether students are meant to get this function or file already written."""
    is_a_constructor = isinstance(node, Function) and node.name == "__init__"
    return is_a_constructor or (ast.get_docstring(node) or "").startswith("Provided")


def is_stub(function: Function) -> bool:
    """Say whether a function does nothing but raise NotImplementedError."""
    match statements(function):
        case [ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name)))]:
            return name == "NotImplementedError"
    return False
