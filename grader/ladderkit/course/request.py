"""What one run of class grading is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.store.options import Options
from ladderkit.sandbox import Isolation


@dataclass(frozen=True)
class Request:
    assignment: Assignment
    submissions: Path | None  # a download, to add to what the output folder holds
    out: Path
    roster: Path | Sequence[Path] | None = None  # by default, the one in the output folder
    policy: TimeRules = field(default_factory=TimeRules)
    prior: Sequence[Path] = ()
    column: str = ""  # the assignment's title in the course system
    jobs: int | None = None
    isolation: Isolation | bool = True
    kit_is_named: bool = True  # otherwise it must be the one that graded this folder before
    markers: Sequence[str] = ()
    drop: Sequence[str] = ()
    restore: bool = False  # take back everyone who was dropped
    options: Options | None = None  # these as they were typed, for the folder to remember
    measure_again: bool = False  # replace the time scale that the folder keeps

    @property
    def rosters(self) -> list[Path]:
        named = [self.roster] if isinstance(self.roster, Path) else self.roster or ()
        return list({path.resolve(): path for path in named}.values())

    @property
    def students_places(self) -> list[Path]:
        return [*filter(None, [self.submissions]), *self.prior]
