"""Define `ladderkit grade`, which grades a class and prints a summary."""

import functools
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

import click

from ladderkit.assignment.locate import describe, find_kit
from ladderkit.assignment.settings import Settings
from ladderkit.cli.options import (
    assignment_argument,
    isolation_option,
    jobs_option,
    kit_option,
    open_assignment,
    say,
    say_waiting,
    with_bar,
)
from ladderkit.course.names import listed
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.request import Request, Typed
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.run import grade_class
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade, Outlook
from ladderkit.course.store.options import NAMES, Options
from ladderkit.sandbox import Isolation
from ladderkit.text import counted, printable

LINES_SHOWN = 12
NAMES_SHOWN = 5


def _remembered_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each field of Options that has words for --help."""
    for option in reversed(fields(Options)):
        if not option.metadata:
            continue
        traits = dict(option.metadata)
        if option.default is False:
            traits["is_flag"] = True
        elif option.default == ():
            traits |= {"multiple": True, "help": f"{traits['help']} May be repeated."}
        elif choices := get_args(option.type):
            traits["type"] = click.Choice(list(filter(None, choices)))
        command = click.option(f"--{option.name.replace('_', '-')}", **traits)(command)
    return command


@click.command()
@assignment_argument
@click.argument("path", type=Path, required=False)
@click.option("--out", type=Path, required=True, metavar="DIR", help="Where the grades go.")
@_remembered_options
@click.option("--drop", multiple=True, metavar="STUDENT", help="Remove a student from DIR.")
@click.option(
    "--accept",
    multiple=True,
    metavar="STUDENT",
    help="Release a held grade, as the report shows it. May be repeated.",
)
@click.option(
    "--forget",
    multiple=True,
    type=click.Choice([*NAMES, "drop", "time-scale"]),
    metavar="OPTION",
    help="Clear an option that DIR remembers, such as due.",
)
@jobs_option
@isolation_option
@kit_option
def grade(
    name: str,
    path: Path | None,
    out: Path,
    drop: tuple[str, ...],
    accept: tuple[str, ...],
    forget: tuple[str, ...],
    jobs: int | None,
    isolation: Isolation,
    kit: Path | None,
    **typed: Any,
) -> None:
    """Grade a class: folders, zips, a course system's download, or one student's zip.

    DIR remembers its students and options. Run this again, with a later download or with none,
    to carry on after a stop or to take in any change.

    Exit status: 0 if every submission has a grade, 1 if any is held or has none, 2 if it could not
    grade.
    """
    given = {key: value for key, value in typed.items() if value not in (None, (), False)}
    source = click.get_current_context().get_parameter_source("isolation")
    if isolation != "none" and source is click.core.ParameterSource.COMMANDLINE:
        given["isolation"] = "" if isolation == "auto" else isolation
    options = Typed(given, forget)
    prior = list(map(Path, options.over(OutFolder(out)).prior))
    assignment = open_assignment(find_kit(kit, [*filter(None, [path]), *prior]), name)
    click.echo(printable(describe(assignment.kit)))
    request = Request(
        assignment,
        path,
        out,
        jobs=jobs,
        isolation=isolation,
        kit_is_named=kit is not None,
        drop=drop,
        restore="drop" in forget,
        measure_again="time-scale" in forget,
        accept=accept,
        typed=options,
    )

    def announce(options: Options) -> None:
        if flags := options.flags():
            click.echo(printable(f"Options, which {out} remembers: {shlex.join(flags)}"))

    try:
        progress = functools.partial(with_bar, "Grading")
        outcome = grade_class(request, progress, say_waiting, say, announce)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command will carry on from here.", err=True)
        raise
    for line in _summary(assignment.settings, outcome):
        click.echo(printable(line.replace("\n", " ")))
    sys.exit(1 if any(grade.needs_a_person for grade in outcome.grades) else 0)


def _summary(settings: Settings, outcome: Outcome) -> Iterator[str]:
    """Yield the lines that are printed at the end of a run."""
    grades = outcome.grades
    statuses = Counter(grade.status for grade in grades)
    yield f"{settings.title}: " + ", ".join(f"{n} {status}" for status, n in statuses.most_common())
    yield from (f"  {fact}" for fact in outcome.facts)
    yield f"  {outcome.redone} graded or rescored now, {len(grades) - outcome.redone} unchanged"
    ungraded = [f"{grade.student}: {grade.reason}" for grade in grades if grade.reason]
    yield from _section("Held", list(_held(grades)))
    yield from _section("No grade", ungraded)
    yield from _section("Look at these", [*outcome.warnings, *_concerns(grades)])
    decreases = []
    for change in outcome.changes:
        if change.decrease:
            new = "no grade" if change.new is None else number(change.new)
            decreases.append(f"{change.student}: {number(change.old or 0)} to {new} ({change.why})")
    yield from _section("Decreases", decreases)
    if outcome.changes:
        yield f"{counted(len(outcome.changes), 'grade')} changed: see changes.csv"
    if statuses["pending"]:
        out = outcome.report.parent
        yield "Pending grades are left out of the import files."
        yield f"  Mark write-ups with the pages in {out / 'marking'}; they save sheets for marks/"
    if any(grade.is_final for grade in grades):
        yield from _to_upload(outcome.report.parent)
    yield f"Report: {outcome.report}"


def _to_upload(out: Path) -> Iterator[str]:
    """Yield a line for each course system that has a zip of feedback, naming what to upload."""
    for archive in sorted(out.glob("return/*.zip")):
        files = [path for path in (out / f"{archive.stem}.csv", archive) if path.exists()]
        yield f"To upload, with final grades only: {' and '.join(map(str, files))}"


def _held(grades: Sequence[Grade]) -> Iterator[str]:
    """Yield a line for each doubt that holds a grade, with how to settle it or accept it."""
    for grade in grades:
        for doubt in grade.doubts:
            first, *others = map(_with_its_score, doubt.outlooks)
            yield (
                f"{grade.student}: {doubt.question}. "
                + (f"It could be that {', or that '.join(others)}. " if others else "")
                + f"To settle it: {doubt.step}. Or --accept {shlex.quote(grade.student)}: {first}"
            )


def _with_its_score(outlook: Outlook) -> str:
    score = "" if outlook.score is None else f" ({counted(outlook.score, 'point')})"
    return outlook.reading + score


def _concerns(grades: Sequence[Grade]) -> Iterator[str]:
    """Return a line for each thing to look at, with the students whom it is about."""
    about = defaultdict(list)
    for grade in grades:
        missing = ["missing"] if grade.status == "missing" else []
        for text in (*missing, *(flag.text for flag in grade.flags if flag.step)):
            about[text].append(grade.student)
    return (f"{listed(students, NAMES_SHOWN)}: {text}" for text, students in about.items())


def _section(heading: str, lines: Sequence[str]) -> Iterator[str]:
    """Yield a heading and the first few lines under it, or nothing if there are no lines."""
    if lines:
        yield f"{heading}:"
    yield from (f"  {line}" for line in lines[:LINES_SHOWN])
    if len(lines) > LINES_SHOWN:
        yield f"  ... and {len(lines) - LINES_SHOWN} more, in the report"
