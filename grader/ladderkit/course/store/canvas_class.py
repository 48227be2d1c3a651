"""What Canvas's API has said of a class, and the roster that this amounts to."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from ladderkit.course.roster.roster import Roster
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.systems.base import GradeColumn, Values

PULL = "Canvas"  # the system that has an API, and the name of every download that came by it
EXCUSED = "EX"


@dataclass(frozen=True)
class CanvasStudent:
    """One student, and their submission apart from its files."""

    id: str
    name: str
    sis_id: str
    login: str
    section: str
    due: str = ""
    submitted: str = ""  # the time of their newest attempt
    # How many seconds late a teacher has said that an attempt is, by that attempt's time.
    late_by: dict[str, float] = field(default_factory=dict)
    is_marked_missing: bool = False
    is_charged: bool = False  # Canvas would take points off for lateness by itself
    cell: str = ""  # their grade there, unless it is one that we sent

    def values(self) -> Values:
        """Return the student as the cells of a roster's row."""
        values = {
            "student": self.name,
            "name": self.name,
            "canvas_id": self.id,
            "sis_id": self.sis_id,
            "login": self.login,
            "system_section": self.section,
            "system_due": self.due and datetime.fromisoformat(self.due),
            "modified": self.submitted and datetime.fromisoformat(self.submitted),
            "excused": self.cell == EXCUSED,
            "is_draft": self.is_marked_missing,
            "late_by": {datetime.fromisoformat(t): seconds for t, seconds in self.late_by.items()},
            "is_charged": self.is_charged,
            "entered": self.cell if self.cell != EXCUSED else "",
        }
        no_deadline = {} if self.due else {"is_late": False}
        return {column: value for column, value in values.items() if value} | no_deadline


@dataclass(frozen=True)
class CanvasClass:
    """An assignment in Canvas, and its students."""

    address: str
    heading: str  # of its column in the gradebook
    points: float
    zone: str  # the course's
    deducts: bool  # the course has a late policy
    students: tuple[CanvasStudent, ...]

    def without_the_cell_of(self, user: str) -> "CanvasClass":
        """Return the class, with nobody else's grade for one student."""
        students = (replace(each, cell="") if each.id == user else each for each in self.students)
        return replace(self, students=tuple(students))

    def as_a_roster(self) -> Roster:
        """Return the class as if it were a gradebook with this one column."""
        rows = dict(enumerate((student.values() for student in self.students), 1))
        cells = {row: {self.heading: each.cell} for row, each in enumerate(self.students, 1)}
        column = GradeColumn(self.heading, "", self.points, 0)
        return Roster(Path(PULL), rows, system="Canvas", grade_columns=(column,), cells=cells)


@dataclass(frozen=True)
class Sent:
    """The grade that we last sent for a student. It has two while a push is unfinished."""

    student: str  # their id in Canvas
    cells: tuple[str, ...]


def cell_of(score: float | None) -> str:
    """Return a final grade as the text of a gradebook's cell. None stands for an excusal."""
    return EXCUSED if score is None else number(score)
