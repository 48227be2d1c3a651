"""The demo's class: made-up ladders that were written apart, with the mishaps of a real one."""

import zipfile
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.errors import KitError
from ladderkit.export.zips import write_files, write_zip

PROGRAMS = "tools/made-up-ladders.zip"
# Each student's program, then any slip that is made in it, as old text and new.
_CLASS = (
    ("a1",),
    ("b2", ".popleft()", ".pop()"),
    ("c4",),
    ("d2",),
    ("e2",),
    ("a5", "def print(self)", "def prnt(self)"),
    ("d2-copy1",),
    ("b7",),
    ("c8", "def find(self, start: str, goal: str) -> bool:", "def find(self, start, goal)"),
    ("e5",),
)
_WRITEUP = """Name: {0}
Date: 2027-03-14
Hours: 5
Collaborators: none

## Why my ladder is shortest

Made up: find takes the oldest node first, so it reaches each word by a shortest way.
"""


def write_made_up_class(ladder: Assignment, folder: Path, roster: Path) -> None:
    """Every third hands in a zip with a parent folder, and the last on the roster nothing."""
    with zipfile.ZipFile(ladder.kit.root / PROGRAMS) as archive:
        programs = {Path(name).stem: archive.read(name).decode() for name in archive.namelist()}
    rows = ["student,writeup"]
    for number, (program, *slip) in enumerate(_CLASS, 1):
        name, text = f"made-up-{number:02}", programs[program]
        if slip and slip[0] not in text:
            raise KitError(f"{program} in {PROGRAMS} does not hold {slip[0]!r}")
        text = text.replace(slip[0], slip[1]) if slip else text
        files = {"ladder.py": text.encode(), "README.md": _WRITEUP.format(name).encode()}
        if number % 3:
            write_files(files, folder / name)
        else:
            write_zip({f"hw/{file}": data for file, data in files.items()}, folder / f"{name}.zip")
        rows.append(f"{name},{4 - number % 3}")
    roster.write_text("\n".join([*rows, f"made-up-{len(rows):02},", ""]))
