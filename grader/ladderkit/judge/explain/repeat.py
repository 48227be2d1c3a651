"""Show a failure as a few lines of Python, which have been run and do fail."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis.stderr import last_traceback
from ladderkit.judge.counterexample import QUICK_SECONDS
from ladderkit.judge.hooks import Calls
from ladderkit.judge.workbench import Workbench
from ladderkit.text import output_lines, visible

MOST_LINES = 18
MOST_TRIED = 70
_FILE = "_repeat.py"


def shown_as_python(case: Case, candidates: Iterable[Calls], bench: Workbench) -> str:
    """The first candidate that goes wrong, with what it gives; "" if none does."""
    for calls in itertools.islice(candidates, MOST_TRIED):
        code = "\n".join([*calls.before, calls.last])
        if code.count("\n") >= MOST_LINES or max(map(len, code.split("\n"))) > 100:
            continue
        # The case's files are where the student's zip has them.
        files = {f"cases/{case.name}{Path(name).suffix}": data for name, data in case.files.items()}
        job = replace(bench.job(case, QUICK_SECONDS), program=_FILE, args=(), stdin=b"")
        run = bench.run(replace(job, files=files | {_FILE: code.encode()}))
        if run.stop:
            return ""
        error = last_traceback(bench.stderr(run))[1].partition(":")[0]
        got = error if run.status else " / ".join(output_lines(run.stdout))
        if got != calls.expected:
            expected, got = (visible(text, 70) or "nothing" for text in (calls.expected, got))
            expected = f"raises {expected}" if expected.endswith("Error") else expected
            got = f"raises {got}" if run.status else got
            return f"{code}\n# expected: {expected}\n# yours:    {got}"
    return ""
