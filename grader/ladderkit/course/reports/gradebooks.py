"""Write grades.csv, and the files that course systems import."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ladderkit.assignment.settings import Settings
from ladderkit.course.names import bare_words, folded, listed
from ladderkit.course.roster.roster import Roster
from ladderkit.course.roster.spreadsheet import Cell, csv_text
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.course.systems.base import FinalGrade, GradeColumn, System

_COLUMNS = "student score max_score pending status days_late name flags comment"


@dataclass
class Exported:
    """What the instructor should be told about the gradebooks that were written."""

    facts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def final_grade(grade: Grade) -> FinalGrade:
    """Return the part of a grade that a course system is told."""
    return FinalGrade(grade.who.name, grade.who.ids, grade.score, grade.who.upload)


def write_gradebooks(
    grades: Sequence[Grade],
    rosters: Sequence[Roster],
    settings: Settings,
    title: str,
    out: OutFolder,
) -> Exported:
    """Write grades.csv and each course system's import file, which holds only final grades.

    `title` is the assignment's title in the course system, if that is not the kit's.
    """
    out.update(out.root / "grades.csv", csv_text(_grades(grades, settings)))
    final = [final_grade(grade) for grade in grades if grade.is_final]
    exported = Exported()
    for system in COURSE_SYSTEMS:
        if not system.gradebook_file:
            continue
        path = out.root / system.gradebook_file
        if not system.is_wanted_by([grade.who.ids for grade in grades]):
            path.unlink(missing_ok=True)
            continue
        sheets = [roster for roster in rosters if roster.system == system.name]
        heading = _heading(system, sheets, settings, title or settings.title, exported)
        out.update(path, csv_text(system.gradebook(final, heading)))
        exported.warnings += system.cautions(final, settings.max_score)
    exported.warnings += _uneven_teams(grades)
    return exported


def _grades(grades: Sequence[Grade], settings: Settings) -> Iterator[Sequence[Cell]]:
    """Yield the rows of grades.csv, the header first."""
    yield [*_COLUMNS.split(), *(group.name for group in settings.groups)]
    for grade in grades:
        said = (grade.reason, *(d.question for d in grade.doubts), *(f.text for f in grade.flags))
        points = grade.points if grade.status != "held" else None
        days = grade.work.lateness.days if grade.work else 0
        marks = [
            grade.score,
            settings.max_score,
            points.pending if points else 0,
            grade.status,
            days,
        ]
        earned = (points.earned.get(group.name) if points else None for group in settings.groups)
        flags = " | ".join(filter(None, said))
        yield [grade.student, *marks, grade.who.name, flags, grade.who.comment, *earned]


def _heading(
    system: System, sheets: Sequence[Roster], settings: Settings, title: str, exported: Exported
) -> str:
    """Return the heading for this assignment's column in a system's import file.

    It comes from the system's own sheet, if that is at hand and has one such column. Facts and
    warnings about the choice are added to `exported`.
    """
    if not sheets:
        return system.heading(title)
    sheet, file = sheets[-1].path.name, system.gradebook_file
    found = _matching(sheets[-1].grade_columns, title, settings.max_score)
    if len(found) != 1:
        has = "several columns" if found else "no column"
        titles = listed(column.title for column in found or sheets[-1].grade_columns) or "none"
        exported.warnings.append(
            f"{sheet} has {has} for {title!r}, so {file} may make a new assignment. Name the right "
            f"one with --canvas-column. Its assignments: {titles}"
        )
        return system.heading(title)
    (column,) = found
    if column.title:
        exported.facts.append(f"{file} is for the column {column.heading}")
    if column.points not in (None, settings.max_score):
        exported.warnings.append(
            f"{column.title or 'the assignment'} is out of {column.points:g} in {sheet}, but these "
            f"grades are out of {settings.max_score:g}"
        )
    return column.heading


def _matching(columns: Sequence[GradeColumn], title: str, points: float) -> list[GradeColumn]:
    """Return the columns with this title, or else those that hold it, as `HW3: Word Ladder` does.

    A column with no title always matches. If any match is out of `points`, only those are kept.
    """
    exact = [
        c for c in columns if not c.title or folded(title) in (folded(c.title), folded(c.heading))
    ]

    def spaced(text: str) -> str:
        return f" {' '.join(bare_words(text.replace(':', ' ').replace(',', ' ')))} "

    holding = [column for column in columns if spaced(title) in spaced(column.title)]
    # A title that goes on, such as `Word ladder quiz`, may be another assignment's.
    likely = [c for c in holding if spaced(c.title).endswith(spaced(title)) or c.points == points]
    found = exact or likely
    return [column for column in found if column.points == points] or found


def _uneven_teams(grades: Sequence[Grade]) -> Iterator[str]:
    """Yield a warning if the members of a team in Canvas do not all have the same grade."""
    scores = defaultdict(set)
    for grade in grades:
        if grade.who.team and "Canvas" in grade.who.ids:
            scores[grade.who.team].add(grade.score if grade.is_final else "not final")
    if uneven := [team for team in scores if len(scores[team]) > 1]:
        yield (
            "Canvas gives one member's grade to a whole group, unless it is set to grade students "
            f"individually. Set that before you import, for: {listed(uneven)}"
        )
