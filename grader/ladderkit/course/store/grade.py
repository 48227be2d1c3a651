"""The one record of a student's grade. It is made once, and every report only reads it."""

from dataclasses import dataclass, field
from typing import Literal

from ladderkit.course.roster.marks import Marking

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
    sis_id: str = ""
    org_id: str = ""  # this and the next are Brightspace's keys
    username: str = ""
    team: str = ""
    slip_days: int = 0
    marker: str = ""  # as the roster says
    marking: Marking | None = None
    checksum: str = ""  # empty if nothing was graded
    attempt: int = 0
    kept: str = ""  # the graded files, in the output folder
    original: str = ""  # the checksum as it was handed in, if the staff changed it
    fix: str = ""  # their change, as a diff
    fixed: dict[str, str] = field(default_factory=dict)  # for each file, the fix and what it fixed
    writeup: str = ""  # the checksum of the latest write-up
    marked: str = ""  # and of the one that its mark was given to
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    passed_groups: tuple[str, ...] = ()
    earned: dict[str, float] = field(default_factory=dict)  # by group
    undiscussed: tuple[str, ...] = ()  # groups whose points a marker took back
    style_findings: int = 0
    failed: tuple[str, ...] = ()  # cases that were tried and failed
    untried: tuple[str, ...] = ()
    causes: dict[str, str] = field(default_factory=dict)  # each in words, with its hint
    shown: tuple[str, ...] = ()  # the first failure of each cause
    basis: dict[str, str] = field(default_factory=dict)  # compared to say why a score changed
    parts: dict[str, str] = field(default_factory=dict)  # and to say which of those mattered

    @property
    def needs_a_person(self) -> bool:
        return self.status in ("refused", "error")


NO_GRADE = Grade(status="not in the class")


@dataclass(frozen=True)
class CachedGrade:
    grade: Grade
    key: str  # of everything that it depends on
    seal: str  # of the result and the feedback page, as they were written
