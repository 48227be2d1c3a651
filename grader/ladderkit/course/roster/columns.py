"""What a roster's columns mean: our own, and those of the sheets that course systems export."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.course.systems.base import System, plain_title
from ladderkit.errors import KitError

COLUMNS = ("student", "name", "submitted", "due", "writeup", "adjust", "excused", "comment")
ALIKE = 0.8

_OWN = (*COLUMNS, "team", "slip_days", "marker", "canvas_id", "moodle_id", "format")
_SPELLINGS = {name.replace("_", ""): name for name in _OWN} | {
    "studentid": "student",
    "extension": "due",
    "duedate": "due",
    "adjustment": "adjust",
    "comments": "comment",
    "slipday": "slip_days",
    "orgdefinedid": "org_id",
    "username": "username",
    "id": "some_id",  # in a sheet of the instructor's own, it may be anybody's number
}


def normal(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title).split())


def system_of(header: Sequence[str], below: Sequence[Sequence[str]] = ()) -> System | None:
    """The course system that exported this sheet, if any did."""
    titles = list(map(normal, header))
    return next((system for system in COURSE_SYSTEMS if system.wrote(titles, below)), None)


def header_rating(cells: list[str]) -> int:
    """Above 0 if this row could be the header; the higher, the likelier."""
    system = system_of(cells)
    columns = set(filter(None, meanings(cells, system)))
    naming = {"student", "last_name", "org_id", "moodle_id", "username"} if system else {"student"}
    return len(columns) if columns & naming else 0


def meanings(header: Sequence[str], system: System | None) -> list[str | None]:
    """The column that each title stands for: "" for a system's own, and None if it is unknown."""

    def meaning(title: str) -> str | None:
        its_own = system.column(title) if system else None
        return _SPELLINGS.get(plain_title(title)) if its_own is None else its_own

    return [meaning(normal(title)) for title in header]


def refuse_repeats(columns: Sequence[str | None]) -> None:
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise KitError(f"two columns mean `{column}`")


def refuse_misspellings(header: Sequence[str], columns: Sequence[str | None]) -> None:
    """A misspelt column would silently drop every mark in it."""
    absent = [name for name in (*COLUMNS[2:], "slip_days") if name not in columns]
    for title, column in zip(header, columns, strict=True):
        words = [title.casefold(), *re.findall(r"[^\W_]+", title.casefold().replace("-", ""))]
        for word in words if column is None else ():
            if close := difflib.get_close_matches(word, absent, 1, ALIKE):
                raise KitError(f"unknown column {title!r}; did you mean `{close[0]}`?")
