"""The name of a release of the student's zip, and the list of what it holds."""

import contextlib
import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.digests import digest, files_digest
from ladderkit.records import read_record

FILE = "release.json"
_LETTERS = 6


@dataclass(frozen=True)
class Release:
    """One version of the student's zip.

    Its name is `check_name`, a hyphen, and a digest of the whole zip.
    """

    name: str
    files: tuple[str, ...]  # the names of the files in the grader's folder

    @staticmethod
    def of(
        assignment: Assignment, everything: Mapping[str, bytes], own: Mapping[str, bytes]
    ) -> "Release":
        """Return the release of a zip that holds `everything`. `own` is its grader's folder."""
        name = f"{check_name(assignment)}-{files_digest(everything)[:_LETTERS]}"
        return Release(name, (*sorted(own), FILE))

    def to_json(self) -> bytes:
        """Return the contents of release.json."""
        return json.dumps(self, default=vars, indent=1).encode()


@functools.lru_cache(maxsize=4)
def check_name(assignment: Assignment) -> str:
    """Return a short digest of what check.py checks: the public cases, their code and rules.

    It is the same in a kit and in each export of it.
    """
    settings = assignment.settings
    public = [case for case in load_cases(assignment) if not case.hidden]
    voided = {void.case for void in settings.void}
    cases = [
        (c.name, c.input, c.expected, files_digest(c.files), c.seconds(settings), c.name in voided)
        for c in public
    ]
    runs = [(c.group.program, c.group.args, c.group.check, c.group.needs) for c in public]
    used = {*settings.files.provided, *(case.group.program for case in public)}
    code = {name: text for name, text in assignment.support_files.items() if name in used}
    if assignment.has_rules("checks"):
        code["checks"] = read_part(assignment.folder / "rules/checks.py")
    rules = settings.student_files, settings.style, settings.limits
    return digest(cases, runs, files_digest(code), rules)[:_LETTERS]


def read_release(folder: Path) -> Release | None:
    """Return the release that a student's grader folder is from, or None if its record is lost."""
    return read_record(Release, folder / FILE)


def remove_leftovers(folder: Path) -> None:
    """Delete from the grader's folder what an earlier release left, such as a withdrawn case."""
    if release := read_release(folder):
        listed = {name.casefold() for name in release.files}
        for path in folder.glob("grader/assignments/*/**/*.*"):
            name = path.relative_to(folder).as_posix()
            if name.isascii() and name.casefold() not in listed and path.suffix != ".pyc":
                with contextlib.suppress(OSError):
                    path.unlink()


def note_on_release(checked_with: str, assignment: Assignment) -> list[str]:
    """Return a note for the feedback if the student checked their work by other rules, else [].

    `checked_with` is the name of the release that they had, or "" if that is not known.
    """
    if not checked_with:
        return []
    current = check_name(assignment)
    if checked_with.partition("-")[0] == current:
        return []
    return [
        f"this work was checked with an older release, {checked_with}. The public cases or rules "
        f"have changed since: the name of the current release begins with {current}"
    ]
