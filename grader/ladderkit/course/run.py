"""Grade a class from its download to its gradebooks, doing only what is not yet done."""

import contextlib
import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ladderkit.course.answers import Answers
from ladderkit.course.derive.deadlines import TimeRules
from ladderkit.course.derive.joining import is_a_placeholder
from ladderkit.course.derive.markbook import rubric_of
from ladderkit.course.derive.people import Person
from ladderkit.course.derive.plans import Plan
from ladderkit.course.derive.whole_class import DerivedClass, derive_class
from ladderkit.course.inputs import Inputs, read_download
from ladderkit.course.intake.students import Intake
from ladderkit.course.reports.changes import write_changes
from ladderkit.course.reports.gradebooks import final_grade, write_gradebooks
from ladderkit.course.reports.markers import deal
from ladderkit.course.reports.open_questions import open_questions
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.reports.staff_pages import write_pages
from ladderkit.course.request import Request
from ladderkit.course.similarity.compare import other_programs
from ladderkit.course.store import migration
from ladderkit.course.store.caches import GradeCache
from ladderkit.course.store.canvas_class import PULL
from ladderkit.course.store.database import load_record, save_record
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.course.store.last_kit import claim_for_kit
from ladderkit.course.store.options import Options, as_stored
from ladderkit.course.store.record import Answer, Record, Standing
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.errors import KitError
from ladderkit.running import calibrate
from ladderkit.sandbox import prepare
from ladderkit.text import counted

if TYPE_CHECKING:  # canvasapi is slow to import, and most runs do not need it
    from ladderkit.course.canvas.pull import Pulled

# Wraps a stream of finished tasks, to show progress. It is also given a label and their number.
Progress = Callable[[str, Iterable[Any], int], Iterable[Any]]


def grade_class(
    request: Request,
    progress: Progress = lambda label, done, total: done,
    waiting: Callable[[], None] = lambda: None,
    say: Callable[[str], None] = lambda _: None,
    announce: Callable[[Options], None] = lambda _: None,
) -> Outcome:
    """Grade a class into its output folder, and return the grades and what to tell the user.

    `waiting` is called if another run holds the folder, `say` with news of preparing the sandbox,
    and `announce` with the options in force. Raises KitError, before anything is graded, if the
    kit, a download, a sheet or an answer is at fault.
    """
    assignment, out = request.assignment, OutFolder(request.out)
    # Whatever can be found wrong without the folder is found before the folder is made.
    expected = request.options(migration.remembered_options(out))
    _check_places(request, expected)
    if not out.state.exists():
        TimeRules.of(expected, assignment.settings.late)  # which may raise
    version = KitVersion(assignment, request.isolation(expected))
    intake = read_download(request.submissions, assignment) if request.submissions else None
    with _pulled(request, out, progress) as pulled, out.held(assignment.name, waiting):
        record = migration.open_record(out)
        if PULL in request.withdraw:
            record.withdraw_canvas()
        options = request.options(record.setup.options)  # another run may have changed them
        announce(options)
        if options.isolation != expected.isolation:
            version = KitVersion(assignment, request.isolation(options))
        _set_up(request, options, version, record, out)
        if record.setup.time_scale and version.isolation != "wasm":
            version = version.at_time_scale(record.setup.time_scale)
        return _Run(request, options, version, record, out, progress, say).grade(intake, pulled)


@contextlib.contextmanager
def _pulled(request: Request, out: OutFolder, progress: Progress) -> "Iterator[Pulled | None]":
    """Fetch the class into a scratch folder, if the request has an address."""
    if not request.address:
        yield None
        return
    from ladderkit.course.canvas.pull import pull

    record = load_record(out) or Record()
    if PULL in request.withdraw:
        record.withdraw_canvas()
    with tempfile.TemporaryDirectory(prefix="ladderkit-") as scratch:
        yield pull(request.address, record, out, Path(scratch), partial(progress, "Fetching"))


def _check_places(request: Request, options: Options) -> None:
    for path in request.students_places(options):
        if request.out.resolve().is_relative_to(path.resolve()):
            raise KitError(f"--out must lie outside {path}, or it would be read as a submission")
    if not (request.submissions or request.address) and not OutFolder(request.out).state.exists():
        raise KitError(f"nothing has been graded into {request.out} yet: name the submissions")


