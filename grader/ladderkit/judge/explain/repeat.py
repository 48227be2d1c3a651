"""Show a failure as a few lines of Python, which have been run and do fail in that way."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis.stderr import last_traceback
from ladderkit.judge.counterexample import QUICK_SECONDS
from ladderkit.judge.hooks import Calls
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench
from ladderkit.running.runner import Job
from ladderkit.text import output_lines, visible

MOST_LINES = 18
MOST_TRIED = 70
CALLS_FILE = "_repeat.py"
EXPECTED, YOURS = "# expected: ", "# yours:    "


def shown_as_python(
    case: Case, told: CaseResult, candidates: Iterable[Calls], bench: Workbench
) -> str:
    """Return the first candidate that goes wrong as the case did, or "" if none does.

    Two comments follow its code: what was expected, and what the student's code gave.
    """
    for calls in itertools.islice(candidates, MOST_TRIED):
        code = "\n".join([*calls.before, calls.last])
        if code.count("\n") >= MOST_LINES or max(map(len, code.split("\n"))) > 100:
            continue
        run = bench.run(calls_job(case, code, bench))
        if run.stop:
            return ""
        frames, error = last_traceback(bench.stderr(run))
        if run.status:
            got = error.partition(":")[0]
            places = bench.code.own(frames)[-1:]
            is_alike = got in told.message and all(str(p) in told.message for p in places)
        else:
            got = " / ".join(output_lines(run.stdout))
            is_alike = told.verdict != "crash"
        if got != calls.expected and is_alike:
            expected, got = (visible(text, 70) or "nothing" for text in (calls.expected, got))
            if expected.endswith("Error"):
                expected = f"raises {expected}"
            if run.status:
                got = f"raises {got}"
            return f"{code}\n{EXPECTED}{expected}\n{YOURS}{got}"
    return ""


def calls_job(case: Case, code: str, bench: Workbench) -> Job:
    """Return a job that runs this code, with the case's files where the student's zip has them."""
    files = {f"cases/{case.name}{Path(name).suffix}": data for name, data in case.files.items()}
    job = replace(bench.job(case, QUICK_SECONDS), program=CALLS_FILE, args=(), stdin=b"")
    return replace(job, files=files | {CALLS_FILE: code.encode()})
