"""The commands that look after a kit: `cases`, `audit`, `init` and `upgrade`."""

import functools
import sys
from pathlib import Path

import click

from ladderkit import __version__
from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.assignment.locate import find_kit
from ladderkit.authoring import audit as auditing
from ladderkit.authoring import journal
from ladderkit.authoring.audit.claims import Claim
from ladderkit.authoring.audit.run_cache import RunCache
from ladderkit.authoring.goldens import write_cases
from ladderkit.authoring.init import init_kit
from ladderkit.authoring.upgrade import upgrade_kit
from ladderkit.cli.options import (
    assignment_argument,
    isolation_option,
    kit_option,
    open_assignment,
    show,
)
from ladderkit.errors import KitError
from ladderkit.running.user_cache import user_cache
from ladderkit.sandbox import Isolation, Unavailable, choose, prepare
from ladderkit.text import counted, printable

_COLOURS = {"ok  ": "green", "skip": "yellow", "FAIL": "red"}
_progress = functools.partial(click.echo, err=True)


@click.command()
@assignment_argument
@click.option("--seed", type=int, metavar="N", help="Draw new hidden inputs; yours are kept.")
@kit_option
def cases(name: str, seed: int | None, kit: Path | None) -> None:
    """Write every golden from the reference solution."""
    found = find_kit(kit)
    if journal.is_unfinished(found):
        _settle(found)
    assignment = open_assignment(found, name)
    written = write_cases(assignment, seed, _progress)
    if seed is not None:
        click.echo(f"Drew {counted(written.drawn, 'hidden case')} from seed {seed}.")
    for case in written.changed:
        click.echo(f"New or changed golden: {printable(case)}")
    click.echo(
        f"{counted(written.goldens, 'golden')} in {assignment.folder / 'cases'} are current."
    )


@click.command()
@click.argument("names", nargs=-1, metavar="[ASSIGNMENT]...")
@click.option("--fresh", is_flag=True, help="Repeat even the runs whose inputs are unchanged.")
@isolation_option
@kit_option
def audit(names: tuple[str, ...], fresh: bool, isolation: Isolation, kit: Path | None) -> None:
    """Prove the kit sound: reference, starter, goldens, known faults."""
    found = find_kit(kit)
    assignments = [open_assignment(found, name) for name in names or found.names()]
    try:
        chosen = choose(isolation)
        prepare(chosen, _progress)
    except Unavailable:
        if isolation != "auto":
            raise
        chosen = "none"  # the kit's own code may run unconfined
    claims = [claim for one in assignments for claim in _audit_in_view(one, chosen, fresh)]
    failed, skipped = sum(not c.holds for c in claims), sum(c.is_skipped for c in claims)
    verdict = f"The audit failed on {counted(failed, 'claim')}." if failed else "The audit passed."
    click.echo(verdict + (f" It skipped {counted(skipped, 'claim')}." if skipped else ""))
    sys.exit(1 if failed else 0)


def _audit_in_view(assignment: Assignment, chosen: Isolation, fresh: bool) -> list[Claim]:
    """Audit one assignment, printing each claim as it is settled, and return the claims."""
    click.secho(assignment.settings.title, bold=True)
    memory = RunCache(user_cache() / f"audit-{assignment.name}-{chosen}.gz", fresh)
    claims, total = [], auditing.count_claims(assignment)
    try:
        for number, claim in enumerate(auditing.audit(assignment, chosen, memory), 1):
            if claim.is_skipped:
                word = "skip"
            elif claim.holds:
                word = "ok  "
            else:
                word = "FAIL"
            mark = click.style(word, _COLOURS[word])
            click.echo(f"{number:4}/{max(total, number)} {mark} {printable(claim.text)}")
            claims.append(claim)
    finally:
        memory.save()
    return claims


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@kit_option
def init(folder: Path, kit: Path | None) -> None:
    """Copy the kit for a course to edit, with hidden cases from a fresh seed."""
    made = init_kit(find_kit(kit), folder, _progress)
    click.echo(f"Made a kit in {made.root}. It holds the answers: keep it private.")
    click.echo("Commands that you run in that folder use it. Its README.md lists them.")


def _settle(kit: Kit, undo: bool = False) -> None:
    """Finish or undo a change that was cut short."""
    edited = journal.undo(kit) if undo else journal.finish(kit)
    click.echo(f"{'Undid' if undo else 'Finished'} the change that was cut short.")
    if edited:
        show("\n  ".join(["These were edited since, and are left so:", *edited]))


@click.command()
@click.option("--undo", is_flag=True, help="Take back an upgrade that was cut short.")
@kit_option
def upgrade(undo: bool, kit: Path | None) -> None:
    """Give a course's kit this version's cases, feedback and handouts. Your edits are kept."""
    found = find_kit(kit)
    if journal.is_unfinished(found):
        _settle(found, undo)
    elif undo:
        raise KitError("nothing was cut short. A finished upgrade has a backup in upgrade-from-*/")
    if undo:
        return
    done = upgrade_kit(found, _progress)
    if done.backup is None:
        click.echo(f"The kit is already that of ladderkit {__version__}.")
        return
    files = counted(done.changed, "file")
    click.echo(f"Upgraded from {done.version} to {__version__}: {files} changed.")
    click.echo(f"What was replaced is in {done.backup}.")
    if done.clashes:
        heading = f"These keep your text where ours changed too. Ours is in {done.theirs}:"
        show("\n  ".join([heading, *done.clashes]))
    for note in done.notes:
        show(note)
    click.echo("Now run `ladderkit audit`, and release the students' zips again.")
