"""Turn a plan, and the results of the work that it names, into a grade."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ladderkit.assignment.settings import Scoring, Settings
from ladderkit.course.derive.doubts import Candidate, Doubt
from ladderkit.course.derive.plans import Plan
from ladderkit.course.store.grade import (
    Basis,
    Failures,
    Flag,
    Grade,
    GradedWork,
    OpenDoubt,
    Outlook,
    Points,
    Status,
)
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest
from ladderkit.errors import PlatformGap, SubmissionError
from ladderkit.judge.feedback import by_cause
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import Marks, score
from ladderkit.text import counted

FEW_CASES = 2
_ADJUST = "to grant or take points, use `adjust` in roster.csv"


def no_grade(plan: Plan, status: Status, reason: str = "") -> Grade:
    """Return the grade of someone who has no result.

    An open doubt about whose work is whose turns `missing` or `refused` into `held`.
    """
    is_zero = status == "missing" and plan.is_zero_if_missing and not plan.is_excused
    doubts = tuple(
        _open(doubt, 0 if is_zero else None, [None] * len(doubt.alternatives))
        for doubt in plan.doubts
        if doubt.is_about_the_owner and doubt.key not in plan.accepted
    )
    if doubts and status in ("missing", "refused"):
        status = "held"
    return Grade(
        "excused" if plan.is_excused and not doubts else status,
        plan.who,
        Points(0) if is_zero else None,
        reason=reason,
        doubts=doubts if status == "held" else (),
        flags=plan.flags,
        notes=plan.notes,
        history=plan.history,
    )


@dataclass(frozen=True)
class Scorer:
    """Scores one student's candidates. `run` gives a candidate's result, before any marks."""

    plan: Plan
    version: KitVersion
    run: Callable[[Candidate], Result]

    def grade(self) -> tuple[Grade, Result]:
        """Return the grade, and the result that counts. Of equal candidates, the later counts."""
        plan, settings = self.plan, self.version.settings
        # Write-ups count in full here, so that marking one cannot change which attempt is chosen.
        chosen = max(reversed(plan.candidates), key=lambda c: self._worth(c, ignore_mark=True))
        result = self._scored(chosen)
        open_doubts, settled = self._sort_doubts(chosen)
        awaits_an_answer = bool(_unanswered(chosen, result, settings))
        status: Status
        if open_doubts:
            status = "held"
        elif plan.is_excused:
            status = "excused"
        elif result.pending or awaits_an_answer:
            status = "pending"
        else:
            status = "graded"
        grade = Grade(
            status,
            plan.who,
            self._points(chosen, result),
            _graded_work(chosen, result),
            _failures(result),
            doubts=open_doubts,
            flags=(*plan.flags, *settled, *chosen.flags, *flags_of(chosen, result, settings)),
            notes=(*plan.notes, *self._choice_note(chosen), *result.notes),
            history=plan.history,
            basis=self._basis(chosen, result),
        )
        return grade, result

    def _marks(self, candidate: Candidate) -> Marks:
        mark = candidate.mark
        answers = mark.sheet.discussed if mark.sheet and mark.sheet.total is not None else {}
        undiscussed = tuple(group for group, is_so in answers.items() if not is_so)
        return Marks(candidate.lateness.days, mark.points, self.plan.adjust, undiscussed)

    def _scored(self, candidate: Candidate) -> Result:
        return score(self.run(candidate), self.version.settings, self._marks(candidate))

    def _worth(self, candidate: Candidate, ignore_mark: bool = False) -> float:
        """Return the score, counting a write-up that is not yet marked at full marks.

        With `ignore_mark`, one that is marked counts at full marks too.
        """
        result, settings, marks = self.run(candidate), self.version.settings, self._marks(candidate)
        if ignore_mark or marks.writeup is None:
            awaited = score(result, settings).pending or None
            marks = replace(marks, writeup=awaited, undiscussed=())
        return score(result, settings, marks).score

    def _sort_doubts(self, chosen: Candidate) -> tuple[tuple[OpenDoubt, ...], list[Flag]]:
        """Return the doubts that hold the grade, and flags for accepted or harmless ones."""
        plan, holding, flags = self.plan, [], []
        for doubt in (*plan.doubts, *chosen.doubts):
            is_moot = plan.is_excused and not doubt.is_about_the_owner
            if doubt.key in plan.accepted:
                flags.append(Flag(doubt.question, is_for_staff=True))
            elif not is_moot and self._matters(doubt, chosen):
                others = [self._score_of(each.candidate) for each in doubt.alternatives]
                holding.append(_open(doubt, self._score_of(chosen), others))
            elif not is_moot and doubt.holds == "if it differs":
                flags.append(Flag(f"{doubt.question}; it makes no difference", is_for_staff=True))
        return tuple(holding), flags

    def _matters(self, doubt: Doubt, chosen: Candidate) -> bool:
        """Say whether a doubt holds the grade, by comparing each alternative with `chosen`."""
        if doubt.holds == "always":
            return True
        worth = self._worth(chosen)
        for other in (each.candidate for each in doubt.alternatives):
            if other is None or self._score_of(other) is None:
                if doubt.holds == "if it differs":
                    return True
            elif doubt.holds == "if it is higher":
                if self._worth(other) > worth:
                    return True
            elif self._worth(other) != worth or other.work.writeup != chosen.work.writeup:
                return True
        return False

    def _score_of(self, candidate: Candidate | None) -> float | None:
        """Return a candidate's score, or None if there is no candidate or it cannot be run."""
        try:
            return self._scored(candidate).score if candidate else None
        except (PlatformGap, SubmissionError):
            return None

    def _points(self, chosen: Candidate, result: Result) -> Points:
        marks = self._marks(chosen)
        by_group = score(result, replace(self.version.settings, scoring=Scoring("by-group")), marks)
        return Points(
            result.score,
            0 if self.plan.is_excused else result.pending,
            by_group.score,
            {group.name: group.earned for group in result.groups},
            tuple(group.name for group in result.groups if group.passed),
            marks.undiscussed,
        )

    def _choice_note(self, chosen: Candidate) -> Iterator[str]:
        rule = "the best after penalties" if len(self.plan.candidates) > 1 else "the latest"
        if (count := len(self.plan.history)) > 1:
            yield f"of {count} attempts, {chosen.label} counts: it is {rule}"

    def _basis(self, chosen: Candidate, result: Result) -> Basis:
        marks = self._marks(chosen)
        inputs = self.version.basis | {
            "submission": result.checksum,
            "days late": str(marks.days_late),
            "write-up mark": "" if marks.writeup is None else f"{marks.writeup:g}",
            "adjustment": f"{marks.adjust:g}",
            "undiscussed extra credit": ", ".join(marks.undiscussed),
            "team": self.plan.who.team,
        }
        return Basis(inputs, _effects(result, self.version.settings))


