"""Pack an assignment as a Gradescope autograder."""

import json
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.export.manifest import GRADESCOPE, assignment_files, package_files
from ladderkit.export.zips import write_zip
from ladderkit.gradescope import options, results

_AT_THE_ROOT = ("setup.sh", "run_autograder", "requirements.txt")


def write_autograder(assignment: Assignment, chosen: options.GradescopeOptions, out: Path) -> None:
    """Write the zip that an instructor uploads to Gradescope, hidden cases included."""
    files = package_files(GRADESCOPE)
    for name in _AT_THE_ROOT:
        files[name] = files.pop(f"ladderkit/gradescope/{name}")
    unfinished = results.not_graded("the grader did not finish. Please tell your instructor.")
    files["unfinished.json"] = json.dumps(unfinished, indent=1).encode()
    files[options.FILE] = json.dumps(vars(chosen), indent=1).encode()
    write_zip(files | assignment_files(assignment, hidden=True), out)


def autograder_points(assignment: Assignment) -> float:
    """Return the autograder's full marks, without extra credit or the hand-marked write-up."""
    return sum(group.points for group in assignment.settings.groups if not group.extra_credit)


def slowest_pass_seconds(assignment: Assignment) -> float:
    """Return the CPU time of a submission that only just meets every limit."""
    return sum(case.seconds(assignment.settings) for case in load_cases(assignment))
