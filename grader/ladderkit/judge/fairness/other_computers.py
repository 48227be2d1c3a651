"""Withhold the grade of work that may fail only because of the computer that graded it."""

import ast
import posixpath
import re
from collections.abc import Mapping, Sequence

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis.code import Function, OwnCode, dotted
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.errors import PlatformGap
from ladderkit.judge.results import CaseResult
from ladderkit.pythons.mismatch import Failure, require_same_library
from ladderkit.running.runner import Runner
from ladderkit.submission.own_check import case_key
from ladderkit.submission.select import Submission
from ladderkit.text import visible


def require_own_failures(
    tried: Sequence[tuple[Case, CaseResult]], submission: Submission, code: OwnCode, runner: Runner
) -> None:
    """Raise PlatformGap unless the wrong answers and crashes would happen on any computer."""
    failures = [
        Failure(result.stderr) if case.hidden else Failure(result.stderr, case.name, case_key(case))
        for case, result in tried
        if result.verdict in ("wrong", "crash")
    ]
    if not failures:
        return
    if name := _needed(runner.left_out, submission.files):
        raise PlatformGap(
            f"the program uses its file {visible(name, 80)}, whose name this computer cannot "
            "hold. Grade it on Linux, or put the work in fixes/ with that file renamed"
        )
    require_same_library(failures, code, runner.python, submission.own_check)
    if runner.has_short_hashes and (place := _call_of_hash(code)):
        raise PlatformGap(
            f"at {place}, the program calls hash(), whose values are only 32 bits long under "
            "WebAssembly. Grade it on Linux with --isolation kernel, or read it and then use "
            "--no-isolation"
        )


def _needed(left_out: Sequence[str], files: Mapping[str, bytes]) -> str | None:
    """Return the first of these files that another of the student's Python files mentions."""
    for name in (name for name in left_out if name in files):
        stem = posixpath.splitext(posixpath.basename(name))[0]
        mention = re.compile(rb"(?<!\w)" + re.escape(stem.encode()) + rb"(?!\w)")
        others = (text for other, text in files.items() if other.endswith(".py") and other != name)
        if any(map(mention.search, others)):
            return name
    return None


def _call_of_hash(code: OwnCode) -> StackFrame | None:
    """Return the place of a call of hash() whose value the program itself uses, if any.

    A call inside `__hash__` does not count, since what that returns goes only to Python.
    """
    methods = (n for _, n in code.nodes() if isinstance(n, Function) and n.name == "__hash__")
    harmless = {node for method in methods for node in ast.walk(method)}
    for file, node in code.nodes():
        if isinstance(node, ast.Call) and dotted(node.func) == "hash" and node not in harmless:
            return StackFrame(file, node.lineno)
    return None
