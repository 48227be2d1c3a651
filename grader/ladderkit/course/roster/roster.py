"""Read a roster: times, extensions, marks and comments, a row for each student."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.students import Student
from ladderkit.course.roster.columns import COLUMNS, check_header, header_rating, meanings
from ladderkit.course.roster.spreadsheet import (
    check_width,
    csv_text,
    read_mark,
    read_points,
    read_sheet,
    read_table,
    read_yes_or_no,
)
from ladderkit.course.roster.times import Clock
from ladderkit.errors import KitError

FORMAT = "1"
_BLANKS = {"", "-", "–", "—", "n/a", "na", "none", "null"}
_NOBODY = {"points possible", "student, test", "test student"}  # rows of Canvas's gradebook

Values = dict[str, Any]  # the cells of a row that are filled in, by column


@dataclass(frozen=True)
class Row:
    """All that the rosters say of one student."""

    student: str = ""
    name: str = ""
    submitted: datetime | None = None
    due: datetime | None = None
    writeup: float | None = None
    adjust: float = 0
    excused: bool = False
    comment: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    format: str = FORMAT
    team: str = ""
    slip_days: int = 0
    marker: str = ""
    sis_id: str = ""
    login: str = ""
    org_id: str = ""  # this and the next are Brightspace's keys
    username: str = ""


@dataclass(frozen=True)
class Roster:
    path: Path
    rows: dict[int, Values]  # by the row's number in a spreadsheet
    unused: tuple[str, ...] = ()  # columns that mean nothing here
    encoding: str = ""  # if it had to be guessed

    @property
    def has_entries(self) -> bool:
        return any(values.keys() - {"student", "name"} for values in self.rows.values())


def blank_roster(students: Iterable[Student], settings: Settings) -> str:
    columns = [name for name in COLUMNS if name != "writeup" or settings.writeup]
    empty = [""] * (len(columns) - 2)
    return csv_text([columns, *([student.id, student.name, *empty] for student in students)])


def read_roster(path: Path, settings: Settings, clock: Clock) -> Roster:
    text, encoding = read_sheet(path)
    first, table, delimiter = read_table(text, path, header_rating)
    if not table:
        raise KitError(f"{path} has no header row with a `student` column")
    header = table[0]
    is_canvas = any(cell.casefold() == "points possible" for row in table[1:4] for cell in row)
    columns, rows = meanings(header, is_canvas), {}
    readers = _readers(settings, clock)
    for number, cells in enumerate(table, first):
        try:
            if number == first:
                check_header(header, columns)
            elif any(cells) and cells != header and not _is_nobody(columns, cells):
                check_width(cells, header, delimiter)
                rows[number] = _named(_values(columns, cells, readers))
        except KitError as error:
            raise KitError(f"{path} row {number}: {error}") from None
    unused = [title for title, c in zip(header, columns, strict=True) if title and c is None]
    return Roster(path, rows, tuple(unused), encoding)


def _is_nobody(columns: Sequence[str | None], cells: Sequence[str]) -> bool:
    """Canvas puts rows of its own above the students, and its Test Student below them."""
    said = {column: cell for column, cell in zip(columns, cells, strict=False) if column and cell}
    name = ", ".join(filter(None, map(said.get, ("student", "last_name", "first_name"))))
    return "canvas_id" in columns and (not said or name.casefold() in _NOBODY)


def _values(
    columns: Sequence[str | None], cells: Sequence[str], readers: dict[str, Callable[[str], Any]]
) -> Values:
    values: Values = {}
    for column, cell in zip(columns, cells, strict=False):
        if column and cell and not (column in readers and cell.casefold() in _BLANKS):
            try:
                values[column] = readers[column](cell) if column in readers else cell
            except KitError as error:
                raise KitError(f"`{column}`: {error}") from None
    return values


def _named(values: Values) -> Values:
    """An export has no `student`, or has the full name there."""
    full = " ".join(filter(None, (values.pop("first_name", ""), values.pop("last_name", ""))))
    if full or ("canvas_id" in values and re.fullmatch("[^_]+ [^_]+", values.get("student", ""))):
        values.setdefault("name", full or values["student"])
    ways = ("student", "name", "username", "org_id", "moodle_id")
    is_keyed = full or not values.keys().isdisjoint(ways[2:])
    values["student"] = next(filter(None, map(values.get, ways if is_keyed else ways[:1])), "")
    if not re.search(r"\w", values["student"]):
        raise KitError("it names no student")
    if values.get("team") == "Default group":  # Moodle's for those who have none
        del values["team"]
    return values


def _readers(settings: Settings, clock: Clock) -> dict[str, Callable[[str], Any]]:
    def mark(text: str) -> float:
        if settings.writeup is None:
            raise KitError(f"{settings.title} has no write-up to mark")
        return read_mark(text, settings.writeup.points)

    return {
        "submitted": clock.read,
        "due": lambda text: clock.read(text, is_deadline=True),
        "writeup": mark,
        "adjust": read_points,
        "excused": read_yes_or_no,
        "team": str,
        "marker": str,
        "slip_days": _days,
        "org_id": lambda text: text.removeprefix("#"),
        "username": lambda text: text.removeprefix("#"),
        "canvas_id": _system_id,
        "moodle_id": _system_id,
        "format": _format,
    }


def _days(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,3})([.,]0{1,2})?", text)):
        raise KitError(f"{text!r} is not a whole number of days")
    return int(match[1])


def _system_id(text: str) -> str:
    if not (match := re.fullmatch(r"(?:Participant )?([0-9]+)(?:\.0)?", text)):
        raise KitError(f"{text!r} is not a number")
    return match[1]


def _format(text: str) -> str:
    if text != FORMAT:
        raise KitError(f"this version reads rosters in format {FORMAT}, not {text}")
    return text
