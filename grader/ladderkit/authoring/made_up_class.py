"""Writes the demo's class: made-up ladders, written apart, with the mishaps of a real class."""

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
    """Write the made-up submissions into a folder, and a roster with their write-up marks.

    Every third student hands in a zip with a parent folder. The last on the roster hands in
    nothing.
    """
    with zipfile.ZipFile(ladder.kit.root / PROGRAMS) as archive:
        programs = {Path(name).stem: archive.read(name).decode() for name in archive.namelist()}
    rows = ["student,writeup"]
    for number, (program, *slip) in enumerate(_CLASS, 1):
        name, text = f"made-up-{number:02}", programs[program]
        if slip:
            old, new = slip
            if old not in text:
                raise KitError(f"{program} in {PROGRAMS} does not hold {old!r}")
            text = text.replace(old, new)
        files = {"ladder.py": text.encode(), "README.md": _WRITEUP.format(name).encode()}
        if number % 3:
            write_files(files, folder / name)
        else:
            write_zip({f"hw/{file}": data for file, data in files.items()}, folder / f"{name}.zip")
        rows.append(f"{name},{4 - number % 3}")
    roster.write_text("\n".join([*rows, f"made-up-{len(rows):02},", ""]))
