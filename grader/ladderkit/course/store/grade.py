"""The one record of a student's grade. It is made once, and every report only reads it."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["graded", "pending", "excused", "missing", "refused", "error", "not in the class"]

WRITEUP_MARK = "write-up mark"


@dataclass(frozen=True, kw_only=True)
class Grade:
    status: Status
    student: str = ""
    name: str = ""
    reason: str = ""  # why there is no result
    score: float | None = None  # None is no grade, which is not a zero
    pending: float = 0
    by_group: float | None = None  # the score under credit by group
    days_late: int = 0
    submitted: str = ""
    due: str = ""
    extended: bool = False
    comment: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    login: str = ""
    checksum: str = ""  # empty if nothing was graded
    attempt: int = 0
    writeup: str = ""  # the checksum of the latest write-up
    marked: str = ""  # and of the one that its mark was given to
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    passed_groups: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()  # cases that were tried and failed
    untried: tuple[str, ...] = ()
    causes: dict[str, str] = field(default_factory=dict)  # each in words, with its hint
    shown: tuple[str, ...] = ()  # the first failure of each cause
    basis: dict[str, str] = field(default_factory=dict)  # compared to say why a score changed

    @property
    def needs_a_person(self) -> bool:
        return self.status in ("refused", "error")


NO_GRADE = Grade(status="not in the class")


@dataclass(frozen=True)
class CachedGrade:
    grade: Grade
    key: str  # of everything that it depends on
    seal: str  # of the result and the feedback page, as they were written
