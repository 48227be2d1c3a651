"""The one record of a student's grade. It is made once, and every report only reads it."""

from dataclasses import dataclass, field
from typing import Literal

from ladderkit.course.roster.marks import Marking

Status = Literal[
    "graded", "pending", "held", "excused", "missing", "refused", "error", "not in the class"
]


@dataclass(frozen=True)
class Who:
    """The student whom a grade is for, with their ids and their team."""

    id: str
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by the system that gave each
    team: str = ""
    members: tuple[str, ...] = ()  # the ids of the whole team
    comment: str = ""  # the instructor's, for this student alone
    marker: str = ""  # as the roster says
    upload: str = ""  # the file of theirs that the system files feedback under
    is_a_groups_upload: bool = False  # if so, what is returned reaches other people too


@dataclass(frozen=True)
class Flag:
    """Something that a person should know of. It cannot change the grade."""

    text: str
    step: str = ""  # what to do about it. Without one, it needs nobody.
    is_for_staff: bool = False


@dataclass(frozen=True)
class Choice:
    """One answer to a question, and the score that it gives if that is known."""

    name: str  # what is typed to take it
    means: str
    score: float | None = None


@dataclass(frozen=True)
class Exhibit:
    """Evidence for a question: some text, or kept work, or how that differs from other work."""

    title: str
    text: str = ""
    kept: str = ""
    path: str = ""  # if given, only this file of the work is shown
    against: str = ""  # the kept work that it is compared with


@dataclass(frozen=True)
class StaffQuestion:
    """A fact that a grade needs, and that only the staff can give."""

    id: str
    topic: str
    asks: str
    choices: tuple[Choice, ...]  # `--accept` takes the first
    exhibits: tuple[Exhibit, ...] = ()
    is_shared: bool = False  # it is about many students, so `--accept` answers it for one alone
    takes_days: bool = False  # any number of days late answers it too
    # If so does a time, that is also stored under this id, which outlasts a change of deadline.
    time_id: str = ""


@dataclass(frozen=True)
class Lateness:
    """How late some work was, with the times as they are shown to people."""

    days: int = 0
    submitted: str = ""
    due: str = ""
    is_extended: bool = False
    slip_days: int = 0


@dataclass(frozen=True)
class Fixed:
    """What the staff changed before grading."""

    original: str  # the checksum of what was handed in
    diff: str


@dataclass(frozen=True)
class Mark:
    """The mark of a write-up, and where it came from."""

    points: float | None = None  # None while the write-up is still to be marked
    sheet: Marking | None = None  # on today's rubric, even if the roster's mark overrides it
    is_the_rosters: bool = False


@dataclass(frozen=True)
class GradedWork:
    """What a score was worked out from."""

    checksum: str
    kept: str  # the graded files, in the output folder
    attempts: tuple[str, ...]  # the keys of those that had this work
    handed_in: str  # the kept files before any fix, or "" if the staff gave them all
    holder: str  # who handed it in, or the team's first member if that was no student
    writeup: str  # its checksum
    has_writeup: bool
    lateness: Lateness
    mark: Mark
    is_to_mark: bool  # a marker has still to read this write-up, or to answer something about it
    fixed: Fixed | None = None


@dataclass(frozen=True)
class Points:
    """A score and its parts."""

    total: float
    pending: float = 0  # the points that wait for a marker
    by_group: float = 0  # the total under credit by group
    earned: dict[str, float] = field(default_factory=dict)  # by group
    passed_groups: tuple[str, ...] = ()
    undiscussed: tuple[str, ...] = ()  # groups whose points a marker took back


@dataclass(frozen=True)
class Failures:
    """The cases that a submission failed, and why."""

    failed: tuple[str, ...] = ()  # cases that were tried and failed
    untried: tuple[str, ...] = ()
    causes: dict[str, str] = field(default_factory=dict)  # each in words, with its hint
    shown: tuple[str, ...] = ()  # the first failure of each cause


@dataclass(frozen=True)
class Basis:
    """Digests that are only ever compared with the last run's, to say why a score changed."""

    inputs: dict[str, str] = field(default_factory=dict)
    effects: dict[str, str] = field(default_factory=dict)  # these say which inputs mattered


@dataclass(frozen=True)
class Grade:
    """All that the reports know of one student's grade."""

    status: Status
    who: Who
    points: Points | None = None
    work: GradedWork | None = None
    failures: Failures = Failures()
    reason: str = ""  # why there is no result
    questions: tuple[StaffQuestion, ...] = ()  # those that hold it
    settled: dict[str, str] = field(default_factory=dict)  # answers that are still to be stored
    flags: tuple[Flag, ...] = ()
    notes: tuple[str, ...] = ()
    history: tuple[str, ...] = ()  # each attempt, in words for the staff
    basis: Basis = Basis()

    @property
    def student(self) -> str:
        return self.who.id

    @property
    def score(self) -> float | None:
        """Return the score, or None if there is none to give out. None is not a zero."""
        return self.points.total if self.points and self.status not in ("held", "excused") else None

    @property
    def is_final(self) -> bool:
        """Say whether the grade is settled, and so may be exported."""
        return is_final(self.status, self.score)

    @property
    def needs_a_person(self) -> bool:
        """Say whether the staff must act before this student can have a grade."""
        return self.status in ("held", "refused", "error")


def is_final(status: Status, score: float | None) -> bool:
    """Say whether a grade with this status and score is settled, and so may be exported."""
    return status == "excused" or (status in ("graded", "missing") and score is not None)
