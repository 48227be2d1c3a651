"""`python check.py`: the public cases and the style check."""

import argparse
import sys
from pathlib import Path

from ladderkit.judge.assignment import Assignment
from ladderkit.judge.cases import find_case, load_cases
from ladderkit.judge.feedback import feedback, replay_text
from ladderkit.judge.grader import Grader, Options
from ladderkit.judge.runner import PlainRunner
from ladderkit.judge.submission import read_submission
from ladderkit.student.folder import surprises

SPOT_CHECKS = 40


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python check.py", description="Check your work so far.")
    parser.add_argument("--case", metavar="NAME", help="show one case in full")
    name = parser.parse_args(arguments).case
    cases = load_cases(assignment)
    submission = read_submission(home, assignment.settings, open_zips=False)
    with PlainRunner() as runner:
        grader = Grader(assignment, cases, runner, public_only=True)
        if name:
            case = find_case(cases, name)
            replayed = grader.workbench(submission).try_case(case)
            print(replay_text(case, replayed))
            return 1 if replayed.failed else 0
        print(f"Running {len(cases)} public cases ...\n", file=sys.stderr)
        result = grader.grade(
            submission, options=Options(spot_checks=SPOT_CHECKS, stop_at_timeout=True)
        )
    print(feedback(result, assignment.settings, "python check.py --case"))
    for surprise in surprises(assignment, submission, home):
        print(f"Note: {surprise}")
    if result.counterexample:
        for file, text in result.counterexample.files.items():
            (home / file).write_bytes(text.encode())
        print(f"Saved in this folder: {', '.join(result.counterexample.files)}")
    return 0 if result.passed and not result.counterexample else 1
