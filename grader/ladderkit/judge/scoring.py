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


NO_MARKS = Marks()


def days_late(submitted: datetime, due: datetime, grace: timedelta) -> int:
    """Spans of 24 hours begun since the grace ran out. Both times must have a zone."""
    # Within one zone Python subtracts clock readings, which is wrong when the clocks change.
    over = submitted.astimezone(timezone.utc) - due.astimezone(timezone.utc) - grace
    return max(0, -(-over // timedelta(days=1)))


def score(result: Result, settings: Settings, marks: Marks = NO_MARKS) -> Result:
    """The result with its score, which is its passed groups' points plus its adjustments."""
    groups = tuple(_group_scores(result, settings))
    total = sum(group.points for group in groups if group.passed)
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
        apply("style", -_style_penalty(result, settings), counted(len(result.style), "finding"))
    if marks.writeup is not None:
        apply("writeup", _checked_mark(marks.writeup, settings), "marked by the instructor")
    lift_to_zero()
    if marks.days_late > 0:
        late = settings.late
        percent = min(100, late.percent * (marks.days_late if late.per_day else 1))
        apply("late", -_rounded(total * percent / 100), f"{percent:g}% off")
    if marks.adjust:
        apply("adjust", marks.adjust, "by the instructor")
    lift_to_zero()
    awaited = marks.writeup is None and result.writeup is not None and result.writeup.present
    return replace(
        result,
        score=_rounded(total),
        max_score=_rounded(settings.max_score),
        pending=settings.writeup.points if settings.writeup and awaited else 0,
        groups=groups,
        adjustments=tuple(adjustments),
    )


def _group_scores(result: Result, settings: Settings) -> Iterator[GroupScore]:
    """A group earns its points only if all of its cases pass, so skipping never costs any."""
    for group in settings.groups:
        cases = [case for case in result.cases if case.group == group.name]
        if cases:
            passed = not any(case.failed for case in cases)
            yield GroupScore(
                group.name, group.title, group.milestone, group.extra_credit, passed, group.points
            )


def _style_penalty(result: Result, settings: Settings) -> float:
    rules = {name.replace("_", "-"): rule for name, rule in vars(settings.style).items() if rule}
    return float(sum(rules[f.rule].penalty * f.count for f in result.style if f.rule in rules))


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
