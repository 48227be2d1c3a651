"""Copy a kit for a course to edit."""

import secrets
import shutil
import tempfile
from pathlib import Path

from ladderkit.assignment.kit import ASSIGNMENTS, Kit
from ladderkit.authoring.goldens import write_cases
from ladderkit.errors import KitError
from ladderkit.export.manifest import files_under

_FOLDERS = ("starter", "solution", ASSIGNMENTS, "data", "notebooks")
SEEDS = 10**12  # too many to try them all against the published recipes


def init_kit(source: Kit, target: Path) -> Kit:
    """Make the new kit whole or not at all, with hidden cases that nobody else has."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise KitError(f"{target} is not an empty folder")
    target.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Kit(Path(scratch))
        for folder in _FOLDERS:
            for name, path in files_under(source.root / folder):
                copy = draft.root / folder / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
        for name in draft.names():
            write_cases(draft.assignment(name), secrets.randbelow(SEEDS))
        shutil.copytree(draft.root, target, dirs_exist_ok=True)
    return Kit(target)
