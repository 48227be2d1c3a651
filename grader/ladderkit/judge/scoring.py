"""Turn verdicts into a score. Nothing here runs a program, so rescoring is free."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal

from ladderkit.assignment.settings import Late, Settings
from ladderkit.errors import KitError
from ladderkit.judge.results import Adjustment, GroupScore, Result
from ladderkit.text import counted


@dataclass(frozen=True)
class Circumstances:
    """What the instructor and the calendar add to a submission."""

    days_late: int = 0  # days begun since the deadline
    writeup: float | None = None  # its mark, once it has one
    adjust: float = 0  # points that the instructor adds, or takes off if negative
    undiscussed: tuple[str, ...] = ()  # groups whose `discuss` the write-up does not meet
    final: float | None = None  # the instructor's score, in place of the computed one


NO_CIRCUMSTANCES = Circumstances()


def days_late(submitted: datetime, due: datetime, grace: timedelta) -> int:
    """Count the spans of 24 hours begun since the grace ran out. Both times must have a zone."""
    # Within one zone Python subtracts clock readings, which is wrong when the clocks change.
    over = submitted.astimezone(timezone.utc) - due.astimezone(timezone.utc) - grace
    return max(0, -(-over // timedelta(days=1)))  # a division that rounds up


class _Total:
    """A score as it is built up, with each adjustment that was made to it."""

    def __init__(self, earned: float) -> None:
        self.points = _rounded(earned)
        self.adjustments: list[Adjustment] = []

    def add(self, reason: str, points: float, detail: str) -> None:
        self.adjustments.append(Adjustment(reason, _rounded(points), detail))
        self.points = _rounded(self.points + self.adjustments[-1].points)

    def lift_to_zero(self) -> None:
        if self.points < 0:
            self.add("floor", -self.points, "a score never falls below zero")


def score(
    result: Result, settings: Settings, circumstances: Circumstances = NO_CIRCUMSTANCES
) -> Result:
    """Return the result with its score, which is what its groups earned plus its adjustments."""
    groups = tuple(_group_scores(result, settings))
    total = _Total(sum(group.earned for group in groups))
    _charge_for_style(total, result, settings)
    _add_the_writeup(total, groups, settings, circumstances)
    total.lift_to_zero()
    _charge_for_lateness(total, settings.late, circumstances.days_late)
    if circumstances.adjust:
        total.add("adjust", circumstances.adjust, "by the instructor")
    total.lift_to_zero()
    if (final := circumstances.final) is not None:
        total.add("score", final - total.points, f"set to {final:g} by the instructor")
    return replace(
        result,
        score=total.points,
        max_score=_rounded(settings.max_score),
        pending=_pending_points(result, settings, circumstances),
        groups=groups,
        adjustments=tuple(total.adjustments),
    )


def _charge_for_style(total: _Total, result: Result, settings: Settings) -> None:
    """Take off the style penalties; or under all-or-nothing, everything for any failure."""
    if settings.scoring.rule == "all-or-nothing":
        if total.points and not result.passed:
            total.add("all-or-nothing", -total.points, "every case and the style check must pass")
    elif result.style:
        total.add("style", *_style_penalty(result, settings))


def _add_the_writeup(
    total: _Total, groups: Iterable[GroupScore], settings: Settings, circumstances: Circumstances
) -> None:
    if (mark := circumstances.writeup) is not None:
        total.add("writeup", _checked_mark(mark, settings), "marked by the instructor")
    for group in groups:
        if group.name in circumstances.undiscussed and group.earned:
            topic = settings.group(group.name).discuss
            total.add("undiscussed", -group.earned, f"the write-up does not discuss {topic}")


def _charge_for_lateness(total: _Total, late: Late, days: int) -> None:
    if _is_past_the_cut_off(late, days):
        total.add(
            "late", -total.points, f"past the cut-off of {counted(late.max_days or 0, 'day')}"
        )
    elif days > 0:
        percent = min(late.max_percent, late.percent * (days if late.per_day else 1))
        total.add("late", -_rounded(total.points * percent / 100), f"{percent:g}% off")


def _is_past_the_cut_off(late: Late, days: int) -> bool:
    return late.max_days is not None and days > late.max_days


def _pending_points(result: Result, settings: Settings, circumstances: Circumstances) -> float:
    """Return what the write-up is worth, if it is still to be marked and can count."""
    is_unmarked = circumstances.writeup is None and circumstances.final is None
    is_awaited = is_unmarked and result.writeup is not None and result.writeup.present
    is_too_late = _is_past_the_cut_off(settings.late, circumstances.days_late)
    if settings.writeup and is_awaited and not is_too_late:
        return settings.writeup.points
    return 0


def _group_scores(result: Result, settings: Settings) -> Iterator[GroupScore]:
    """Yield the score of each group that has cases in the result.

    A group earns its points if all of its cases pass. Under the by-case rule it earns a share for
    each that does, unless those may have passed only by saying blindly that there is no path.
    If all of its cases are void, it earns its points, unless it is extra credit that was not begun.
    """
    is_guessing = _says_no_path_blindly(result, settings)
    for group in settings.groups:
        if not (cases := [case for case in result.cases if case.group == group.name]):
            continue
        counting = [case for case in cases if not case.voided]
        right = sum(not case.failed for case in counting)
        passed = right == len(counting) if counting else group.name not in result.not_begun
        is_by_luck = is_guessing and any(case.has("says-no-path") for case in cases)
        earned = group.points if passed else 0
        if settings.scoring.rule == "by-case" and counting and not (passed or is_by_luck):
            earned = _rounded(group.points * right / len(counting))
        yield GroupScore(
            group.name,
            group.title,
            group.milestone,
            group.extra_credit,
            passed,
            group.points,
            earned,
        )


def _says_no_path_blindly(result: Result, settings: Settings) -> bool:
    """Say whether more required search cases fail by claiming that there is no path than pass.

    If so, the program is taken to be right only by luck.
    """
    searches = {group.name for group in settings.groups if group.search and not group.extra_credit}
    cases = [case for case in result.cases if case.group in searches]
    wrongly = sum(case.has("says-no-path") for case in cases)
    return wrongly > sum(case.verdict == "pass" for case in cases)


def _style_penalty(result: Result, settings: Settings) -> tuple[float, str]:
    """Return the style penalty as negative points, and the words that explain it."""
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
    """Round to hundredths, with halves away from zero. A whole number becomes an int."""
    exact = Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return int(exact) if exact == int(exact) else float(exact)
