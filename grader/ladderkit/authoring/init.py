"""Copy a kit for a course to edit."""

import secrets
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from ladderkit.assignment.kit import Kit
from ladderkit.authoring.goldens import write_cases
from ladderkit.authoring.origin import kit_files, origin_of
from ladderkit.errors import KitError
from ladderkit.export.zips import write_files

SEEDS = 10**12  # too many to try them all against the published recipes


def init_kit(source: Kit, target: Path, say: Callable[[str], None] = lambda _: None) -> Kit:
    """Copy a kit into a new or empty folder, and draw hidden cases that nobody else has.

    If anything fails, no part of the new kit is left in the folder.
    """
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise KitError(f"{target} is not an empty folder")
    for name in source.names():
        source.assignment(name)  # which refuses a kit that must be upgraded first
    target.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Kit(Path(scratch))
        write_files(kit_files(source), draft.root)
        for name in draft.names():
            write_cases(draft.assignment(name), secrets.randbelow(SEEDS), say)
        files = kit_files(draft) | origin_of(source).as_files()
    target.mkdir(0o700, exist_ok=True)  # it holds the answers
    try:
        write_files(files, target)
    except BaseException:
        for path in target.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        raise
    return Kit(target)
