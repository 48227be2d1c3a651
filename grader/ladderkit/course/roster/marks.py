"""Read the sheets in marks/, which hold write-ups' marks row by row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ladderkit.assignment.settings import Settings, WriteupRule
from ladderkit.course.names import folded
from ladderkit.course.roster.spreadsheet import (
    check_width,
    errors_at,
    number,
    plain_cell,
    read_points,
    read_sheet,
    read_table,
    read_yes_or_no,
    typed_cell,
    unguarded,
)
from ladderkit.errors import KitError
from ladderkit.submission.unpack import is_clutter

NO_MARKER = "unassigned"  # the name on the page of the write-ups that were dealt to nobody

_OWN = ("student", "marker", "comment", "version", "edited")
_OUT_OF = re.compile(r"(?P<title>.*?)(?: \[out of (?P<points>\d+(?:\.\d+)?)\])?", re.S)


@dataclass(frozen=True)
class Marking:
    """The marks and comment that one marker gave one write-up."""

    points: dict[str, float] = field(default_factory=dict)  # by the title of the rubric's row
    discussed: dict[str, bool] = field(default_factory=dict)  # by group
    comment: str = ""
    marker: str = ""
    version: str = ""  # the checksum of the write-up that was read
    edited: int = 0  # in milliseconds since 1970
    out_of: dict[str, float] = field(default_factory=dict)  # the rubric that it was given under
    unanswered: tuple[str, ...] = ()  # groups whose `discusses` cell is blank

    @property
    def total(self) -> float | None:
        """Return the sum of the marks, or None until every row of the rubric has one."""
        is_whole = self.points and self.points.keys() >= self.out_of.keys()
        return round(sum(self.points.values()), 2) if is_whole else None


@dataclass(frozen=True)
class SheetRow:
    """One student's row in a sheet of marks."""

    where: str  # the file and the row's number, for messages
    sheet: str  # the file's name
    student: str
    marking: Marking


def rubric_column(title: str, points: float) -> str:
    """Return the heading of the column for one row of the rubric.

    It says what the row was out of, so that the marks survive a change of the points.
    """
    return f"{title} [out of {number(points)}]"


def sheet_columns(settings: Settings, writeup: WriteupRule) -> list[str]:
    """Return the headings of a sheet of marks, in order."""
    rubric = [rubric_column(row.title, row.points) for row in writeup.rows]
    asked = [f"discusses {group.name}" for group in settings.groups if group.discuss]
    return [*_OWN[:2], *rubric, *asked, *_OWN[2:]]


def read_marks(folder: Path, settings: Settings) -> Iterator[SheetRow]:
    """Yield every row of every sheet in a folder.

    Raise KitError for a file that should hold marks and does not.
    """
    if not folder.is_dir():
        return
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or path.name.startswith("~$"):
            continue
        if path.suffix.lower() != ".csv" or settings.writeup is None:
            why = "it is no .csv file" if settings.writeup else "there is no write-up to mark"
            raise KitError(f"{path} cannot be read as marks: {why}")
        yield from _sheet(path, settings, settings.writeup)


def _heading(cell: str) -> tuple[str, float | None]:
    """Return a column's title, and the points that it is out of if it says."""
    match = _OUT_OF.fullmatch(folded(unguarded(plain_cell(cell))))
    assert match  # it matches any text
    return match["title"], float(match["points"]) if match["points"] else None


def _sheet(path: Path, settings: Settings, writeup: WriteupRule) -> Iterator[SheetRow]:
    """Yield the rows of one sheet, skipping blank rows and repeats of the header."""
    known = {_heading(column)[0] for column in sheet_columns(settings, writeup)}

    def rating(cells: list[str]) -> int:
        titles = {_heading(cell)[0] for cell in cells}
        return len(titles & known) if "student" in titles else 0

    first, table, delimiter = read_table(read_sheet(path)[0], path, rating)
    if not table:
        raise KitError(f"{path} has no header row with a `student` column")
    header = [_heading(cell)[0] for cell in table[0]]
    _check_header(header, known, writeup, path)
    stated = dict(map(_heading, table[0]))
    out_of = {row.title: n for row in writeup.rows if (n := stated[folded(row.title)]) is not None}
    for line, cells in enumerate(table[1:], first + 1):
        if not any(cells) or cells == table[0]:
            continue
        with errors_at(f"{path} row {line}"):
            check_width(cells, header, delimiter)
            values = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
            marking = _marking(values, out_of, settings, writeup)
            student = typed_cell(values["student"])
            yield SheetRow(f"{path} row {line}", path.stem, student, marking)


def _check_header(header: list[str], known: set[str], writeup: WriteupRule, path: Path) -> None:
    """Raise KitError if a row of the rubric has no column, or a column is unknown or repeated."""
    problems = [
        f"it lacks {row.title!r}" for row in writeup.rows if folded(row.title) not in header
    ]
    for title in filter(None, header):
        if header.count(title) > 1 or not (title in known or title.startswith("discusses ")):
            problems.append(f"{title!r} is unknown or repeated")
    if problems:
        raise KitError(f"{path}: its columns are not the rubric's: {problems[0]}")


def _marking(
    values: dict[str, str], out_of: dict[str, float], settings: Settings, writeup: WriteupRule
) -> Marking:
    """Return the Marking in one row, whose cells are given by their columns' titles."""
    cells = {title: typed_cell(cell) for title, cell in values.items()}
    marks = {row.title: cells[folded(row.title)] for row in writeup.rows}
    answers = {
        group.name: cells.get(folded(f"discusses {group.name}")) for group in settings.groups
    }
    # The pages put a letter before these two, so that a spreadsheet leaves them alone.
    version, edited = cells.get("version", ""), cells.get("edited", "")
    if not re.fullmatch(r"(v[0-9a-f]{16})?,(t[0-9]{1,15})?", f"{version},{edited}", re.I):
        raise KitError("`version` or `edited` has been changed: restore it, or leave it blank")
    return Marking(
        {title: read_points(cell) for title, cell in marks.items() if cell},
        {group: read_yes_or_no(answer) for group, answer in answers.items() if answer},
        unguarded(values.get("comment", "")),
        cells.get("marker", ""),
        version[1:].lower(),
        int(edited[1:] or 0),
        out_of if len(out_of) == len(marks) else {},
        tuple(group for group, answer in answers.items() if answer == ""),
    )
