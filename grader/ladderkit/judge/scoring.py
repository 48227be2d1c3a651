"""Turn verdicts into a score. Nothing here runs a program, so rescoring is free."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal

from ladderkit.assignment.settings import Settings
from ladderkit.errors import KitError
from ladderkit.judge.results import Adjustment, GroupScore, Result
from ladderkit.text import counted


@dataclass(frozen=True)
class Marks:
    """What the instructor and the calendar add to a submission."""

    days_late: int = 0  # days begun since the deadline
    writeup: float | None = None
    adjust: float = 0
    undiscussed: tuple[str, ...] = ()  # groups whose `discuss` the write-up does not meet


NO_MARKS = Marks()


def days_late(submitted: datetime, due: datetime, grace: timedelta) -> int:
    """Spans of 24 hours begun since the grace ran out. Both times must have a zone."""
    # Within one zone Python subtracts clock readings, which is wrong when the clocks change.
    over = submitted.astimezone(timezone.utc) - due.astimezone(timezone.utc) - grace
    return max(0, -(-over // timedelta(days=1)))


def score(result: Result, settings: Settings, marks: Marks = NO_MARKS) -> Result:
    """The result with its score, which is what its groups earned plus its adjustments."""
    groups = tuple(_group_scores(result, settings))
    total = _rounded(sum(group.earned for group in groups))
    adjustments = []

    def apply(reason: str, points: float, detail: str) -> None:
        nonlocal total
        adjustments.append(Adjustment(reason, _rounded(points), detail))
        total = _rounded(total + adjustments[-1].points)

    def lift_to_zero() -> None:
        if total < 0:
            apply("floor", -total, "a score never falls below zero")

    if settings.scoring.rule == "all-or-nothing":
        if total and not result.passed:
            apply("all-or-nothing", -total, "every case and the style check must pass")
    elif result.style:
        apply("style", *_style_penalty(result, settings))
    if marks.writeup is not None:
        apply("writeup", _checked_mark(marks.writeup, settings), "marked by the instructor")
    for group in (g for g in groups if g.name in marks.undiscussed and g.earned):
        topic = settings.group(group.name).discuss
        apply("undiscussed", -group.earned, f"the write-up does not discuss {topic}")
    lift_to_zero()
    late = settings.late
    if is_cut_off := late.max_days is not None and marks.days_late > late.max_days:
        apply("late", -total, f"past the cut-off of {counted(late.max_days or 0, 'day')}")
    elif marks.days_late > 0:
        percent = min(late.max_percent, late.percent * (marks.days_late if late.per_day else 1))
        apply("late", -_rounded(total * percent / 100), f"{percent:g}% off")
    if marks.adjust:
        apply("adjust", marks.adjust, "by the instructor")
    lift_to_zero()
    awaited = marks.writeup is None and result.writeup is not None and result.writeup.present
    return replace(
        result,
        score=_rounded(total),
        max_score=_rounded(settings.max_score),
        pending=settings.writeup.points if settings.writeup and awaited and not is_cut_off else 0,
        groups=groups,
        adjustments=tuple(adjustments),
    )


def _group_scores(result: Result, settings: Settings) -> Iterator[GroupScore]:
    """A group earns its points if all of its cases pass; by case, a share for each that does."""
    is_guessing = _says_no_path_blindly(result, settings)
    for group in settings.groups:
        if not (cases := [case for case in result.cases if case.group == group.name]):
            continue
        counting = [case for case in cases if not case.voided]
        right = sum(not case.failed for case in counting)
        passed = right == len(counting)
        is_by_luck = is_guessing and any(case.has("says-no-path") for case in cases)
        earned = group.points if passed else 0
        if settings.scoring.rule == "by-case" and not (passed or is_by_luck):
            earned = _rounded(group.points * right / len(counting))
        about = group.name, group.title, group.milestone, group.extra_credit
        yield GroupScore(*about, passed, group.points, earned)


def _says_no_path_blindly(result: Result, settings: Settings) -> bool:
    """Does the search wrongly say so more often than it is right? Then it is right by luck."""
    searches = {group.name for group in settings.groups if group.search and not group.extra_credit}
    cases = [case for case in result.cases if case.group in searches]
    wrongly = sum(case.has("says-no-path") for case in cases)
    return wrongly > sum(case.verdict == "pass" for case in cases)


def _style_penalty(result: Result, settings: Settings) -> tuple[float, str]:
    rules, most = settings.style.rules, settings.style.max_penalty
    cost = sum(rules[f.rule].penalty * f.count for f in result.style if f.rule in rules)
    findings = counted(len(result.style), "finding")
    if most is not None and cost > most:
        return -most, f"{findings}, which cost at most {most:g}"
    return -cost, findings


def _checked_mark(mark: float, settings: Settings) -> float:
    if settings.writeup is None:
        raise KitError(f"{settings.title} has no write-up to mark")
    if not 0 <= mark <= settings.writeup.points:
        raise KitError(f"a write-up mark is from 0 to {settings.writeup.points:g}, not {mark:g}")
    return mark


def _rounded(points: float) -> float:
    """To hundredths, as a person would round; a whole number prints without a point."""
    exact = Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return int(exact) if exact == int(exact) else float(exact)