def _open(doubt: Doubt, taken: float | None, others: list[float | None]) -> OpenDoubt:
    """Return a doubt as reports show it, given the score as taken and under each alternative."""
    readings = [doubt.taken, *(each.reading for each in doubt.alternatives)]
    outlooks = map(Outlook, readings, [taken, *others])
    return OpenDoubt(doubt.key, doubt.question, tuple(outlooks), doubt.step)


def _unanswered(chosen: Candidate, result: Result, settings: Settings) -> list[str]:
    """Return the groups whose points wait for a marker to say if the write-up discusses them."""
    sheet = chosen.mark.sheet
    if sheet is None or chosen.mark.is_the_rosters:
        return []
    earning = (group.name for group in result.groups if group.earned)
    return [name for name in earning if settings.group(name).discuss and name in sheet.unanswered]


def _graded_work(chosen: Candidate, result: Result) -> GradedWork:
    work = chosen.work
    return GradedWork(
        result.checksum,
        work.kept,
        chosen.about,
        chosen.holder,
        work.writeup,
        work.has_writeup,
        chosen.lateness,
        chosen.mark,
        chosen.fixed,
    )


def _failures(result: Result) -> Failures:
    failed = [case for case in result.cases if case.failed]
    firsts = [cases[0] for cases in by_cause(result)]
    style = {f"style: {finding.rule}": "" for finding in result.style}
    return Failures(
        tuple(case.name for case in failed if not case.has("untried")),
        tuple(case.name for case in failed if case.has("untried")),
        {case.summary: case.hint for case in firsts} | style,
        tuple(case.name for case in firsts),
    )


def _effects(result: Result, settings: Settings) -> dict[str, str]:
    """Return the steps of the score, each in a form that changes only if that step does."""
    is_by_case = settings.scoring.rule == "by-case"
    counting = result.cases if is_by_case else ()
    passes = [(case.group, case.failed) for case in counting if not case.voided]
    changes = {change.reason: change for change in result.adjustments}
    earning = [(group.name, group.points) for group in result.groups if group.earned]
    return {
        "verdicts": digest([group.name for group in result.groups if group.passed], passes),
        "points": digest(earning, settings.scoring, settings.writeup and settings.writeup.points),
        "style": digest(bool(result.style), changes.get("style")),
        "late": changes["late"].detail if "late" in changes else "",
        "write-up": str(bool(result.writeup and result.writeup.present)),
    }


def flags_of(chosen: Candidate, result: Result, settings: Settings) -> Iterator[Flag]:
    """Yield the flags on a result: a harsh zero, undiscussed credit, and odd or missing files."""
    fix = f"put a mended file in fixes/{chosen.holder}/"
    yield from _harsh_zeros(chosen, result, settings, fix)
    yield from _undiscussed(chosen, result, settings)
    yield from (Flag(text, f"read the files. If need be, {fix}") for text in result.flags)
    if chosen.work.lacks:
        yield Flag(f"not found: {', '.join(chosen.work.lacks)}", f"if it is sent later, {fix}")


def _harsh_zeros(chosen: Candidate, result: Result, settings: Settings, fix: str) -> Iterator[Flag]:
    """Yield a flag for a zero that comes from the late cut-off, style alone, or very few cases."""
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
    """Yield a flag for extra credit that must be discussed, where no marker has said if it is."""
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
