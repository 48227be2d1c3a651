"""Work out what a regrade changed, and why."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo

from ladderkit.course.roster.spreadsheet import Cell, csv_text
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.keys import TIME_SCALE, VOIDS
from ladderkit.course.store.record import Change, Record, Standing

_NOBODY = Standing("", "not in the class")
# The inputs whose old and new values are worth showing. Of others, only the name is shown.
_READABLE = (
    "days late",
    "write-up mark",
    "team",
    "adjustment",
    "score",
    "undiscussed extra credit",
    VOIDS,
    TIME_SCALE,
)
# The parts of a score that each input can move. A changed input is given as a reason only if one
# of those parts moved, or if it is not listed here.
_MOVES = {name: ["verdicts"] for name in ("cases", "limits", "grader", VOIDS, TIME_SCALE)} | {
    "submission": ["verdicts", "style", "write-up"],
    "team": ["verdicts", "late", "write-up"],
    "points": ["points"],
    "style rules": ["style"],
    "days late": ["late"],
    "late rule": ["late"],
}
_HEADER = ("student", "old", "new", "why", "decrease")


def write_changes(
    record: Record, now: Sequence[Standing], zone: tzinfo | None, out: OutFolder
) -> list[Change]:
    """Write changes.csv and history.csv, except on the first run. Return this run's changes."""
    if not record.standings:
        return []

    def cells(change: Change) -> list[Cell]:
        decrease = "yes" if change.decrease else ""
        return [change.student, change.old, change.new, change.why, decrease]

    changes = list(_changes(record.standings, now, zone))
    history = ([*cells(change), change.when] for change in (*record.history, *changes))
    out.update(out.root / "changes.csv", csv_text([_HEADER, *map(cells, changes)]))
    out.update(out.root / "history.csv", csv_text([(*_HEADER, "when"), *history]))
    return changes


def _changes(
    last: Sequence[Standing], now: Sequence[Standing], zone: tzinfo | None
) -> Iterator[Change]:
    """Yield a Change for each student whose score or status is not what the last run left.

    A missing student with no score who only joins or leaves the class is no change.
    """
    when = datetime.now(zone or UTC).isoformat(" ", "seconds")
    before, after = _by_present_id(last, now), {each.student: each for each in now}
    for student in after | before:
        old, new = before.get(student, _NOBODY), after.get(student, _NOBODY)
        if (old.score, old.status) == (new.score, new.status):
            continue
        has_no_score = old.score is None and new.score is None
        if has_no_score and {old.status, new.status} == {"missing", _NOBODY.status}:
            continue
        why = "; ".join(_reasons(old, new)) or "it was run again"
        yield Change(student, old.score, new.score, why, _is_a_decrease(old, new), when)


def _by_present_id(last: Sequence[Standing], now: Sequence[Standing]) -> dict[str, Standing]:
    """Return the last standings by id. Someone who was only on a roster gets a new id with work."""
    before, present = {each.student: each for each in last}, {each.student for each in now}
    newcomers: dict[tuple[str, str], str] = {}
    for each in now:
        if each.student not in before:
            newcomers |= dict.fromkeys(each.ids.items(), each.student)
    for old in last:
        new_ids = [newcomers[pair] for pair in old.ids.items() if pair in newcomers]
        if new_ids and old.student not in present:
            before[new_ids[0]] = before.pop(old.student)
    return before


def _is_a_decrease(old: Standing, new: Standing) -> bool:
    if old.score is None:
        return False
    return new.status != "excused" if new.score is None else new.score < old.score


def _reasons(old: Standing, new: Standing) -> Iterator[str]:
    """Yield, in words, each difference that could explain a student's new score or status."""
    if old.status != new.status:
        yield f"was {old.status}, now {new.status}"
    yield from new.questions.values()
    if new.status == old.status == "missing":
        yield "0 is no longer given for no work" if new.score is None else "0 is given for no work"
    if old.score is None or new.score is None:
        return
    yield from _changed_inputs(old, new)
    for verb, more, fewer in (("passes", new, old), ("fails", old, new)):
        if groups := [name for name in more.passed_groups if name not in fewer.passed_groups]:
            yield f"now {verb} {', '.join(groups)}"


def _changed_inputs(old: Standing, new: Standing) -> Iterator[str]:
    """Yield, in words, each changed input that could have moved a part of the score that moved."""
    was, now = old.basis, new.basis
    moved = {part for part, value in now.effects.items() if was.effects.get(part) != value}
    changed = [name for name, value in now.inputs.items() if was.inputs.get(name, value) != value]
    causes = [name for name in changed if name not in _MOVES or moved.intersection(_MOVES[name])]
    for name in causes:
        if name in _READABLE:
            yield f"{name}: {was.inputs[name] or 'none'} to {now.inputs[name] or 'none'}"
        elif name != "grader" or causes == [name]:  # only when nothing else could be the reason
            yield f"the {name} changed"
