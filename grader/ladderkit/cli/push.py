"""Define `ladderkit push`, which sends a graded class's grades and feedback to Canvas."""

import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ladderkit.cli.options import say_waiting, with_bar
from ladderkit.course.names import as_typed
from ladderkit.course.store.folder import OutFolder
from ladderkit.text import counted, printable

if TYPE_CHECKING:
    from ladderkit.course.push import Push


@click.command()
@click.argument("out", type=Path)
@click.option("--yes", is_flag=True, help="Send without asking.")
@click.option(
    "--feedback-only", is_flag=True, help="Send feedback on each one's newest work, and no grade."
)
def push(out: Path, yes: bool, feedback_only: bool) -> None:
    """Send a class's final grades and feedback to the Canvas assignment that it was graded from.

    It lists what would change, and sends that when you confirm it. The token is in CANVAS_TOKEN.

    Exit status: 0 if Canvas has all that is final, 1 if something was not sent, 2 if it could not
    go on.
    """
    from ladderkit.course.push import push_class  # canvasapi is slow to import, even for --help

    def confirm(planned: "Push") -> bool:
        _say(_listed(planned, feedback_only))
        return bool(planned.deliveries) and (yes or _is_confirmed())

    progress = functools.partial(with_bar, "Sending")
    done = push_class(OutFolder(out), feedback_only, confirm, progress, say_waiting)
    _say(_summary(done, out))
    sys.exit(1 if done.left_out or done.sent < len(done.deliveries) else 0)


def _is_confirmed() -> bool:
    try:
        return click.confirm("Send these?")
    except click.Abort:  # there is nobody to ask, as in a scheduled job
        click.echo("\nTo send without being asked, give --yes.")
        return False


def _say(lines: Iterator[str]) -> None:
    for line in lines:
        click.echo(printable(line.replace("\n", " ")))


def _listed(planned: "Push", feedback_only: bool) -> Iterator[str]:
    yield (
        f"To {planned.address}:" if planned.deliveries else f"Nothing is new for {planned.address}"
    )
    for each in planned.deliveries:
        grade = [f"{each.was or 'no grade'} to {each.cell}"] if each.cell else []
        yield f"  {each.student}: {', and '.join(grade + ['feedback'] * bool(each.page))}"
    if planned.not_final and not feedback_only:
        yield f"Not final yet, and so not sent: {counted(planned.not_final, 'grade')}."
    yield from (f"Note: {warning}." for warning in planned.warnings)


def _summary(done: "Push", out: Path) -> Iterator[str]:
    if done.deliveries:
        yield f"Sent to {counted(done.sent, 'student')}."
    if not done.left_out:
        return
    yield "Left out:"
    yield from (f"  {student}: {why}" for student, why in done.left_out.items())
    for each in done.questions:
        choices = " or ".join(choice.name for choice in each.question.choices)
        asked, students = each.question, "; ".join(each.students)
        yield f"Question {asked.id}, for {students}: {asked.asks} Answer {choices}."
    again = as_typed(["ladderkit", "grade", done.assignment, done.address, "--out", str(out)])
    yield f"Deal with those, run `{again}`, and push again."
