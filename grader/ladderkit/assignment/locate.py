"""Decide which kit a command works on."""

import os
from collections.abc import Sequence
from pathlib import Path

import ladderkit
from ladderkit.assignment.kit import ASSIGNMENTS, Kit
from ladderkit.errors import KitError

PACKAGE = Path(ladderkit.__file__).resolve().parent
INSTALLED_KIT = PACKAGE / "_kit"
# An editable install carries no kit, so the checkout stands in for it.
STOCK_KIT = INSTALLED_KIT if INSTALLED_KIT.is_dir() else PACKAGE.parent.parent


def find_kit(named: Path | None = None, graded: Sequence[Path] = ()) -> Kit:
    """Return the named kit, else the one around the current folder, else the package's own.

    A kit's rules run unconfined and decide the grade, so none is taken from students' files.
    `graded` holds the paths of the work that is being graded.
    """
    if named is not None:
        if not (named / ASSIGNMENTS).is_dir():
            raise KitError(f"{named} is not a kit: it has no {ASSIGNMENTS} folder")
        if _is_inside(named, graded):
            raise KitError(f"the kit {named} lies inside what is being graded")
        return Kit(named)
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / ASSIGNMENTS).is_dir() and not _is_inside(folder, graded):
            if folder != STOCK_KIT and _seems_handed_in(folder, graded):
                raise KitError(
                    f"{folder} holds a kit, but seems to be students' work. Run this from your "
                    "own kit's folder, or name your kit with --kit"
                )
            return Kit(folder)
    if not (STOCK_KIT / ASSIGNMENTS).is_dir():
        raise KitError("no kit was found: name one with --kit")
    return Kit(STOCK_KIT)


def is_stock(kit: Kit) -> bool:
    """Say whether a kit is ladderkit's own: the installed one, or a copy of its repository."""
    return kit.root == STOCK_KIT or (kit.root / "grader/ladderkit").is_dir()


def describe(kit: Kit) -> str:
    """Return the line that tells the user which kit is in use."""
    return f"Kit: {kit.root}" + (" (the package's own)" if kit.root == STOCK_KIT else "")


def _is_inside(folder: Path, graded: Sequence[Path]) -> bool:
    return any(folder.resolve().is_relative_to(path.resolve()) for path in graded)


def _seems_handed_in(folder: Path, graded: Sequence[Path]) -> bool:
    """Say whether a folder that holds a kit looks like a submission, or a folder of them.

    A course's own kit, known by its `solution` folder, may have a stray one in it or beside it.
    """
    stock = Kit(STOCK_KIT)
    names = [n for name in stock.names() for n in stock.assignment(name).settings.files.required]

    def holds_work(place: Path) -> bool:
        return any(os.path.exists(place / name) for name in names)

    within = sum(map(holds_work, folder.iterdir()))
    if holds_work(folder) or within > 1:
        return True
    if (folder / "solution").is_dir():
        return False
    holds_graded = any(path.resolve().is_relative_to(folder) for path in graded)
    return holds_graded or within > 0 or any(map(holds_work, folder.parent.glob("*")))
