"""`ladderkit grade`."""

import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ladderkit.assignment.locate import describe, find_kit
from ladderkit.assignment.settings import Settings
from ladderkit.cli.options import assignment_argument, isolation_option, kit_option
from ladderkit.course.reports.attention import concerns
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.request import Request
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.roster.times import make_clock, read_span
from ladderkit.course.run import grade_class
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.options import NAMES, Options, remembered
from ladderkit.sandbox import Isolation
from ladderkit.text import counted, printable

LINES_SHOWN = 12
NAMES_SHOWN = 5


@click.command()
@assignment_argument
@click.argument("path", type=Path, required=False)
@click.option("--out", type=Path, required=True, metavar="DIR", help="Where the grades go.")
@click.option(
    "--roster", multiple=True, metavar="CSV", help="By default, DIR/roster.csv. May be repeated."
)
@click.option("--due", metavar="TIME", help="The deadline, such as '2026-03-14 23:59'.")
@click.option("--timezone", metavar="ZONE", help="Of times that name none: America/Chicago.")
@click.option("--grace", metavar="SPAN", help="Added to every deadline: 15m, 2h.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 03/04/2026.")
@click.option(
    "--attempt",
    type=click.Choice(["latest", "best"]),
    help="Which of a student's attempts counts. By default, the latest.",
)
@click.option(
    "--prior",
    multiple=True,
    metavar="DIR",
    help="An earlier term's submissions, to compare with. May be repeated.",
)
@click.option("--canvas-column", metavar="TITLE", help="Its title in Canvas or Brightspace.")
@click.option("--markers", metavar="A,B,C", help="Deal out the write-ups that have no marker.")
@click.option("--drop", multiple=True, metavar="STUDENT", help="Remove a student from DIR.")
@click.option(
    "--forget",
    multiple=True,
    type=click.Choice([*NAMES, "drop", "time-scale"]),
    metavar="OPTION",
    help="Clear an option that DIR remembers, such as due.",
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="By default, one a core.")
@isolation_option
@kit_option
def grade(
    name: str,
    path: Path | None,
    out: Path,
    drop: tuple[str, ...],
    forget: tuple[str, ...],
    jobs: int | None,
    isolation: Isolation,
    kit: Path | None,
    **typed: Any,
) -> None:
    """Grade a class: folders, zips, or a course system's download.

    DIR remembers its students and options. Run this again, with a later download or with none,
    to carry on after a stop or to take in any change.

    Exit status: 0 if every submission has a result, 1 if not, 2 if it could not grade.
    """
    given = {key: value for key, value in typed.items() if value not in (None, ())}
    source = click.get_current_context().get_parameter_source("isolation")
    if isolation != "none" and source is click.core.ParameterSource.COMMANDLINE:
        given["isolation"] = isolation.removeprefix("auto")
    options = remembered(OutFolder(out), given, set(forget).intersection(NAMES))
    prior = list(map(Path, options.prior))
    assignment = find_kit(kit, [*filter(None, [path]), *prior]).assignment(name)
    click.echo(printable(describe(assignment.kit)))
    if flags := options.flags():
        click.echo(printable(f"Options, which {out} remembers: {shlex.join(flags)}"))
    request = Request(
        assignment,
        path,
        out,
        list(map(Path, options.roster)),
        _time_rules(options),
        prior,
        options.canvas_column,
        jobs,
        "none" if isolation == "none" else options.isolation or "auto",
        kit_is_named=kit is not None,
        markers=[marker.strip() for marker in options.markers.split(",") if marker.strip()],
        drop=drop,
        restore="drop" in forget,
        options=options,
        measure_again="time-scale" in forget,
    )
    try:
        outcome = grade_class(request, _with_bar, _say_waiting, _say)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command will carry on from here.", err=True)
        raise
    for line in _summary(assignment.settings, outcome):
        click.echo(printable(line.replace("\n", " ")))
    sys.exit(1 if any(grade.needs_a_person for grade in outcome.grades) else 0)


def _time_rules(options: Options) -> TimeRules:
    clock = make_clock(options.timezone or None, options.due or None, options.date_order or None)
    deadline = clock.read(options.due, is_deadline=True) if options.due else None
    return TimeRules(clock, deadline, read_span(options.grace or "0"), options.attempt or "latest")


def _with_bar(done: Iterable[Grade | None], total: int) -> Iterator[Grade | None]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(done, total, "Grading", hidden=hidden, file=sys.stderr) as bar:
        yield from bar


def _say(text: str) -> None:
    click.echo(text, err=True)


def _say_waiting() -> None:
    click.echo("Another run is using this folder. Waiting for it to end.", err=True)


def _summary(settings: Settings, outcome: Outcome) -> Iterator[str]:
    grades = outcome.grades
    statuses = Counter(grade.status for grade in grades)
    yield f"{settings.title}: " + ", ".join(f"{n} {status}" for status, n in statuses.most_common())
    yield from (f"  {fact}" for fact in outcome.facts)
    yield f"  {outcome.redone} graded or rescored now, {len(grades) - outcome.redone} unchanged"
    ungraded = [f"{grade.student}: {grade.reason}" for grade in grades if grade.needs_a_person]
    yield from _section("No grade", ungraded)
    yield from _section("Look at these", [*outcome.warnings, *_concerns(grades, settings)])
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
        out = outcome.report.parent
        yield "Pending grades are left out of the import files."
        yield f"  Mark write-ups with the pages in {out / 'marking'}; they save sheets for marks/"
    yield f"Report: {outcome.report}"


def _concerns(grades: Sequence[Grade], settings: Settings) -> Iterator[str]:
    """Each once, with whom it is about."""
    about = defaultdict(list)
    for grade in grades:
        for flag in list(concerns(grade, settings))[grade.needs_a_person :]:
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
