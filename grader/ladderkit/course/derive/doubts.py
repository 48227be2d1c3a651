"""What is to be graded, and each other reasonable reading of the evidence."""

from dataclasses import dataclass, field
from typing import Literal

from ladderkit.course.derive.elsewhere import Swap
from ladderkit.course.derive.work import Work
from ladderkit.course.roster.lateness import Lateness
from ladderkit.course.store.evidence import About
from ladderkit.course.store.grade import Fixed, Flag, Mark


@dataclass(frozen=True)
class Candidate:
    """All that gives one score: some work, its lateness and its mark."""

    label: str
    work: Work  # with any fix
    about: About
    holder: str  # who handed it in, or the team's first member if that was no student
    lateness: Lateness = field(default_factory=Lateness)
    mark: Mark = field(default_factory=Mark)
    fixed: Fixed | None = None
    swap: Swap = ()
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    doubts: tuple["Doubt", ...] = ()


@dataclass(frozen=True)
class Alternative:
    """Another answer to a doubt's question, and what would be graded under it."""

    reading: str
    candidate: Candidate | None = None  # None if no score can be worked out for it


@dataclass(frozen=True)
class Doubt:
    """A question that the evidence leaves open. It holds a grade only if the answer matters."""

    key: str  # changes with the evidence, so that an acceptance covers this doubt alone
    question: str
    taken: str  # the reading that is graded, which `--accept` makes final
    alternatives: tuple[Alternative, ...]
    step: str  # how to settle it otherwise
    holds: Literal["if it differs", "if it is higher", "always"] = "if it differs"
    is_about_the_owner: bool = False  # if so, it holds even an excusal
