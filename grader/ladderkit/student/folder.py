"""Where the student's folder differs from what will be graded."""

from collections.abc import Iterator
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.submission.select import Submission


def surprises(assignment: Assignment, submission: Submission, home: Path) -> Iterator[str]:
    present = {path.name for path in home.iterdir()}
    for name in assignment.settings.student_files:
        if name in submission.files and name not in present:
            yield f"a file with another name or place stood in for {name}. Rename or move it."
    for name in assignment.settings.files.provided:
        clean = assignment.support_files[name].split()
        if name in present and (home / name).read_bytes().split() != clean:
            yield f"you have edited {name}, but checking and grading use a clean copy."
