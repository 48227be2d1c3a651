"""grades.csv, and the files that Canvas and Moodle import."""

from collections.abc import Iterator, Sequence

from ladderkit.assignment.settings import Settings
from ladderkit.course.roster.spreadsheet import Cell, csv_text
from ladderkit.course.store.grade import Grade

_COLUMNS = "student score max_score pending status days_late name flags comment"


def gradebooks(grades: Sequence[Grade], settings: Settings, column: str) -> dict[str, str]:
    """Each file's text. An import file has a row only where the grade is final."""
    return {
        "grades.csv": csv_text(_grades(grades, settings)),
        "canvas.csv": csv_text(_canvas(grades, column)),
        "moodle.csv": csv_text(_moodle(grades)),
    }


def _grades(grades: Sequence[Grade], settings: Settings) -> Iterator[Sequence[Cell]]:
    yield _COLUMNS.split()
    for grade in grades:
        flags = " | ".join(filter(None, (grade.reason, *grade.flags)))
        marks = [grade.score, settings.max_score, grade.pending, grade.status, grade.days_late]
        yield [grade.student, *marks, grade.name, flags, grade.comment]


def _canvas(grades: Sequence[Grade], column: str) -> Iterator[Sequence[Cell]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    for grade in grades:
        if grade.status in ("graded", "excused"):
            points = "EX" if grade.status == "excused" else grade.score
            yield [grade.name, grade.canvas_id, "", grade.login, "", points]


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
