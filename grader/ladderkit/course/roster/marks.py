"""The sheets that the marking pages save, which hold write-ups' marks row by row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ladderkit.assignment.settings import Settings, WriteupRule
from ladderkit.course.intake.students import folded
from ladderkit.course.roster.people import People
from ladderkit.course.roster.spreadsheet import (
    check_width,
    read_mark,
    read_sheet,
    read_table,
    read_yes_or_no,
    unguarded,
)
from ladderkit.errors import KitError

_OWN = ("student", "marker", "comment", "version", "edited")


@dataclass(frozen=True)
class Marking:
    """One marker's word on one write-up."""

    points: tuple[float | None, ...] = ()  # for each row of the rubric
    discussed: dict[str, bool] = field(default_factory=dict)  # by group
    comment: str = ""
    marker: str = ""
    version: str = ""  # the checksum of the write-up that was read
    edited: int = 0  # in milliseconds since 1970

    @property
    def total(self) -> float | None:
        """None until every row has a mark."""
        marks = [mark for mark in self.points if mark is not None]
        return round(sum(marks), 2) if marks and len(marks) == len(self.points) else None


def sheet_columns(settings: Settings, writeup: WriteupRule) -> list[str]:
    asked = [f"discusses {group.name}" for group in settings.groups if group.discuss]
    return [*_OWN[:2], *(row.title for row in writeup.rows), *asked, *_OWN[2:]]


def read_marks(
    folder: Path, settings: Settings, people: People, teams: dict[str, str]
) -> dict[str, Marking]:
    """By student. `teams` gives each member of a team the one member who stands for it."""
    found: dict[str, dict[str, tuple[str, Marking]]] = {}
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    for path in (path for path in paths if not path.name.startswith((".", "~$"))):
        if path.suffix.lower() != ".csv" or settings.writeup is None:
            why = "it is no .csv file" if settings.writeup else "there is no write-up to mark"
            raise KitError(f"{path} cannot be read as marks: {why}")
        for where, student, marking in _sheet(path, settings, settings.writeup, people):
            by_marker = found.setdefault(teams.get(student, student), {})
            other = by_marker.setdefault(folded(marking.marker), (where, marking))
            # A marker who saves again gets a second file, and their later edit stands.
            if marking.edited == other[1].edited or not (marking.edited and other[1].edited):
                _refuse_a_difference([other, (where, marking)])
            by_marker[folded(marking.marker)] = max(other, (where, marking), key=_when)
    settled = {}
    for key, by_marker in found.items():
        whole = [pair for pair in by_marker.values() if pair[1].total is not None]
        _refuse_a_difference(whole)
        settled[key] = max(whole or by_marker.values(), key=_when)[1]
    return settled


def _when(pair: tuple[str, Marking]) -> int:
    return pair[1].edited


def _refuse_a_difference(said: Sequence[tuple[str, Marking]]) -> None:
    ways = {(m.points, str(m.discussed), m.comment): where for where, m in said}
    if len(ways) > 1:
        raise KitError(f"{' and '.join(ways.values())} mark one write-up differently: delete one")


def _sheet(
    path: Path, settings: Settings, writeup: WriteupRule, people: People
) -> Iterator[tuple[str, str, Marking]]:
    columns = list(map(folded, sheet_columns(settings, writeup)))

    def rating(cells: list[str]) -> int:
        titles = set(map(folded, cells))
        return len(titles.intersection(columns)) * ("student" in titles)

    first, table, delimiter = read_table(read_sheet(path)[0], path, rating)
    if not table:
        raise KitError(f"{path} has no header row with a `student` column")
    header = [folded(unguarded(title)) for title in table[0]]
    lacking = [row.title for row in writeup.rows if folded(row.title) not in header]
    odd = [t for t in header if t and (header.count(t) > 1 or t not in columns)]
    odd = [title for title in odd if header.count(title) > 1 or not title.startswith("discusses ")]
    if lacking or odd:
        problem = f"it lacks {lacking[0]!r}" if lacking else f"{odd[0]!r} is unknown or repeated"
        raise KitError(f"{path}: its columns are not the rubric's: {problem}")
    for number, cells in enumerate(table[1:], first + 1):
        if not any(cells) or cells == table[0]:
            continue
        try:
            check_width(cells, header, delimiter)
            values = dict(zip(header, map(unguarded, cells), strict=False))
            if not (student := people.find(name := values.get("student", ""))):
                raise KitError(f"unknown student {name!r}")
            yield f"{path} row {number}", student.id, _marking(values, settings, writeup)
        except KitError as error:
            raise KitError(f"{path} row {number}: {error}") from None


def _marking(values: dict[str, str], settings: Settings, writeup: WriteupRule) -> Marking:
    cells = ((values.get(folded(row.title)), row.points) for row in writeup.rows)
    answers = {g.name: values.get(folded(f"discusses {g.name}")) for g in settings.groups}
    # The pages put a letter before these two, so that a spreadsheet leaves them alone.
    version, edited = values.get("version", ""), values.get("edited", "")
    if not re.fullmatch(r"(v[0-9a-f]{16})?,(t[0-9]{1,15})?", f"{version},{edited}", re.I):
        raise KitError("`version` or `edited` has been changed: restore it, or leave it blank")
    return Marking(
        tuple(read_mark(cell, most) if cell else None for cell, most in cells),
        {group: read_yes_or_no(answer) for group, answer in answers.items() if answer},
        values.get("comment", ""),
        values.get("marker", ""),
        version[1:].lower(),
        int(edited[1:] or 0),
    )
