"""Reads and writes the cells of a kit's notebooks that are meant for the class.

Jupyter saves by itself, so a notebook may hold whatever was tried in class or in office hours.
notebooks/stock.json, which Jupyter never writes, holds the cells that are handed out.
"""

import json
import re
from pathlib import Path
from typing import Any

import nbformat

from ladderkit.errors import KitError
from ladderkit.limits import parse_nested, read_file
from ladderkit.text import unicode_text

STOCK = "stock.json"
Cells = list[dict[str, Any]]

_FOLDER = re.compile(r"^([ \t]*)FOLDER\s*=.*$", re.MULTILINE)
_OTHER_FOLDER = re.compile(r"play_driver\((?!\s*(folder\s*=\s*)?FOLDER\b)")


def saved_cells(path: Path) -> Cells:
    """Return a notebook's cells as Jupyter last saved them, with no outputs and FOLDER blanked."""
    try:
        text = unicode_text(read_file(path))
        parse_nested(json.loads, text)  # nbformat has no limit of its own
        cells = nbformat.reads(text, as_version=4).cells  # type: ignore[no-untyped-call]
        return [_bare(cell) for cell in cells]
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise KitError(f"{path} cannot be read as a notebook: {error!s:.100}") from None


def _bare(cell: Any) -> dict[str, Any]:
    """Return the parts of a cell that are handed out, with any folder named in FOLDER blanked."""
    is_code = cell.cell_type == "code"
    source = _FOLDER.sub(r'\1FOLDER = ""', cell.source) if is_code else cell.source
    metadata = {key: cell.metadata[key] for key in ("jupyter", "tags") if cell.metadata.get(key)}
    bare = {"cell_type": cell.cell_type, "metadata": metadata, "source": source.splitlines(True)}
    return bare | ({"attachments": cell.attachments} if cell.get("attachments") else {})


def saved_notebooks(folder: Path) -> dict[str, Cells]:
    """Return the saved cells of each notebook in a folder, by file name.

    Raises KitError if a cell gives `play_driver` anything but FOLDER, which may name a student.
    """
    notebooks = {path.name: saved_cells(path) for path in sorted(folder.glob("*.ipynb"))}
    for name, cells in notebooks.items():
        for cell in cells:
            if cell["cell_type"] == "code" and _OTHER_FOLDER.search("".join(cell["source"])):
                raise KitError(
                    f"{folder / name} runs the driver in a folder that may be a student's: "
                    "delete that cell, or write play_driver(FOLDER, ...)"
                )
    return notebooks


def stock_notebooks(folder: Path) -> dict[str, Cells]:
    """Return the cells that are handed out for each notebook, from stock.json."""
    try:
        notebooks = parse_nested(json.loads, read_file(folder / STOCK))["notebooks"]
        return {Path(name).name: [*map(_checked, cells)] for name, cells in notebooks.items()}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        raise KitError(f"{folder / STOCK} is missing or damaged: --adopt writes it anew") from None


def _checked(cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] not in ("code", "markdown", "raw"):
        raise ValueError(cell)
    return cell | {"metadata": dict(cell["metadata"]), "source": list(map(str, cell["source"]))}


def edited(folder: Path, stock: dict[str, Cells]) -> list[str]:
    """Return the names of the notebooks whose saved text is not the stock's."""

    def differs(path: Path) -> bool:
        try:
            saved = [cell["source"] for cell in saved_cells(path)]
        except KitError:
            return True
        return saved != [cell["source"] for cell in stock.get(path.name, ())]

    names = {*stock, *(path.name for path in folder.glob("*.ipynb"))}
    return [name for name in sorted(names) if differs(folder / name)]


def write_stock(folder: Path, notebooks: dict[str, Cells]) -> None:
    """Write these cells to stock.json, as the ones that are handed out."""
    text = json.dumps({"format": 1, "notebooks": notebooks}, indent=1, ensure_ascii=False)
    (folder / STOCK).write_bytes(f"{text}\n".encode())
