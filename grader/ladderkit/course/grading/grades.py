"""Turn a decision into the grade that the reports show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.assignment.settings import Scoring, Settings
from ladderkit.course.derive.plans import Plan
from ladderkit.course.grading.candidates import Candidate
from ladderkit.course.grading.decision import Decision
from ladderkit.course.store.grade import (
    Basis,
    Failures,
    Flag,
    Grade,
    GradedWork,
    Points,
    StaffQuestion,
)
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest
from ladderkit.judge.feedback import by_cause
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import score
from ladderkit.text import counted

FEW_CASES = 2
_UNREADABLE = re.compile("^(Syntax|Indentation|Tab)Error", re.M)
_ADJUST = "to grant or take points, use `adjust` in roster.csv"


def make_grade(
    plan: Plan, decision: Decision, questions: Sequence[StaffQuestion], version: KitVersion
) -> Grade:
    """Return a student's grade. It is held if any question is open that could change it."""
    points = decision.shown_score
    about_the_class = [_scored(asked, points) for asked in plan.held_by]
    about_the_class += plan.held_if_scored if points is not None else ()
    asked = tuple({each.id: each for each in (*about_the_class, *questions)}.values())
    grade = Grade(
        "held" if asked else decision.status,
        plan.who,
        None if points is None else Points(points),
        reason=decision.reason,
        questions=asked,
        flags=plan.flags,
        history=tuple(_history(plan)),
        basis=Basis({"score": "" if decision.status != "graded" else f"{points:g}"}),
    )
    if not (decision.candidate and decision.result):
        return grade
    chosen, result, settings = decision.candidate, decision.result, version.settings
    notes = [*_choice_note(plan, chosen), *chosen.hand_in.notes, *result.notes]
    return replace(
        grade,
        points=_points(decision, result, settings),
        work=_graded_work(plan, chosen, result, asked),
        failures=_failures(result),
        flags=(*plan.flags, *_flags(plan, chosen, result, settings)),
        notes=tuple(notes),
        basis=Basis(version.basis | _inputs(plan, decision, result), _effects(result, settings)),
    )


def _scored(asked: StaffQuestion, points: float | None) -> StaffQuestion:
    """Return a question about whose some work is, with that work's score beside each choice."""
    return replace(asked, choices=tuple(replace(choice, score=points) for choice in asked.choices))


def _history(plan: Plan) -> Iterator[str]:
    for hand_in in plan.hand_ins:
        when = plan.calendar.rules.clock.show(hand_in.time) or "no time"
        label = ", marked late" if hand_in.late else ""
        yield f"{hand_in.described} ({when}{label}), kept as .ladderkit/kept/{hand_in.work.kept}"


def _choice_note(plan: Plan, chosen: Candidate) -> Iterator[str]:
    if (count := len({hand_in.work.key for hand_in in plan.hand_ins})) > 1:
        yield f"of {count} attempts, {chosen.hand_in.label} counts"


def _points(decision: Decision, result: Result, settings: Settings) -> Points:
    by_group = score(result, replace(settings, scoring=Scoring("by-group")), decision.circumstances)
    taken_back = decision.circumstances.undiscussed
    return Points(
        result.score,
        0 if decision.status == "excused" else result.pending,
        by_group.score,
        {group.name: 0 if group.name in taken_back else group.earned for group in result.groups},
        tuple(group.name for group in result.groups if group.passed),
        taken_back,
    )


def _holder(plan: Plan, chosen: Candidate) -> str:
    members = plan.who.members or (plan.who.id,)
    return chosen.hand_in.owner if chosen.hand_in.owner in members else members[0]


def _graded_work(
    plan: Plan, chosen: Candidate, result: Result, asked: Sequence[StaffQuestion]
) -> GradedWork:
    hand_in, work = chosen.hand_in, chosen.work
    alike = (other.key for other in plan.hand_ins if other.work.key == hand_in.work.key)
    handed_in = hand_in.work.kept if chosen.fixed else work.kept
    is_mark_in_doubt = any(each.topic == "write-up" for each in asked)
    return GradedWork(
        checksum=result.checksum,
        kept=work.kept,
        attempts=tuple(dict.fromkeys([hand_in.key, *alike])),
        handed_in="" if work.is_a_result else handed_in,
        holder=_holder(plan, chosen),
        writeup=work.writeup,
        has_writeup=work.has_writeup,
        lateness=chosen.lateness,
        mark=chosen.mark,
        is_to_mark=bool(result.pending or chosen.awaits_an_answer or is_mark_in_doubt),
        fixed=chosen.fixed,
    )


def _inputs(plan: Plan, decision: Decision, result: Result) -> dict[str, str]:
    circumstances = decision.circumstances
    return {
        "submission": result.checksum,
        "days late": str(circumstances.days_late),
        "write-up mark": "" if circumstances.writeup is None else f"{circumstances.writeup:g}",
        "adjustment": f"{circumstances.adjust:g}",
        "score": "" if circumstances.final is None else f"{circumstances.final:g}",
        "undiscussed extra credit": ", ".join(circumstances.undiscussed),
        "team": plan.who.team,
    }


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


def _flags(plan: Plan, chosen: Candidate, result: Result, settings: Settings) -> Iterator[Flag]:
    """Yield what a person should know of a result, though it leaves no fact in doubt."""
    fix, mark = f"put a mended file in fixes/{_holder(plan, chosen)}/", chosen.mark
    if chosen.waits_for:
        yield Flag(f"waiting for {chosen.waits_for}", "bring that, or give another answer", True)
    yield from _harsh_zeros(chosen, result, settings, fix)
    yield from (Flag(text, f"read the files. If need be, {fix}") for text in result.flags)
    yield from (Flag(f"not graded, since it is not a file: {name}") for name in plan.others)
    if chosen.work.lacks:
        yield Flag(f"not found: {', '.join(chosen.work.lacks)}", f"if it is sent later, {fix}")
    for other in (other for other in plan.hand_ins if other.work.refusal):
        yield Flag(f"{other.label} could not be read: {other.work.refusal}")
    if mark.is_the_rosters and mark.sheet and mark.sheet.total not in (None, mark.points):
        theirs = mark.sheet.total
        text = f"the roster's mark of {mark.points:g} was used, and not the marker's {theirs:g}"
        yield Flag(text, is_for_staff=True)


def _harsh_zeros(chosen: Candidate, result: Result, settings: Settings, fix: str) -> Iterator[Flag]:
    """Yield a flag for a zero from the late cut-off, a syntax error, style, or very few cases."""
    days, cut_off = chosen.lateness.days, settings.late.max_days
    failed = [case for case in result.cases if case.failed and not case.extra_credit]
    if result.score or any(change.reason == "score" for change in result.adjustments):
        return
    if cut_off is not None and days > cut_off:
        text = f"0, since {counted(days, 'day')} late is past the cut-off"
        yield Flag(text, "to forgive it, give an extension under `due` in roster.csv", True)
    elif any(_UNREADABLE.search(case.stderr) for case in failed):
        yield Flag("0, since Python cannot read the program", f"if that is too harsh, {fix}", True)
    elif not failed and result.style:
        yield Flag(f"0 from {counted(len(result.style), 'style finding')} alone", _ADJUST, True)
    elif 0 < len(failed) <= FEW_CASES:
        text = f"0, with only {counted(len(failed), 'case')} failed"
        yield Flag(text, f"if that is too harsh, {fix}; if the case is unfair, void it", True)
