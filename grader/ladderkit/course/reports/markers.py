"""Deal the write-ups out to markers. One that has been dealt stays with its marker."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ladderkit.course.names import folded
from ladderkit.course.roster.marks import NO_MARKER
from ladderkit.course.store.grade import Grade


def one_for_each_team(grades: Iterable[Grade]) -> list[Grade]:
    """Return one grade for each team: that of the member who handed the work in, if it is here."""
    by_team: dict[object, Grade] = {}
    for grade in grades:
        team = grade.who.members or grade.student
        if team not in by_team or (grade.work and grade.work.holder == grade.student):
            by_team[team] = grade
    return list(by_team.values())


def deal(
    grades: Sequence[Grade], markers: Sequence[str], before: Mapping[str, str]
) -> dict[str, str]:
    """Choose each write-up's marker. Return the markers by one student of each team.

    The roster's choice comes first, then the last run's if that marker is still listed, then
    whoever has already marked it. Any other write-up goes to whoever has the fewest.
    """
    grades = one_for_each_team(filter(_is_to_be_marked, grades))
    dealt = {}
    for grade in grades:
        marker = grade.who.marker or _staying(grade, markers, before) or _marked_by(grade)
        if marker and (marker != NO_MARKER or not markers):
            dealt[grade.student] = marker
    loads = Counter(map(folded, dealt.values()))
    for grade in grades:
        if grade.student not in dealt:
            least_busy = min(markers or [NO_MARKER], key=lambda marker: loads[folded(marker)])
            dealt[grade.student] = least_busy
            loads[folded(least_busy)] += 1
    return dealt


def _is_to_be_marked(grade: Grade) -> bool:
    if grade.work is None or grade.status == "excused":
        return False
    return grade.work.has_writeup or bool(grade.work.mark.sheet)


def _staying(grade: Grade, markers: Sequence[str], before: Mapping[str, str]) -> str:
    """Return the last run's marker of this student or a teammate, if they are still listed."""
    working = set(map(folded, markers))
    earlier = (before.get(name, "") for name in (grade.student, *grade.who.members))
    return next((marker for marker in earlier if folded(marker) in working), "")


def _marked_by(grade: Grade) -> str:
    sheet = grade.work.mark.sheet if grade.work else None
    return sheet.marker if sheet and sheet.total is not None else ""
