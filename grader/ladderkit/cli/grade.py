"""`ladderkit grade`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import click

from ladderkit.assignment.locate import describe, find_kit
from ladderkit.cli.options import assignment_argument, isolation_option, kit_option
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.roster.times import DateOrder, make_clock, read_span
from ladderkit.course.run import Request, grade_class
from ladderkit.course.store.grade import Grade
from ladderkit.sandbox import Isolation
from ladderkit.text import counted, printable

LINES_SHOWN = 12
NAMES_SHOWN = 5


@click.command()
@assignment_argument
@click.argument("path", type=Path)
@click.option("--out", type=Path, required=True, metavar="DIR", help="Where the grades go.")
@click.option("--roster", type=Path, metavar="CSV", help="By default, DIR/roster.csv.")
@click.option("--due", metavar="TIME", help="The deadline, such as '2026-03-14 23:59'.")
@click.option("--timezone", metavar="ZONE", help="Of times that name none: America/Chicago.")
@click.option("--grace", default="0", metavar="SPAN", help="Added to every deadline: 15m, 2h.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 03/04/2026.")
@click.option(
    "--attempt",
    type=click.Choice(["latest", "best"]),
    default="latest",
    show_default=True,
    help="Which of a student's attempts counts.",
)
@click.option(
    "--prior",
    type=Path,
    multiple=True,
    metavar="DIR",
    help="An earlier term's submissions, to compare with. May be repeated.",
)
@click.option("--canvas-column", default="", metavar="TITLE", help="Its title in Canvas.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="By default, one a core.")
@isolation_option
@kit_option
def grade(
    name: str,
    path: Path,
    out: Path,
    roster: Path | None,
    due: str | None,
    timezone: str | None,
    grace: str,
    date_order: DateOrder | None,
    attempt: Literal["latest", "best"],
    prior: tuple[Path, ...],
    canvas_column: str,
    jobs: int | None,
    isolation: Isolation,
    kit: Path | None,
) -> None:
    """Grade a class: folders, zips, or a download from Canvas, Moodle or Blackboard.

    Run it again to carry on after a stop, or to take in any change.

    Exit status: 0 if every submission has a result, 1 if not, 2 if it could not grade.
    """
    clock = make_clock(timezone, due, date_order)
    deadline = None if due is None else clock.read(due, is_deadline=True)
    policy = TimeRules(clock, deadline, read_span(grace), attempt)
    assignment = find_kit(kit, [path, *prior]).assignment(name)
    click.echo(printable(describe(assignment.kit)))
    request = Request(
        assignment,
        path,
        out,
        roster,
        policy,
        prior,
        canvas_column,
        jobs,
        isolation,
        kit_is_named=kit is not None,
    )
    try:
        outcome = grade_class(request, _with_bar, _say_waiting, _say)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command will carry on from here.", err=True)
        raise
    for line in _summary(assignment.settings.title, outcome):
        click.echo(printable(line.replace("\n", " ")))
    sys.exit(1 if any(grade.needs_a_person for grade in outcome.grades) else 0)


def _with_bar(done: Iterable[Grade | None], total: int) -> Iterator[Grade | None]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(done, total, "Grading", hidden=hidden, file=sys.stderr) as bar:
        yield from bar


def _say(text: str) -> None:
    click.echo(text, err=True)


def _say_waiting() -> None:
    click.echo("Another run is using this folder. Waiting for it to end.", err=True)


def _summary(title: str, outcome: Outcome) -> Iterator[str]:
    grades = outcome.grades
    statuses = Counter(grade.status for grade in grades)
    yield f"{title}: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}"
    yield from (f"  {fact}" for fact in outcome.facts)
    yield f"  {outcome.redone} graded or rescored now, {len(grades) - outcome.redone} unchanged"
    ungraded = [f"{grade.student}: {grade.reason}" for grade in grades if grade.needs_a_person]
    yield from _section("No grade", ungraded)
    yield from _section("Look at these", [*outcome.warnings, *_flags(grades)])
    decreases = [
        f"{c.student}: {number(c.old or 0)} to {'no grade' if c.new is None else number(c.new)}"
        f" ({c.why})"
        for c in outcome.changes
        if c.decrease
    ]
    yield from _section("Decreases", decreases)
    if outcome.changes:
        yield f"{counted(len(outcome.changes), 'grade')} changed: see changes.csv"
    if statuses["pending"]:
        yield f"Pending grades are left out of the import files. Mark write-ups in {outcome.roster}"
    yield f"Report: {outcome.report}"


def _flags(grades: Sequence[Grade]) -> Iterator[str]:
    """Each flag once, with whom it is about."""
    about = defaultdict(list)
    for grade in grades:
        for flag in ["missing"] if grade.status == "missing" else grade.flags:
            about[flag].append(grade.student)
    for flag, students in about.items():
        more = f" and {len(students) - NAMES_SHOWN} more" if len(students) > NAMES_SHOWN else ""
        yield f"{', '.join(students[:NAMES_SHOWN])}{more}: {flag}"


def _section(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"{heading}:"
    yield from (f"  {line}" for line in lines[:LINES_SHOWN])
    if len(lines) > LINES_SHOWN:
        yield f"  ... and {len(lines) - LINES_SHOWN} more, in the report"
