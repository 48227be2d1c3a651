"""Run the public cases and the style check, for `python check.py`."""

import argparse
import sys
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import WORDS, Case, find_case, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.assignment.release import read_release_name
from ladderkit.judge.counterexample import NAME
from ladderkit.judge.feedback import feedback, is_clear, one_screen, replay_text
from ladderkit.judge.grader import Grader
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import Result
from ladderkit.judge.schedule import Effort
from ladderkit.judge.workbench import Workbench
from ladderkit.limits import read_file
from ladderkit.running.calibrate import time_scale
from ladderkit.running.plain import PlainRunner
from ladderkit.student.show import PAGE, save_example, show
from ladderkit.submission.select import Submission, read_submission
from ladderkit.text import decode

SPOT_CHECKS = 40
STATUS_WIDTH = 60
REPLAY = "python check.py --case"


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    """Check the work in `home`, and return the exit status."""
    given = _parse(arguments, len(assignment.settings.milestones))
    submission = read_submission(home, assignment.settings, open_zips=False)
    if given.case:
        return _replay(assignment, submission, given.case, home)
    if given.json:
        result = check(assignment, submission)
        print(result.to_json())
        return 0 if is_clear(result) else 1
    release = read_release_name(assignment.kit)
    result = check(assignment, submission, given.milestone, stops_early=not given.all)
    result = replace(result, student=f"release {release}" if release else "")
    notes = [f"Note: {surprise}" for surprise in surprises(assignment, submission, home)]
    more = "" if given.all else "For every result, add --all."
    if result.counterexample:
        try:
            save_example(result.counterexample, home)
        except OSError as error:  # the feedback shows the puzzle, so it is still worth printing
            notes.append(f"Note: the {NAME} files cannot be saved here ({error.strerror}).")
    if given.show:
        with students_runner() as runner:
            bench = Workbench(assignment, runner, submission, result.time_scale)
            more = show(bench, result, load_cases(assignment), home / PAGE)
    elif first_to_fix(result) or result.counterexample:
        more = f"To step through your program: python check.py --show    {more}".strip()
    if given.all:
        print(feedback(result, assignment.settings, REPLAY, [*notes, more] if more else notes))
    else:
        print(one_screen(result, assignment.settings, REPLAY, notes, more))
    return 0 if is_clear(result) else 1


def _parse(arguments: list[str], milestones: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python check.py", description="Check your work so far.")
    parser.add_argument("--all", action="store_true", help="show every group, and all that fails")
    parser.add_argument("--case", metavar="NAME", help="show one case in full")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)  # for `release`
    parser.add_argument("--show", action="store_true", help=f"step through your program, in {PAGE}")
    numbers = range(1, milestones + 1)
    parser.add_argument(
        "--milestone", type=int, choices=numbers, default=0, help="check only this milestone"
    )
    return parser.parse_args(arguments)


def students_runner() -> PlainRunner:
    """Return the runner for a student's own computer.

    It is not a sandbox, but it refuses some of what the grader's sandbox would.
    """
    return PlainRunner(refuse=True)


class _Console:
    """Shows progress on a terminal."""

    def __init__(self, total: int) -> None:
        self._total, self._begun = total, 0
        self._lock = threading.Lock()  # cases begin on several threads
        self._is_terminal = sys.stderr.isatty()

    def on_case(self, case: Case) -> None:
        with self._lock:
            self._begun += 1
            self.status(f"Case {self._begun} of {self._total}: {case.name}")

    def status(self, text: str) -> None:
        """Write over the terminal's last line."""
        if self._is_terminal:
            print(f"\r{text:{STATUS_WIDTH}.{STATUS_WIDTH}}\r", end="", file=sys.stderr, flush=True)


def check(
    assignment: Assignment, submission: Submission, milestone: int = 0, stops_early: bool = False
) -> Result:
    """Run the public cases, or only those that one milestone requires.

    With `stops_early`, the cases after the first failure are left unrun.
    """
    cases = load_cases(assignment)
    if milestone:
        cases = [c for c in cases if c.group.milestone == milestone and not c.group.extra_credit]
    console = _Console(len(cases))
    is_whole = milestone in (0, len(assignment.settings.milestones))
    spot_checks = SPOT_CHECKS if is_whole else 0
    effort = Effort(
        spot_checks=spot_checks, stop_at_timeout=True, stop_at_group=stops_early, is_own_python=True
    )
    scale = time_scale()  # before another process is started, which would slow the measuring
    with students_runner() as runner:
        runner.warm_up()
        grader = Grader(
            assignment, cases, runner, scale, public_only=True, open_another=students_runner
        )
        try:
            # The notes would list the kit's own files as unused.
            return grader.grade(
                replace(submission, notes=()), effort=effort, on_case=console.on_case
            )
        finally:
            console.status("")


def _replay(assignment: Assignment, submission: Submission, name: str, home: Path) -> int:
    """Run one case and print it in full. Return the exit status."""
    case = _saved(assignment, name, home) or find_case(load_cases(assignment), name)
    with students_runner() as runner:
        replayed = Grader(assignment, [case], runner).workbench(submission).try_case(case)
    print(replay_text(case, replayed))
    return 1 if replayed.failed else 0


def _saved(assignment: Assignment, name: str, home: Path) -> Case | None:
    """Return the case GROUP/counterexample, made from the files that the feedback saved.

    Return None if `name` is not such a case.
    """
    group_name, _, own_name = name.replace("\\", "/").rpartition("/")
    groups = [g for g in assignment.settings.groups if g.search and group_name in ("", g.name)]
    if own_name != NAME or not groups:
        return None

    def read(ending: str) -> bytes:
        path = home / f"{NAME}{ending}"
        return decode(read_file(path), path.name).encode()

    files = {WORDS: read(".words")} if WORDS in groups[0].args else {}
    return Case(f"{groups[0].name}/{NAME}", groups[0], read(".in"), read(".out"), files)


def surprises(assignment: Assignment, submission: Submission, home: Path) -> Iterator[str]:
    """Yield a note for each misnamed or misplaced file, and each provided file that was edited."""
    present = {path.name for path in home.iterdir()}
    for name in assignment.settings.student_files:
        if name in submission.files and name not in present:
            yield f"a file with another name or place stood in for {name}. Rename or move it."
    for name in assignment.settings.files.provided:
        clean = assignment.support_files[name].split()
        if name in present and read_file(home / name).split() != clean:
            yield f"you have edited {name}, but checking and grading use a clean copy."
