"""Options that several commands share."""

from pathlib import Path

import click


def _named_kit(ctx: click.Context, _: click.Parameter, named: Path | None) -> Path | None:
    return named or ctx.find_root().obj


kit_option = click.option(
    "--kit",
    type=Path,
    metavar="DIR",
    callback=_named_kit,
    help="The kit to use. By default, the one around this folder, else the package's own.",
)
isolation_option = click.option(
    "--no-isolation",
    is_flag=True,
    help="Run submissions unconfined, with all of your rights. The result records it.",
)
assignment_argument = click.argument("name", metavar="ASSIGNMENT")
