"""The instructor's roster: times, extensions, marks and comments, a row for each student."""

import difflib
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.students import Student, folded, student_id
from ladderkit.course.roster.spreadsheet import csv_text, read_sheet, read_table
from ladderkit.course.roster.times import Clock
from ladderkit.errors import KitError

FORMAT = "1"
COLUMNS = ("student", "name", "submitted", "due", "writeup", "adjust", "excused", "comment")
_KNOWN = (*COLUMNS, "canvas_id", "moodle_id", "format")
_SPELLINGS = {name.replace("_", ""): name for name in _KNOWN} | {
    "studentid": "student",
    "extension": "due",
    "duedate": "due",
    "adjustment": "adjust",
    "comments": "comment",
}
_BLANKS = {"", "-", "–", "—", "n/a", "na", "none", "null"}
_YES = {"yes", "y", "true", "1", "x", "ex", "excused", "ja", "wahr", "oui", "vrai", "sí", "✓"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}
_ALIKE = 0.8


@dataclass(frozen=True)
class Row:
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


@dataclass(frozen=True)
class Roster:
    path: Path
    rows: dict[int, Row]  # by the row's number in a spreadsheet
    unused: tuple[str, ...] = ()  # columns that mean nothing here
    encoding: str = ""  # if it had to be guessed

    def error(self, number: int, problem: object) -> KitError:
        return KitError(f"{self.path} row {number}: {problem}")


def blank_roster(students: Iterable[Student], settings: Settings) -> str:
    columns = [name for name in COLUMNS if name != "writeup" or settings.writeup]
    empty = [""] * (len(columns) - 2)
    return csv_text([columns, *([student.id, student.name, *empty] for student in students)])


def read_roster(path: Path, settings: Settings, clock: Clock) -> Roster:
    text, encoding = read_sheet(path)
    first, table, delimiter = read_table(text, path, _rate_header)
    if not table:
        raise KitError(f"{path} has no header row with a `student` column")
    header = table[0]
    unused = tuple(title for title in header if title and not _column(title))
    roster = Roster(path, {}, unused, encoding)
    readers = _readers(settings, clock)
    for number, cells in enumerate(table, first):
        try:
            if number == first:
                _check_header(header)
            elif any(cells) and cells != header:
                _check_width(cells, header, delimiter)
                roster.rows[number] = _row(header, cells, readers)
        except KitError as error:
            raise roster.error(number, error) from None
    return roster


def match_roster(roster: Roster, students: Sequence[Student]) -> list[tuple[Student, Row]]:
    """Every student with their row, and everyone who is on the roster alone."""
    by_id = {folded(student.id): [student] for student in students}
    by_alias = defaultdict(list)
    for student in students:
        # A spreadsheet drops the zeros from an id such as 00417.
        short = student.id.lstrip("0") if student.id.isdigit() else ""
        for alias in {folded(student.name), student.number, short} - {""}:
            by_alias[alias].append(student)
    numbers: dict[str, int] = {}
    absent: dict[int, Student] = {}
    for number, row in roster.rows.items():
        found = by_id.get(folded(student_id(row.student))) or by_alias.get(folded(row.student))
        if found and len(found) > 1:
            choices = " or ".join(student.id for student in found)
            raise roster.error(number, f"{row.student!r} could be {choices}; write one of those")
        if not found:
            absent[number] = Student(student_id(row.student), row.name or row.student)
        key = folded(found[0].id if found else absent[number].id)
        if numbers.setdefault(key, number) != number:
            raise roster.error(number, f"{row.student!r} is also in row {numbers[key]}")
    unlisted = [student for student in students if folded(student.id) not in numbers]
    for number in absent:
        if problem := _why_unknown(roster.rows[number], unlisted):
            raise roster.error(number, problem)
    everyone = sorted((*students, *absent.values()), key=lambda student: folded(student.id))
    return [(s, roster.rows.get(numbers.get(folded(s.id), 0), Row())) for s in everyone]


