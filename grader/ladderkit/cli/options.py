"""Options and reports of progress that several commands share."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.authoring.unused_settings import unused_settings
from ladderkit.errors import KitError
from ladderkit.sandbox import Isolation
from ladderkit.text import printable

T = TypeVar("T")


def _named_kit(ctx: click.Context, _: click.Parameter, named: Path | None) -> Path | None:
    """Return the --kit that was given after the command's name, or else the one before it."""
    return named or ctx.find_root().obj


kit_option = click.option(
    "--kit",
    type=Path,
    metavar="DIR",
    callback=_named_kit,
    help="The kit to use. By default, the one around this folder, else the package's own.",
)
assignment_argument = click.argument("name", metavar="ASSIGNMENT")
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="By default, one a core."
)


def isolation_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add --isolation and --no-isolation, which reach the command as one keyword, `isolation`."""

    @click.option(
        "--isolation",
        type=click.Choice(get_args(Isolation)),
        help="How to confine submissions. By default, auto: the kernel if it can, else wasm.",
    )
    @click.option(
        "--no-isolation",
        is_flag=True,
        help="Run submissions unconfined, with all of your rights. The result records it.",
    )
    @functools.wraps(command)
    def with_isolation(isolation: Isolation | None, no_isolation: bool, **others: Any) -> None:
        if no_isolation and isolation not in (None, "none"):
            raise click.UsageError(f"--no-isolation contradicts --isolation {isolation}")
        if no_isolation:
            isolation = "none"
        command(isolation=isolation or "auto", **others)

    return with_isolation


def show(text: str) -> None:
    """Print text that may hold characters which a terminal would act on."""
    click.echo(printable(text))


def say(text: str) -> None:
    """Report progress, on standard error."""
    click.echo(text, err=True)


def say_waiting() -> None:
    """Report that this run is waiting for another to leave the output folder."""
    say("Another run is using this folder. Waiting for it to end.")


def with_bar(label: str, done: Iterable[T], total: int) -> Iterator[T]:
    """Pass the items on, and show a progress bar if there is a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(done, total, label, hidden=hidden, file=sys.stderr) as bar:
        yield from bar


def open_assignment(kit: Kit, name: str) -> Assignment:
    """Return the named assignment. Raise KitError if one of its settings would do nothing."""
    assignment = kit.assignment(name)
    if unused := next(unused_settings(assignment), None):
        raise KitError(f"{assignment.folder / 'assignment.toml'}: {unused.why}")
    return assignment
