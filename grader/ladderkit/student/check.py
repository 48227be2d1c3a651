"""`python check.py`: the public cases and the style check."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import WORDS, Case, find_case, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.judge.counterexample import NAME
from ladderkit.judge.feedback import feedback, is_clear, replay_text
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import Result
from ladderkit.judge.workbench import Workbench
from ladderkit.running.plain import PlainRunner
from ladderkit.student.folder import surprises
from ladderkit.student.show import show
from ladderkit.submission.select import Submission, read_submission
from ladderkit.words.lists import decode

SPOT_CHECKS = 40


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python check.py", description="Check your work so far.")
    parser.add_argument("--case", metavar="NAME", help="show one case in full")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)  # for `release`
    parser.add_argument("--show", action="store_true", help="draw the failure, in search.html")
    given = parser.parse_args(arguments)
    submission = read_submission(home, assignment.settings, open_zips=False)
    if given.case:
        return _replay(assignment, submission, given.case, home)
    result = check(assignment, submission)
    if given.json:
        print(result.to_json())
        return 0 if is_clear(result) else 1
    asides = [f"Note: {surprise}" for surprise in surprises(assignment, submission, home)]
    if result.counterexample:
        for file, text in result.counterexample.files.items():
            (home / file).write_bytes(text.encode())
        asides.append(f"Saved in this folder: {', '.join(result.counterexample.files)}")
        if not given.show and load_rules(assignment).sighting:
            asides.append("To see a picture of it: python check.py --show")
    if given.show:
        with students_runner() as runner:
            bench = Workbench(assignment, runner, submission, result.time_scale)
            asides.append(show(assignment, bench, result.counterexample, home))
    print(feedback(result, assignment.settings, "python check.py --case", asides))
    return 0 if is_clear(result) else 1


def students_runner() -> PlainRunner:
    return PlainRunner(refuse=True)


def check(assignment: Assignment, submission: Submission) -> Result:
    cases = load_cases(assignment)
    print(f"Running {len(cases)} public cases ...\n", file=sys.stderr)
    with students_runner() as runner:
        return Grader(
            assignment, cases, runner, public_only=True, open_another=students_runner
        ).grade(
            replace(submission, notes=()),  # they would list the kit's own files as unused
            effort=Effort(spot_checks=SPOT_CHECKS, stop_at_timeout=True, is_own_python=True),
        )


def _replay(assignment: Assignment, submission: Submission, name: str, home: Path) -> int:
    case = _saved(assignment, name, home) or find_case(load_cases(assignment), name)
    with students_runner() as runner:
        replayed = Grader(assignment, [case], runner).workbench(submission).try_case(case)
    print(replay_text(case, replayed))
    return 1 if replayed.failed else 0


def _saved(assignment: Assignment, name: str, home: Path) -> Case | None:
    """GROUP/counterexample: the files that the feedback gave, as a case of that group."""
    group_name, _, own_name = name.replace("\\", "/").rpartition("/")
    groups = [g for g in assignment.settings.groups if g.search and group_name in ("", g.name)]
    if own_name != NAME or not groups:
        return None

    def read(ending: str) -> bytes:
        path = home / f"{NAME}{ending}"
        return decode(path.read_bytes(), path.name).encode()

    files = {WORDS: read(".words")} if WORDS in groups[0].args else {}
    return Case(f"{groups[0].name}/{NAME}", groups[0], read(".in"), read(".out"), files)
