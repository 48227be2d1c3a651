"""Read the staff's files in fixes/STUDENT/, and show how they change a student's work."""

import difflib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ladderkit.assignment.settings import Settings
from ladderkit.course.derive.entries import Entry, Ties
from ladderkit.course.derive.people import People
from ladderkit.course.derive.teams import Team
from ladderkit.course.derive.work import contents
from ladderkit.course.roster.spreadsheet import errors_at
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.kept_work import keep_files
from ladderkit.course.store.record import FIX
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.submission.select import gather
from ladderkit.submission.unpack import Unpacker, is_clutter
from ladderkit.text import unicode_text

LINES_COMPARED = 2000  # difflib is quadratic at worst
LINES_SHOWN = 400


@dataclass(frozen=True)
class Fix:
    """The files in one folder of fixes/, and the work that they are for."""

    entry: Entry
    kept: str


def read_fixes(
    settings: Settings, out: OutFolder, people: People, ties: Ties
) -> dict[Team, list[Fix]]:
    """Return each team's fixes. Raises KitError for a folder that could not be one."""
    fixes: dict[Team, list[Fix]] = {}
    given: dict[tuple[Team, str], bytes] = {}
    for folder in sorted(out.fixes.iterdir()) if out.fixes.is_dir() else ():
        if is_clutter(folder.name):
            continue
        with errors_at(folder):
            if not folder.is_dir() or not (person := people.find(folder.name)):
                raise KitError("it must be a folder that is named for one of the students")
            if not (files := _files_of(folder, settings)):
                continue
            entry = ties.newest(person, {FIX + name: digest(text) for name, text in files.items()})
            for team in ties.teams_with(entry.attempts, person):
                if any(given.setdefault((team, n), text) != text for n, text in files.items()):
                    raise KitError("another folder has another fix for the same work")
                fixes.setdefault(team, []).append(Fix(entry, keep_files(files, out)))
    return fixes


def _files_of(folder: Path, settings: Settings) -> dict[str, bytes]:
    unpacker = Unpacker()
    unpacker.add_path(folder)
    fix = gather(unpacker, settings)
    if unpacker.files and not contents(fix):
        raise KitError(
            f"none of its files is ever graded ({'; '.join(fix.notes)}), so it would change "
            "nothing. A provided file is always replaced by the starter's copy"
        )
    return contents(fix)


def differences(old: Mapping[str, bytes], new: Mapping[str, bytes], was: str, now: str) -> str:
    """Return the start of a diff of two sets of files, whose sides are called `was` and `now`."""

    def lines() -> Iterator[str]:
        for name in sorted({*old, *new}):
            sides = [unicode_text(files.get(name, b"")).splitlines() for files in (old, new)]
            before, after = (side[:LINES_COMPARED] for side in sides)
            yield from difflib.unified_diff(
                before, after, f"{name}, {was}", f"{name}, {now}", lineterm=""
            )

    return "\n".join(itertools.islice(lines(), LINES_SHOWN))
