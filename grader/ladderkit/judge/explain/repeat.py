"""Show a failure as a few lines of Python, which have been run and do fail in that way."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis.causes import Finding
from ladderkit.diagnosis.stderr import last_traceback
from ladderkit.judge.counterexample import QUICK_SECONDS
from ladderkit.judge.hooks import Calls
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench
from ladderkit.running.runner import Job
from ladderkit.text import output_lines, visible

MOST_LINES = 10
FEW_LINES = 4  # so few are left one statement a line
WIDTH = 88
MOST_TRIED = 70
CALLS_FILE = "_repeat.py"
EXPECTED = "# expected: "


class Tried(NamedTuple):
    """A few lines of Python, and what the student's code made of them."""

    calls: Calls
    got: str  # what was printed, or the name of the exception
    ending: Finding | None = None  # if the run did not end normally

    def text(self) -> str:
        """Return the code, followed by a comment on what was expected and what it gave."""
        expected, got = (visible(t, 70) or "nothing" for t in (self.calls.expected, self.got))
        if expected.endswith("Error"):
            expected = f"raises {expected}"
        comments = [EXPECTED + expected, f"# yours: {'raises ' if self.ending else ''}{got}"]
        between = "    " if len("".join(comments)) < WIDTH - 4 else "\n"
        return "\n".join([*_packed(self.calls.before), self.calls.last, between.join(comments)])


def try_calls(case: Case, calls: Calls, bench: Workbench) -> Tried:
    """Run a few lines of Python beside the student's files."""
    job = calls_job(case, "\n".join([*calls.before, calls.last]), bench)
    run = bench.run(job)
    if ending := bench.ending(job, run):
        error = last_traceback(bench.stderr(run))[1].partition(":")[0]
        return Tried(calls, "" if run.stop else error, ending[1])
    return Tried(calls, " / ".join(output_lines(run.stdout)))


def repeated(
    case: Case, told: CaseResult, candidates: Iterable[Calls], bench: Workbench
) -> Tried | None:
    """Return the first candidate that goes wrong as the case did, if any does."""
    for calls in itertools.islice(candidates, MOST_TRIED):
        lines = [*_packed(calls.before), calls.last]
        if len(lines) > MOST_LINES or max(map(len, lines)) > WIDTH + 20:
            continue
        tried = try_calls(case, calls, bench)
        if tried.ending and not tried.got:  # it passed a limit
            return None
        if tried.ending:
            is_alike = told.where == tried.ending.safe or told.message.startswith(tried.got)
        else:
            is_alike = told.verdict != "crash"
        if tried.got != calls.expected and is_alike:
            narrower = calls.narrower(tried.got) if calls.narrower else ()
            return repeated(case, told, narrower, bench) or tried
    return None


def _packed(lines: Sequence[str]) -> list[str]:
    """Return lines of Python with simple statements put side by side, unless they are few."""
    packed: list[str] = []
    can_join = False
    for line in lines:
        is_simple = len(lines) > FEW_LINES and line[:1].isalpha() and not line.startswith("for ")
        if is_simple and can_join and len(packed[-1] + line) + 2 <= WIDTH:
            packed[-1] += f"; {line}"
        else:
            packed.append(line)
        can_join = is_simple and not line.endswith(":")
    return packed


def calls_job(case: Case, code: str, bench: Workbench) -> Job:
    """Return a job that runs this code, with the case's files where the student's zip has them."""
    files = {f"cases/{case.name}{Path(name).suffix}": data for name, data in case.files.items()}
    job = replace(bench.job(case, QUICK_SECONDS), program=CALLS_FILE, args=(), stdin=b"")
    return replace(job, files=files | {CALLS_FILE: code.encode()})
