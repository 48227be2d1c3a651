"""Find what an output folder graded for one student, so that it can be run again for an appeal."""

from dataclasses import dataclass
from pathlib import Path

from ladderkit.assignment.kit import Assignment, Kit, read_part
from ladderkit.assignment.locate import describe, find_kit
from ladderkit.course.names import folded
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.kept_work import graded_files
from ladderkit.course.store.migration import standings_in
from ladderkit.errors import GraderError, KitError
from ladderkit.export.manifest import files_under
from ladderkit.export.zips import read_zip, write_files
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import Circumstances
from ladderkit.submission.select import Submission
from ladderkit.submission.unpack import BROKEN_ZIP


@dataclass(frozen=True)
class Graded:
    """One student's files, result and circumstances, with the assignment to grade them by."""

    assignment: Assignment
    kit: str  # the line that says which kit that is from
    submission: Submission
    result: Result
    circumstances: Circumstances


def as_graded(folder: Path, name: str, student: str, scratch: Path, kit: Kit | None) -> Graded:
    """Return what the folder graded for a student. `name` is the assignment's name.

    The kit that graded it is unpacked into `scratch`, and is used unless `kit` names another.
    """
    out = OutFolder(folder)
    if not out.state.is_dir():
        raise KitError(
            f"--student needs a folder that `ladderkit grade` wrote, which {folder} is not"
        )
    path = _result_of(student, out)
    if not path or not path.is_file():
        raise KitError(f"{folder} has no result for {student!r}: grades.csv lists its students")
    result, facts = out.read_result(path.stem), out.result_table(path.stem)
    if result.assignment != name:
        raise KitError(f"{folder} holds the grades of {result.assignment}, not of {name}")
    if not (kept := graded_files(path.stem, out)):
        raise KitError(f"{folder} did not keep the files of {student}: grade their download again")
    try:
        write_files(read_zip(folder / facts["kit"]), scratch)
    except BROKEN_ZIP as error:
        raise KitError(f"the kit that graded it is damaged ({error}): grade again") from None
    assignment, described = _kit_to_use(Kit(scratch), name, kit, folder)
    given = {change.reason: change.points for change in result.adjustments}
    circumstances = Circumstances(
        days_late=facts["days_late"],
        writeup=given.get("writeup"),
        adjust=given.get("adjust", 0),
        undiscussed=tuple(facts["undiscussed"]),
        final=result.score if "score" in given else None,
    )
    submission = kept.read(assignment.settings)
    return Graded(assignment, described, submission, result, circumstances)


def _result_of(student: str, out: OutFolder) -> Path | None:
    """Return where the result is of the one student who has this id or name, if there is one."""
    for path in out.root.glob("results/*.json"):
        if path.stem == student:
            return path
    found = []
    for each in standings_in(out):
        if folded(student) in map(folded, (each.student, each.name, *each.ids.values())):
            found.append(each.student)
    return out.result(found[0]) if len(found) == 1 else None


def _kit_to_use(kept: Kit, name: str, named: Kit | None, folder: Path) -> tuple[Assignment, str]:
    """Return the assignment to replay by, and a line that says which it is.

    The rules that an earlier release kept may not load today. Those of the kit that is in use then
    take their place, while the cases and the settings stay as they were.
    """
    if named:
        return named.assignment(name), describe(named)
    assignment = kept.assignment(name)
    try:
        load_rules(assignment)
    except GraderError:
        today = find_kit(None, [folder])
        if name not in today.names():
            raise
    else:
        return assignment, f"Kit: the one that {folder} kept"
    # Python would remember the modules that it has loaded from this folder, so use another.
    mixed = kept.root / "with-todays-rules"
    files = {
        path: read_part(file) for path, file in files_under(kept.root) if "/rules/" not in path
    }
    rules = today.assignment(name).folder.glob("rules/*.py")
    files |= {path.relative_to(today.root).as_posix(): read_part(path) for path in rules}
    write_files(files, mixed)
    which = f"Kit: the one that {folder} kept, with the rules of {today.root}"
    return Kit(mixed).assignment(name), which
