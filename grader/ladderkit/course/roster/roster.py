"""Read a roster: times, extensions, marks and comments, a row for each student."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.roster import columns as titles
from ladderkit.course.roster.spreadsheet import (
    check_width,
    csv_text,
    errors_at,
    plain_cell,
    read_points,
    read_sheet,
    read_table,
    read_yes_or_no,
)
from ladderkit.course.systems import ID_COLUMNS
from ladderkit.course.systems.base import GradeColumn, System, Values
from ladderkit.errors import KitError
from ladderkit.times import Clock

FORMAT = "1"
_BLANKS = {"", "-", "–", "—", "n/a", "na", "none", "null"}
_ROUNDED_ID = re.compile(r"#?\d([.,]\d+)?E\+\d+", re.I)
_ROWS_OF_HEADINGS = 4
_HOLDING_IDS = ("student", "sis_id", "org_id", "username", *ID_COLUMNS)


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
    section: str = ""
    score: float | None = None
    # These come from a course system's own sheet, and give way to the instructor's columns.
    modified: datetime | None = None  # when the work was last handed in
    granted: datetime | None = None  # an extension
    system_due: datetime | None = None  # the deadline that the system shows this student
    system_section: str = ""
    group: str = ""
    is_draft: bool = False
    is_late: bool | None = None
    late_by: dict[datetime, float] = field(default_factory=dict)  # as a teacher has set it
    is_charged: bool = False  # the system would take points off for lateness by itself
    entered: str = ""  # a score that somebody else has put in the system


@dataclass(frozen=True)
class Roster:
    """One roster file, as it was read."""

    path: Path
    rows: dict[int, Values]  # by the row's number in a spreadsheet
    unused: tuple[str, ...] = ()  # columns that mean nothing here
    encoding: str = ""  # if it had to be guessed
    system: str = ""  # the course system that exported it, if any
    grade_columns: tuple[GradeColumn, ...] = ()
    cells: dict[int, dict[str, str]] = field(default_factory=dict)  # each row's, by heading
    is_the_folders: bool = False  # it is the output folder's own, whose first rows grading wrote


def blank_roster(names: Mapping[str, str], settings: Settings) -> str:
    """Return the CSV text of a roster to fill in, given each student's name by id."""
    columns = [name for name in titles.COLUMNS if name != "writeup" or settings.writeup]
    columns += titles.MORE_COLUMNS
    empty = [""] * (len(columns) - 2)
    return csv_text([columns, *([student, name, *empty] for student, name in names.items())])


def read_roster(
    path: Path, settings: Settings, clock: Clock, content: bytes | None = None
) -> Roster:
    """Read the roster at `path`, or read this content and name `path` in messages.

    Raise KitError, naming the row, for a doubtful cell.
    """
    text, encoding = read_sheet(path, content)
    first, table, delimiter = read_table(text, path, titles.header_rating)
    if not table:
        raise KitError(
            f"{path} has no header row with a `student` column, and is no course system's sheet "
            "that is known here. Those are read only with their headings in English"
        )
    header = table[0]
    # A system knows its own sheet by the first few rows, less odd spaces and wide characters.
    top, *below = ([titles.normal(cell) for cell in row] for row in table[:_ROWS_OF_HEADINGS])
    system = titles.system_of(top, below)
    columns, rows = titles.meanings(header, system), {}
    # With a `student` column, the sheet is the staff's own, unless a system's export has one too.
    is_the_staffs = "student" in columns and titles.IDS_BESIDE_A_NAME.isdisjoint(columns)
    is_exported = system is not None and not is_the_staffs
    with errors_at(f"{path} row {first}"):
        titles.refuse_repeats(columns)
        if not is_exported:
            titles.refuse_misspellings(header, columns)

    readers = _readers(settings, clock)
    for number, cells in enumerate(table, first):
        if not any(cells) or cells == header:
            continue
        with errors_at(f"{path} row {number}"):
            said = _cells_by_column(columns, cells, system)
            if not (system and system.is_nobody(said)):
                check_width(cells, header, delimiter)
                rows[number] = _named(dict(_values(said, readers)))

    unused = [title for title, c in zip(header, columns, strict=True) if title and c is None]
    if not (system and is_exported):
        return Roster(path, rows, tuple(unused), encoding)
    graded = tuple(system.grade_columns(top, below))
    grades = {
        number: {column.heading: _cell_at(table[number - first], column.at) for column in graded}
        for number in rows
    }
    return Roster(path, rows, tuple(unused), encoding, system.name, graded, grades)