def _set_up(
    request: Request, options: Options, version: KitVersion, record: Record, out: OutFolder
) -> None:
    """Put this run's kit and options in the record, with one factor on the class's time limits."""
    setup = record.setup
    kit = claim_for_kit(setup.kit, request.assignment, request.kit_is_named, out.root)
    version.keep_in(out.root)
    scale = None if "time-scale" in request.forget else setup.time_scale
    if scale is None and version.isolation != "wasm":  # which counts work, and scales nothing
        scale = calibrate.time_scale_now()
    name = setup.name or secrets.token_hex(8)
    record.setup = replace(
        setup, name=name, options=as_stored(options, out), kit=kit, time_scale=scale
    )


@dataclass(frozen=True)
class _Run:
    """One run on a folder that is held. The record is stored before grading, and again after."""

    request: Request
    options: Options
    version: KitVersion
    record: Record
    out: OutFolder
    progress: Progress
    say: Callable[[str], None]

    def grade(self, intake: Intake | None, pulled: "Pulled | None") -> Outcome:
        """Take in what was given, grade what is not cached, and write the reports."""
        record, out, settings = self.record, self.out, self.version.settings
        inputs = Inputs(self.request, self.options, record, out)
        if pulled:
            pulled.add_to(record, out)
            students = counted(len(pulled.facts.students), "student")
            inputs.facts.append(f"{students}, from {pulled.facts.address}")
        fetched_from = PULL if record.canvas else ""
        zone = record.canvas[0].zone if record.canvas else ""
        rules = TimeRules.of(self.options, settings.late, zone)
        answers = self._take_in(inputs, intake, rules)
        derived = derive_class(record, inputs.rosters, rules, self.request.assignment, out)
        others, unread = other_programs(self.version, list(map(Path, self.options.prior)))
        self._store_inputs(inputs, derived)

        grades, redone = self._grades(derived)
        standings = self._standings(grades)
        columns, cautions = write_gradebooks(grades, derived.destinations, settings, out)
        changes = write_changes(record, standings, rules.clock.zone, out)
        questions = open_questions(grades)
        answers.write_sheet(questions)
        facts = [*inputs.facts, *_facts(derived), *columns]
        warnings = [*inputs.warnings, *answers.warnings, *derived.warnings, *cautions]
        markers = [marker.strip() for marker in self.options.markers.split(",") if marker.strip()]
        outcome = Outcome(
            grades=grades,
            redone=redone,
            questions=questions,
            changes=changes,
            facts=[*facts, rules.describe(fetched_from)],
            warnings=[*warnings, *unread, *self._warnings(grades, rules)],
            command=self.request.command(),
            fetched_from=fetched_from,
            markers=deal(grades, markers, record.setup.markers) if settings.writeup else {},
            rows={person.id: _rows_about(person) for person in derived.people.all},
        )
        write_pages(outcome, derived, others, record.setup.name, self.version, out)
        self._store_outcome(outcome, standings, derived)
        return outcome

    def _take_in(self, inputs: Inputs, intake: Intake | None, rules: TimeRules) -> Answers:
        """Add all that this run was given to the record, in memory."""
        inputs.take_rosters(rules.clock)
        inputs.take_earlier_folders()
        answers = Answers(self.record, self.out, rules.clock)
        answers.take_sheet()
        answers.take_typed(self.request.answers)
        for name in self.request.accept:
            answers.accept(name, inputs.named)
        if self.record.downloads and self.request.submissions and not self.out.record.exists():
            # No run has yet tied the staff's entries to the work that the folder already has.
            with contextlib.suppress(KitError):  # raised again later, unless the download cures it
                assignment = self.request.assignment
                derive_class(self.record, inputs.rosters, rules, assignment, self.out)
        inputs.take_downloads(intake, rules.summary)
        inputs.take_drops()
        return answers

    def _store_inputs(self, inputs: Inputs, derived: DerivedClass) -> None:
        """Write down all that this run was given, now that it has been found sound."""
        record, out, settings = self.record, self.out, self.version.settings
        self._remember(derived.to_store)
        record.setup = replace(record.setup, rubric=rubric_of(settings.writeup))
        save_record(record, out)
        out.mark_as_current(self.request.assignment.name)
        migration.retire_earlier_files(out)
        inputs.write_first_roster(derived.people)
        if settings.writeup:
            out.marks.mkdir(exist_ok=True)

    def _store_outcome(
        self, outcome: Outcome, standings: list[Standing], derived: DerivedClass
    ) -> None:
        """Write down what this run found. Until then, the next run would find the same changes."""
        record = self.record
        record.standings, record.settled = standings, []
        record.history += outcome.changes
        takes_them = any(p.heading for p in derived.destinations if p.system.name == PULL)
        record.canvas_graded = [c if takes_them else replace(c, heading="") for c in record.canvas]
        dealt = dict(sorted(outcome.markers.items()))
        record.setup = replace(record.setup, markers=dealt, downloads_graded=len(record.downloads))
        save_record(record, self.out)

    def _standings(self, grades: Sequence[Grade]) -> list[Standing]:
        standings = list(map(Standing.of, grades))
        if not self.record.canvas:
            return standings
        return [replace(each, pages=self.out.page_digests(each.student)) for each in standings]

    def _remember(self, found: dict[str, str]) -> None:
        standing = self.record.latest_answers()
        new = (Answer(*pair) for pair in found.items() if pair not in standing.items())
        self.record.answers += new

    def _grades(self, derived: DerivedClass) -> tuple[list[Grade], int]:
        """Return every grade in the class's order, and how many of them were not cached."""
        cache = GradeCache(self.version, self.out, self.record.latest_answers())
        plans = (plan for team in derived.teams for plan in team)
        done = {plan.who.id: grade for plan in plans if (grade := cache.load(plan, plan.who.id))}
        stale = [[plan for plan in team if plan.who.id not in done] for team in derived.teams]
        for grade in self._work_through([team for team in stale if team]):
            if grade.settled:
                self._remember(grade.settled)
            done[grade.student] = replace(grade, settled={})
        self.out.remove_all_but(done.keys(), (each.student for each in self.record.standings))
        grades = [done[person.id] for person in derived.people.all if person.id in done]
        return grades, sum(map(len, stale))

    def _work_through(self, teams: Sequence[list[Plan]]) -> list[Grade]:
        """Grade these teams in worker processes, and return the new grades."""
        if not teams:
            return []
        # Imported here, like the report, so that a run with nothing to do ends at once.
        from ladderkit.course.grading.pool import run_tasks
        from ladderkit.course.grading.worker import Worker

        prepare(self.version.isolation, self.say)
        request, options = self.request, self.options
        hidden = [request.assignment.kit.root, request.out, *request.students_places(options)]
        hidden += map(Path, (*options.roster, *options.earlier))
        worker = Worker(self.version, self.out, hidden, self.record.latest_answers())
        with contextlib.closing(run_tasks(worker, teams, request.jobs)) as done:
            return [grade for team in self.progress("Grading", done, len(teams)) for grade in team]

    def _warnings(self, grades: Sequence[Grade], rules: TimeRules) -> Iterator[str]:
        is_undated = any(g.work and not (g.work.lateness.due or g.who.upload) for g in grades)
        has_a_deadline = rules.due or rules.sections or self.record.canvas
        if self.version.settings.late.can_cost and is_undated and not has_a_deadline:
            yield "there is a late penalty, but no --due"
        for system in COURSE_SYSTEMS if self.options.attempt == "best" else ():
            if any(system.gives_only_the_latest(final_grade(grade)) for grade in grades):
                yield f"{system.name} gives only the latest attempt, so only downloaded ones count"
        if self.request.is_unconfined:
            yield "submissions ran without isolation"


def _rows_about(person: Person) -> list[str]:
    lines = (line for line in person.lines if not is_a_placeholder(line, person))
    return [f"{line.roster.path.name} row {line.number}" for line in lines]


def _facts(derived: DerivedClass) -> Iterator[str]:
    if teams := sum(bool(team[0].who.team) for team in derived.teams):
        yield counted(teams, "team")
    if derived.dropped:
        yield f"dropped, until --forget drop: {'; '.join(derived.dropped)}"
