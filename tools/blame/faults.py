"""Make seeded one-line faults in right programs, so that the faulty function is known."""

import ast
import copy
import zipfile
from pathlib import Path
from typing import NamedTuple

from ladderkit.assignment.locate import find_kit
from ladderkit.authoring.faults import load_variants
from ladderkit.stable_random import StableRandom
from ladderkit.submission.select import read_submission

KIT = find_kit()
TOOLS = Path(__file__).parent.parent
OTHER_COMPARISONS = {
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
DROPPABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Break, ast.Continue)


class Program(NamedTuple):
    """A right program, made up."""

    assignment: str
    name: str
    files: dict[str, str]


class Fault(NamedTuple):
    """A program with one line changed."""

    program: Program
    kind: str
    file: str
    line: int
    text: str  # of the whole changed file

    def __str__(self):
        old, new = (
            t.split("\n")[self.line - 1] for t in (self.program.files[self.file], self.text)
        )
        place = f"{self.program.name}/{self.file}:{self.line}"
        return f"{place} ({self.kind}): {old.strip()}  ->  {new.strip()}"


def right_programs(name):
    """Return an assignment's reference, its right variants and the made-up programs in tools/."""
    assignment = KIT.assignment(name)
    required = assignment.settings.files.required
    works = {"reference": read_submission(assignment.solution, assignment.settings).files}
    works |= {variant.name: variant.submission.files for variant in load_variants(assignment)}
    with zipfile.ZipFile(TOOLS / f"made-up-{name}s.zip") as archive:
        for path in map(Path, sorted(archive.namelist())):
            if name == "melt":
                works.setdefault(path.parent.name, {})[path.name] = archive.read(path.as_posix())
            elif "copy" not in path.name:
                works[path.stem] = {"ladder.py": archive.read(path.as_posix())}
    unused = set(assignment.settings.files.optional) - set(required)
    return [
        Program(
            name,
            title,
            {f: data.decode() for f, data in files.items() if f[-3:] == ".py" and f not in unused},
        )
        for title, files in works.items()
    ]


def function_at(text, line):
    """Return the name and the first line of the innermost function around a line."""
    found = ("the top level", 0)
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef) and node.lineno <= line <= node.end_lineno:
            found = node.name, node.lineno
    return found


def faults_in(program, seed):
    """Yield a program's faults in a seeded order, with the four kinds taking turns."""
    by_kind = {}
    for file, text in sorted(program.files.items()):
        stub = KIT.assignment(program.assignment).starter / file
        given = {line.strip() for line in stub.read_text().split("\n")} if stub.exists() else set()
        lines = text.split("\n")
        for kind, node, new in _changes(ast.parse(text)):
            line = lines[node.lineno - 1]
            if node.lineno == node.end_lineno and line.isascii() and line.strip() not in given:
                changed = line[: node.col_offset] + new + line[node.end_col_offset :]
                whole = "\n".join([*lines[: node.lineno - 1], changed, *lines[node.lineno :]])
                by_kind.setdefault(kind, []).append(Fault(program, kind, file, node.lineno, whole))
    rng = StableRandom(f"{seed} {program.name}")
    kinds = rng.sample(sorted(by_kind), len(by_kind))
    shuffled = [rng.sample(by_kind[kind], len(by_kind[kind])) for kind in kinds]
    for turn in zip(*shuffled, strict=False):
        yield from turn


def _changes(tree):
    """Yield a kind of fault, a node, and the source that takes the node's place."""
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef):
            continue
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        names = {node.id for node in nodes if _is(node, ast.Name, ast.Store)}
        names |= {parameter.arg for parameter in function.args.args} - {"self"}
        attributes = {node.attr for node in ast.walk(tree) if _is(node, ast.Attribute, ast.Store)}
        for node in nodes:
            yield from _changes_of(node, names, attributes)


def _is(node, kind, context):
    return isinstance(node, kind) and isinstance(node.ctx, context)


def _changes_of(node, names, attributes):
    if isinstance(node, ast.Compare):
        for other in OTHER_COMPARISONS[type(node.ops[0])]:
            changed = copy.copy(node)
            changed.ops = [other(), *node.ops[1:]]
            yield "comparison", node, ast.unparse(changed)
    elif isinstance(node, ast.Constant) and type(node.value) is bool:
        yield "constant", node, str(not node.value)
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield "constant", node, str(node.value + 1)
        yield "constant", node, f"({node.value - 1})"
    elif isinstance(node, DROPPABLE):
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield "dropped statement", node, "pass"
    elif isinstance(node, ast.Name) and node.id in names:
        for other in sorted(names - {node.id})[:3]:
            yield "wrong name", node, other
    elif isinstance(node, ast.Attribute) and node.attr in attributes:
        for other in sorted(attributes - {node.attr})[:3]:
            yield "wrong name", node, f"{ast.unparse(node.value)}.{other}"
