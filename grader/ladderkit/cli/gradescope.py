"""Define `ladderkit gradescope`, which writes a Gradescope autograder."""

from pathlib import Path

import click

from ladderkit.assignment.locate import find_kit
from ladderkit.cli.options import assignment_argument, kit_option, open_assignment
from ladderkit.export.gradescope_zip import (
    LONGEST_TIMEOUT,
    autograder_points,
    settings_to_choose,
    write_autograder,
)
from ladderkit.gradescope.options import GradescopeOptions, Visibility
from ladderkit.times import read_span

_WHEN: dict[str, Visibility] = {
    "now": "visible",
    "after-due": "after_due_date",
    "after-published": "after_published",
}


@click.command()
@assignment_argument
@click.option("--out", type=Path, required=True, metavar="FILE.zip", help="The zip to write.")
@click.option(
    "--hidden-results",
    type=click.Choice(list(_WHEN)),
    default="now",
    show_default=True,
    help="When students see whether each hidden group passed, and their score.",
)
@click.option("--grace", default="0", metavar="SPAN", help="Added to every deadline: 15m, 2h.")
@kit_option
def gradescope(name: str, out: Path, hidden_results: str, grace: str, kit: Path | None) -> None:
    """Write a Gradescope autograder. It holds the hidden cases, so it is not for students."""
    assignment = open_assignment(find_kit(kit), name)
    chosen = GradescopeOptions(1, name, _WHEN[hidden_results], read_span(grace).total_seconds())
    write_autograder(assignment, chosen, out)
    click.echo(f"Wrote {out}. Set the autograder's points to {autograder_points(assignment):g}.")
    if writeup := assignment.settings.writeup:
        click.echo(f"Add a manually graded question for {writeup.file}, worth {writeup.points:g}.")
    minutes, cpus = settings_to_choose(assignment, chosen)
    timeout = min(minutes, LONGEST_TIMEOUT)
    click.echo(
        f"Set the timeout to {timeout} minutes, with {cpus:g} CPU. Work that takes longer gets 0."
    )
    if minutes > LONGEST_TIMEOUT:
        click.echo(f"WARNING: slow but right work could need {minutes} minutes. Lower the limits.")
    if assignment.settings.late.can_cost:
        click.echo("Lateness is measured from each student's due date in Gradescope.")
