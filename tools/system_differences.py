"""List the names of the standard library that only some operating systems have, for the grader.

    python tools/system_differences.py > grader/ladderkit/pythons/systems.txt

The facts come from typeshed, which mypy carries, and which puts each such name under a test of
`sys.platform`.
"""

import ast
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import mypy

TYPESHED = Path(mypy.__file__).parent / "typeshed/stdlib"
# The modules that every system has, but with different names in them.
MODULES = """
    asyncio ctypes ctypes.util curses errno locale mmap multiprocessing.connection os os.path select
    selectors signal socket socketserver ssl stat subprocess sys time urllib.request
"""


def names_defined(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.AnnAssign):
        yield ast.unparse(statement.target)
    elif isinstance(statement, ast.Assign):
        yield from map(ast.unparse, statement.targets)
    elif isinstance(statement, ast.ImportFrom):
        yield from (alias.asname for alias in statement.names if alias.asname)


def conditional_names(body: list[ast.stmt], is_conditional: bool = False) -> Iterator[str]:
    for statement in body:
        if isinstance(statement, ast.If):
            is_below = is_conditional or "sys.platform" in ast.unparse(statement.test)
            yield from conditional_names(statement.body + statement.orelse, is_below)
        elif is_conditional:
            yield from names_defined(statement)
            # A list of what a package exports names what it takes from its other modules.
            if ast.unparse(statement).startswith("__all__"):
                texts = (node for node in ast.walk(statement) if isinstance(node, ast.Constant))
                yield from (str(node.value) for node in texts)


def main() -> None:
    for module in MODULES.split():
        stem = TYPESHED / module.replace(".", "/")
        stub = stem / "__init__.pyi" if stem.is_dir() else stem.with_suffix(".pyi")
        names = set(conditional_names(ast.parse(stub.read_text()).body))
        public = sorted(name for name in names if not name.startswith("_"))
        for line in textwrap.wrap(" ".join(public), 90):
            sys.stdout.write(f"{module} {line}\n")


if __name__ == "__main__":
    main()
