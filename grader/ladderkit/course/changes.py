"""What a regrade changed, and why."""

import contextlib
import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from ladderkit.course.cards import Card
from ladderkit.course.folder import OutFolder
from ladderkit.course.sheets import Cell, csv_text
from ladderkit.course.suite import VOIDS

_READABLE = ("days late", "write-up mark", "adjustment", VOIDS)  # the rest are digests
_HEADER = ("student", "old", "new", "why", "decrease")


@dataclass(frozen=True)
class Standing:
    status: str
    score: float | None
    passed_groups: tuple[str, ...]
    basis: dict[str, str]
    writeup: str = ""  # the checksum of the latest write-up
    marked: str = ""  # and of the one that the mark was given to


@dataclass(frozen=True)
class Change:
    student: str
    old: float | None
    new: float | None
    why: str
    decrease: bool
    when: str

    def cells(self) -> list[Cell]:
        return [self.student, self.old, self.new, self.why, "yes" if self.decrease else ""]


@dataclass(frozen=True)
class Ledger:
    """The grades as the last finished run left them, and every change so far."""

    format: Literal[1]
    standings: dict[str, Standing]
    history: tuple[Change, ...]


_GONE = Standing("not in the class", None, (), {})


class Regrade:
    """This run beside the last one that finished."""

    def __init__(self, cards: Sequence[Card], out: OutFolder) -> None:
        self._out = out
        self._path = out.state / "ledger.json"
        self._last = out.load(self._path, Ledger)
        before = self._last.standings if self._last else {}
        self._now = {c.student: _standing(c, before.get(c.student, _GONE)) for c in cards}
        self.cards = [_flagged(card, self._now[card.student]) for card in cards]
        self.changes = list(_changes(before, self._now)) if self._last else []
        earlier = self._last.history if self._last else _history_sheet(out)
        self.history = (*earlier, *self.changes)
        self.warnings = []
        if self._last is None and self._path.exists():
            self.warnings.append(
                "the record of the last grades was damaged and has been rebuilt, so this run "
                "cannot list what it changed"
            )

    def write(self) -> None:
        """Call this last: until it is done, the next run finds the same changes."""
        out = self._out
        if self._last:
            out.write_sheet("changes.csv", csv_text([_HEADER, *(c.cells() for c in self.changes)]))
            rows = ([*change.cells(), change.when] for change in self.history)
            out.write_sheet("history.csv", csv_text([(*_HEADER, "when"), *rows]))
        if self._last is None or self._last.standings != self._now:
            out.save(self._path, Ledger(1, self._now, self.history), durable=True)


def _standing(card: Card, last: Standing) -> Standing:
    if not card.checksum:
        return Standing(card.status, None, (), last.basis | card.basis, last.writeup, last.marked)
    # A folder from before write-ups had checksums knows only whether anything has changed.
    is_same = last.basis.get("submission", card.checksum) == card.checksum or last.score is None
    last_read = last.writeup or (card.writeup if is_same else "unknown")
    mark = card.basis["write-up mark"]
    marked = (last.marked if mark == last.basis.get("write-up mark") else "") or last_read
    known = (card.writeup, marked if mark else "")
    return Standing(card.status, card.score, card.passed_groups, card.basis, *known)


def _flagged(card: Card, now: Standing) -> Card:
    if not card.checksum or now.marked in ("", now.writeup):
        return card
    changed = "may have changed" if now.marked == "unknown" else "has changed"
    return replace(card, flags=(*card.flags, f"the write-up {changed} since it was marked"))


def _history_sheet(out: OutFolder) -> list[Change]:
    """The past changes, from their other copy."""
    changes = []
    with contextlib.suppress(OSError, ValueError, csv.Error):
        lines = (out.root / "history.csv").read_text("utf-8").splitlines()
        for student, old, new, why, decrease, when in csv.reader(lines[1:]):
            was, now = (float(score) if score else None for score in (old, new))
            changes.append(Change(student, was, now, why, bool(decrease), when))
    return changes


def _changes(before: dict[str, Standing], after: dict[str, Standing]) -> Iterator[Change]:
    when = datetime.now(UTC).isoformat(" ", "seconds")
    for student in after | before:
        old, new = before.get(student, _GONE), after.get(student, _GONE)
        if (old.score, old.status) != (new.score, new.status):
            lost = new.score is None and new.status != "excused"
            lower = new.score is not None and new.score < (old.score or 0)
            decrease = old.score is not None and (lost or lower)
            why = "; ".join(_reasons(old, new)) or "it was run again"
            yield Change(student, old.score, new.score, why, decrease, when)


def _reasons(old: Standing, new: Standing) -> Iterator[str]:
    if old.status != new.status:
        yield f"was {old.status}, now {new.status}"
    if old.score is None or new.score is None:
        return
    for name, value in new.basis.items():
        if (was := old.basis.get(name, value)) != value:
            readable = f"{name}: {was or 'none'} to {value or 'none'}"
            yield readable if name in _READABLE else f"the {name} changed"
    for verb, more, fewer in (("passes", new, old), ("fails", old, new)):
        if groups := [name for name in more.passed_groups if name not in fewer.passed_groups]:
            yield f"now {verb} {', '.join(groups)}"
