"""Grade a class from its download to its gradebooks, doing only what is not yet done."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.course.grading.plan import Plan, make_plan
from ladderkit.course.intake.students import Intake, read_class
from ladderkit.course.reports.changes import change_sheets, find_changes
from ladderkit.course.reports.gradebooks import gradebooks
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.roster.roster import Roster, blank_roster, match_roster, read_roster
from ladderkit.course.similarity.compare import Program, other_programs
from ladderkit.course.similarity.fingerprints import cache_path
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import NO_GRADE, CachedGrade, Grade
from ladderkit.course.store.keys import KitVersion, digest
from ladderkit.course.store.last_kit import claim_for_kit
from ladderkit.course.store.ledger import history_from_sheet, read_ledger, write_ledger
from ladderkit.errors import KitError
from ladderkit.running import calibrate
from ladderkit.sandbox import Isolation, prepare
from ladderkit.text import counted

_LEDGER_LOST = (
    "the record of the last grades was damaged and has been rebuilt, so this run cannot list "
    "what it changed"
)


@dataclass(frozen=True)
class Request:
    assignment: Assignment
    submissions: Path
    out: Path
    roster: Path | None = None  # by default, the one in the output folder
    policy: TimeRules = field(default_factory=TimeRules)
    prior: Sequence[Path] = ()
    column: str = ""  # the assignment's title in Canvas
    jobs: int | None = None
    isolation: Isolation | bool = True
    kit_is_named: bool = True  # otherwise it must be the one that graded this folder before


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
    intake = read_class(request.submissions, version.settings)
    others, unread = other_programs(version, request.prior)
    with out.held(request.assignment.name, waiting):
        claim_for_kit(out, version, request.kit_is_named)
        version.keep_in(out.root)
        roster, ledger = _roster(request, intake, out), read_ledger(out)
        before = ledger.standings if ledger else {}
        plans = [
            replace(make_plan(s, row, version, request.policy), last=before.get(s.id, NO_GRADE))
            for s, row in match_roster(roster, intake.students)
        ]
        done = {plan.student.id: grade for plan in plans if (grade := _cached(plan, out))}
        stale = [plan for plan in plans if plan.student.id not in done]
        unprinted = [p for p in others if not cache_path(p.checksum, out, p.window).exists()]
        if stale:
            prepare(version.isolation, say)
        done |= _work_through([*stale, *unprinted], request, version, progress)
        grades = [done[plan.student.id] for plan in plans]
        changes = list(find_changes(before, grades)) if ledger else []
        history = [*(ledger.history if ledger else history_from_sheet(out)), *changes]
        facts = list(_facts(request, intake, roster))
        warnings = [*_warnings(request, intake, grades), *unread]
        warnings += [_LEDGER_LOST] if not ledger and out.ledger.exists() else []
        outcome = Outcome(
            grades, len(stale), changes, history, facts, warnings, roster.path, out.report
        )
        sheets = gradebooks(grades, version.settings, request.column or version.settings.title)
        for name, text in (sheets | (change_sheets(changes, history) if ledger else {})).items():
            out.update(out.root / name, text)
        out.remove_all_but(done.keys(), before)
        _report(outcome, [*_programs(plans, grades), *others], version, out)
        write_ledger(grades, history, out)  # last: until then, the next run finds the same changes
    return outcome


def _check_places(request: Request) -> None:
    out = request.out.resolve()
    for path in (request.submissions, *request.prior):
        if out.is_relative_to(path.resolve()):
            raise KitError(f"--out must lie outside {path}, or it would be read as a submission")


def _roster(request: Request, intake: Intake, out: OutFolder) -> Roster:
    settings = request.assignment.settings
    if request.roster is None and not out.roster.exists():
        # With the mark, Excel reads names in any script. From here on the file is the user's.
        out.write(out.roster, "\ufeff" + blank_roster(intake.students, settings), durable=True)
    return read_roster(request.roster or out.roster, settings, request.policy.clock)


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

    secrets = [request.assignment.kit.root, request.submissions, request.out, *request.prior]
    secrets += [request.roster] if request.roster else []
    worker = Worker(version, OutFolder(request.out), secrets, calibrate.time_scale())
    with contextlib.closing(run_tasks(worker, tasks, request.jobs)) as done:
        return {grade.student: grade for grade in progress(done, len(tasks)) if grade}


def _programs(plans: Sequence[Plan], grades: Sequence[Grade]) -> Iterator[Program]:
    for plan, grade in zip(plans, grades, strict=True):
        if grade.checksum:
            attempt = plan.student.attempts[grade.attempt]
            yield Program(grade.student, "classmate", grade.checksum, attempt)


def _report(
    outcome: Outcome, programs: Sequence[Program], version: KitVersion, out: OutFolder
) -> None:
    shown = outcome.grades, len(outcome.history), outcome.facts, outcome.warnings
    key = digest(shown, [(p.name, p.checksum) for p in programs], version.key, version.course_key)
    stamp, written = out.cache / "report.txt", (out.report, out.root / "similar.csv")
    if not stamp.is_file() or stamp.read_bytes() != (key + out.seal(*written)).encode():
        from ladderkit.course.reports.class_report import write_report

        write_report(outcome, programs, version, out)
        out.write(stamp, key + out.seal(*written))


def _facts(request: Request, intake: Intake, roster: Roster) -> Iterator[str]:
    systems = sorted({student.system for student in intake.students})
    kinds = ["folders or zips" if name == "folders" else f"a {name} download" for name in systems]
    yield f"{counted(len(intake.students), 'submission')}, read as {' and '.join(kinds)}"
    yield from intake.notes
    yield request.policy.describe()
    if roster.encoding:
        yield f"{roster.path.name} is not UTF-8, and was read as {roster.encoding}"
    if roster.unused:
        yield f"roster columns that were not used: {', '.join(roster.unused)}"


def _warnings(request: Request, intake: Intake, grades: Sequence[Grade]) -> Iterator[str]:
    settings = request.assignment.settings
    yield from (f"{name} belongs to no student, and was not graded" for name in intake.strays)
    unmarked = any(student.system != "Canvas" for student in intake.students)
    if settings.late.percent and request.policy.due is None and unmarked:
        yield "there is a late penalty but no --due, so only extensions were checked for lateness"
    final = [grade for grade in grades if grade.status == "graded" and grade.moodle_id]
    if above := sum((grade.score or 0) > settings.max_score for grade in final):
        yield (
            f"moodle.csv has {counted(above, 'grade')} above {settings.max_score:g}, which Moodle "
            "skips unless its maximum grade is raised"
        )
    if request.isolation in (False, "none"):
        yield "submissions ran without isolation"