def _cell_at(cells: Sequence[str], at: int) -> str:
    text = plain_cell(cells[at]) if at < len(cells) else ""
    return "" if text.casefold() in _BLANKS else text


def _cells_by_column(
    columns: Sequence[str | None], cells: Sequence[str], system: System | None
) -> dict[str, str]:
    """Return the text of a row's filled cells, by column, leaving out the unused columns."""
    said: dict[str, str] = {}
    for column, cell in zip(columns, cells, strict=False):
        text = cell if column == "comment" else plain_cell(cell)
        if column and text:
            said |= system.cells(column, text) if system else {column: text}
    return said


def _values(
    said: Mapping[str, str], readers: Mapping[str, Callable[[str], Any]]
) -> Iterable[tuple[str, Any]]:
    """Yield each column with its cell, as read by the column's reader if it has one.

    In a column that has a reader, a cell such as `n/a` counts as blank.
    """
    for column, cell in said.items():
        if column in _HOLDING_IDS and _ROUNDED_ID.fullmatch(cell):
            raise KitError(
                f"a spreadsheet has rounded an id to {cell}. Format that column as text, and "
                "enter the ids again"
            )
        if column not in readers:
            yield column, cell
        elif cell.casefold() not in _BLANKS:
            with errors_at(f"`{column}`"):
                yield column, readers[column](cell)


def _named(values: Values) -> Values:
    """Fill in a row's `student` and `name`, and return the row.

    A course system's export has no `student` column, or has the full name there. Raise KitError if
    the row names nobody.
    """
    full = " ".join(filter(None, (values.pop("first_name", ""), values.pop("last_name", ""))))
    may_be_a_name = not titles.IDS_BESIDE_A_NAME.isdisjoint(values)
    if full or (may_be_a_name and re.fullmatch("[^_]+ [^_]+", values.get("student", ""))):
        values.setdefault("name", full or values["student"])
    other_ids = (*titles.NAMING_IDS, "sis_id")
    sources = ["student"]
    if full or any(column in values for column in other_ids):
        sources += ["name", *other_ids]
    values["student"] = next((values[column] for column in sources if values.get(column)), "")
    if not re.search(r"\w", values["student"]):
        raise KitError("it names no student")
    return values


def _readers(settings: Settings, clock: Clock) -> dict[str, Callable[[str], Any]]:
    """Return the function that reads a cell, for each column that needs one."""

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
        "system_due": deadline,
        "is_draft": read_yes_or_no,
        "is_late": read_yes_or_no,
        "score": _score,
        "section": str,
        "writeup": mark,
        "adjust": read_points,
        "excused": read_yes_or_no,
        "team": str,
        "group": str,
        "marker": str,
        "slip_days": _days,
        "org_id": lambda text: text.removeprefix("#"),
        "username": lambda text: text.removeprefix("#"),
        **{column: system.read_id for column, system in ID_COLUMNS.items()},
        "format": _format,
    }


def _score(text: str) -> float:
    if (points := read_points(text)) < 0:
        raise KitError("a score cannot be negative")
    return points


def _days(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,3})([.,]0{1,2})?", text)):
        raise KitError(f"{text!r} is not a whole number of days")
    return int(match[1])


def _format(text: str) -> str:
    if text != FORMAT:
        raise KitError(f"this version reads rosters in format {FORMAT}, not {text}")
    return text
