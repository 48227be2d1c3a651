"""What a regrade changed, and why."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from ladderkit.course.roster.spreadsheet import Cell, csv_text
from ladderkit.course.store.grade import NO_GRADE, WRITEUP_MARK, Grade
from ladderkit.course.store.keys import VOIDS
from ladderkit.course.store.ledger import Change

_READABLE = ("days late", WRITEUP_MARK, "adjustment", VOIDS)  # the rest are digests
_HEADER = ("student", "old", "new", "why", "decrease")


def find_changes(before: Mapping[str, Grade], grades: Sequence[Grade]) -> Iterator[Change]:
    when = datetime.now(UTC).isoformat(" ", "seconds")
    after = {grade.student: grade for grade in grades}
    for student in {**after, **before}:
        old, new = before.get(student, NO_GRADE), after.get(student, NO_GRADE)
        if (old.score, old.status) != (new.score, new.status):
            lost = new.score is None and new.status != "excused"
            lower = new.score is not None and new.score < (old.score or 0)
            decrease = old.score is not None and (lost or lower)
            why = "; ".join(_reasons(old, new)) or "it was run again"
            yield Change(student, old.score, new.score, why, decrease, when)


def change_sheets(changes: Sequence[Change], history: Sequence[Change]) -> dict[str, str]:
    def cells(change: Change) -> list[Cell]:
        return [change.student, change.old, change.new, change.why, "yes" * change.decrease]

    return {
        "changes.csv": csv_text([_HEADER, *map(cells, changes)]),
        "history.csv": csv_text([(*_HEADER, "when"), *([*cells(c), c.when] for c in history)]),
    }


def _reasons(old: Grade, new: Grade) -> Iterator[str]:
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
