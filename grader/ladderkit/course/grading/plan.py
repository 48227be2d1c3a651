"""Decide what to grade for one student, without running anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ladderkit.assignment.settings import Settings
from ladderkit.course.grading.fixes import Fixed
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import Student
from ladderkit.course.roster.lateness import Lateness, TimeRules
from ladderkit.course.roster.marks import Marking
from ladderkit.course.roster.roster import Row
from ladderkit.course.store.grade import NO_GRADE, Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest, files_digest
from ladderkit.errors import SubmissionError


@dataclass(frozen=True, eq=False)
class Candidate:
    """An attempt that has been looked at. Its files are not kept."""

    index: int
    label: str
    lateness: Lateness
    refusal: str = ""
    checksum: str = ""
    documents: str = ""
    remarks: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    is_empty: bool = False
    kept: str = ""
    fixed: Fixed | None = None


@dataclass(frozen=True)
class Plan:
    student: Student
    row: Row
    candidates: tuple[Candidate, ...]  # the best of these counts
    refusal: str  # why there are none, if something was handed in
    notes: tuple[str, ...]
    flags: tuple[str, ...]
    key: str  # of everything that the grade depends on
    graded: tuple[Attempt, ...] = ()  # the student's attempts, with any fix
    marking: Marking | None = None
    last: Grade = NO_GRADE


def make_plan(
    student: Student,
    row: Row,
    version: KitVersion,
    time_rules: TimeRules,
    marking: Marking | None = None,
    fixed: Sequence[tuple[Attempt, Fixed]] = (),
) -> Plan:
    """`fixed` is each attempt with the staff's fix over it, if there is one."""
    settings = version.settings
    graded = tuple(attempt for attempt, _ in fixed) or student.attempts
    seen = []
    for index, attempt in enumerate(graded):
        # The roster has one time for a student, which is that of their last attempt.
        is_last = attempt is graded[-1] or not student.in_order
        submitted = row.submitted if is_last else None
        lateness = time_rules.lateness(attempt, submitted, row.due, settings.late, row.slip_days)
        kept, fix = attempt.kept.name if attempt.kept else "", fixed[index][1] if fixed else None
        candidate = Candidate(index, attempt.label, lateness, kept=kept, fixed=fix)
        seen.append(_look_at(attempt, candidate, settings))
    found = [candidate for candidate in seen if not candidate.is_empty]
    candidates, refusal = _choose(student, found, time_rules)
    notes = tuple(f"{c.label} holds no files" for c in seen if c.is_empty)
    flags = tuple(_flags(student, row, found, candidates))
    who = replace(student, attempts=())  # the paths of their files are no part of a grade
    rules = version.key, version.run_key, version.course_key
    key = digest(rules, who, row, marking, seen, candidates)
    return Plan(student, row, tuple(candidates), refusal, notes, flags, key, graded, marking)


def _look_at(attempt: Attempt, candidate: Candidate, settings: Settings) -> Candidate:
    if attempt.is_result_only:
        return candidate
    try:
        submission = attempt.read(settings)
    except SubmissionError as error:
        return replace(candidate, refusal=str(error))
    remarks = submission.notes + submission.flags
    return replace(
        candidate,
        checksum=submission.checksum,
        documents=digest(files_digest(submission.documents), submission.own_check),
        remarks=remarks,
        lacks=tuple(name for name in settings.files.required if name not in submission.files),
        is_empty=not (submission.files or submission.documents)
        and all(note.startswith("ignored") for note in remarks),
    )


def _choose(
    student: Student, found: list[Candidate], time_rules: TimeRules
) -> tuple[list[Candidate], str]:
    """The attempts to grade, or the reason why none can be."""
    if not found:
        return [], "it has a text entry, link or comment, but no file" if student.others else ""
    if time_rules.attempt == "best":
        readable = [candidate for candidate in found if not candidate.refusal]
        return readable, "" if readable else found[-1].refusal
    if not student.in_order and len({(c.checksum, c.refusal) for c in found}) > 1:
        labels = " and ".join(candidate.label for candidate in found)
        return [], f"{labels} differ, and nothing says which is the later"
    return ([], found[-1].refusal) if found[-1].refusal else (found[-1:], "")


def _flags(
    student: Student, row: Row, found: list[Candidate], chosen: list[Candidate]
) -> Iterator[str]:
    yield from student.flags
    if row.submitted and not found:
        yield "the roster has a time of submission, but no download has had the work"
    if found:
        yield from (f"not graded, since it is not a file: {name}" for name in student.others)
    for other in found if chosen else ():
        if other.refusal:
            yield f"{other.label} could not be read: {other.refusal}"
        elif other not in chosen and set(chosen[-1].lacks) - set(other.lacks):
            yield f"{other.label} has files that the latest attempt lacks"
