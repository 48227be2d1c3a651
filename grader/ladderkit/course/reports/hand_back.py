"""Zip the feedback pages, named so that a course system gives each to its student."""

from collections.abc import Sequence

from ladderkit.assignment.settings import Settings
from ladderkit.course.reports.gradebooks import final_grade
from ladderkit.course.reports.pages import group_page
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.course.systems.base import System
from ladderkit.export.zips import write_zip


def write_hand_back(grades: Sequence[Grade], settings: Settings, out: OutFolder) -> None:
    """Write return/SYSTEM.zip for each course system that has pages to give, or else delete it.

    Only final grades go in, since a system may keep every page that it is given.
    """
    waiting = {
        g.student
        for g in grades
        if not g.is_final and g.status not in ("missing", "not in the class")
    }
    for system in COURSE_SYSTEMS:
        reached = [g for g in grades if g.is_final and system.can_reach(final_grade(g))]
        pages = []
        for grade in reached:
            if page := _page(grade, system, waiting, settings, out):
                pages.append((final_grade(grade), page))
        path = out.hand_back(system.name)
        if files := system.hand_back(pages):
            write_zip(files, path)
        else:
            path.unlink(missing_ok=True)


def _page(
    grade: Grade, system: System, waiting: set[str], settings: Settings, out: OutFolder
) -> bytes | None:
    """Return a student's own page, or a shared one if the system shows it to their whole group.

    There is no shared page without work, or while any member is `waiting` for a final grade.
    """
    is_shared = grade.who.team or grade.who.is_a_groups_upload
    if not (system.treats_a_group_as_one and is_shared):
        return out.feedback(grade.student).read_bytes()
    if not grade.work or waiting.intersection(grade.who.members):
        return None
    result = out.read_result(grade.student)
    return group_page(grade, result, settings).encode(errors="backslashreplace")
