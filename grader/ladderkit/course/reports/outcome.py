"""Hold what one run of `ladderkit grade` has to report."""

from dataclasses import dataclass

from ladderkit.course.reports.open_questions import OpenQuestion
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.record import Change


@dataclass(frozen=True)
class Outcome:
    """A class's grades after one run, with the changes, facts and warnings to report."""

    grades: list[Grade]
    redone: int  # students who were graded or rescored by this run
    changes: list[Change]  # since the last run
    questions: list[OpenQuestion]
    facts: list[str]
    warnings: list[str]
    command: str  # it grades this folder again
    fetched_from: str  # the system whose API gave the class, so that its grades can be pushed
    markers: dict[str, str]  # each write-up's marker, by the student who stands for its team
    rows: dict[str, list[str]]  # for each student, the rows of rosters that are about them
