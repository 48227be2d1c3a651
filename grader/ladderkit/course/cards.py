"""What is known of one student: the whole grade on disk, and a small card in memory."""

from dataclasses import dataclass, field
from typing import Literal

from ladderkit.judge.results import Result

Status = Literal["graded", "pending", "excused", "missing", "refused", "error"]


@dataclass(frozen=True, kw_only=True)
class Grade(Result):
    """results/STUDENT.json: a result, and what the class's rules added to it."""

    name: str
    status: Status
    submitted: str
    due: str
    days_late: int
    comment: str
    kit: str  # the cases and rules that it was graded with


@dataclass(frozen=True, kw_only=True)
class Card:
    """All that the gradebooks and the report's tables need."""

    student: str
    name: str
    key: str  # of everything that the grade depends on; empty if it must be tried again
    status: Status
    reason: str = ""  # why there is no result
    score: float | None = None  # None is no grade, which is not a zero
    pending: float = 0
    by_group: float | None = None  # the score under credit by group
    days_late: int = 0
    submitted: str = ""
    comment: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    login: str = ""
    checksum: str = ""  # empty if nothing was graded
    writeup: str = ""  # its checksum
    seal: str = ""  # of the result and the feedback page, as they were written
    attempt: int = 0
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
