"""Turn a plan, and the results of the attempts that it names, into a grade."""

from collections.abc import Mapping
from dataclasses import replace

from ladderkit.assignment.settings import Scoring, Settings
from ladderkit.course.grading.fixes import Fixed, as_first_seen
from ladderkit.course.grading.plan import Candidate, Plan
from ladderkit.course.roster.marks import Marking
from ladderkit.course.store.grade import WRITEUP_MARK, Grade, Status
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest
from ladderkit.judge.feedback import by_cause
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import Marks, score

_UNKNOWN = "unknown"  # the checksum of a write-up from before they had any


def no_grade(plan: Plan, status: Status, reason: str = "") -> Grade:
    student, row = plan.student, plan.row
    return Grade(
        status="excused" if row.excused else status,
        student=student.id,
        name=row.name.removeprefix("'") or student.name,  # as the blank roster guards a formula
        reason=reason,
        extended=row.due is not None,
        comment=row.comment,
        canvas_id=row.canvas_id or (student.number if student.system == "Canvas" else ""),
        moodle_id=row.moodle_id or (student.number if student.system == "Moodle" else ""),
        login=row.login or (student.id if student.system in ("folders", "Blackboard") else ""),
        sis_id=row.sis_id or (student.number if student.system == "Gradescope" else ""),
        org_id=row.org_id,
        username=row.username,
        team=student.team,
        slip_days=row.slip_days,
        marker=row.marker,
        marking=plan.marking,
        fixed=plan.last.fixed,
        writeup=plan.last.writeup,
        marked=plan.last.marked,
        notes=plan.notes,
        flags=plan.flags,
        basis=plan.last.basis,
    )


def make_grade(
    plan: Plan, results: Mapping[Candidate, Result], version: KitVersion
) -> tuple[Grade, Result]:
    """The grade, and the result that counts, scored with the roster's marks."""
    row, settings = plan.row, version.settings
    chosen = max(results, key=lambda c: (_worth(results[c], c, settings), c.index))
    sheet = plan.marking if plan.marking and plan.marking.total is not None else Marking()
    points = sheet.total if row.writeup is None else row.writeup
    undiscussed = tuple(group for group, is_so in sheet.discussed.items() if not is_so)
    marks = Marks(chosen.lateness.days, points, row.adjust, undiscussed)
    result = score(results[chosen], settings, marks)
    by_group = score(result, replace(settings, scoring=Scoring("by-group")), marks)
    mark = "" if points is None else f"{points:g}"
    writeup = result.writeup.checksum if result.writeup else ""
    marked = sheet.version if row.writeup is None else ""
    marked = marked or _marked(plan.last, mark, writeup, result.checksum)
    doubts = [chosen.lateness.doubt, chosen.lacks and f"not found: {', '.join(chosen.lacks)}"]
    if marked not in ("", writeup):
        has = "may have" if marked == _UNKNOWN else "has"
        doubts.append(f"the write-up {has} changed since it was marked")
    fix = chosen.fixed or Fixed()
    fixed = as_first_seen(fix.digests, plan.last.fixed)
    if stale := [name for name in fixed if fixed[name] != fix.digests[name]]:
        doubts.append(f"{', '.join(stale)} changed after the staff's fix, which still lies over it")
    failed = [case for case in result.cases if case.failed]
    firsts = [cases[0] for cases in by_cause(result)]
    grade = replace(
        no_grade(plan, "pending" if result.pending else "graded"),
        score=None if row.excused else result.score,
        pending=0 if row.excused else result.pending,
        by_group=None if row.excused else by_group.score,
        days_late=chosen.lateness.days,
        submitted=chosen.lateness.submitted,
        due=chosen.lateness.due,
        checksum=result.checksum,
        attempt=chosen.index,
        kept=chosen.kept,
        original=fix.original,
        fix=fix.diff,
        fixed=fixed,
        writeup=writeup,
        marked=marked,
        notes=(*plan.notes, *_choice_note(plan, chosen), *result.notes),
        flags=(*plan.flags, *result.flags, *(doubt for doubt in doubts if doubt)),
        passed_groups=tuple(group.name for group in result.groups if group.passed),
        earned={group.name: group.earned for group in result.groups},
        undiscussed=undiscussed,
        style_findings=len(result.style),
        failed=tuple(case.name for case in failed if not case.has("untried")),
        untried=tuple(case.name for case in failed if case.has("untried")),
        causes={case.summary: case.hint for case in firsts}
        | {f"style: {finding.rule}": "" for finding in result.style},
        shown=tuple(case.name for case in firsts),
        basis=version.basis
        | {"submission": result.checksum, "days late": str(marks.days_late)}
        | {WRITEUP_MARK: mark, "adjustment": f"{row.adjust:g}"}
        | {"undiscussed extra credit": ", ".join(undiscussed)},
        parts=_parts(result, settings),
    )
    return grade, result


def _parts(result: Result, settings: Settings) -> dict[str, str]:
    """The steps of the score, each in a form that changes only if that step does."""
    is_by_case = settings.scoring.rule == "by-case"
    passes = [(case.group, case.failed) for case in result.cases if is_by_case and not case.voided]
    changes = {change.reason: change for change in result.adjustments}
    earning = [(group.name, group.points) for group in result.groups if group.earned]
    return {
        "verdicts": digest([group.name for group in result.groups if group.passed], passes),
        "points": digest(earning, settings.scoring, settings.writeup and settings.writeup.points),
        "style": digest(bool(result.style), changes.get("style")),
        "late": changes["late"].detail if "late" in changes else "",
        "write-up": str(bool(result.writeup and result.writeup.present)),
    }


def _worth(result: Result, candidate: Candidate, settings: Settings) -> float:
    """A write-up counts in full here, so that marking one cannot change which is marked."""
    awaited = score(result, settings).pending
    return score(result, settings, Marks(candidate.lateness.days, awaited or None)).score


def _marked(last: Grade, mark: str, writeup: str, checksum: str) -> str:
    """A new mark is for the write-up that the last report showed, and an old one for its own."""
    is_same = last.score is None or last.basis.get("submission") == checksum
    last_shown = last.writeup or (writeup if is_same else _UNKNOWN)
    return mark and ((last.marked if mark == last.basis.get(WRITEUP_MARK) else "") or last_shown)


def _choice_note(plan: Plan, chosen: Candidate) -> list[str]:
    count = len(plan.graded)
    rule = "the best after penalties" if len(plan.candidates) > 1 else "the latest with files"
    return [f"of {count} attempts, {chosen.label} counts: it is {rule}"] if count > 1 else []
