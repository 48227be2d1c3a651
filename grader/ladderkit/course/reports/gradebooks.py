"""grades.csv, and the files that course systems import."""

from collections.abc import Iterator, Sequence

from ladderkit.assignment.settings import Settings
from ladderkit.course.roster.spreadsheet import Cell, csv_text
from ladderkit.course.store.grade import Grade

_COLUMNS = "student score max_score pending status days_late name flags comment"
_BRIGHTSPACE = {"org_id": "OrgDefinedId", "username": "Username"}


def gradebooks(grades: Sequence[Grade], settings: Settings, column: str) -> dict[str, str]:
    """Each file's text. An import file has a row only where the grade is final."""
    books = {
        "grades.csv": csv_text(_grades(grades, settings)),
        "canvas.csv": csv_text(_canvas(grades, column)),
        "moodle.csv": csv_text(_moodle(grades)),
    }
    if key := brightspace_key(grades):
        books["brightspace.csv"] = csv_text(_brightspace(grades, key, column))
    return books


def brightspace_key(grades: Sequence[Grade]) -> str:
    """The field that the most students have, or "" if no roster gave one."""
    counts = {key: sum(bool(getattr(grade, key)) for grade in grades) for key in _BRIGHTSPACE}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


def _grades(grades: Sequence[Grade], settings: Settings) -> Iterator[Sequence[Cell]]:
    yield [*_COLUMNS.split(), *(group.name for group in settings.groups)]
    for grade in grades:
        flags = " | ".join(filter(None, (grade.reason, *grade.flags)))
        marks = [grade.score, settings.max_score, grade.pending, grade.status, grade.days_late]
        earned = (grade.earned.get(group.name) for group in settings.groups)
        yield [grade.student, *marks, grade.name, flags, grade.comment, *earned]


def _canvas(grades: Sequence[Grade], column: str) -> Iterator[Sequence[Cell]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    for grade in grades:
        if grade.status in ("graded", "excused"):
            points = "EX" if grade.status == "excused" else grade.score
            yield [grade.name, grade.canvas_id, grade.sis_id, grade.login, "", points]


def _moodle(grades: Sequence[Grade]) -> Iterator[Sequence[Cell]]:
    yield ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    for grade in grades:
        if grade.status == "graded":
            yield [
                grade.moodle_id and f"Participant {grade.moodle_id}",
                grade.name,
                grade.score,
                "-",
            ]


def _brightspace(grades: Sequence[Grade], key: str, column: str) -> Iterator[Sequence[Cell]]:
    yield [_BRIGHTSPACE[key], f"{column} Points Grade", "End-of-Line Indicator"]
    for grade in grades:
        if grade.status == "graded" and getattr(grade, key):
            yield [getattr(grade, key), grade.score, "#"]
