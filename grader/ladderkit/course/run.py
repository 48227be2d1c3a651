"""Grade a class from its download to its gradebooks, doing only what is not yet done."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.course.derive.identity.people import People
from ladderkit.course.derive.identity.rows import rows_about
from ladderkit.course.derive.plans import Plan
from ladderkit.course.derive.whole_class import Circumstances, DerivedClass, derive_class
from ladderkit.course.gathering import Gatherer, read_download
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import Intake
from ladderkit.course.names import listed
from ladderkit.course.reports.changes import change_sheets, find_changes
from ladderkit.course.reports.gradebooks import write_gradebooks
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.request import Request
from ladderkit.course.roster.lateness import TIME_UNKNOWN
from ladderkit.course.similarity.compare import Program, other_programs
from ladderkit.course.similarity.fingerprints import cache_path
from ladderkit.course.store import migration
from ladderkit.course.store.evidence import Evidence, Shown, read_evidence, write_evidence
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import CachedGrade, Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.course.store.last_kit import claim_for_kit
from ladderkit.course.store.ledger import Standing, history_from_sheet, read_ledger, write_ledger
from ladderkit.course.store.markers import deal
from ladderkit.course.store.options import Options, remember
from ladderkit.course.store.time_scale import class_time_scale
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.records import read_record
from ladderkit.sandbox import prepare
from ladderkit.text import counted

_LEDGER_LOST = (
    "the record of the last grades was damaged and has been rebuilt, so this run cannot list "
    "what it changed"
)

# Wraps the stream of finished tasks, to show progress. It is also given the number of tasks.
Progress = Callable[[Iterable[list[Grade]], int], Iterable[list[Grade]]]


def grade_class(
    request: Request,
    progress: Progress = lambda done, _: done,
    waiting: Callable[[], None] = lambda: None,
    say: Callable[[str], None] = lambda _: None,
    announce: Callable[[Options], None] = lambda _: None,
) -> Outcome:
    """Grade a class into its output folder, and return the grades and what to tell the user.

    `waiting` is called if another run holds the folder, `say` with news of preparing the sandbox,
    and `announce` with the options in force. Raises KitError, before anything is graded, if the
    kit, download or roster is at fault.
    """
    assignment, out = request.assignment, OutFolder(request.out)
    # Whatever can be found wrong without the folder is found before the folder is made.
    expected = request.in_force()
    _check_places(expected)
    version = KitVersion(assignment, expected.isolation)
    intake = read_download(request.submissions, assignment) if request.submissions else None
    with out.held(assignment.name, waiting):
        request = request.in_force()  # a run that held the folder may have changed its options
        if request.options:
            announce(request.options)
        if request.isolation != expected.isolation:
            version = KitVersion(assignment, request.isolation)
        claim_for_kit(out, version, request.kit_is_named)
        version.keep_in(out.root)
        if version.isolation != "wasm":
            version = version.at_time_scale(class_time_scale(out, request.measure_again))
        return _grade(request, intake, version, out, progress, say)


def _check_places(request: Request) -> None:
    for path in request.students_places:
        if request.out.resolve().is_relative_to(path.resolve()):
            raise KitError(f"--out must lie outside {path}, or it would be read as a submission")
    if not request.submissions and not OutFolder(request.out).state.exists():
        raise KitError(f"nothing has been graded into {request.out} yet: name the submissions")


def _grade(
    request: Request,
    intake: Intake | None,
    version: KitVersion,
    out: OutFolder,
    progress: Progress,
    say: Callable[[str], None],
) -> Outcome:
    """Derive the class, grade what is not cached, and write the reports. The folder is held."""
    ledger = read_ledger(out) or migration.earlier_ledger(out)
    before = ledger.standings if ledger else {}
    gatherer, people, derived = _gather_and_derive(request, intake, before, out)
    others, unread = other_programs(version, request.prior)
    class_name = _store(gatherer, people)

    plans = [plan for team in derived.teams for plan in team]
    done = {plan.who.id: grade for plan in plans if (grade := _cached(plan, version, out))}
    stale = []
    for team in derived.teams:
        if ungraded := [plan for plan in team if plan.who.id not in done]:
            stale.append(ungraded)
    not_fingerprinted = [p for p in others if not cache_path(p.checksum, out).exists()]
    if stale:
        prepare(version.isolation, say)
    done |= _work_through([*stale, *not_fingerprinted], request, version, progress)
    grades = [done[person.id] for person in people.all if person.id in done]
    _note_what_is_shown(grades, gatherer.evidence, out)

    changes = list(find_changes(before, grades, request.policy.clock.zone)) if ledger else []
    history = [*(ledger.history if ledger else history_from_sheet(out)), *changes]
    exported = write_gradebooks(grades, gatherer.rosters, version.settings, request.column, out)
    if ledger:
        for name, text in change_sheets(changes, history).items():
            out.update(out.root / name, text)
    out.remove_all_but(done.keys(), before)
    warnings = [*gatherer.warnings, *derived.warnings, *exported.warnings, *unread]
    warnings += _warnings(request, grades, derived)
    if not ledger and out.ledger.exists():
        warnings.append(_LEDGER_LOST)
    outcome = Outcome(
        grades=grades,
        redone=sum(map(len, stale)),
        changes=changes,
        history=history,
        facts=[*gatherer.facts, *_facts(derived), *exported.facts, request.policy.describe()],
        warnings=warnings,
        roster=out.roster,
        report=out.report,
        markers=deal(_to_mark(grades), request.markers, out) if version.settings.writeup else {},
        rows={person.id: rows_about(person) for person in people.all},
    )
    _write_pages(outcome, [*_programs(grades, derived, out), *others], class_name, version, out)
    write_ledger(grades, history, out)  # last: until then, the next run finds the same changes
    return outcome


def _gather_and_derive(
    request: Request, intake: Intake | None, before: Mapping[str, Standing], out: OutFolder
) -> tuple[Gatherer, People, DerivedClass]:
    """Add this run's inputs to the evidence, in memory, and derive each student's plan from it."""
    stored = read_evidence(out)
    evidence = stored or migration.earlier_evidence(out)
    gatherer = Gatherer(request, evidence, out)
    gatherer.take_rosters()
    given = Circumstances(request.policy, None, gatherer.earlier_folders(), request.zero_missing)
    if not stored and evidence.downloads:
        # The times and marks that the folder had are of its old work, whatever comes now.
        with contextlib.suppress(KitError):  # raised again below, unless the download cures it
            migrating = replace(given, is_migrating=True)
            derive_class(evidence, gatherer.matching(), request.assignment, out, migrating)
    if request.submissions:
        given = replace(given, just_given=gatherer.take_download(request.submissions, intake))
    matching = gatherer.matching()
    if gatherer.take_decisions(matching.people, before):
        matching = gatherer.matching()
    derived = derive_class(evidence, matching, request.assignment, out, given)
    return gatherer, matching.people, derived


def _store(gatherer: Gatherer, people: People) -> str:
    """Write down all that this run was given. Return the folder's unique, random name."""
    request, out = gatherer.request, gatherer.out
    if request.options:
        remember(request.options, out)
    write_evidence(gatherer.evidence, out)
    migration.retire_earlier_records(out)
    gatherer.write_first_roster(people)
    if request.assignment.settings.writeup:
        out.marks.mkdir(exist_ok=True)
    return out.mark_as_current()


