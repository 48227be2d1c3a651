"""What one run has to tell."""

from dataclasses import dataclass
from pathlib import Path

from ladderkit.course.store.grade import Grade
from ladderkit.course.store.ledger import Change


@dataclass(frozen=True)
class Outcome:
    grades: list[Grade]
    redone: int  # students who were graded or rescored by this run
    changes: list[Change]  # since the last run
    history: list[Change]  # those, after every earlier one
    facts: list[str]
    warnings: list[str]
    roster: Path
    report: Path
    markers: dict[str, str]  # for each write-up, by the student who stands for its team
    rows: dict[str, list[str]]  # for each student, the rows of rosters that are about them

    @property
    def cards(self) -> list[Grade]:
        """The first release's name for `grades`."""
        return self.grades
