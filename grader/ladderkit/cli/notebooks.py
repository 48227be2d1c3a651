"""Define `ladderkit notebooks`, which exports the notebooks for students."""

from pathlib import Path

import click

from ladderkit.assignment.locate import find_kit
from ladderkit.cli.options import kit_option
from ladderkit.export.zips import write_files
from ladderkit.text import counted, printable


@click.command()
@click.argument("numbers", nargs=-1, metavar="[NUMBER]...")
@click.option("--out", type=Path, required=True, metavar="DIR")
@click.option("--adopt", is_flag=True, help="First make the notebooks, as saved, the kit's stock.")
@kit_option
def notebooks(numbers: tuple[str, ...], out: Path, adopt: bool, kit: Path | None) -> None:
    """Write notebooks that students can run, and offline pages in DIR/site."""
    # Jupyter is slow to import, and `ladderkit --help` imports this module.
    from ladderkit.export import notebooks as export
    from ladderkit.export import stock_cells

    if adopt and numbers:
        raise click.UsageError("--adopt takes all of the notebooks, so give no NUMBER with it")
    found = find_kit(kit)
    folder = found.root / "notebooks"
    stock = stock_cells.saved_notebooks(folder) if adopt else stock_cells.stock_notebooks(folder)
    wanted, support = export.chosen(stock, numbers), export.support_files(found)
    export.check_target(out, found, list(wanted), list(support))
    done = export.run_cleanly(wanted, support, lambda n: click.echo(f"Running {printable(n)}"))
    write_files(support | export.as_files(done) | export.site_files(done), out)
    if adopt:
        write_files(export.as_files(done), folder)
        stock_cells.write_stock(folder, stock)
        click.echo(f"The notebooks in {folder} are now the stock, and have fresh outputs.")
    index = out / export.SITE / "index.html"
    click.echo(f"Wrote {counted(len(done), 'notebook')} to {out}. The pages begin at {index}")
    if edited := stock_cells.edited(folder, stock):
        click.echo(printable("\n  ".join(["Left out, as not stock: the changes to", *edited])))
        click.echo("If they are meant for the class, and hold no student's work, add --adopt.")