def _note_what_is_shown(grades: Sequence[Grade], evidence: Evidence, out: OutFolder) -> None:
    """Record which work the reports show for each student. A later mark or fix is about that."""
    last = {shown.student: shown.about for shown in evidence.shown}
    new = [
        Shown(grade.student, grade.work.about)
        for grade in grades
        if grade.work and last.get(grade.student) != grade.work.about
    ]
    if new:
        evidence.shown += new
        write_evidence(evidence, out)


def _cached(plan: Plan, version: KitVersion, out: OutFolder) -> Grade | None:
    """Return the cached grade, unless its inputs, result file or feedback page have changed."""
    student = plan.who.id
    kept = read_record(CachedGrade, out.cached_grade(student))
    stamp = out.stamp(version.key_of(plan), out.result(student), out.feedback(student))
    return kept.grade if kept and kept.stamp == stamp else None


def _work_through(
    tasks: Sequence[list[Plan] | Program], request: Request, version: KitVersion, progress: Progress
) -> dict[str, Grade]:
    """Carry out the tasks in worker processes, and return the new grades by student."""
    if not tasks:
        return {}
    # Imported here, like the report, so that a run with nothing to do ends at once.
    from ladderkit.course.grading.pool import run_tasks
    from ladderkit.course.grading.worker import Worker

    secrets = [request.assignment.kit.root, request.out, *request.students_places]
    secrets += [*request.rosters, *request.earlier]
    worker = Worker(version, OutFolder(request.out), secrets, version.time_scale)
    with contextlib.closing(run_tasks(worker, tasks, request.jobs)) as done:
        return {grade.student: grade for team in progress(done, len(tasks)) for grade in team}


