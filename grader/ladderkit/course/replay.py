"""Find what an output folder graded for one student, so that it can be run again for an appeal."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.course.derive.identity.matching import match_people
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.store.evidence import read_evidence
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.migration import earlier_evidence
from ladderkit.errors import KitError
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import Marks
from ladderkit.submission.select import Submission
from ladderkit.submission.unpack import BROKEN_ZIP


@dataclass(frozen=True)
class Graded:
    """One student's files, result and marks, with the assignment to grade them by."""

    assignment: Assignment
    submission: Submission
    result: Result
    marks: Marks


def as_graded(folder: Path, name: str, student: str, scratch: Path, kit: Kit | None) -> Graded:
    """Return what the folder graded for a student. `name` is the assignment's name.

    The kit that graded it is unpacked into `scratch`, and is used unless `kit` names another.
    """
    out = OutFolder(folder)
    if not out.state.is_dir():
        raise KitError(
            f"--student needs a folder that `ladderkit grade` wrote, which {folder} is not"
        )
    path = next((p for p in folder.glob("results/*.json") if p.stem == student), None)
    if not path:
        evidence = read_evidence(out) or earlier_evidence(out)
        found = match_people(evidence.downloads, [], evidence.accepted).people.find(student)
        path = out.result(found.id) if found else None
    if not path or not path.is_file():
        raise KitError(f"{folder} has no result for {student!r}: grades.csv lists its students")
    result, facts = out.read_result(path.stem), out.result_table(path.stem)
    if result.assignment != name:
        raise KitError(f"{folder} holds the grades of {result.assignment}, not of {name}")
    if not facts.get("kept", "").endswith(".zip"):
        raise KitError(f"{folder} did not keep the files of {student}: grade their download again")
    try:
        with zipfile.ZipFile(folder / facts["kit"]) as archive:
            archive.extractall(scratch)
    except BROKEN_ZIP as error:
        raise KitError(f"the kit that graded it is damaged ({error}): grade again") from None
    assignment = (kit or Kit(scratch)).assignment(name)
    given = {change.reason: change.points for change in result.adjustments}
    undiscussed = tuple(facts["undiscussed"])
    marks = Marks(facts["days_late"], given.get("writeup"), given.get("adjust", 0), undiscussed)
    submission = Attempt("", kept=out.kept / facts["kept"]).read(assignment.settings)
    return Graded(assignment, submission, result, marks)
