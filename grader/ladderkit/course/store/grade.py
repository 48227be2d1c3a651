"""The one record of a student's grade. It is made once, and every report only reads it."""

from dataclasses import dataclass, field
from typing import Literal

from ladderkit.course.roster.lateness import Lateness
from ladderkit.course.roster.marks import Marking
from ladderkit.course.store.evidence import About

Status = Literal[
    "graded", "pending", "held", "excused", "missing", "refused", "error", "not in the class"
]


def writeup_doubt_key(marked: str, now: str) -> str:
    """Return the key of the doubt that a write-up changed after marking, given both checksums."""
    return f"write-up {marked} {now}"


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
    upload: str = ""  # the file by which Canvas returns feedback
    is_a_groups_upload: bool = False  # if so, what is returned reaches other people too


@dataclass(frozen=True)
class Flag:
    """Something that a person should know of. It holds no grade back."""

    text: str
    step: str = ""  # what to do about it. Without one, it needs nobody.
    is_for_staff: bool = False


@dataclass(frozen=True)
class Outlook:
    """One way of reading the evidence, and the score that it gives if that can be known."""

    reading: str
    score: float | None


@dataclass(frozen=True)
class OpenDoubt:
    """A question that holds a grade back, with the score under each possible answer."""

    key: str
    question: str
    outlooks: tuple[Outlook, ...]  # `--accept` takes the first
    step: str  # how to settle it otherwise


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
    about: About
    holder: str  # who handed it in, or the team's first member if that was no student
    writeup: str  # its checksum
    has_writeup: bool
    lateness: Lateness
    mark: Mark
    fixed: Fixed | None = None

    @property
    def has_changed_since_marked(self) -> bool:
        """Say whether the marker's sheet is for another version of the write-up."""
        return self.mark.sheet is not None and self.mark.sheet.version != self.writeup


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
    doubts: tuple[OpenDoubt, ...] = ()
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
        is_scored = self.status in ("graded", "missing") and self.score is not None
        return is_scored or self.status == "excused"

    @property
    def needs_a_person(self) -> bool:
        """Say whether the staff must act before this student can have a grade."""
        return self.status in ("held", "refused", "error")


@dataclass(frozen=True)
class CachedGrade:
    """A grade as the cache stores it, with a digest that tells whether it is still current."""

    grade: Grade
    stamp: str  # of everything that it depends on, and of its result and feedback page
