"""Check the course's style rules. A rule that could be read two ways is read the kinder way."""

import ast
import contextlib
import io
import itertools
import math
import tokenize
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ladderkit.assignment.settings import FunctionRule, Style
from ladderkit.diagnosis.code import Function, nodes_of
from ladderkit.submission.banned import BannedNames
from ladderkit.submission.sources import Source, statements

PLAIN_NUMBERS = (-1, 0, 1, 2)
MOST_LISTED = 500  # for each rule and file
_LAYOUT = {tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT}


@dataclass(frozen=True)
class StyleFinding:
    """One breach of a style rule, and where it is."""

    rule: str
    file: str
    line: int
    message: str
    count: int = 1  # how many times the rule's penalty applies


def check_style(sources: Sequence[Source], style: Style) -> tuple[StyleFinding, ...]:
    """Return every breach of the rules that the course has set, sorted by file and line."""
    findings: list[StyleFinding] = []
    banned = BannedNames(style.banned.names, sources) if style.banned else None
    for source in sources:
        if style.docstring:
            findings += _at_most(_missing_docstrings(source))
        if style.magic_value:
            findings += _at_most(_magic_values(source))
        if style.line_length:
            findings += _at_most(_long_lines(source, style.line_length.limit))
        if style.function_length:
            findings += _long_functions(source, style.function_length)
        if banned:
            findings += _at_most(_banned_uses(source, banned))
    return tuple(sorted(findings, key=lambda finding: (finding.file, finding.line)))


def _at_most(found: Iterator[StyleFinding]) -> Iterator[StyleFinding]:
    """Yield the first few hundred findings, then one that costs as much as all of the rest."""
    yield from itertools.islice(found, MOST_LISTED)
    if first := next(found, None):
        count = 1 + sum(1 for _ in found)
        yield replace(first, message=f"{first.message} ({count:,} more like this)", count=count)


def _banned_uses(source: Source, banned: BannedNames) -> Iterator[StyleFinding]:
    for line, name in banned.uses_in(source):
        yield StyleFinding(
            "banned", source.name, line, f"{name} may not be used in this assignment"
        )


def _long_lines(source: Source, limit: int) -> Iterator[StyleFinding]:
    for number, line in enumerate(source.text.split("\n"), 1):
        if (length := len(line.rstrip())) > limit:
            message = f"this line has {length} characters; the limit is {limit}"
            yield StyleFinding("line-length", source.name, number, message)


def _missing_docstrings(source: Source) -> Iterator[StyleFinding]:
    """Yield a finding for the file, and each public class or function, that has no docstring."""
    if source.tree.body and not _has_docstring(source.tree):
        yield StyleFinding("docstring", source.name, 1, "the file does not begin with a docstring")
    waiting: list[ast.AST] = list(source.tree.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, Function | ast.ClassDef):
            if node.name.startswith("_") or _is_documented_elsewhere(node):
                continue
            if not _has_docstring(node):
                message = f"{node.name} has no docstring"
                yield StyleFinding("docstring", source.name, node.lineno, message)
        # What is inside a function is private to it.
        if not isinstance(node, Function | ast.expr):
            waiting += ast.iter_child_nodes(node)


def _has_docstring(node: ast.Module | Function | ast.ClassDef) -> bool:
    return bool((ast.get_docstring(node, clean=False) or "").strip())  # cleaning is quadratic


def _is_documented_elsewhere(node: Function | ast.ClassDef) -> bool:
    """Say whether this is a setter, a deleter or an overload, which needs no docstring."""
    names = {getattr(mark, "attr", None) or getattr(mark, "id", "") for mark in node.decorator_list}
    return not names.isdisjoint({"setter", "deleter", "overload"})


def _magic_values(source: Source) -> Iterator[StyleFinding]:
    """Yield a finding for each number in a function's body that should have been given a name."""
    lines = source.text.encode().split(b"\n")  # columns are counted in bytes
    waiting: list[tuple[ast.AST, bool]] = [(source.tree, False)]
    while waiting:
        node, in_body = waiting.pop()
        number = _number(node)
        if number is not None and isinstance(node, ast.expr):
            if in_body and number not in PLAIN_NUMBERS:
                written = lines[node.lineno - 1][node.col_offset : node.end_col_offset]
                text = written.decode(errors="replace") or "this number"
                message = f"{text:.30} is a magic value: give it an UPPER_CASE name"
                yield StyleFinding("magic-value", source.name, node.lineno, message)
        elif not _names_a_constant(node):
            inside = in_body or isinstance(node, Function)
            waiting += [(part, inside) for part in reversed(_checked_parts(node))]


def _checked_parts(node: ast.AST) -> list[ast.AST]:
    """Return a node's children, without decorators, defaults and annotations."""
    if isinstance(node, Function | ast.ClassDef):
        return list(node.body)
    if isinstance(node, ast.Lambda):
        return [node.body]
    if isinstance(node, ast.AnnAssign):
        return [node.target, node.value] if node.value else []
    return list(ast.iter_child_nodes(node))


def _number(node: ast.AST) -> complex | None:
    """Return the value of a literal number, with any minus sign, or None for any other node."""
    sign = 1
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        sign, node = -1, node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float | complex):
        return sign * node.value
    return None


def _names_a_constant(node: ast.AST) -> bool:
    """Say whether the node assigns to a name in upper case."""
    if isinstance(node, ast.Assign):
        return any(map(_is_upper_case, node.targets))
    return isinstance(node, ast.AnnAssign | ast.NamedExpr) and _is_upper_case(node.target)


def _is_upper_case(target: ast.expr) -> bool:
    if isinstance(target, ast.Tuple | ast.List):
        return all(map(_is_upper_case, target.elts))
    if isinstance(target, ast.Attribute):
        return target.attr.isupper()
    return isinstance(target, ast.Name) and target.id.isupper()


def _long_functions(source: Source, rule: FunctionRule) -> Iterator[StyleFinding]:
    owners = _line_owners(source)
    for function, length in Counter(owners[line] for line in _lines_with_code(source)).items():
        if function and length > rule.limit:
            message = f"{function.name} has {length} lines of code; the limit is {rule.limit}"
            times = math.ceil((length - rule.limit) / rule.step)
            yield StyleFinding("function-length", source.name, function.lineno, message, times)


def _line_owners(source: Source) -> list[Function | None]:
    """Return the function whose body each line is in, by line number.

    A nested function's lines are its own, so that they are not counted twice.
    """
    owners: list[Function | None] = [None] * (source.text.count("\n") + 2)

    def give(node: ast.stmt, owner: Function | None) -> None:
        first, end = node.lineno, (node.end_lineno or node.lineno) + 1
        owners[first:end] = [owner] * (end - first)

    for node in nodes_of(source.tree):  # the outer before the inner
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                give(node, None)
                for statement in statements(node):
                    give(statement, node)
            case ast.Expr(value=ast.Constant(value=str())):  # a string used as a comment
                give(node, None)
    return owners


def _lines_with_code(source: Source) -> set[int]:
    """Return the numbers of the lines that hold more than a comment or white space."""
    lines: set[int] = set()
    # The file has parsed; where the tokenizer is stricter, count what it did read.
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source.text).readline):
            if token.type not in _LAYOUT:
                lines.update(range(token.start[0], token.end[0] + 1))
    return lines & {n for n, line in enumerate(source.text.split("\n"), 1) if line.strip()}
