"""Write grades.csv, and the files that course systems import."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ladderkit.assignment.settings import Settings
from ladderkit.course.derive.destination import Destination
from ladderkit.course.names import listed
from ladderkit.course.roster.spreadsheet import Cell, csv_text
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade, Mark
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.course.systems.base import FinalGrade

_COLUMNS = "student score max_score pending status days_late name flags comment"


def final_grade(grade: Grade) -> FinalGrade:
    """Return the part of a grade that a course system is told."""
    return FinalGrade(grade.who.name, grade.who.ids, grade.score, grade.who.upload)


def write_gradebooks(
    grades: Sequence[Grade], destinations: Sequence[Destination], settings: Settings, out: OutFolder
) -> tuple[list[str], list[str]]:
    """Write grades.csv, and an import file of the final grades for each of the class's systems.

    Return the facts and the warnings that the instructor should be told of them.
    """
    out.update(out.root / "grades.csv", csv_text(_grades(grades, settings)))
    final = [final_grade(grade) for grade in grades if grade.is_final]
    facts, warnings, written = [], list(_uneven_teams(grades)), set()
    places = [place for place in destinations if place.heading]
    for place in places:
        system, file = place.system, place.system.gradebook_file
        warnings += system.cautions(final, settings.max_score)
        if any(place.takes(grade.who.ids) for grade in grades):
            known = [grade for grade in final if place.takes(grade.ids)]
            out.update(out.root / file, csv_text(system.gradebook(known, place.heading)))
            written.add(file)
            if place.sheets and place.heading != "Grade":
                facts.append(f"{file} is for the column {place.heading}")
    left_out = [grade.name for grade in final if not any(p.takes(grade.ids) for p in places)]
    if written and left_out:
        warnings.append(f"no import file can name these, for want of an id: {listed(left_out)}")
    for file in {system.gradebook_file for system in COURSE_SYSTEMS} - written - {""}:
        (out.root / file).unlink(missing_ok=True)
    return facts, warnings


def _grades(grades: Sequence[Grade], settings: Settings) -> Iterator[Sequence[Cell]]:
    """Yield the rows of grades.csv, the header first."""
    of_the_writeup = ["writeup", "marker_comment"] if settings.writeup else []
    yield [*_COLUMNS.split(), *(group.name for group in settings.groups), *of_the_writeup]
    for grade in grades:
        said = (grade.reason, *(q.asks for q in grade.questions), *(f.text for f in grade.flags))
        points, work = (None, None) if grade.status == "held" else (grade.points, grade.work)
        pending, days = points.pending if points else 0, work.lateness.days if work else 0
        row: list[Cell] = [
            grade.student,
            grade.score,
            settings.max_score,
            pending,
            grade.status,
            days,
        ]
        row += [grade.who.name, " | ".join(filter(None, said)), grade.who.comment]
        row += [points.earned.get(group.name) if points else None for group in settings.groups]
        if settings.writeup:
            mark = work.mark if work else Mark()
            row += [mark.points, mark.sheet.comment if mark.sheet else ""]
        yield row


def _uneven_teams(grades: Sequence[Grade]) -> Iterator[str]:
    """Yield a warning if a system would give one grade to a team whose members' grades differ."""
    for system in (system for system in COURSE_SYSTEMS if system.treats_a_group_as_one):
        scores = defaultdict(set)
        for grade in grades:
            if grade.who.team and system.name in grade.who.ids:
                scores[grade.who.team].add(grade.score if grade.is_final else "not final")
        if uneven := [team for team in scores if len(scores[team]) > 1]:
            yield (
                f"{system.name} gives one member's grade to a whole group, unless it is set to "
                f"grade students individually. Set that before you import, for: {listed(uneven)}"
            )
