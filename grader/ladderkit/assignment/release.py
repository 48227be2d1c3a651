"""The name of a release of the student's zip, such as 3fa9c1-07be52."""

import functools
from collections.abc import Mapping

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, Kit, read_part
from ladderkit.digests import digest, files_digest

NAME_FILE = "release.txt"  # in the grader's file
_LETTERS = 6


def release_name(assignment: Assignment, files: Mapping[str, bytes]) -> str:
    """Return the name for a zip: `digest_of_check`, a hyphen, and a digest of its files."""
    return f"{digest_of_check(assignment)}-{files_digest(files)[:_LETTERS]}"


def read_release_name(kit: Kit) -> str:
    """Return the name of the release that a kit was unpacked from, or "" for any other kit."""
    path = kit.root / NAME_FILE
    return read_part(path).decode() if path.exists() else ""


@functools.lru_cache(maxsize=4)
def digest_of_check(assignment: Assignment) -> str:
    """Return a short digest of what check.py checks: the public cases, their code and rules.

    It is the same in a kit and in each export of it.
    """
    settings = assignment.settings
    public = [case for case in load_cases(assignment) if not case.hidden]
    voided = {void.case for void in settings.void}
    cases, runs = [], []
    for case in public:
        content = (case.name, case.input, case.expected, files_digest(case.files))
        cases.append((*content, case.seconds(settings), case.name in voided))
        runs.append((case.group.program, case.group.args, case.group.check, case.group.needs))
    used = {*settings.files.provided, *(case.group.program for case in public)}
    code = {name: text for name, text in assignment.support_files.items() if name in used}
    if assignment.has_rules("checks"):
        code["checks"] = read_part(assignment.folder / "rules/checks.py")
    rules = settings.student_files, settings.style, settings.limits
    return digest(cases, runs, files_digest(code), rules)[:_LETTERS]


def note_on_release(checked_with: str, assignment: Assignment) -> list[str]:
    """Return a note for the feedback if the student checked their work by other rules, else [].

    `checked_with` is the name of the release that they had, or "" if that is not known.
    """
    if not checked_with:
        return []
    current = digest_of_check(assignment)
    if checked_with.partition("-")[0] == current:
        return []
    return [
        f"this work was checked with an older release, {checked_with}. The public cases or rules "
        f"have changed since: the name of the current release begins with {current}"
    ]
