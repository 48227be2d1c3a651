"""Loads made-up submissions with known results: faulty edits of the reference, and right ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.errors import KitError
from ladderkit.limits import read_file
from ladderkit.records import build
from ladderkit.staff_files import MAX_TOML_BYTES, parse_toml, staff_text
from ladderkit.submission.select import Submission, read_submission
from ladderkit.text import unicode_text


@dataclass(frozen=True)
class Edit:
    """One replacement of text in a file of the reference."""

    file: str
    old: str  # must occur exactly once
    new: str


@dataclass(frozen=True)
class Expectation:
    """The contents of faults/NAME.toml: how to make a fault, and what its feedback must say."""

    about: str
    # A `search` fault must get a small counterexample.
    kind: Literal["class", "search", "other"]
    causes: tuple[str, ...]  # the causes, or style rules, that would describe it truly
    edit: tuple[Edit, ...]
    says: tuple[str, ...] = ()  # words that the first message must have


@dataclass(frozen=True)
class Fault:
    """The reference with a known mistake made in it, which the grader must catch."""

    name: str
    submission: Submission
    expected: Expectation
    why_skipped: str = ""  # why its edits cannot be made, or are never graded


@dataclass(frozen=True)
class Variant:
    """A correct program, which must get full marks."""

    name: str
    submission: Submission


def load_faults(assignment: Assignment) -> list[Fault]:
    """Return a fault for each faults/NAME.toml of the assignment."""
    reference = read_submission(assignment.solution, assignment.settings)
    paths = sorted((assignment.folder / "faults").glob("*.toml"))
    return [_read_fault(path, reference, assignment) for path in paths]


def load_variants(assignment: Assignment) -> list[Variant]:
    """Return a variant for each folder of faults/correct, laid over the reference."""
    reference = read_submission(assignment.solution, assignment.settings).files
    folders = {path.parent for path in assignment.folder.glob("faults/correct/*/*.py")}
    variants = []
    for folder in sorted(folders):
        rewritten = {path.name: read_part(path) for path in folder.glob("*.py")}
        variants.append(Variant(folder.name, Submission({**reference, **rewritten})))
    return variants


def _read_fault(path: Path, reference: Submission, assignment: Assignment) -> Fault:
    """Return the fault that a file describes, marked as skipped if its edits do not apply."""
    content = read_file(path, MAX_TOML_BYTES)
    try:
        expected = build(Expectation, parse_toml(staff_text(content, path.name)))
    except (KitError, ValueError) as error:
        raise KitError(f"{path}: {error}") from None
    files = dict(reference.files)
    for edit in expected.edit:
        text = unicode_text(files.get(edit.file, b"")).replace("\r\n", "\n")
        if edit.file in assignment.dropped_files:
            return Fault(path.stem, reference, expected, f"{edit.file} is not asked for")
        if text.count(edit.old) != 1:
            why = f"the reference's {edit.file} does not hold its `old` text just once"
            return Fault(path.stem, reference, expected, why)
        files[edit.file] = text.replace(edit.old, edit.new).encode()
    return Fault(path.stem, Submission(files), expected)
