"""The grades as the last finished run left them, and every change so far."""

import contextlib
import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade


@dataclass(frozen=True)
class Change:
    student: str
    old: float | None
    new: float | None
    why: str
    decrease: bool
    when: str


@dataclass(frozen=True)
class Ledger:
    format: Literal[1]
    standings: dict[str, Grade]
    history: tuple[Change, ...]


def read_ledger(out: OutFolder) -> Ledger | None:
    return out.load(out.ledger, Ledger)


def write_ledger(grades: Sequence[Grade], history: Sequence[Change], out: OutFolder) -> None:
    kept = ("status", "score", "passed_groups", "basis", "writeup", "marked", "fixed", "parts")
    standings = {grade.student: {key: getattr(grade, key) for key in kept} for grade in grades}
    text = json.dumps({"format": 1, "standings": standings, "history": history}, default=vars)
    out.update(out.ledger, text, durable=True)


def history_from_sheet(out: OutFolder) -> list[Change]:
    """The past changes, from their other copy, for when the ledger is damaged."""
    changes = []
    with contextlib.suppress(OSError, ValueError, csv.Error):
        lines = (out.root / "history.csv").read_text("utf-8").splitlines()
        for student, old, new, why, decrease, when in csv.reader(lines[1:]):
            was, now = (float(score) if score else None for score in (old, new))
            changes.append(Change(student, was, now, why, bool(decrease), when))
    return changes
