"""Export notebooks, with their saved outputs, as pages that need no kernel and no network.

nbconvert's own templates load scripts from the network and have one theme, so the cells
go through its Markdown and highlighting filters into a template of the kit's.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import nbformat
from nbconvert.filters.highlight import Highlight2HTML
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from ladderkit.draw.templating import render
from ladderkit.errors import KitError

INDEX = "index.html"


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    opening: list[str]  # the paragraphs of the first cell, below the title, in Markdown
    cells: list[Any]


def read_page(path: Path) -> Page:
    """Raises KitError unless the notebook has been run through without an error."""
    try:
        cells = nbformat.read(path, as_version=4).cells  # type: ignore[no-untyped-call]
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        raise KitError(f"{path} cannot be read as a notebook") from None
    for cell in cells:
        if cell.cell_type != "code" or not cell.source.strip():
            continue
        if cell.execution_count is None or any(o.output_type == "error" for o in cell.outputs):
            raise KitError(f"{path} has a cell that failed or was not run: run it all, and save")
    first = cells[0].source if cells else ""
    title, *opening = first.split("\n\n") if first.startswith("# ") else [path.stem]
    return Page(f"{path.stem}.html", title.removeprefix("# "), opening, cells)


def export(notebooks: Path, site: Path) -> Path:
    """Write a page for each notebook of a folder, and an index. Returns the index."""
    pages = [read_page(path) for path in sorted(notebooks.glob("*.ipynb"))]
    if not pages:
        raise KitError(f"{notebooks} holds no notebooks")
    filters = {
        "markdown": markdown2html_mistune,
        "highlight": Highlight2HTML(pygments_lexer="python"),  # type: ignore[no-untyped-call]
    }
    texts = {INDEX: render("index.html", pages=pages, **filters)}
    for page, following in zip(pages, [*pages[1:], None], strict=True):
        texts[page.name] = render("page.html", page=page, following=following, **filters)
    try:
        site.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (site / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise KitError(f"cannot write to {site}: {error.strerror}") from None
    return site / INDEX


@click.command()
@click.argument("notebooks", type=click.Path(path_type=Path))
@click.argument("site", type=click.Path(path_type=Path))
def main(notebooks: Path, site: Path) -> None:
    """Export the notebooks in the folder NOTEBOOKS as pages in the folder SITE."""
    try:
        click.echo(f"Open {export(notebooks, site)}")
    except KitError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