def _one_for_each_team(grades: Iterable[Grade]) -> list[Grade]:
    """Return one grade for each team: that of the member who handed the work in, if it is here."""
    by_team: dict[object, Grade] = {}
    for grade in grades:
        team = grade.who.members or grade.student
        if team not in by_team or (grade.work and grade.work.holder == grade.student):
            by_team[team] = grade
    return list(by_team.values())


def _to_mark(grades: Sequence[Grade]) -> list[Grade]:
    """Return a grade for each write-up to be marked, one for each team.

    A write-up that was marked and is now blank is included, since a marker must confirm that.
    """
    counting = (grade for grade in grades if grade.status != "excused")
    return _one_for_each_team(
        grade
        for grade in counting
        if grade.work and (grade.work.has_writeup or grade.work.mark.sheet)
    )


def _programs(grades: Sequence[Grade], derived: DerivedClass, out: OutFolder) -> Iterator[Program]:
    """Yield each team's program, to be compared for similarity.

    It is the program as it was handed in, since two students may well get the same fix.
    """
    author = {name: names[0] for names in derived.lookalikes for name in names}
    for grade in _one_for_each_team(grades):
        if (work := grade.work) and work.about.kept.endswith(".zip"):
            checksum = work.fixed.original if work.fixed else work.checksum
            files = Attempt("", kept=out.kept / work.about.kept)
            if checksum != "none":
                yield Program(
                    grade.student, "classmate", checksum, files, author.get(grade.student, "")
                )


def _write_pages(
    outcome: Outcome,
    programs: Sequence[Program],
    class_name: str,
    version: KitVersion,
    out: OutFolder,
) -> None:
    """Write the staff's pages and the zips to hand back, unless they are up to date."""

    def stamp() -> bytes:
        made = (*out.root.glob("marking/*.html"), *out.root.glob("return/*.zip"))
        return out.stamp(
            key, out.report, out.lecture, out.root / "similar.csv", *sorted(made)
        ).encode()

    shown = replace(outcome, redone=0, history=[], roster=Path(), report=Path())
    compared = [(program.name, program.checksum) for program in programs]
    key = digest(shown, compared, class_name, version.key, version.course_key, version.guidance())
    stored = out.cache / "report.txt"
    if not stored.is_file() or stored.read_bytes() != stamp():
        from ladderkit.course.reports.class_report import write_report
        from ladderkit.course.reports.hand_back import write_hand_back
        from ladderkit.course.reports.lecture import write_lecture
        from ladderkit.course.reports.marking_pages import write_marking_pages

        write_hand_back(outcome.grades, version.settings, out)
        write_report(outcome, programs, version, out)
        write_lecture(outcome.grades, version, out)
        write_marking_pages(outcome.grades, outcome.markers, class_name, version, out)
        out.write(stored, stamp())


def _facts(derived: DerivedClass) -> Iterator[str]:
    if teams := sum(bool(team[0].who.team) for team in derived.teams):
        yield counted(teams, "team")
    if derived.dropped:
        yield f"dropped, until --forget drop: {'; '.join(derived.dropped)}"


def _warnings(request: Request, grades: Sequence[Grade], derived: DerivedClass) -> Iterator[str]:
    for names in derived.lookalikes:
        yield (
            f"these may be one person's attempts, and were not compared with each other: "
            f"{listed(names)}. If they are, --drop the earlier"
        )
    lateness = [grade.work.lateness for grade in grades if grade.work]
    if request.assignment.settings.late.can_cost:
        undated = [g for g in grades if g.work and not (g.work.lateness.due or g.who.upload)]
        if undated:
            yield "there is a late penalty but no --due, so only extensions were checked"
        if untimed := sum(late.assumed == TIME_UNKNOWN for late in lateness):
            yield f"no time is known for {counted(untimed, 'submission')}, so none of those is late"
    has_snapshots = any(grade.who.upload or "Moodle" in grade.who.ids for grade in grades)
    if request.policy.attempt == "best" and has_snapshots:
        yield "Canvas and Moodle give only the latest attempt, so only downloaded ones could count"
    if request.isolation == "none":
        yield "submissions ran without isolation"
