"""The grades as the last finished run left them, and every change so far."""

import contextlib
import csv
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Basis, Grade, Status
from ladderkit.records import read_record


@dataclass(frozen=True)
class Change:
    """One change of a student's score between two runs."""

    student: str
    old: float | None
    new: float | None
    why: str
    decrease: bool
    when: str


@dataclass(frozen=True)
class Standing:
    """As much of a grade as the next run needs."""

    status: Status
    score: float | None = None
    passed_groups: tuple[str, ...] = ()
    basis: Basis = field(default_factory=Basis)
    doubts: dict[str, str] = field(default_factory=dict)  # the question of each, by its key

    @staticmethod
    def of(grade: Grade) -> "Standing":
        """Return the parts of a grade that the ledger keeps."""
        passed = grade.points.passed_groups if grade.points else ()
        doubts = {doubt.key: doubt.question for doubt in grade.doubts}
        return Standing(grade.status, grade.score, passed, grade.basis, doubts)


@dataclass(frozen=True)
class Ledger:
    """The stored record of each student's standing, and of all changes so far."""

    format: Literal[2]
    standings: dict[str, Standing]
    history: tuple[Change, ...]


def read_ledger(out: OutFolder) -> Ledger | None:
    """Return the folder's ledger, or None if it is absent, damaged or in another format."""
    return read_record(Ledger, out.ledger)


def write_ledger(grades: Sequence[Grade], history: Sequence[Change], out: OutFolder) -> None:
    """Store these grades and changes, for the next run to compare with."""
    standings = {grade.student: Standing.of(grade) for grade in grades}
    out.save(out.ledger, Ledger(2, standings, tuple(history)), durable=True)


def history_from_sheet(out: OutFolder) -> list[Change]:
    """Read the past changes back from history.csv, for when the ledger is damaged."""
    changes = []
    with contextlib.suppress(OSError, ValueError, csv.Error):
        lines = (out.root / "history.csv").read_text("utf-8").splitlines()
        for student, old, new, why, decrease, when in csv.reader(lines[1:]):
            was, now = (float(score) if score else None for score in (old, new))
            changes.append(Change(student, was, now, why, bool(decrease), when))
    return changes
