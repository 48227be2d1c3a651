"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from ladderkit.sandbox import Isolation


def _named_kit(ctx: click.Context, _: click.Parameter, named: Path | None) -> Path | None:
    return named or ctx.find_root().obj


kit_option = click.option(
    "--kit",
    type=Path,
    metavar="DIR",
    callback=_named_kit,
    help="The kit to use. By default, the one around this folder, else the package's own.",
)
assignment_argument = click.argument("name", metavar="ASSIGNMENT")


def isolation_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --isolation and --no-isolation, which reach the command as one keyword, `isolation`."""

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
        command(isolation="none" if no_isolation else isolation or "auto", **others)

    return with_isolation
