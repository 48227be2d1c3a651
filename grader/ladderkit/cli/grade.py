"""Define `ladderkit grade`, which grades a class and prints a summary."""

import re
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
    show,
    with_bar,
)
from ladderkit.course.names import as_typed, listed
from ladderkit.course.reports.open_questions import OpenQuestion
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.request import Request
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.run import grade_class
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.migration import remembered_options
from ladderkit.course.store.options import NAMES, Options, with_full_paths
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.sandbox import Isolation
from ladderkit.text import counted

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
@click.argument("source", metavar="[PATH|URL]", default="")
@click.option("--out", type=Path, required=True, metavar="DIR", help="Where the grades go.")
@_remembered_options
@click.option("--drop", multiple=True, metavar="STUDENT", help="Remove a student from DIR.")
@click.option(
    "--withdraw",
    multiple=True,
    metavar="DOWNLOAD",
    help="Take back a download that was given by mistake.",
)
@click.option(
    "--answer",
    multiple=True,
    metavar="QUESTION=ANSWER",
    help="Answer a question of questions.csv. May be repeated.",
)
@click.option(
    "--accept",
    multiple=True,
    metavar="STUDENT",
    help="Take the first choice of each of a student's questions. May be repeated.",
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
    source: str,
    out: Path,
    drop: tuple[str, ...],
    withdraw: tuple[str, ...],
    answer: tuple[str, ...],
    accept: tuple[str, ...],
    forget: tuple[str, ...],
    jobs: int | None,
    isolation: Isolation,
    kit: Path | None,
    **typed: Any,
) -> None:
    """Grade a class: folders, zips, a course system's download, or one student's zip.

    Or give the address of an assignment in Canvas, with an access token in CANVAS_TOKEN.

    DIR remembers its students and options. Run this again, with a later download or with none,
    to carry on after a stop or to take in any change.

    Exit status: 0 if every submission has a grade, 1 if any is held or has none, 2 if it could not
    grade.
    """
    given = {key: value for key, value in typed.items() if value not in (None, (), False)}
    set_by = click.get_current_context().get_parameter_source("isolation")
    if isolation != "none" and set_by is click.core.ParameterSource.COMMANDLINE:
        given["isolation"] = "" if isolation == "auto" else isolation
    address = source if re.match("https?://", source, re.I) else ""
    path, folder = Path(source) if source and not address else None, OutFolder(out)
    options = with_full_paths(remembered_options(folder), folder).updated(given, forget)
    prior = list(map(Path, options.prior))
    assignment = open_assignment(find_kit(kit, [*filter(None, [path]), *prior]), name)
    show(describe(assignment.kit))
    request = Request(
        assignment,
        path,
        out,
        given=given,
        forget=forget,
        drop=drop,
        withdraw=withdraw,
        accept=accept,
        answers=answer,
        address=address,
        jobs=jobs,
        is_unconfined=isolation == "none",
        kit_is_named=kit is not None,
    )

    def announce(options: Options) -> None:
        if flags := options.flags():
            show(f"Options, which {out} remembers: {shlex.join(flags)}")

    try:
        outcome = grade_class(request, with_bar, say_waiting, say, announce)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command will carry on from here.", err=True)
        raise
    for line in _summary(assignment.settings, outcome, folder):
        show(line.replace("\n", " "))
    sys.exit(1 if any(grade.needs_a_person for grade in outcome.grades) else 0)


def _summary(settings: Settings, outcome: Outcome, out: OutFolder) -> Iterator[str]:
    """Yield the lines that are printed at the end of a run."""
    grades = outcome.grades
    statuses = Counter(grade.status for grade in grades)
    yield f"{settings.title}: " + ", ".join(f"{n} {status}" for status, n in statuses.most_common())
    yield from (f"  {fact}" for fact in outcome.facts)
    yield f"  {outcome.redone} graded or rescored now, {len(grades) - outcome.redone} unchanged"
    ungraded = [f"{grade.student}: {grade.reason}" for grade in grades if grade.reason]
    yield from _section("Questions", list(map(_question, outcome.questions)))
    if outcome.questions:
        yield f"  Answer in {out.questions} and grade again, or add --answer QUESTION=ANSWER."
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
        yield "Pending grades are left out of the import files."
        pages = out.root / "marking"
        yield f"  Mark write-ups with the pages in {pages}; they save sheets for marks/"
    if outcome.fetched_from:
        push = as_typed(["ladderkit", "push", str(out.root)])
        yield f"To send what is final to {outcome.fetched_from}: {push}"
    elif any(grade.is_final for grade in grades):
        yield from _to_upload(out)
    yield f"Report: {out.report}"


def _to_upload(out: OutFolder) -> Iterator[str]:
    """Yield a line for each course system that has grades or feedback to be uploaded."""
    for system in COURSE_SYSTEMS:
        paths = out.root / system.gradebook_file, out.hand_back(system.name)
        if files := [str(path) for path in paths if path.is_file()]:
            yield f"To upload to {system.name}, with final grades only: {' and '.join(files)}"


def _question(each: OpenQuestion) -> str:
    asked = each.question
    choices = listed(map(each.with_its_score, asked.choices), NAMES_SHOWN)
    return f"{asked.id} for {listed(each.students, 3)}: {asked.asks} Choices: {choices}"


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
