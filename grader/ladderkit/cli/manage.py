"""The commands that look after a kit: `release`, `cases`, `audit` and `init`."""

import contextlib
import functools
import sys
from pathlib import Path

import click

from ladderkit.assignment.locate import find_kit
from ladderkit.authoring import audit as auditing
from ladderkit.authoring.goldens import write_cases
from ladderkit.authoring.init import init_kit
from ladderkit.cli.options import assignment_argument, isolation_option, kit_option
from ladderkit.export.handout import still_named
from ladderkit.export.manifest import HANDOUT, left_out
from ladderkit.export.student_zip import release_files, try_the_reference
from ladderkit.export.zips import write_zip
from ladderkit.sandbox import Isolation, Unavailable, choose, prepare
from ladderkit.text import counted, printable


@click.command()
@assignment_argument
@click.option("--out", type=Path, required=True, metavar="FILE.zip")
@click.option("--no-sample", is_flag=True, help="Leave out the solver, and what needs it.")
@kit_option
def release(name: str, out: Path, no_sample: bool, kit: Path | None) -> None:
    """Write the zip that students get."""
    assignment = find_kit(kit).assignment(name)
    files = release_files(assignment, sample=not no_sample)
    try_the_reference(assignment)
    write_zip(files, out)
    click.echo(f"Wrote {out}: {counted(len(files), 'file')}.")
    if strays := left_out(assignment):
        click.echo(printable("\n  ".join(["Left out:", *strays])))
        click.echo("To hand out a file of the starter, list it under files.extra.")
    for file in still_named(files[HANDOUT], assignment):
        click.echo(f"{HANDOUT} still names {file}. Put that text in a <!-- group NAME --> block.")


@click.command()
@assignment_argument
@click.option("--seed", type=int, metavar="N", help="Draw new hidden inputs; yours are kept.")
@kit_option
def cases(name: str, seed: int | None, kit: Path | None) -> None:
    """Write every golden from the reference solution."""
    assignment = find_kit(kit).assignment(name)
    written = write_cases(assignment, seed)
    if seed is not None:
        click.echo(f"Drew {counted(written.drawn, 'hidden case')} from seed {seed}.")
    for case in written.changed:
        click.echo(f"New or changed golden: {printable(case)}")
    click.echo(
        f"{counted(written.goldens, 'golden')} in {assignment.folder / 'cases'} are current."
    )


@click.command()
@click.argument("names", nargs=-1, metavar="[ASSIGNMENT]...")
@isolation_option
@kit_option
def audit(names: tuple[str, ...], isolation: Isolation, kit: Path | None) -> None:
    """Prove the kit sound: reference, starter, goldens, known faults. Takes a few minutes."""
    failed = 0
    chosen: Isolation = "none"  # the kit's own code needs no confinement, where there is none
    with contextlib.suppress(*[Unavailable] if isolation == "auto" else []):
        chosen = choose(isolation)
        prepare(chosen, functools.partial(click.echo, err=True))
    for assignment in [find_kit(kit).assignment(name) for name in names or find_kit(kit).names()]:
        click.secho(assignment.settings.title, bold=True)
        for claim in auditing.audit(assignment, chosen):
            mark = click.style("ok  ", fg="green") if claim.holds else click.style("FAIL", fg="red")
            click.echo(f"  {mark} {printable(claim.text)}")
            failed += not claim.holds
    click.echo(
        f"The audit failed on {counted(failed, 'claim')}." if failed else "The audit passed."
    )
    sys.exit(1 if failed else 0)


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@kit_option
def init(folder: Path, kit: Path | None) -> None:
    """Copy the kit for a course to edit, with hidden cases from a fresh seed."""
    made = init_kit(find_kit(kit), folder)
    click.echo(f"Made a kit in {made.root}. It holds the answers: keep it private.")
    click.echo("Commands that you run in that folder use it. Run `ladderkit audit` after edits.")
