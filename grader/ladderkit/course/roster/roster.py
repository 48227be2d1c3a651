"""Read a roster: times, extensions, marks and comments, a row for each student."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.roster import columns as titles
from ladderkit.course.roster.spreadsheet import (
    check_width,
    csv_text,
    plain_cell,
    read_points,
    read_sheet,
    read_table,
    read_yes_or_no,
)
from ladderkit.course.roster.times import Clock
from ladderkit.course.systems.base import GradeColumn, System, Values
from ladderkit.errors import KitError

FORMAT = "1"
_BLANKS = {"", "-", "–", "—", "n/a", "na", "none", "null"}
_ROUNDED_ID = re.compile(r"#?\d([.,]\d+)?E\+\d+", re.I)
_ROWS_OF_HEADINGS = 4
_ID_COLUMNS = ("student", "canvas_id", "moodle_id", "sis_id", "org_id", "username")


@dataclass(frozen=True)
class Row:
    """All that the rosters say of one student, apart from their ids."""

    name: str = ""
    submitted: datetime | None = None
    due: datetime | None = None
    writeup: float | None = None
    adjust: float = 0
    excused: bool = False
    comment: str = ""
    team: str = ""
    slip_days: int = 0
    marker: str = ""
    # These come from a course system's own sheet, and give way to the instructor's columns.
    modified: datetime | None = None  # when the work was last handed in
    granted: datetime | None = None  # an extension
    usual_due: datetime | None = None  # the class's deadline
    group: str = ""

    @property
    def extension(self) -> datetime | None:
        return self.due or self.granted


@dataclass(frozen=True)
class Roster:
    path: Path
    rows: dict[int, Values]  # by the row's number in a spreadsheet
    unused: tuple[str, ...] = ()  # columns that mean nothing here
    encoding: str = ""  # if it had to be guessed
    system: str = ""  # that exported it
    grade_columns: tuple[GradeColumn, ...] = ()
    is_the_folders: bool = False  # if so, grading wrote its first rows


def blank_roster(names: Mapping[str, str], settings: Settings) -> str:
    """A roster with a row for each of these students, given by id."""
    columns = [name for name in titles.COLUMNS if name != "writeup" or settings.writeup]
    empty = [""] * (len(columns) - 2)
    return csv_text([columns, *([student, name, *empty] for student, name in names.items())])


def read_roster(path: Path, settings: Settings, clock: Clock, copy: Path | None = None) -> Roster:
    """The roster at `path`, or its `copy`. Raises KitError, naming the row, for a doubtful cell."""
    text, encoding = read_sheet(copy or path)
    first, table, delimiter = read_table(text, path, titles.header_rating)
    if not table:
        raise KitError(
            f"{path} has no header row with a `student` column. If it is a course system's own "
            "sheet, such as Moodle's worksheet, download it again in English"
        )
    header = table[0]
    # Enough for a system to know its own sheet by, without odd spaces and wide characters.
    top, *below = ([titles.normal(cell) for cell in row] for row in table[:_ROWS_OF_HEADINGS])
    system = titles.system_of(top, below)
    columns, rows = titles.meanings(header, system), {}
    # With a `student` column, an OrgDefinedId beside it does not make the sheet Brightspace's.
    is_exported = system is not None and ("student" not in columns or "canvas_id" in columns)
    readers = _readers(settings, clock)
    for number, cells in enumerate(table, first):
        try:
            if number == first:
                titles.refuse_repeats(columns)
                if not is_exported:
                    titles.refuse_misspellings(header, columns)
            elif any(cells) and cells != header:
                said = _cells_by_column(columns, cells, system)
                if not (system and system.is_nobody(said)):
                    check_width(cells, header, delimiter)
                    rows[number] = _named(dict(_values(said, readers)))
        except KitError as error:
            raise KitError(f"{path} row {number}: {error}") from None
    unused = [title for title, c in zip(header, columns, strict=True) if title and c is None]
    if not (system and is_exported):
        return Roster(path, rows, tuple(unused), encoding)
    system.complete(list(rows.values()))
    graded = tuple(system.grade_columns(top, below))
    return Roster(path, rows, tuple(unused), encoding, system.name, graded)


def _cells_by_column(
    columns: Sequence[str | None], cells: Sequence[str], system: System | None
) -> dict[str, str]:
    said = {}
    for column, cell in zip(columns, cells, strict=False):
        text = cell if column == "comment" else plain_cell(cell)
        if column and (value := system.cell(column, text) if system else text):
            said[column] = value
    return said


def _values(
    said: Mapping[str, str], readers: Mapping[str, Callable[[str], Any]]
) -> Iterable[tuple[str, Any]]:
    for column, cell in said.items():
        if column in _ID_COLUMNS and _ROUNDED_ID.fullmatch(cell):
            raise KitError(
                f"a spreadsheet has rounded an id to {cell}. Format that column as text, and "
                "enter the ids again"
            )
        if column not in readers:
            yield column, cell
        elif cell.casefold() not in _BLANKS:
            try:
                yield column, readers[column](cell)
            except KitError as error:
                raise KitError(f"`{column}`: {error}") from None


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
    return values


def _readers(settings: Settings, clock: Clock) -> dict[str, Callable[[str], Any]]:
    def mark(text: str) -> float:
        if settings.writeup is None:
            raise KitError(f"{settings.title} has no write-up to mark")
        return read_points(text)

    def deadline(text: str) -> datetime:
        return clock.read(text, is_deadline=True)

    return {
        "submitted": clock.read,
        "modified": clock.read,
        "due": deadline,
        "granted": deadline,
        "usual_due": deadline,
        "writeup": mark,
        "adjust": read_points,
        "excused": read_yes_or_no,
        "team": str,
        "group": str,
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
