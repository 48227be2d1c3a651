"""What one run of class grading is asked to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ladderkit.assignment.kit import Assignment
from ladderkit.course.names import as_typed
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.options import Options, with_full_paths
from ladderkit.sandbox import Isolation


@dataclass(frozen=True)
class Request:
    """All that `grade_class` is told: the assignment, the work, the folder and the options."""

    assignment: Assignment
    submissions: Path | None  # a download or one student's zip, to add to the output folder
    out: Path
    given: Mapping[str, Any] = field(default_factory=dict)  # the fields of Options that were typed
    forget: Collection[str] = ()  # names of options, "drop" or "time-scale"
    drop: Sequence[str] = ()
    withdraw: Sequence[str] = ()
    accept: Sequence[str] = ()  # students whose questions get their first choices
    answers: Sequence[str] = ()  # each is QUESTION=ANSWER
    address: str = ""  # of an assignment to fetch by its API, in place of `submissions`
    jobs: int | None = None
    is_unconfined: bool = False
    kit_is_named: bool = True  # otherwise it must be the one that graded this folder before

    def options(self, stored: Options) -> Options:
        """Return the options that the folder has stored, with this run's laid over them."""
        return with_full_paths(stored, OutFolder(self.out)).updated(self.given, self.forget)

    def isolation(self, options: Options) -> Isolation:
        """Return the isolation to run under."""
        return "none" if self.is_unconfined else options.isolation or "auto"

    def students_places(self, options: Options) -> list[Path]:
        """Return the paths that hold students' work: the download, and earlier terms' work."""
        return [*filter(None, [self.submissions]), *map(Path, options.prior)]

    def command(self) -> str:
        """Return a command that grades this folder again, from anywhere."""
        words = ["ladderkit", "grade", self.assignment.name, "--out", str(self.out.resolve())]
        words += ["--kit", str(self.assignment.kit.root)]
        words += ["--isolation", "none"] if self.is_unconfined else []
        return as_typed(words)
