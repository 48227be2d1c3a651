"""Define `ladderkit quiz` and `ladderkit practice`, which write sheets to print and a key."""

import functools
import secrets
from collections import Counter
from pathlib import Path

import click

from ladderkit.assignment.locate import describe, find_kit
from ladderkit.cli.options import (
    assignment_argument,
    isolation_option,
    jobs_option,
    kit_option,
    say,
    say_waiting,
    show,
    with_bar,
)
from ladderkit.course.quiz.practice import MOST_SHEETS, write_practice
from ladderkit.course.quiz.run import write_quiz
from ladderkit.course.store.folder import OutFolder
from ladderkit.sandbox import Isolation, choose, prepare
from ladderkit.text import counted

SEEDS = 10**12  # a longer number would not fit in a sheet's heading


@click.command()
@assignment_argument
@click.argument("out", type=Path)
@jobs_option
@isolation_option
@kit_option
def quiz(name: str, out: Path, jobs: int | None, isolation: Isolation, kit: Path | None) -> None:
    """Write a printed quiz on each student's own program, and its key.

    OUT is a folder that `ladderkit grade` wrote. No score is changed.
    """
    assignment = find_kit(kit, [out]).assignment(name)
    show(describe(assignment.kit))
    chosen = choose(isolation)
    prepare(chosen, say)
    progress = functools.partial(with_bar, "Running")
    sheets = write_quiz(assignment, OutFolder(out), chosen, jobs, progress, say_waiting)
    plain = Counter(sheet.why_plain for sheet in sheets if sheet.why_plain)
    own = len(sheets) - plain.total()
    click.echo(f"{counted(len(sheets), 'sheet')}: {own} about the student's own program.")
    for why, count in plain.most_common():
        show(f"  {count} with a plain tracing exercise, because {why}")
    show(f"Print {out / 'quiz/sheets.html'}, one-sided.")
    show(f"The markers' key is {out / 'quiz/key.html'}.")


@click.command()
@assignment_argument
@click.option("--count", type=click.IntRange(1, MOST_SHEETS), required=True, metavar="N")
@click.option(
    "--seed",
    type=click.IntRange(0, SEEDS - 1),
    metavar="N",
    help="Write the set with this number again. By default, a new set is drawn.",
)
@click.option("--out", type=Path, required=True, metavar="DIR")
@kit_option
def practice(name: str, count: int, seed: int | None, out: Path, kit: Path | None) -> None:
    """Write one-page tracing exercises, each different, and their key.

    They are for a lab or an exam, and need no graded class.
    """
    assignment = find_kit(kit).assignment(name)
    if seed is None:  # so that an exam is not the lab's sheets over again
        seed = secrets.randbelow(10**6)
    write_practice(assignment, count, seed, out)
    click.echo(f"Wrote {counted(count, 'sheet')} of set {seed}. --seed {seed} writes them again.")
    show(f"Print {out / 'sheets.html'}, one-sided.")
    show(f"The key is {out / 'key.html'}.")
