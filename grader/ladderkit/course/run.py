"""Grade a class from its download to its gradebooks, doing only what is not yet done."""

import contextlib
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ladderkit.course.cards import Card
from ladderkit.course.changes import Change, Regrade
from ladderkit.course.fingerprints import cache_path
from ladderkit.course.folder import OutFolder
from ladderkit.course.gradebooks import gradebooks
from ladderkit.course.intake import Intake, read_class
from ladderkit.course.last_kit import claim_for_kit
from ladderkit.course.plans import Plan, make_plan
from ladderkit.course.policy import Policy
from ladderkit.course.roster import Roster, blank_roster, match_roster, read_roster
from ladderkit.course.similarity import Kind, Work
from ladderkit.course.suite import Suite, digest
from ladderkit.errors import KitError, SubmissionError
from ladderkit.judge import calibrate
from ladderkit.judge.assignment import Assignment
from ladderkit.judge.submission import Submission
from ladderkit.judge.text import counted
from ladderkit.judge.unpack import BROKEN_ZIP
from ladderkit.kit.export import write_zip


@dataclass(frozen=True)
class Request:
    assignment: Assignment
    submissions: Path
    out: Path
    roster: Path | None = None  # by default, the one in the output folder
    policy: Policy = field(default_factory=Policy)
    prior: Sequence[Path] = ()
    column: str = ""  # the assignment's title in Canvas
    jobs: int | None = None
    isolation: bool = True
    kit_is_named: bool = True  # otherwise it must be the one that graded this folder before


@dataclass(frozen=True)
class Outcome:
    cards: list[Card]
    redone: int  # students who were graded or rescored by this run
    changes: list[Change]
    facts: list[str]
    warnings: list[str]
    roster: Path
    report: Path


# Given the work as it ends and how much there is, passes each piece on.
Progress = Callable[[Iterable[Card | None], int], Iterable[Card | None]]


def grade_class(
    request: Request,
    progress: Progress = lambda done, _: done,
    waiting: Callable[[], None] = lambda: None,
) -> Outcome:
    """Raises KitError, before anything is graded, if the kit, download or roster is at fault."""
    _check_places(request)
    suite = Suite(request.assignment, request.isolation)
    intake = read_class(request.submissions, suite.settings)
    others, unread = _other_works(request, suite)
    out = OutFolder(request.out)
    with out.held(request.assignment.name, waiting):
        claim_for_kit(out, suite, request.kit_is_named)
        roster = _roster(request, intake, out)
        people = match_roster(roster, intake.students)
        plans = [make_plan(student, row, suite, request.policy) for student, row in people]
        cards, redone = _mark(request, suite, plans, others, out, progress)
        facts = list(_facts(request, intake, roster))
        warnings = [*_warnings(request, intake, cards), *unread]
        regrade = Regrade(cards, out)
        cards = regrade.cards
        warnings += regrade.warnings
        column = request.column or suite.settings.title
        for name, text in gradebooks(cards, suite.settings, column).items():
            out.write_sheet(name, text)
        _remove_leavers(cards, out)
        works = [*_class_works(plans, cards), *others]
        _report(suite, cards, works, regrade.history, facts, warnings, out)
        regrade.write()
    return Outcome(cards, redone, regrade.changes, facts, warnings, roster.path, out.report)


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


def _other_works(request: Request, suite: Suite) -> tuple[list[Work], list[str]]:
    """What the class is compared with, and a warning for each piece that cannot be read."""
    works, unread = [], []
    own: dict[Kind, Submission] = {
        "starter": Submission(suite.starter_files()),
        "reference": Submission(suite.reference_files()),
    }
    for kind, submission in own.items():
        works.append(Work(f"the {kind}", kind, submission.checksum, submission))
    for path in request.prior:
        for student in read_class(path, suite.settings).students:
            name = f"{path.resolve().name}/{student.id}"
            for attempt in student.attempts[-1:]:
                try:
                    checksum = attempt.read(suite.settings).checksum
                    works.append(Work(name, "earlier term", checksum, attempt))
                except SubmissionError as error:
                    unread.append(f"{name} was not compared: {error}")
    return works, unread


def _class_works(plans: Sequence[Plan], cards: Sequence[Card]) -> Iterator[Work]:
    for plan, card in zip(plans, cards, strict=True):
        if card.checksum:
            yield Work(
                card.student, "classmate", card.checksum, plan.student.attempts[card.attempt]
            )