def _why_unknown(row: Row, unlisted: Sequence[Student]) -> str:
    """A row with no submission is a missing student, unless it may be meant for someone else."""
    typed = folded(row.student)
    close = [
        student.id
        for student in unlisted
        for name in map(folded, (student.id, student.name))
        # Ids that differ in a digit are classmates, not slips of the hand.
        if re.sub(r"\D", "", name) == re.sub(r"\D", "", typed)
        and difflib.SequenceMatcher(None, name, typed).ratio() >= _ALIKE
    ]
    unknown = f"unknown student {row.student!r}"
    has_marks = row.submitted or row.writeup is not None or row.adjust
    if close and (has_marks or row.due or row.excused or row.comment):
        return f"{unknown}; did you mean {close[0]!r}? If not, give {close[0]!r} a row too"
    if has_marks:
        return f"{unknown}: the row has a time or a mark, but no submission has that name"
    if row.due and unlisted:
        return (
            f"{unknown} has an extension. Correct the name or, if they have handed nothing in, "
            f"clear the extension or give a row to everyone (such as {unlisted[0].id!r})"
        )
    return ""


def _column(title: str) -> str | None:
    return _SPELLINGS.get(re.sub(r"\(.*\)|[\W_]", "", title.casefold()))


def _rate_header(cells: list[str]) -> int:
    columns = set(filter(None, map(_column, cells)))
    return len(columns) if "student" in columns else 0


def _check_header(header: Sequence[str]) -> None:
    """A misspelt column would silently drop every mark in it."""
    columns = [_column(title) for title in header]
    absent = [name for name in COLUMNS[2:] if name not in columns]
    for title, column in zip(header, columns, strict=True):
        if column and columns.count(column) > 1:
            raise KitError(f"two columns mean `{column}`")
        words = [title.casefold(), *re.findall(r"[^\W_]+", title.casefold().replace("-", ""))]
        for word in () if column else words:
            if close := difflib.get_close_matches(word, absent, 1, _ALIKE):
                raise KitError(f"unknown column {title!r}; did you mean `{close[0]}`?")


def _check_width(cells: Sequence[str], header: Sequence[str], delimiter: str) -> None:
    """An unquoted 2,5 moves every later cell into the wrong column."""
    pairs = map(delimiter.join, itertools.pairwise(cells))
    split_number = any(re.fullmatch(r"[-+]?\d+,\d\d?", pair) for pair in pairs)
    if any(cells[len(header) :]) or (len(cells) > len(header) and split_number):
        raise KitError(f"it has more cells than the header; quote any that holds {delimiter!r}")


def _row(
    header: Sequence[str], cells: Sequence[str], readers: dict[str, Callable[[str], Any]]
) -> Row:
    values: dict[str, Any] = {}
    for title, cell in zip(header, cells, strict=False):
        column = _column(title)
        if column and cell and not (column in readers and cell.casefold() in _BLANKS):
            try:
                values[column] = readers[column](cell) if column in readers else cell
            except KitError as error:
                raise KitError(f"`{column}`: {error}") from None
    if not re.search(r"\w", values.get("student", "")):
        raise KitError("it names no student")
    return Row(**values)


def _readers(settings: Settings, clock: Clock) -> dict[str, Callable[[str], Any]]:
    def mark(text: str) -> float:
        if settings.writeup is None:
            raise KitError(f"{settings.title} has no write-up to mark")
        if not 0 <= (points := _points(text)) <= settings.writeup.points:
            raise KitError(f"a mark is from 0 to {settings.writeup.points:g}, not {text}")
        return points

    return {
        "submitted": clock.read,
        "due": lambda text: clock.read(text, is_deadline=True),
        "writeup": mark,
        "adjust": _points,
        "excused": _yes_or_no,
        "canvas_id": _system_id,
        "moodle_id": _system_id,
        "format": _format,
    }


def _points(text: str) -> float:
    plain = re.sub(r"^[−–]", "-", text.removeprefix("'")).replace(",", ".")
    # Three places would be 1.250 or 1,250: a fraction to some, and thousands to others.
    if not re.fullmatch(r"[-+]?(\d{1,4}(\.\d{0,2})?|\.\d\d?)", plain):
        raise KitError(f"{text!r} is not a number of points, with at most two decimal places")
    return float(plain)


def _yes_or_no(text: str) -> bool:
    if text.casefold() not in _YES | _NO:
        raise KitError(f"{text!r} is neither yes nor no")
    return text.casefold() in _YES


def _system_id(text: str) -> str:
    if not (match := re.fullmatch(r"(?:Participant )?([0-9]+)", text)):
        raise KitError(f"{text!r} is not a number")
    return match[1]


def _format(text: str) -> str:
    if text != FORMAT:
        raise KitError(f"this version reads rosters in format {FORMAT}, not {text}")
    return text
