"""Define `ladderkit notebooks`, which exports the notebooks for students."""

from datetime import UTC, datetime
from pathlib import Path

import click

from ladderkit.assignment.locate import find_kit
from ladderkit.cli.options import kit_option, show
from ladderkit.errors import KitError
from ladderkit.export.zips import write_files
from ladderkit.text import counted, printable


@click.command()
@click.argument("numbers", nargs=-1, metavar="[NUMBER]...")
@click.option("--out", type=Path, required=True, metavar="DIR")
@click.option("--all", "every", is_flag=True, help="Also those that give an assignment away.")
@click.option("--adopt", is_flag=True, help="First make the notebooks, as saved, the kit's stock.")
@kit_option
def notebooks(
    numbers: tuple[str, ...], out: Path, every: bool, adopt: bool, kit: Path | None
) -> None:
    """Write notebooks that students can run, and offline pages in DIR/site.

    A notebook that may give an assignment away is held back until that assignment's deadlines have
    all passed, unless you give its NUMBER or --all.
    """
    # Jupyter is slow to import, and `ladderkit --help` imports this module.
    from ladderkit.export import holding_back, stock_cells
    from ladderkit.export import notebooks as export

    if numbers and (adopt or every):
        raise click.UsageError("--adopt and --all take all of the notebooks, so give no NUMBER")
    found = find_kit(kit)
    folder = found.root / "notebooks"
    stock = stock_cells.saved_notebooks(folder) if adopt else stock_cells.stock_notebooks(folder)
    if not stock:
        raise KitError("the kit has no notebooks")
    wanted = export.named(stock, numbers) if numbers else stock
    if not (numbers or every):
        wanted, remarks = holding_back.without_spoilers(stock, found, datetime.now(UTC))
        for remark in remarks:
            show(remark)
    support = export.support_files(found, wanted)
    export.check_target(out, found, list(wanted), list(support))
    if not (wanted or adopt):
        raise KitError(
            "every notebook is held back, so nothing was written. If the kit is from an earlier "
            "release, `ladderkit upgrade` marks the notebooks that are safe"
        )
    to_run = stock if adopt else wanted
    needed = export.support_files(found, stock) if adopt else support
    done = export.run_cleanly(to_run, needed, lambda n: click.echo(f"Running {printable(n)}"))
    if adopt:
        write_files(export.as_files(done), folder)
        stock_cells.write_stock(folder, stock)
        click.echo(f"The notebooks in {folder} are now the stock, and have fresh outputs.")
    if done := {name: done[name] for name in wanted}:
        write_files(support | export.as_files(done) | export.site_files(done, support), out)
        index = out / export.SITE / "index.html"
        click.echo(f"Wrote {counted(len(done), 'notebook')} to {out}. The pages begin at {index}")
    if edited := stock_cells.edited(folder, stock):
        show("\n  ".join(["Left out, as not stock: the changes to", *edited]))
        click.echo("If they are meant for the class, and hold no student's work, add --adopt.")
