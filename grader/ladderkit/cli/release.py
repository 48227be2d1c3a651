"""The commands that write what students get: `release` and `handout`."""

from collections.abc import Iterator
from pathlib import Path

import click

from ladderkit.assignment.kit import Assignment
from ladderkit.assignment.locate import find_kit
from ladderkit.authoring.origin import stock_text
from ladderkit.authoring.unused_settings import unused_patterns
from ladderkit.cli.options import assignment_argument, kit_option, open_assignment, show
from ladderkit.export.handout import lost_lines, released_handout, still_named
from ladderkit.export.handout_page import handout_page
from ladderkit.export.manifest import HANDOUT, left_out
from ladderkit.export.student_zip import name_of_release, release_files, update_files
from ladderkit.export.try_zip import try_the_zip
from ladderkit.export.zips import write_whole, zipped
from ladderkit.text import counted, visible

no_sample_option = click.option(
    "--no-sample", is_flag=True, help="Leave out the solver, and what needs it."
)


@click.command()
@assignment_argument
@click.option("--out", type=Path, required=True, metavar="FILE.zip")
@click.option("--update", is_flag=True, help="For a correction: leave out what students edit.")
@no_sample_option
@kit_option
def release(name: str, out: Path, update: bool, no_sample: bool, kit: Path | None) -> None:
    """Write the zip that students get."""
    assignment = open_assignment(find_kit(kit), name)
    whole = release_files(assignment, sample=not no_sample)
    warnings = try_the_zip(assignment, whole)
    files = update_files(assignment, whole) if update else whole
    write_whole(zipped(files, dated_by_content=True), out)
    click.echo(f"Wrote {out}: {counted(len(files), 'file')}.")
    click.echo(f"check.py will call it release {name_of_release(assignment, files)}.")
    if update:
        omitted = ", ".join(sorted(whole.keys() - files.keys()))
        show(f"Students can unpack it over their work. It lacks: {omitted}")
    for warning in (*warnings, *_handout_warnings(assignment)):
        show(warning)
    for problem in unused_patterns(assignment):
        show(f"Warning: {problem}.")
    if strays := left_out(assignment):
        show("\n  ".join(["Left out:", *strays]))
        click.echo("To hand out a file of the starter, list it under files.extra.")


@click.command()
@assignment_argument
@click.option("--out", type=Path, required=True, metavar="FILE.html")
@no_sample_option
@kit_option
def handout(name: str, out: Path, no_sample: bool, kit: Path | None) -> None:
    """Write the handout as one page, to post or print."""
    assignment = open_assignment(find_kit(kit), name)
    if out.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("the page's name must end in .html", param_hint="--out")
    write_whole(handout_page(assignment, sample=not no_sample), out)
    click.echo(f"Wrote {out}.")
    for warning in _handout_warnings(assignment):
        show(warning)


def _handout_warnings(assignment: Assignment) -> Iterator[str]:
    """Yield a warning for each line that the handout loses, and each dropped file that it names."""
    stock = stock_text(assignment.kit, f"starter/{assignment.name}/{HANDOUT}")
    for block, line in lost_lines(assignment, stock):
        yield (
            f"Warning: this line of {HANDOUT} is lost, because the block <!-- {block} --> is "
            f"rewritten from assignment.toml. Move it out of there: {visible(line.strip(), 200)}"
        )
    for file in still_named(released_handout(assignment).encode(), assignment):
        yield f"{HANDOUT} still names {file}. Put that text in a <!-- group NAME --> block."
