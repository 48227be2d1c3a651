"""`python check.py`: the public cases and the style check."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import find_case, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.judge.feedback import feedback, is_clear, replay_text
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.results import Result
from ladderkit.running.plain import PlainRunner
from ladderkit.student.folder import surprises
from ladderkit.submission.select import Submission, read_submission

SPOT_CHECKS = 40


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python check.py", description="Check your work so far.")
    parser.add_argument("--case", metavar="NAME", help="show one case in full")
    name = parser.parse_args(arguments).case
    submission = read_submission(home, assignment.settings, open_zips=False)
    if name:
        return _replay(assignment, submission, name)
    result = check(assignment, submission)
    asides = [f"Note: {surprise}" for surprise in surprises(assignment, submission, home)]
    if result.counterexample:
        for file, text in result.counterexample.files.items():
            (home / file).write_bytes(text.encode())
        asides.append(f"Saved in this folder: {', '.join(result.counterexample.files)}")
    print(feedback(result, assignment.settings, "python check.py --case", asides))
    return 0 if is_clear(result) else 1


def students_runner() -> PlainRunner:
    return PlainRunner(refuse=True)


def check(assignment: Assignment, submission: Submission) -> Result:
    cases = load_cases(assignment)
    print(f"Running {len(cases)} public cases ...\n", file=sys.stderr)
    with students_runner() as runner:
        return Grader(assignment, cases, runner, public_only=True).grade(
            replace(submission, notes=()),  # they would list the kit's own files as unused
            effort=Effort(spot_checks=SPOT_CHECKS, stop_at_timeout=True),
        )


def _replay(assignment: Assignment, submission: Submission, name: str) -> int:
    case = find_case(load_cases(assignment), name)
    with students_runner() as runner:
        replayed = Grader(assignment, [case], runner).workbench(submission).try_case(case)
    print(replay_text(case, replayed))
    return 1 if replayed.failed else 0
