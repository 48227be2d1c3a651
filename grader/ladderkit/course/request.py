"""What one run of class grading is asked to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ladderkit.assignment.kit import Assignment
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.migration import earlier_options
from ladderkit.course.store.options import Options, stored_options
from ladderkit.sandbox import Isolation
from ladderkit.times import make_clock, read_span


@dataclass(frozen=True)
class Typed:
    """The options typed on one command, and the names of the remembered options to forget."""

    given: Mapping[str, Any]
    forget: Collection[str] = ()

    def over(self, out: OutFolder) -> Options:
        """Return the options that the output folder remembers, with these laid over them."""
        return (stored_options(out) or earlier_options(out)).updated(self.given, self.forget)


@dataclass(frozen=True)
class Request:
    """All that `grade_class` is told: the assignment, the work, the folder and the options."""

    assignment: Assignment
    submissions: Path | None  # a download or one student's zip, to add to the output folder
    out: Path
    roster: Sequence[Path] = ()  # beside the one in the output folder
    policy: TimeRules = field(default_factory=TimeRules)
    prior: Sequence[Path] = ()  # earlier terms' submissions, to compare with
    column: str = ""  # the assignment's title in the course system
    jobs: int | None = None
    isolation: Isolation = "auto"
    kit_is_named: bool = True  # otherwise it must be the one that graded this folder before
    markers: Sequence[str] = ()
    drop: Sequence[str] = ()
    restore: bool = False  # take back everyone who was dropped
    options: Options | None = None  # the options in their typed form, for the folder to remember
    measure_again: bool = False  # replace the time scale that the folder keeps
    accept: Sequence[str] = ()  # students whose held grades are to stand as the report shows them
    zero_missing: bool = False
    earlier: Sequence[Path] = ()  # this term's other output folders
    typed: Typed | None = None  # if given, it decides every option that a folder remembers

    @property
    def rosters(self) -> list[Path]:
        """Return the named rosters as a list, with each file once."""
        return list({path.resolve(): path for path in self.roster}.values())

    @property
    def students_places(self) -> list[Path]:
        """Return the paths that hold students' work: the download, and earlier terms' work."""
        return [self.submissions, *self.prior] if self.submissions else list(self.prior)

    def in_force(self) -> "Request":
        """Return this request with the folder's present options and the kit's defaults applied."""
        request = self._with(self.typed.over(OutFolder(self.out))) if self.typed else self
        return replace(request, policy=request.policy.with_default(self.assignment.settings.late))

    def _with(self, options: Options) -> "Request":
        late = self.assignment.settings.late
        zone = options.timezone or late.timezone or None
        clock = make_clock(zone, options.due or None, options.date_order or None)
        due = clock.read(options.due, is_deadline=True) if options.due else None
        grace = read_span(options.grace or "0")
        return replace(
            self,
            roster=list(map(Path, options.roster)),
            policy=TimeRules(clock, due, grace, options.attempt or "latest"),
            prior=list(map(Path, options.prior)),
            column=options.canvas_column,
            isolation="none" if self.isolation == "none" else options.isolation or "auto",
            markers=[marker.strip() for marker in options.markers.split(",") if marker.strip()],
            options=options,
            zero_missing=options.zero_missing,
            earlier=list(map(Path, options.earlier)),
        )
