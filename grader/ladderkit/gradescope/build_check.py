"""Grade one case for real, so that a machine that can grade nobody fails the image's build."""

import sys
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.errors import GraderError, KitError
from ladderkit.judge.grader import Grader
from ladderkit.pythons.syntax import newer_syntax
from ladderkit.sandbox import open_runner
from ladderkit.submission.select import Submission

PROGRAM = "build_check.py"
SECONDS = 20


def grade_one_case(source: Path) -> str:
    """Grade one case in the sandbox, and return the name of the confinement that was used.

    The zip holds no solution, so the program that is graded just prints the golden.
    """
    newer_syntax("", (3, 10))  # which raises GraderError if ruff does not work here
    kit = Kit(source)
    assignment = kit.assignment(kit.names()[0])
    case = load_cases(assignment)[0]
    program = f"import sys\nsys.stdin.buffer.read()\nsys.stdout.buffer.write({case.expected!r})"
    trial = replace(case, group=replace(case.group, program=PROGRAM, needs=(PROGRAM,)))
    with open_runner([source], fall_back_to_user=True) as runner:
        submission = Submission({PROGRAM: program.encode()})
        result = Grader(assignment, [case], runner).workbench(submission).try_case(trial, SECONDS)
        if result.failed:
            raise GraderError(f"a right answer got the verdict {result.verdict}: {result.message}")
        return runner.confinement


def main() -> None:
    """Print the confinement, or exit with an error if this machine cannot grade."""
    try:
        confinement = grade_one_case(Path.cwd())
    except KitError as error:
        sys.exit(f"This machine cannot grade: {error}")
    print("Confinement:", confinement)
    if "seccomp" not in confinement:
        print("WARNING: without seccomp, student code can use the network and start programs.")


if __name__ == "__main__":
    main()
