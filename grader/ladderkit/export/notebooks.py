"""Prepares the notebooks for students: freshly run, with what they import, and as pages."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from ladderkit.assignment.kit import Kit, read_part
from ladderkit.assignment.locate import PACKAGE
from ladderkit.draw.pages import site_pages
from ladderkit.errors import KitError
from ladderkit.export import manifest
from ladderkit.export.stock_cells import Cells
from ladderkit.export.zips import write_files
from ladderkit.staff_files import staff_text
from ladderkit.student.packed import PACK, pack

SITE = "site"
CELL_SECONDS = 300
LAB_NOTEBOOK = "6-information-hiding.ipynb"
LAB_SHEET = "lab/README.md"

# Only these are handed out, since whoever tries the lab copies a driver into its folder.
_LAB_FILES = (LAB_SHEET, "lab/location.py", "lab/maze.py", "lab/small.txt", "lab/open.txt")
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_UNRUN: dict[str, Any] = {"outputs": [], "execution_count": None}
_UNPACK = b"""
from pathlib import Path

from ladderkit.student.packed import install

install(Path(__file__).parent)
"""


def named(notebooks: Mapping[str, Cells], beginnings: Sequence[str]) -> dict[str, Cells]:
    """Return the notebooks whose names begin with any of these words.

    Raises KitError if a word matches none.
    """
    wanted = set()
    for beginning in beginnings:
        matches = [name for name in notebooks if re.match(rf"{re.escape(beginning)}\b", name)]
        if not beginning or not matches:
            raise KitError(f"no notebook is named {beginning!r}; there are {', '.join(notebooks)}")
        wanted.update(matches)
    return {name: cells for name, cells in notebooks.items() if name in wanted}


def support_files(kit: Kit, notebooks: Mapping[str, Cells]) -> dict[str, bytes]:
    """Return what goes beside these notebooks: the code and data that they use, and a README."""
    files = manifest.package_files(manifest.NOTEBOOKS)
    for name in _unused_experiments(files, notebooks):
        del files[name]
    packed = [name for name in files if manifest.is_packed_for_notebooks(name)]
    sources = {name.removesuffix(".py").replace("/", "."): files.pop(name) for name in packed}
    files[f"ladderkit/{PACK}"] = pack(sources)
    files["ladderkit/__init__.py"] += _UNPACK
    files |= {f"ladderkit/_kit/{n}": text for n, text in manifest.notebooks_kit(kit).items()}
    files["README.md"] = read_part(PACKAGE / "draw/templates/README.md")
    if LAB_NOTEBOOK in notebooks:
        for name in _LAB_FILES:
            if (path := kit.root / "notebooks" / name).exists():  # older kits have no lab
                files[name] = read_part(path)
    return files | {"requirements.txt": b"jupyterlab>=4\n"}


def _unused_experiments(files: Mapping[str, bytes], notebooks: Mapping[str, Cells]) -> list[str]:
    """Return the experiments that neither these notebooks nor the package's files mention.

    A student could call one, and so learn what a notebook that is held back would show.
    """
    code = ""
    for cells in notebooks.values():
        code += "\n".join("".join(c["source"]) + "\n" for c in cells if c["cell_type"] == "code")
    mentioned = {"__init__", *re.findall(r"\w+", code)}
    for content in files.values():
        mentioned.update(re.findall(r"draw\.experiments\.(\w+)", content.decode()))
    experiments = [name for name in files if name.startswith("ladderkit/draw/experiments/")]
    return [name for name in experiments if Path(name).stem not in mentioned]


def run_cleanly(
    notebooks: Mapping[str, Cells], support: Mapping[str, bytes], tell: Callable[[str], None]
) -> dict[str, Any]:
    """Run the notebooks, and return them with their outputs. `tell` is given each name in turn.

    Each runs in a new kernel, in a folder that holds only what students will have.
    """
    done = {}
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "notebooks")
        write_files(support, home)
        for name, cells in notebooks.items():
            tell(name)
            done[name] = _run(name, _notebook(cells), home)
    return done


def _notebook(cells: Cells) -> Any:
    """Return a notebook of these cells that has not been run."""
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": _KERNEL})  # type: ignore[no-untyped-call]
    for number, cell in enumerate(cells, start=1):
        unrun = _UNRUN if cell["cell_type"] == "code" else {}
        whole = cell | unrun | {"id": f"cell-{number}", "source": "".join(cell["source"])}
        notebook.cells.append(nbformat.from_dict(whole))  # type: ignore[no-untyped-call]
    return notebook


def _run(name: str, notebook: Any, home: Path) -> Any:
    """Run a notebook in a folder and return it. Raises KitError, naming the cell, if one fails."""
    # With no folders of kernels to choose from, the kernel is this very Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, kernel, timeout=CELL_SECONDS, record_timing=False, coalesce_streams=True
    )
    env = os.environ | {"IPYTHONDIR": str(home.parent / "ipython")}
    try:
        client.execute(cwd=str(home), env=env, cleanup_kc=True, stderr=subprocess.DEVNULL)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
        first = code[max(0, client.code_cells_executed - 1)].source.strip().splitlines()[0]
        reason = "it did not finish"
        if isinstance(error, CellExecutionError):
            reason = f"{error.ename}: {error.evalue}".removesuffix(": ")
        raise KitError(
            f"{name} fails in the cell that begins “{first}” ({reason}), so nothing was written"
        ) from None
    notebook.metadata.language_info = {"name": "python"}  # the rest differs between machines
    return notebook


def as_files(notebooks: Mapping[str, Any]) -> dict[str, bytes]:
    """Return the content of each notebook's .ipynb file, by name."""
    texts = {name: nbformat.writes(book) for name, book in notebooks.items()}  # type: ignore[no-untyped-call]
    return {name: f"{text}\n".encode() for name, text in texts.items()}


def site_files(notebooks: Mapping[str, Any], support: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the pages of the notebooks and the lab's sheet, and their index, by their paths."""
    if LAB_SHEET in support:
        text = staff_text(support[LAB_SHEET], LAB_SHEET)
        sheet = _notebook([{"cell_type": "markdown", "metadata": {}, "source": [text]}])
        notebooks = {**notebooks, "lab": sheet}
    return {f"{SITE}/{name}": text.encode() for name, text in site_pages(notebooks).items()}


def check_target(out: Path, kit: Kit, notebooks: Sequence[str], support: Sequence[str]) -> None:
    """Raise KitError unless the notebooks can safely be written into this folder.

    The folder is handed out whole, so it may hold nothing but what is about to be replaced.
    """
    if out.resolve().is_relative_to(kit.root / "notebooks"):
        raise KitError(f"{out} is in the kit's own notebooks folder: choose another")
    if out.exists() and not out.is_dir():
        raise KitError(f"{out} is not a folder")
    pages = [f"{SITE}/{Path(name).stem}.html" for name in [*notebooks, "index"]]
    pages += [f"{SITE}/lab.html"] if LAB_SHEET in support else []
    ours = {*notebooks, *support, *pages} if (out / "ladderkit" / PACK).exists() else set()
    for path in out.rglob("*"):
        name = path.relative_to(out).as_posix()
        is_litter = "__pycache__" in path.parts or path.name == ".DS_Store"
        if path.is_file() and name not in ours and not is_litter:
            raise KitError(f"{out} holds {name}, which would be handed out too: use a new folder")
