"""The `ladderkit` command: argument parsing and printing only."""

import importlib
import io
import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from ladderkit import __version__
from ladderkit.errors import KitError

# A command's module is imported only when it is used, so that `solve` starts at once.
_MODULES = {
    "solve": "solve",
    "check": "check",
    "grade": "grade",
    "push": "push",
    "quiz": "quiz",
    "practice": "quiz",
    "release": "release",
    "handout": "release",
    "gradescope": "gradescope",
    "notebooks": "notebooks",
    "cases": "manage",
    "audit": "manage",
    "init": "manage",
    "upgrade": "manage",
}
COULD_NOT = 2
INTERRUPTED = 130


class _Commands(click.Group):
    """The group of commands. It imports each on demand, and turns errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"ladderkit.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (KitError, OSError) as error:
            _give_up(ctx, str(error))
        except MemoryError:
            _give_up(ctx, "this computer has too little free memory for these files")
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except Exception as error:
            from ladderkit.assignment.kit import place_in_rules

            if not (place := place_in_rules(error)):
                raise
            _give_up(ctx, f"the kit's {place} fails: {type(error).__name__}: {error}")


def _give_up(ctx: click.Context, reason: str) -> NoReturn:
    """Print why the command could not go on, and exit with COULD_NOT."""
    from ladderkit.text import printable

    click.echo(f"ladderkit: {printable(reason)}", err=True)
    ctx.exit(COULD_NOT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--kit", type=Path, metavar="DIR", help="The kit to use.")
@click.version_option(__version__, prog_name="ladderkit")
@click.pass_context
def main(ctx: click.Context, kit: Path | None) -> None:
    """A course kit for teaching breadth-first search."""
    ctx.obj = kit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names in any script, on any console
