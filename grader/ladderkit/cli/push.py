"""Define `ladderkit push`, which sends a graded class's grades and feedback to Canvas."""

import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ladderkit.cli.options import say_waiting, show, with_bar
from ladderkit.course.names import as_typed
from ladderkit.course.store.folder import OutFolder
from ladderkit.text import counted

if TYPE_CHECKING:
    from ladderkit.course.push import Pusher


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
    from ladderkit.course.push import planned_push  # canvasapi is slow to import, even for --help

    with planned_push(OutFolder(out), feedback_only, say_waiting) as pusher:
        _say(_listed(pusher, feedback_only))
        if pusher.push.deliveries and (yes or _is_confirmed()):
            pusher.send(functools.partial(with_bar, "Sending"))
    _say(_summary(pusher, out))
    sys.exit(1 if pusher.push.left_out or pusher.sent < len(pusher.push.deliveries) else 0)


def _is_confirmed() -> bool:
    try:
        return click.confirm("Send these?")
    except click.Abort:  # there is nobody to ask, as in a scheduled job
        click.echo("\nTo send without being asked, give --yes.")
        return False


def _say(lines: Iterator[str]) -> None:
    for line in lines:
        show(line.replace("\n", " "))


def _listed(pusher: "Pusher", feedback_only: bool) -> Iterator[str]:
    """Yield the lines that say what would be sent."""
    planned = pusher.push
    yield f"To {pusher.address}:" if planned.deliveries else f"Nothing is new for {pusher.address}"
    for each in planned.deliveries:
        grade = [f"{each.was or 'no grade'} to {each.cell}"] if each.cell else []
        page = ["feedback"] if each.page else []
        yield f"  {each.student}: {', and '.join(grade + page)}"
    if planned.not_final and not feedback_only:
        yield f"Not final yet, and so not sent: {counted(planned.not_final, 'grade')}."
    if pusher.is_posted_by_hand:
        yield "Its grades are posted by hand, so students may see none of this until you post them."


def _summary(pusher: "Pusher", out: Path) -> Iterator[str]:
    """Yield the lines that say what was sent, and what to do about the rest."""
    done = pusher.push
    if done.deliveries:
        yield f"Sent to {counted(pusher.sent, 'student')}."
    if not done.left_out:
        return
    yield "Left out:"
    yield from (f"  {student}: {why}" for student, why in done.left_out.items())
    for each in done.questions.values():
        asked, students = each.question, "; ".join(each.students)
        choices = " or ".join(choice.name for choice in asked.choices)
        yield f"Question {asked.id}, for {students}: {asked.asks} Answer {choices}."
    again = as_typed(["ladderkit", "grade", pusher.assignment, pusher.address, "--out", str(out)])
    yield f"Deal with those, run `{again}`, and push again."
