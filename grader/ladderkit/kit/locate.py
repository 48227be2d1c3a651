"""Decide which kit a command works on."""

from pathlib import Path

import ladderkit
from ladderkit.errors import KitError
from ladderkit.judge.assignment import ASSIGNMENTS, Kit

PACKAGE = Path(ladderkit.__file__).parent
INSTALLED_KIT = PACKAGE / "_kit"


def find_kit(named: Path | None = None) -> Kit:
    """The named kit, else the one around the current folder, else the package's own."""
    if named is not None:
        if not (named / ASSIGNMENTS).is_dir():
            raise KitError(f"{named} is not a kit: it has no {ASSIGNMENTS} folder")
        return Kit(named)
    here = Path.cwd()
    # The last place is the checkout, for an editable install.
    for folder in (here, *here.parents, INSTALLED_KIT, PACKAGE.parent.parent):
        if (folder / ASSIGNMENTS).is_dir():
            return Kit(folder)
    raise KitError("no kit was found: name one with --kit")
