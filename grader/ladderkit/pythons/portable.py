"""Put a student's files in a form that behaves alike on every Python, before they are run."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from ladderkit.diagnosis.code import Function
from ladderkit.pythons.syntax import Version
from ladderkit.submission.sources import Source, used_sources

FORGIVING_SINCE = (3, 14)  # from this version, a def or a class does not evaluate its annotations
_ALWAYS_THERE = {"bool", "bytes", "dict", "float", "int", "list", "object", "set", "str", "tuple"}


def portable_files(
    files: Mapping[str, bytes], asked_for: Iterable[str], python: Version
) -> dict[str, bytes]:
    """Return the files, with annotations that cannot fail and comments that any Python can read."""
    portable = dict(files)
    for source in used_sources(files, asked_for):
        if isinstance(source, Source):
            is_forgiving = python >= FORGIVING_SINCE
            text = source.text if is_forgiving else with_forgiving_annotations(source)
            portable[source.name] = text.encode(source.encoding, "replace")
    return portable


def with_forgiving_annotations(source: Source) -> str:
    """Return the source's text, with each annotation that could fail wrapped in a call.

    The call is of `__annotation__`, which running/launch.py supplies. Every line keeps its number.
    """
    if any(_postpones_annotations(statement) for statement in source.tree.body):
        return source.text
    # The tree counts columns in bytes of UTF-8.
    lines = source.text.encode().split(b"\n")
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    text, pieces, done = b"\n".join(lines), [], 0
    risky = filter(_could_fail, _evaluated_annotations(source.tree))
    for node in sorted(risky, key=lambda node: (node.lineno, node.col_offset)):
        begin = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        written = text[begin:end].decode()
        call = f"__annotation__({written!a}" + "\n" * written.count("\n") + ")"
        pieces += [text[done:begin], call.encode()]
        done = end
    return b"".join([*pieces, text[done:]]).decode()


def _postpones_annotations(statement: ast.stmt) -> bool:
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return is_future and any(alias.name == "annotations" for alias in vars(statement)["names"])


def _could_fail(annotation: ast.expr) -> bool:
    if isinstance(annotation, ast.Name):
        return annotation.id not in _ALWAYS_THERE
    return not isinstance(annotation, ast.Constant | ast.Starred)


def _evaluated_annotations(module: ast.Module) -> Iterator[ast.expr]:
    """Yield the annotations of every def, and those of variables outside any function."""
    waiting: list[tuple[ast.AST, bool]] = [(module, False)]
    while waiting:
        node, is_in_function = waiting.pop()
        if isinstance(node, Function):
            parameters = (part for part in ast.walk(node.args) if isinstance(part, ast.arg))
            yield from filter(None, [*(p.annotation for p in parameters), node.returns])
        elif isinstance(node, ast.AnnAssign) and not is_in_function:
            yield node.annotation
        if isinstance(node, Function | ast.ClassDef):
            is_in_function = isinstance(node, Function)
        inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
        waiting += [(child, is_in_function) for child in inner]
