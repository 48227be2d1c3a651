"""Say in a few sentences why a result has the score that it has."""

from collections.abc import Iterator

from ladderkit.assignment.settings import Settings
from ladderkit.judge.results import Result
from ladderkit.text import counted

_COSTS = {
    "style": "The style check cost {points} ({detail}).",
    "undiscussed": "You lost {points} because {detail}.",
    "late": "Lateness cost {points} ({detail}).",
    "adjust": "Your instructor took off {points}.",
}


def score_reasons(result: Result, settings: Settings) -> list[str]:
    """Return a sentence for each thing that decided the score, beginning with the cases."""
    if any(change.reason == "score" for change in result.adjustments):
        return ["Your instructor set this score."]
    return [*_of_the_cases(result, settings), *_of_the_writeup(result, settings), *_others(result)]


def _of_the_cases(result: Result, settings: Settings) -> Iterator[str]:
    required = [case for case in result.cases if not (case.extra_credit or case.voided)]
    failed = sum(case.failed for case in required)
    tally = f"{failed} of {counted(len(required), 'required case')} did not pass"
    if settings.scoring.rule == "all-or-nothing" and not result.passed:
        faults = [tally] if failed else []
        if result.style:
            faults.append(f"the style check has {counted(len(result.style), 'finding')}")
        rule = "the code earns points only if every required case and the style check pass"
        yield f"{' and '.join(faults).capitalize()}, and {rule}."
        return
    lost = sum(group.points - group.earned for group in result.groups if not group.extra_credit)
    if failed:
        yield f"{tally}, which cost {counted(lost, 'point')}."
    else:
        yield "Every required case passed."
    if extra := sum(group.earned for group in result.groups if group.extra_credit):
        yield f"Extra credit earned {counted(extra, 'point')}."


def _of_the_writeup(result: Result, settings: Settings) -> Iterator[str]:
    if not settings.writeup:
        return
    worth = counted(settings.writeup.points, "point")
    marks = [change.points for change in result.adjustments if change.reason == "writeup"]
    if marks:
        yield f"Your write-up earned {marks[0]:g} of {worth}."
    elif result.writeup and not result.writeup.present:
        yield f"The write-up, worth {worth}, is absent or blank."


def _others(result: Result) -> Iterator[str]:
    for change in result.adjustments:
        points = counted(abs(change.points), "point")
        if change.points < 0 and change.reason in _COSTS:
            yield _COSTS[change.reason].format(points=points, detail=change.detail)
        elif change.reason == "adjust":
            yield f"Your instructor added {points}."
