"""Write the offline page of `--show`, on which a student steps through their own program."""

import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from ladderkit.assignment.cases import Case
from ladderkit.errors import PlatformGap
from ladderkit.judge.explain.first_failure import lead_order
from ladderkit.judge.explain.scene import Scene, watch_case, watch_failure
from ladderkit.judge.message import first_message, first_to_fix
from ladderkit.judge.results import Counterexample, Result
from ladderkit.judge.workbench import Workbench

PAGE = "search.html"


def save_example(example: Counterexample, folder: Path) -> str:
    """Write a small puzzle's files, and return their names."""
    for name, text in example.files.items():
        (folder / name).write_bytes(text.encode())
    return ", ".join(example.files)


def show(bench: Workbench, result: Result, cases: Sequence[Case], page: Path) -> str:
    """Write the page, open it if a person is at the terminal, and say what was done."""
    from ladderkit.draw.stepper import Stepper  # slow to import, and most checks draw nothing

    public = [case for case in cases if not case.hidden]
    public.sort(key=lambda case: lead_order(case, bench.assignment.settings))
    safe = result.for_student()
    first = first_message(safe)
    message = first.text() if first else ""
    gist = _gist(safe)
    try:
        scene = _failure(bench, result, cases)
        if scene is None and public:
            passed = {case.name for case in result.cases if case.verdict == "pass"}
            case = min(public, key=lambda case: (case.name not in passed, not case.group.search))
            scene = watch_case(case, bench)
            if message:
                gist += "\nNo public case shows that. "
            gist += f"This is your program on the case {case.name}."
            message = message or "No case that was run fails"
    except PlatformGap:
        scene = None
    stepper = Stepper(bench.assignment.settings.title, message, gist, bench.code, scene)
    page.write_text(stepper.html(), encoding="utf-8", errors="backslashreplace")
    if sys.stdout.isatty():
        webbrowser.open(page.resolve().as_uri())
    return f"Wrote {page.name}. Open it in a browser to step through the program."


def _gist(result: Result) -> str:
    """Return what is wrong, in words, without the input, the diff or the hint."""
    lead, example = first_to_fix(result), result.counterexample
    said = []
    if example:
        said += [example.message, example.steps]
    elif lead:
        said.append(lead.message)
    said += [f"{slip.file} line {slip.line}: {slip.message}" for slip in result.slips]
    return "\n".join(filter(None, said))


def _failure(bench: Workbench, result: Result, cases: Sequence[Case]) -> Scene | None:
    """Record the program on the failure that the feedback leads with, if there is one."""
    lead, example = first_to_fix(result), result.counterexample
    if example and (lead is None or lead.extra_credit):
        return watch_failure(None, None, example, bench)
    if lead is None:
        return None
    return watch_failure(next(c for c in cases if c.name == lead.name), lead, example, bench)
