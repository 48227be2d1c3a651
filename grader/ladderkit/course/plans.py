"""Decide what to grade for one student, without running anything."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ladderkit.course.cards import Card, Status
from ladderkit.course.intake import Attempt, Student
from ladderkit.course.policy import Lateness, Policy
from ladderkit.course.roster import Row
from ladderkit.course.suite import Suite, digest, files_digest
from ladderkit.errors import SubmissionError
from ladderkit.judge.settings import Settings
from ladderkit.judge.text import counted


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Plan:
    student: Student
    row: Row
    candidates: tuple[Candidate, ...]  # the best of these counts
    card: Card  # so far; with no candidates it is the last word


def make_plan(student: Student, row: Row, suite: Suite, policy: Policy) -> Plan:
    settings = suite.settings
    seen = []
    for index, attempt in enumerate(student.attempts):
        # The roster has one time for a student, which is that of their last attempt.
        is_last = attempt is student.attempts[-1] or not student.in_order
        submitted = row.submitted if is_last else None
        lateness = policy.lateness(attempt, submitted, row.due, settings.late)
        seen.append(_look_at(attempt, Candidate(index, attempt.label, lateness), settings))
    found = [candidate for candidate in seen if not candidate.is_empty]
    candidates, refusal = _choose(student, found, policy)
    status: Status = "graded" if candidates else "refused" if refusal else "missing"
    card = Card(
        student=student.id,
        name=row.name.removeprefix("'") or student.name,  # as the blank roster guards a formula
        key="",
        status="excused" if row.excused else status,
        reason=refusal,
        comment=row.comment,
        canvas_id=row.canvas_id or (student.number if student.system == "Canvas" else ""),
        moodle_id=row.moodle_id or (student.number if student.system == "Moodle" else ""),
        login=student.id if student.system in ("folders", "Blackboard") else "",
        notes=tuple(f"{c.label} holds no files" for c in seen if c.is_empty),
        flags=tuple(_flags(student, found, candidates)),
        basis={"submission": digest([c.checksum for c in candidates])},
    )
    key = digest(suite.key, suite.course_key, card, row, seen, candidates)
    return Plan(student, row, tuple(candidates), replace(card, key=key))


def _look_at(attempt: Attempt, candidate: Candidate, settings: Settings) -> Candidate:
    try:
        submission = attempt.read(settings)
    except SubmissionError as error:
        return replace(candidate, refusal=str(error))
    remarks = submission.notes + submission.flags
    return replace(
        candidate,
        checksum=submission.checksum,
        documents=files_digest(submission.documents),
        remarks=remarks,
        lacks=tuple(name for name in settings.files.required if name not in submission.files),
        is_empty=not (submission.files or submission.documents)
        and all(note.startswith("ignored") for note in remarks),
    )


def _choose(
    student: Student, found: list[Candidate], policy: Policy
) -> tuple[list[Candidate], str]:
    """The attempts to grade, or the reason why none can be."""
    if not found:
        return [], "it has a text entry, link or comment, but no file" if student.others else ""
    if policy.attempt == "best":
        readable = [candidate for candidate in found if not candidate.refusal]
        return readable, "" if readable else found[-1].refusal
    if not student.in_order and len({(c.checksum, c.refusal) for c in found}) > 1:
        labels = " and ".join(candidate.label for candidate in found)
        return [], f"{labels} differ, and nothing says which is the later"
    return ([], found[-1].refusal) if found[-1].refusal else (found[-1:], "")


def _flags(student: Student, found: list[Candidate], chosen: list[Candidate]) -> Iterator[str]:
    if found:
        yield from (f"not graded, since it is not a file: {name}" for name in student.others)
    if student.system == "Canvas" and len(found) > 1:
        yield f"Canvas's files were sorted into {counted(len(found), 'attempt')} by their numbers"
    for other in found if chosen else ():
        if other.refusal:
            yield f"{other.label} could not be read: {other.refusal}"
        elif other not in chosen and set(chosen[-1].lacks) - set(other.lacks):
            yield f"{other.label} has files that the latest attempt lacks"