def _mark(
    request: Request,
    suite: Suite,
    plans: Sequence[Plan],
    others: Sequence[Work],
    out: OutFolder,
    progress: Progress,
) -> tuple[list[Card], int]:
    """Everyone's card, and how many of them are new."""
    kit = f"kits/{suite.key}.zip"
    if not _is_whole(out.root / kit):
        write_zip(suite.as_kit(), out.root / kit)
    cards = {plan.student.id: card for plan in plans if (card := _standing_card(plan, out))}
    stale = [plan for plan in plans if plan.student.id not in cards]
    unprinted = [w for w in others if not cache_path(w.checksum, out, w.window).exists()]
    if stale or unprinted:
        # Imported here, like the report, so that a run with nothing to do ends at once.
        from ladderkit.course.marking import Marker
        from ladderkit.course.pool import Task, run_tasks

        secrets = [request.assignment.kit.root, request.submissions, out.root, *request.prior]
        secrets += [request.roster] if request.roster else []
        marker = Marker(suite, out, secrets, calibrate.time_scale(), kit)
        tasks: list[Task] = [*stale, *unprinted]
        with contextlib.closing(run_tasks(marker, tasks, request.jobs)) as done:
            cards |= {card.student: card for card in progress(done, len(tasks)) if card}
    return [cards[plan.student.id] for plan in plans], len(stale)


def _standing_card(plan: Plan, out: OutFolder) -> Card | None:
    student = plan.student.id
    card = out.load(out.card(student), Card)
    if card is None or card.key != plan.card.key:
        return None
    return card if card.seal == out.seal(out.result(student), out.feedback(student)) else None


def _is_whole(kit: Path) -> bool:
    try:
        with zipfile.ZipFile(kit) as archive:
            return archive.testzip() is None
    except BROKEN_ZIP:
        return False


def _remove_leavers(cards: Sequence[Card], out: OutFolder) -> None:
    """The files of someone no longer in the class could be taken for current ones."""
    current = {out.card(card.student) for card in cards}
    for path in set(out.card("").parent.glob("*.json")) - current:
        # Where case is ignored, a renamed student's new files keep their old names.
        renamed = (new for new in current if new.name.casefold() == path.name.casefold())
        if not any(map(path.samefile, renamed)):
            for stale in (out.result(path.stem), out.feedback(path.stem), path):
                stale.unlink(missing_ok=True)


def _report(
    suite: Suite,
    cards: Sequence[Card],
    works: Sequence[Work],
    changes: Sequence[Change],
    facts: Sequence[str],
    warnings: Sequence[str],
    out: OutFolder,
) -> None:
    names = [(work.name, work.checksum) for work in works]
    key = digest(cards, names, len(changes), facts, warnings)
    stamp = out.cache / "report" / key
    written = out.report, out.root / "similar.csv"
    if not stamp.is_file() or stamp.read_bytes() != out.seal(*written).encode():
        from ladderkit.course.report import write_report

        for old in stamp.parent.glob("*"):
            old.unlink()
        latest = [change for change in changes if change.when == changes[-1].when]
        write_report(suite, cards, works, latest, facts, warnings, out)
        out.write(stamp, out.seal(*written))


def _facts(request: Request, intake: Intake, roster: Roster) -> Iterator[str]:
    systems = sorted({student.system for student in intake.students})
    kinds = ["folders or zips" if name == "folders" else f"a {name} download" for name in systems]
    yield f"{counted(len(intake.students), 'submission')}, read as {' and '.join(kinds)}"
    yield from intake.notes
    yield request.policy.describe()
    if roster.unused:
        yield f"roster columns that were not used: {', '.join(roster.unused)}"


def _warnings(request: Request, intake: Intake, cards: Sequence[Card]) -> Iterator[str]:
    settings = request.assignment.settings
    yield from (f"{name} belongs to no student, and was not graded" for name in intake.strays)
    unmarked = any(student.system != "Canvas" for student in intake.students)
    if settings.late.percent and request.policy.due is None and unmarked:
        yield "there is a late penalty but no --due, so only extensions were checked for lateness"
    final = [card for card in cards if card.status == "graded" and card.moodle_id]
    if above := sum((card.score or 0) > settings.max_score for card in final):
        yield (
            f"moodle.csv has {counted(above, 'grade')} above {settings.max_score:g}, which Moodle "
            "skips unless its maximum grade is raised"
        )
    if not request.isolation:
        yield "submissions ran without isolation"
