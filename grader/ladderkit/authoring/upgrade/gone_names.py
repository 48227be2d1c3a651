"""Find where a course's own rules use a name that an earlier release had, and this one lacks."""

import ast
import pkgutil
from collections.abc import Iterator
from pathlib import Path

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.submission.sources import Source, parse

# The hooks of rules/trials.py that are no longer called, and the hook that took each one's place.
_OLD_HOOKS = {"draw": "random_trial", "steps": "follow", "sighting": "follow"}


def gone_names(assignment: Assignment) -> Iterator[str]:
    """Yield a sentence, with its file and line, on each use of a name that is gone."""
    for path in sorted(assignment.folder.glob("rules/*.py")):
        source = parse(path.name, read_part(path))
        if isinstance(source, Source):  # loading the rules reports one that does not parse
            for line, problem in sorted({*_uses(source.tree), *_old_hooks(path, source.tree)}):
                yield f"{path} line {line} {problem}"


def _uses(module: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names = [f"{node.module}.{alias.name}".removesuffix(".*") for alias in node.names]
        elif isinstance(node, ast.Attribute) and ast.unparse(node) == "bench.reading":
            yield node.lineno, "uses bench.reading, which is now bench.review"
            continue
        else:
            continue
        for name in names:
            if name.startswith("ladderkit.") and not _exists(name):
                yield node.lineno, f"imports {name}, which is gone"


def _exists(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def _old_hooks(path: Path, module: ast.Module) -> Iterator[tuple[int, str]]:
    lines = {}  # of each name that the module defines
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef):
            lines[statement.name] = statement.lineno
        elif isinstance(statement, ast.Assign):
            lines[ast.unparse(statement.targets[0])] = statement.lineno
        elif isinstance(statement, ast.AnnAssign):
            lines[ast.unparse(statement.target)] = statement.lineno
    if path.stem == "draw" and "RECIPES" in lines:
        yield lines["RECIPES"], "defines RECIPES, which now belongs in rules/recipes.py"
    for old, new in _OLD_HOOKS.items():
        if path.stem == "trials" and old in lines and new not in lines:
            yield lines[old], f"defines the hook {old}, whose place {new} has taken"
