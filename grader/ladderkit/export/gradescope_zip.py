"""Pack an assignment as a Gradescope autograder."""

import json
import math
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.export.manifest import GRADESCOPE, assignment_files, package_files
from ladderkit.export.zips import write_zip
from ladderkit.gradescope import options, results
from ladderkit.judge.fairness.timing import NOISE

DEFAULT_CPUS = 0.5
TIMEOUT_STEP, LONGEST_TIMEOUT = 10, 40  # the minutes that Gradescope offers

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


def settings_to_choose(
    assignment: Assignment, chosen: options.GradescopeOptions
) -> tuple[int, float]:
    """Return a timeout in minutes, and a share of CPUs, within which any passing work is graded.

    That includes work that only just meets every limit, on a machine that is somewhat slower.
    """
    cases = load_cases(assignment)
    if chosen.hidden_results != "visible":  # the public cases are then run a second time
        cases += [case for case in cases if not case.hidden]
    cpu_minutes = NOISE * sum(case.seconds(assignment.settings) for case in cases) / 60
    cpus = DEFAULT_CPUS if cpu_minutes / DEFAULT_CPUS <= LONGEST_TIMEOUT else 1
    return math.ceil(cpu_minutes / cpus / TIMEOUT_STEP) * TIMEOUT_STEP, cpus
