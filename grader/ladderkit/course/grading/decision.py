"""Decide one student's grade from their plan, asking for each fact that is absent."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from ladderkit.course.derive.attempts import HandIn, latest
from ladderkit.course.derive.canvas_questions import (
    POLICY_TURNED_OFF,
    THEIR_PENALTY,
    about_a_second_penalty,
    about_an_entered_score,
)
from ladderkit.course.derive.doubts import Doubt, Effect
from ladderkit.course.derive.questions import WAIT, Asker
from ladderkit.course.grading.candidates import Candidate, Scorer
from ladderkit.course.grading.choosing import choose, still_theirs
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.store.grade import Status
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import NO_CIRCUMSTANCES, Circumstances, score


@dataclass(frozen=True)
class Decision:
    """A grade, as it is under one set of answers."""

    status: Status
    shown_score: float | None = None
    candidate: Candidate | None = None
    result: Result | None = None  # with its score
    circumstances: Circumstances = NO_CIRCUMSTANCES
    reason: str = ""  # why there is no result

    @property
    def as_exported(self) -> Hashable:
        """All that a gradebook and a student would get, now or when the marking is done."""
        if self.status in ("missing", "not in the class") and self.shown_score is None:
            return None
        is_set_by_the_staff = self.status == "excused" or self.circumstances.final is not None
        if is_set_by_the_staff or not self.candidate:
            return self.status, self.shown_score
        sheet, work = self.candidate.mark.sheet, self.candidate.work
        if self.status == "pending":
            return self.shown_score, work.writeup, self.candidate.waits_for
        return self.status, self.shown_score, sheet.comment if sheet else ""


def decide(scorer: Scorer) -> Decision:
    """Return the grade that follows from the scorer's plan and its asker's answers."""
    plan, asker = scorer.plan, scorer.asker
    effects = _effects(plan.doubts, asker)
    if "left" in effects:
        return Decision("not in the class")
    hand_ins = [] if "no work" in effects else still_theirs(plan.hand_ins, asker)
    if not hand_ins and plan.fixes and "no work" not in effects:
        hand_ins = [HandIn()]
    if hand_ins and "later" in effects:
        last, time = latest(hand_ins)[-1], max(doubt.time for doubt in plan.doubts if doubt.time)
        hand_ins = [replace(h, time=time) if h.work.key == last.work.key else h for h in hand_ins]
    if hand_ins:
        candidate = choose(
            scorer.lateness_finder.with_typed_times(hand_ins, plan.typed_times), scorer
        )
        if "wait" in effects:
            candidate = replace(candidate, waits_for="a new download")
        decision = _with_work(candidate, scorer)
    else:
        decision = _without_work(scorer)
    if plan.calendar.row.excused or "excused" in effects:
        decision = replace(decision, status="excused", shown_score=None)
    return _unless_entered(decision, scorer)


def _unless_entered(decision: Decision, scorer: Scorer) -> Decision:
    """Ask which stands, if somebody has put another score in the course system."""
    plan, entered = scorer.plan, scorer.plan.calendar.row.entered
    is_the_same = decision.shown_score is not None and number(decision.shown_score) == entered
    if not entered or is_the_same or decision.status not in ("graded", "excused"):
        return decision
    asked = about_an_entered_score(
        plan.who.id, entered, decision.shown_score, plan.calendar.row.modified
    )
    if scorer.asker.ask(asked) == "replace":
        return decision
    circumstances = replace(decision.circumstances, final=float(entered))
    result = score(decision.result, scorer.settings, circumstances) if decision.result else None
    return replace(
        decision,
        status="graded",
        shown_score=circumstances.final,
        result=result,
        circumstances=circumstances,
    )


def _effects(doubts: Iterable[Doubt], asker: Asker) -> set[Effect | None]:
    return {doubt.effects.get(asker.ask(doubt.question)) for doubt in doubts}


def _with_work(candidate: Candidate, scorer: Scorer) -> Decision:
    plan, hand_in = scorer.plan, candidate.hand_in
    final = scorer.entered("score", hand_in)
    if (result := candidate.result) is None:
        if final is not None:
            return Decision("graded", final)
        return Decision("error" if candidate.is_our_fault else "refused", reason=candidate.reason)
    if plan.calendar.row.is_charged and scorer.settings.late.can_cost:
        answer = scorer.asker.ask(about_a_second_penalty())
        if answer == WAIT:
            candidate = replace(candidate, waits_for=POLICY_TURNED_OFF)
        elif answer == THEIR_PENALTY:
            candidate = replace(candidate, lateness=replace(candidate.lateness, days=0))
    adjust = scorer.entered("adjust", hand_in) or 0
    circumstances = replace(candidate.circumstances, adjust=adjust, final=final)
    result = score(result, scorer.settings, circumstances)
    is_waiting = result.pending or candidate.waits_for or candidate.awaits_an_answer
    is_pending = is_waiting and final is None
    return Decision(
        "pending" if is_pending else "graded", result.score, candidate, result, circumstances
    )


def _without_work(scorer: Scorer) -> Decision:
    plan = scorer.plan
    if (final := scorer.entered("score", HandIn())) is not None:
        return Decision("graded", final)
    if plan.others:
        return Decision("refused", reason="it has a text entry, link or comment, but no file")
    if plan.doubts_of_zero is None or "no zero" in _effects(plan.doubts_of_zero, scorer.asker):
        return Decision("missing")
    return Decision("missing", max(scorer.entered("adjust", HandIn()) or 0, 0))
