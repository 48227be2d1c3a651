"""Clear away the `_grader` folder that a zip had before the grader became one file.

Unzipping an update cannot delete anything, so the first command that runs afterward does it.
"""

import contextlib
import shutil
from pathlib import Path

from ladderkit.assignment.kit import Kit, with_plain_line_ends
from ladderkit.digests import sha256_prefix
from ladderkit.errors import KitError
from ladderkit.limits import read_file
from ladderkit.submission.unpack import OLD_GRADER_FOLDER

_GRADERS_FOLDERS = ("ladderkit", "grader")
_GRADERS_FILES = ("solver.pack", "release.json", ".DS_Store")
# The stubs, provided files and word lists of the stock zips that had the folder.
_STOCK_DIGESTS = """
    0945ed394572 13e7b44d52c9 175bf48b1e1b 1c1800d49574 2464aee175a5 2d6057444a23 2e6e1251cad0
    2fecf1af5e58 3383df955b4b 338706ef7498 4459c512cba9 4edbc7f2be45 667bbe408775 685984faaa3a
    6a3bf4fdccc9 80a0f5ce8afa 8e7addd36a1e a33c466f12cd ba860bbd77ea cc1bdb07ae37 e316cc0e4cdc
    fbfed3d60558
"""
_DIGEST_LETTERS = 12


def remove(home: Path, kit: Kit) -> str:
    """Delete the old folder, but for any file that may be the student's. Return a note on those.

    A student may have worked in its copy of a stub by mistake. What cannot be deleted, as in a
    read-only folder, is left without a word, since nothing runs it.
    """
    folder = home / OLD_GRADER_FOLDER
    if folder.is_symlink() or not folder.is_dir():
        return ""
    with contextlib.suppress(OSError):
        # An update made with --no-sample does not replace this command.
        if f'"{OLD_GRADER_FOLDER}"'.encode() in (home / "sample.py").read_bytes():
            (home / "sample.py").unlink()
    for name in _GRADERS_FOLDERS:
        shutil.rmtree(folder / name, ignore_errors=True)
    kept = []
    for path in sorted(folder.rglob("*"), reverse=True):  # a folder comes after its contents
        with contextlib.suppress(OSError):
            if path.is_dir():
                path.rmdir()
            elif _is_as_released(path, folder, kit):
                path.unlink()
            else:
                kept.append(path.relative_to(home).as_posix())
    with contextlib.suppress(OSError):
        folder.rmdir()
    if not kept:
        return ""
    return (
        f"nothing uses the {OLD_GRADER_FOLDER} folder now, but {kept[0]} may be your own work. "
        "Move out what you want to keep, and delete the folder."
    )


def _is_as_released(path: Path, folder: Path, kit: Kit) -> bool:
    """Say whether a file in the old folder came from a zip, and holds nothing of the student's."""
    name = path.relative_to(folder)
    if name.parts[0] in _GRADERS_FOLDERS or path.name in _GRADERS_FILES or path.suffix == ".pyc":
        return True
    try:
        content = with_plain_line_ends(read_file(path))
    except KitError:  # it is too large, or is not an ordinary file
        return False
    if sha256_prefix(content, _DIGEST_LETTERS) in _STOCK_DIGESTS.split():
        return True
    current = kit.root / name
    return current.is_file() and current.read_bytes() == content
