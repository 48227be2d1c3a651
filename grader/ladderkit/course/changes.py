"""What a regrade changed, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from ladderkit.course.cards import Card
from ladderkit.course.folder import OutFolder
from ladderkit.course.sheets import Cell, csv_text
from ladderkit.course.suite import VOIDS
from ladderkit.errors import KitError

_READABLE = ("days late", "write-up mark", "adjustment", VOIDS)  # the rest are digests
_HEADER = ("student", "old", "new", "why", "decrease")


@dataclass(frozen=True)
class Standing:
    status: str
    score: float | None
    passed_groups: tuple[str, ...]
    basis: dict[str, str]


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
        if self._last is None and self._path.exists():
            raise KitError(f"{self._path} is damaged: delete it to go on without the past grades")
        self._now = {
            c.student: Standing(c.status, c.score, c.passed_groups, c.basis) for c in cards
        }
        self.changes = list(_changes(self._last.standings, self._now)) if self._last else []
        self.history = (*(self._last.history if self._last else ()), *self.changes)

    def write(self) -> None:
        """Call this last: until it is done, the next run finds the same changes."""
        out = self._out
        if self._last:
            out.write_sheet("changes.csv", csv_text([_HEADER, *(c.cells() for c in self.changes)]))
            rows = ([*change.cells(), change.when] for change in self.history)
            out.write_sheet("history.csv", csv_text([(*_HEADER, "when"), *rows]))
        if self._last is None or self._last.standings != self._now:
            out.save(self._path, Ledger(1, self._now, self.history), durable=True)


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
