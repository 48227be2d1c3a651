"""What a person should know of a result, and what they can do about each thing."""

from collections.abc import Iterator

from ladderkit.assignment.settings import Settings
from ladderkit.course.derive.doubts import Candidate
from ladderkit.course.store.grade import Flag
from ladderkit.judge.results import Result
from ladderkit.text import counted

FEW_CASES = 2
_ADJUST = "to grant or take points, use `adjust` in roster.csv"


def flags_of(chosen: Candidate, result: Result, settings: Settings) -> Iterator[Flag]:
    fix = f"put a mended file in fixes/{chosen.holder}/"
    yield from _harsh_zeros(chosen, result, settings, fix)
    yield from _undiscussed(chosen, result, settings)
    yield from (Flag(text, f"read the files. If need be, {fix}") for text in result.flags)
    if chosen.work.lacks:
        yield Flag(f"not found: {', '.join(chosen.work.lacks)}", f"if it is sent later, {fix}")


def _harsh_zeros(chosen: Candidate, result: Result, settings: Settings, fix: str) -> Iterator[Flag]:
    days, cut_off = chosen.lateness.days, settings.late.max_days
    failed = sum(case.failed and not case.extra_credit for case in result.cases)
    if cut_off is not None and days > cut_off:
        text = f"0, since {counted(days, 'day')} late is past the cut-off"
        yield Flag(text, "to forgive it, give an extension under `due` in roster.csv", True)
    elif result.score == 0 and not failed and result.style:
        yield Flag(f"0 from {counted(len(result.style), 'style finding')} alone", _ADJUST, True)
    elif result.score == 0 and 0 < failed <= FEW_CASES:
        text = f"0, with only {counted(failed, 'case')} failed"
        yield Flag(text, f"if that is too harsh, {fix}; if the case is unfair, void it", True)


def _undiscussed(chosen: Candidate, result: Result, settings: Settings) -> Iterator[Flag]:
    """Extra credit that must be discussed, and about which no marker has been asked."""
    sheet = chosen.mark.sheet
    for group in (settings.group(group.name) for group in result.groups if group.earned):
        if not group.discuss or chosen.mark.is_the_rosters:
            continue
        has = f"has the points of {group.name}"
        if not chosen.work.has_writeup and sheet is None:
            yield Flag(f"{has}, but no write-up that discusses {group.discuss}", _ADJUST, True)
        elif sheet and sheet.total is not None and group.name not in sheet.discussed:
            text = f"{has}, and no marker has said whether the write-up discusses {group.discuss}"
            yield Flag(text, "answer that on the marker's new page", True)
