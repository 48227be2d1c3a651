"""Who needs a person, and why."""

from collections.abc import Iterator

from ladderkit.assignment.settings import Settings
from ladderkit.course.roster.lateness import TIME_UNKNOWN
from ladderkit.course.store.grade import Grade
from ladderkit.text import counted

FEW_CASES = 2


def concerns(grade: Grade, settings: Settings) -> Iterator[str]:
    """For the staff, the most pressing first."""
    if grade.needs_a_person:
        yield f"no grade: {grade.reason}"
    elif grade.status == "missing":
        yield "missing"
    extra = {group.name for group in settings.groups if group.extra_credit}
    failed = [c for c in grade.failed + grade.untried if c.partition("/")[0] not in extra]
    if grade.score is not None and "cut-off" in grade.parts["late"]:
        yield f"0, since {counted(grade.days_late, 'day')} late is past the cut-off"
    elif grade.score == 0 and not failed and grade.style_findings:
        yield f"0 from {counted(grade.style_findings, 'style finding')} alone"
    elif grade.score == 0 and 0 < len(failed) <= FEW_CASES:
        yield f"0, with only {counted(len(failed), 'case')} failed"
    for group in settings.groups:
        if group.discuss and grade.earned.get(group.name) and grade.parts["write-up"] == "False":
            yield f"has the points of {group.name}, but no write-up that discusses {group.discuss}"
    sheet, mark = grade.marking, grade.basis.get("write-up mark")
    if sheet and sheet.total is not None and mark and float(mark) != sheet.total:
        yield f"the roster's mark of {mark} was used, and not the marker's {sheet.total:g}"
    yield from (flag for flag in grade.flags if flag != TIME_UNKNOWN)
