"""Decide one student's grade from their plan, asking for each fact that is absent."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from ladderkit.course.derive.attempts import HandIn
from ladderkit.course.derive.checks import Check, Effect
from ladderkit.course.derive.entries import Entry
from ladderkit.course.derive.questions import Asker, question
from ladderkit.course.grading.candidates import Appraiser, Candidate
from ladderkit.course.grading.choosing import choose, still_theirs
from ladderkit.course.store.grade import Exhibit, Status
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import NO_MARKS, Marks, score


@dataclass(frozen=True)
class Decision:
    """A grade, as it is under one set of answers."""

    status: Status
    shown_score: float | None = None
    candidate: Candidate | None = None
    result: Result | None = None  # with its score
    marks: Marks = NO_MARKS
    reason: str = ""  # why there is no result

    @property
    def essence(self) -> Hashable:
        """All that a gradebook and a student would get, now or when the marking is done."""
        if self.status in ("missing", "not in the class") and self.shown_score is None:
            return None
        if (
            not (self.candidate and self.result)
            or self.status == "excused"
            or self.marks.final is not None
        ):
            return self.status, self.shown_score
        sheet, work = self.candidate.mark.sheet, self.candidate.work
        if self.status == "pending":
            return self.shown_score, work.writeup, self.candidate.waits_for
        return self.status, self.shown_score, sheet.comment if sheet else ""


def decide(appraiser: Appraiser) -> Decision:
    """Return the grade that follows from the appraiser's plan and its asker's answers."""
    plan, asker = appraiser.plan, appraiser.asker
    effects = _effects(plan.checks, asker)
    if "left" in effects:
        return Decision("not in the class")
    hand_ins = [] if "no work" in effects else still_theirs(plan.hand_ins, asker)
    if not hand_ins and plan.fixes and "no work" not in effects:
        hand_ins = [HandIn()]
    if hand_ins:
        candidate = choose(appraiser.judge.with_typed_times(hand_ins, plan.typed_times), appraiser)
        if "wait" in effects:
            candidate = replace(candidate, waits_for="a new download")
        decision = _with_work(candidate, appraiser)
    else:
        decision = _without_work(appraiser)
    if plan.calendar.row.excused or "excused" in effects:
        return replace(decision, status="excused", shown_score=None)
    return decision


def _effects(checks: Iterable[Check], asker: Asker) -> set[Effect | None]:
    return {check.effects.get(asker.ask(check.question)) for check in checks}


def _with_work(candidate: Candidate, appraiser: Appraiser) -> Decision:
    plan, hand_in = appraiser.plan, candidate.hand_in
    final = _entered("score", plan.score, hand_in, appraiser)
    if candidate.result is None:
        if final is not None:
            return Decision("graded", final)
        return Decision("error" if candidate.is_our_fault else "refused", reason=candidate.reason)
    adjust = _entered("adjust", plan.adjust, hand_in, appraiser) or 0
    marks = replace(candidate.marks, adjust=adjust, final=final)
    result = score(candidate.result, appraiser.settings, marks)
    is_pending = final is None and (
        result.pending or candidate.waits_for or candidate.awaits_an_answer
    )
    return Decision("pending" if is_pending else "graded", result.score, candidate, result, marks)


def _without_work(appraiser: Appraiser) -> Decision:
    plan = appraiser.plan
    if (final := _entered("score", plan.score, HandIn(), appraiser)) is not None:
        return Decision("graded", final)
    if plan.others:
        return Decision("refused", reason="it has a text entry, link or comment, but no file")
    if plan.zero_checks is None or "no zero" in _effects(plan.zero_checks, appraiser.asker):
        return Decision("missing")
    return Decision("missing", 0)


def _entered(
    column: str, entry: Entry | None, hand_in: HandIn, appraiser: Appraiser
) -> float | None:
    """Return a roster's points, if they are for this work."""
    if entry is None:
        return None
    if entry.is_surely_about(hand_in) or (entry.came_together and hand_in.work.key in entry.works):
        return float(entry.value)
    asks = f"The roster's `{column}` of {entry.value} may be for other work. "
    asks += f"Is it for {hand_in.described}?"
    choices = {"applies": "it applies to this work", "outdated": "it is left out"}
    others = [
        h for h in appraiser.plan.hand_ins if h.work.key in entry.works and h.key != hand_in.key
    ]
    exhibits = [
        Exhibit("What changed", kept=hand_in.work.kept, against=h.work.kept) for h in others[-1:]
    ]
    asked = question(
        column, (entry.student, entry.value, hand_in.work.key), asks, choices, exhibits
    )
    return float(entry.value) if appraiser.asker.ask(asked) == "applies" else None
