"""A small made-up class, built from the kit's own correct variants and known faults."""

import itertools
from collections import defaultdict
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.authoring.faults import Fault, load_faults, load_variants
from ladderkit.diagnosis import causes
from ladderkit.errors import KitError
from ladderkit.export.zips import write_zip

SIZE = 8
CORRECT = 2
_SLOW = {c.name for c in (causes.TOO_SLOW, causes.BLOCKED, causes.OUT_OF_MEMORY, causes.FLOOD)}


def write_made_up_class(assignment: Assignment, folder: Path) -> None:
    """Write made-up-01 to made-up-08. Every third is a zip with a parent folder."""
    programs = [variant.submission for variant in load_variants(assignment)[:CORRECT]]
    programs += [fault.submission for fault in _quick_faults(assignment)]
    if not programs:
        raise KitError(f"{assignment.folder / 'faults'} has nothing to make a class from")
    for number, submission in enumerate(programs[:SIZE], 1):
        name = f"made-up-{number:02}"
        if number % 3 == 0:
            inside = {f"{assignment.name}/{file}": data for file, data in submission.files.items()}
            write_zip(inside, folder / f"{name}.zip")
            continue
        (folder / name).mkdir(parents=True, exist_ok=True)
        for file, content in submission.files.items():
            (folder / name / file).write_bytes(content)


def _quick_faults(assignment: Assignment) -> list[Fault]:
    """Faults that reach no limit, taking each kind in turn."""
    by_kind = defaultdict(list)
    for fault in reversed(load_faults(assignment)):
        if _SLOW.isdisjoint(fault.expected.causes) and not fault.moot:
            by_kind[fault.expected.kind].append(fault)
    return [fault for turn in itertools.zip_longest(*by_kind.values()) for fault in turn if fault]
