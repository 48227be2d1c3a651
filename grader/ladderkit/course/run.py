"""Grade a class from its download to its gradebooks, doing only what is not yet done."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.course.enrolment import Enrolment, enrol
from ladderkit.course.grading.fixes import fixed_attempts, read_fixes
from ladderkit.course.grading.plan import Plan, make_plan
from ladderkit.course.intake.students import Student, read_class
from ladderkit.course.reports.changes import change_sheets, find_changes
from ladderkit.course.reports.gradebooks import brightspace_key, gradebooks
from ladderkit.course.reports.hand_back import write_hand_back
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.request import Request
from ladderkit.course.roster.lateness import TIME_UNKNOWN, TimeRules
from ladderkit.course.roster.marks import read_marks
from ladderkit.course.similarity.compare import Program, other_programs
from ladderkit.course.similarity.fingerprints import cache_path
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import NO_GRADE, CachedGrade, Grade
from ladderkit.course.store.kept_class import write_kept_class
from ladderkit.course.store.keys import KitVersion
from ladderkit.course.store.last_kit import claim_for_kit
from ladderkit.course.store.ledger import history_from_sheet, read_ledger, write_ledger
from ladderkit.course.store.markers import deal
from ladderkit.course.store.options import remember
from ladderkit.course.store.time_scale import class_time_scale
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.sandbox import prepare
from ladderkit.text import counted

_LEDGER_LOST = (
    "the record of the last grades was damaged and has been rebuilt, so this run cannot list "
    "what it changed"
)


# Given the work as it ends and how much there is, passes each piece on.
Progress = Callable[[Iterable[Grade | None], int], Iterable[Grade | None]]


def grade_class(
    request: Request,
    progress: Progress = lambda done, _: done,
    waiting: Callable[[], None] = lambda: None,
    say: Callable[[str], None] = lambda _: None,
) -> Outcome:
    """Raises KitError, before anything is graded, if the kit, download or roster is at fault."""
    _check_places(request)
    version, out = KitVersion(request.assignment, request.isolation), OutFolder(request.out)
    settings = version.settings
    request = replace(request, policy=request.policy.with_default(settings.late))
    intake = read_class(request.submissions, settings) if request.submissions else None
    others, unread = other_programs(version, request.prior)
    with out.held(request.assignment.name, waiting):
        claim_for_kit(out, version, request.kit_is_named)
        version.keep_in(out.root)
        if version.isolation != "wasm":
            version = version.at_time_scale(class_time_scale(out, request.measure_again))
        ledger = read_ledger(out)
        before = ledger.standings if ledger else {}
        enrolled = enrol(
            request, intake, out, before or [p.stem for p in out.root.glob("results/*")]
        )
        plans = _plans(enrolled, version, request.policy, out)
        plans = [replace(plan, last=before.get(plan.student.id, NO_GRADE)) for plan in plans]
        write_kept_class(enrolled.kept, out)
        if settings.writeup:
            out.marks.mkdir(exist_ok=True)
        if request.options:
            remember(request.options, out)
        done = {plan.student.id: grade for plan in plans if (grade := _cached(plan, out))}
        stale = [plan for plan in plans if plan.student.id not in done]
        unprinted = [p for p in others if not cache_path(p.checksum, out).exists()]
        if stale:
            prepare(version.isolation, say)
        done |= _work_through([*stale, *unprinted], request, version, progress)
        grades = [done[plan.student.id] for plan in plans]
        changes = list(find_changes(before, grades, request.policy.clock.zone)) if ledger else []
        history = [*(ledger.history if ledger else history_from_sheet(out)), *changes]
        facts = [*enrolled.facts, request.policy.describe()]
        warnings = [*enrolled.warnings, *_warnings(request, plans, grades), *unread]
        warnings += [_LEDGER_LOST] if not ledger and out.ledger.exists() else []
        markers = deal(_to_mark(grades, enrolled), request.markers, out) if settings.writeup else {}
        roster = enrolled.rosters[-1].path
        outcome = Outcome(
            grades, len(stale), changes, history, facts, warnings, roster, out.report, markers
        )
        sheets = gradebooks(grades, settings, request.column or settings.title)
        for name, text in (sheets | (change_sheets(changes, history) if ledger else {})).items():
            out.update(out.root / name, text)
        if "brightspace.csv" not in sheets:
            (out.root / "brightspace.csv").unlink(missing_ok=True)
        out.remove_all_but(done.keys(), before)
        programs = [*_programs(plans, grades, enrolled), *others]
        _write_pages(outcome, [plan.student for plan in plans], programs, version, out)
        write_ledger(grades, history, out)  # last: until then, the next run finds the same changes
    return outcome


def _check_places(request: Request) -> None:
    for path in request.students_places:
        if request.out.resolve().is_relative_to(path.resolve()):
            raise KitError(f"--out must lie outside {path}, or it would be read as a submission")
    if not request.submissions and not OutFolder(request.out).state.exists():
        raise KitError(f"nothing has been graded into {request.out} yet: name the submissions")


def _plans(
    enrolled: Enrolment, version: KitVersion, rules: TimeRules, out: OutFolder
) -> list[Plan]:
    settings, people, leaders = version.settings, enrolled.people, enrolled.leaders
    marks = read_marks(out.marks, settings, people, leaders)
    fixes = read_fixes(out, settings, people, leaders)
    plans = []
    for student, row in enrolled.entries:
        leader = leaders[student.id]
        fixed = fixed_attempts(student, fixes[leader], settings, out) if fixes.get(leader) else []
        plans.append(make_plan(student, row, version, rules, marks.get(leader), fixed))
    return plans


def _cached(plan: Plan, out: OutFolder) -> Grade | None:
    student = plan.student.id
    kept = out.load(out.cached_grade(student), CachedGrade)
    seal = out.seal(out.result(student), out.feedback(student))
    return kept.grade if kept and (kept.key, kept.seal) == (plan.key, seal) else None


def _work_through(
    tasks: Sequence[Plan | Program], request: Request, version: KitVersion, progress: Progress
) -> dict[str, Grade]:
    if not tasks:
        return {}
    # Imported here, like the report, so that a run with nothing to do ends at once.
    from ladderkit.course.grading.pool import run_tasks
    from ladderkit.course.grading.worker import Worker

    secrets = [request.assignment.kit.root, request.out, *request.students_places, *request.rosters]
    worker = Worker(version, OutFolder(request.out), secrets, version.time_scale)
    with contextlib.closing(run_tasks(worker, tasks, request.jobs)) as done:
        return {grade.student: grade for grade in progress(done, len(tasks)) if grade}


def _to_mark(grades: Sequence[Grade], enrolled: Enrolment) -> list[Grade]:
    """One grade for each write-up. A team's is its first member's who is not excused."""
    written = [g for g in grades if g.score is not None and g.parts["write-up"] == "True"]
    return list({enrolled.leaders[g.student]: g for g in reversed(written)}.values())[::-1]


def _programs(plans: Sequence[Plan], grades: Sequence[Grade], enrolled: Enrolment) -> list[Program]:
    """One for each team, as it was handed in: two students may well get the same fix."""
    person = {name: names[0] for names in enrolled.lookalikes for name in names}
    programs: dict[str, Program] = {}
    for plan, grade in zip(plans, grades, strict=True):
        attempt = plan.student.attempts[grade.attempt] if plan.student.attempts else None
        if attempt and grade.checksum and grade.original != "none" and not attempt.is_result_only:
            checksum, author = grade.original or grade.checksum, person.get(grade.student, "")
            program = Program(grade.student, "classmate", checksum, attempt, author)
            programs.setdefault(enrolled.leaders[grade.student], program)
    return list(programs.values())


def _write_pages(
    outcome: Outcome,
    students: Sequence[Student],
    programs: Sequence[Program],
    version: KitVersion,
    out: OutFolder,
) -> None:
    """The report, the marking pages and the zips to hand back, unless they are up to date."""

    def seal() -> str:
        made = (*out.root.glob("marking/*.html"), *out.root.glob("return/*.zip"))
        return out.seal(out.report, out.root / "similar.csv", *sorted(made))

    shown = replace(outcome, redone=0, history=[], roster=Path(), report=Path())
    compared = [(program.name, program.checksum) for program in programs]
    key = digest(shown, compared, [s.upload for s in students], version.key, version.course_key)
    stamp = out.cache / "report.txt"
    if not stamp.is_file() or stamp.read_bytes() != (key + seal()).encode():
        from ladderkit.course.reports.class_report import write_report
        from ladderkit.course.reports.marking_pages import write_marking_pages

        write_report(outcome, programs, version, out)
        write_marking_pages(outcome.grades, outcome.markers, version.settings, out)
        write_hand_back(students, outcome.grades, out)
        out.write(stamp, key + seal())


def _warnings(request: Request, plans: Sequence[Plan], grades: Sequence[Grade]) -> Iterator[str]:
    settings, rules = request.assignment.settings, request.policy
    attempts = [attempt for plan in plans for attempt in plan.student.attempts]
    has_rule = settings.late.percent or settings.late.max_days is not None
    if has_rule and rules.due is None and any(attempt.late is None for attempt in attempts):
        yield "there is a late penalty but no --due, so only extensions were checked for lateness"
    if has_rule and (untimed := sum(TIME_UNKNOWN in grade.flags for grade in grades)):
        yield f"no time is known for {counted(untimed, 'submission')}, so none of those is late"
    if rules.attempt == "best" and any(p.student.system in ("Canvas", "Moodle") for p in plans):
        yield "Canvas and Moodle download only the latest attempt, so no earlier one could count"
    final = [grade for grade in grades if grade.status == "graded"]
    if above := sum((g.score or 0) > settings.max_score for g in final if g.moodle_id):
        yield (
            f"moodle.csv has {counted(above, 'grade')} above {settings.max_score:g}, which Moodle "
            "skips unless its maximum grade is raised"
        )
    key = brightspace_key(grades)
    if keyless := [grade.student for grade in final if key and not getattr(grade, key)]:
        yield f"brightspace.csv lacks those who have no key in the roster: {', '.join(keyless)}"
    if request.isolation in (False, "none"):
        yield "submissions ran without isolation"
