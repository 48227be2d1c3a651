"""Write the offline page of `--show`, on which a student steps through their own program."""

import contextlib
import sys
import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis.clues import SeenClue
from ladderkit.errors import PlatformGap
from ladderkit.judge.explain.first_failure import lead_order
from ladderkit.judge.explain.scene import Scene, watch_case, watch_failure
from ladderkit.judge.message import first_message, first_to_fix
from ladderkit.judge.results import Counterexample, Result
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.trail import MOST_CLUES

PAGE = "search.html"


def save_example(example: Counterexample, folder: Path) -> str:
    """Write a small puzzle's files, and return their names."""
    for name, text in example.files.items():
        (folder / name).write_bytes(text.encode())
    return ", ".join(example.files)


def show(bench: Workbench, result: Result, cases: Sequence[Case], page: Path) -> str:
    """Write the page, open it if a person is at the terminal, and say what was done."""
    from ladderkit.draw.stepper.page import Stepper  # slow to import, and seldom needed

    public = [case for case in cases if not case.hidden]
    public.sort(key=lambda case: lead_order(case, bench.assignment.settings))
    message = first_message(result.for_student())
    scene, note = None, ""
    with contextlib.suppress(PlatformGap):
        scene = _failure(bench, result, cases)
        if scene is None and public:
            passed = {case.name for case in result.cases if case.verdict == "pass"}
            case = min(public, key=lambda case: (case.name not in passed, not case.group.search))
            scene = watch_case(case, bench)
            note = f"The steps are those of your program on the case {case.name}."
    clues = scene.clues if scene else ()
    if not (first_to_fix(result) or result.counterexample):
        clues = _style_clues(result)
    elif note:
        note = f"No public case shows that. {note}"
    stepper = Stepper(bench.assignment.settings.title, message, note, bench.code, scene, clues)
    page.write_text(stepper.html(), encoding="utf-8", errors="backslashreplace")
    if sys.stdout.isatty():
        webbrowser.open(page.resolve().as_uri())
    return f"Wrote {page.name}. Open it in a browser to step through the program."


def _style_clues(result: Result) -> tuple[SeenClue, ...]:
    """Return the first few findings of the style check, as lines for the page to point to."""
    return tuple(
        SeenClue(found.file, found.line, "", f"Only the style check fails: {found.message}:")
        for found in result.style[:MOST_CLUES]
    )


def _failure(bench: Workbench, result: Result, cases: Sequence[Case]) -> Scene | None:
    """Record the program on the failure that the feedback leads with, if there is one."""
    lead, example = first_to_fix(result), result.counterexample
    if example and (lead is None or lead.extra_credit):
        return watch_failure(None, None, example, bench)
    if lead is None:
        return None
    scene = watch_failure(next(c for c in cases if c.name == lead.name), lead, example, bench)
    if scene and not (result.slips or result.trail):  # the message found something better to say
        return replace(scene, odd_lines=(), trail=(), opening=None)
    return scene
