"""Tell what a roster's columns mean: our own, and those that course systems export."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

from ladderkit.course.names import ALIKE
from ladderkit.course.systems import COURSE_SYSTEMS, ID_COLUMNS
from ladderkit.course.systems.base import System, plain_title
from ladderkit.errors import KitError

COLUMNS = ("student", "name", "submitted", "due", "writeup", "adjust", "excused", "comment")
MORE_COLUMNS = ("team", "slip_days", "section", "score")
# The systems' ids that stand beside a full name under `Student`, and those that name a row alone.
IDS_BESIDE_A_NAME = {column for column, system in ID_COLUMNS.items() if system.has_a_student_column}
NAMING_IDS = ("username", "org_id", *(c for c in ID_COLUMNS if c not in IDS_BESIDE_A_NAME))
_NAMING_IN_A_SYSTEM = {"student", "name", "last_name", *NAMING_IDS}
_OWN = (*COLUMNS, *MORE_COLUMNS, "marker", *ID_COLUMNS, "format")
_SPELLINGS = {name.replace("_", ""): name for name in _OWN} | {
    "studentid": "student",
    "extension": "due",
    "duedate": "due",
    "adjustment": "adjust",
    "comments": "comment",
    "slipday": "slip_days",
    "firstname": "first_name",
    "lastname": "last_name",
    "email": "login",
    "orgdefinedid": "org_id",
    "username": "username",
    "id": "some_id",  # in a sheet of the instructor's own, it may be anybody's number
}


def normal(title: str) -> str:
    """Return a title with wide characters and odd or repeated spaces made ordinary."""
    return " ".join(unicodedata.normalize("NFKC", title).split())


def system_of(header: Sequence[str], below: Sequence[Sequence[str]] = ()) -> System | None:
    """Return the course system that exported this sheet, if any did."""
    titles = list(map(normal, header))
    return next((system for system in COURSE_SYSTEMS if system.wrote(titles, below)), None)


def header_rating(cells: list[str]) -> int:
    """Rate a row as a header: return how many known columns it has, or 0 if none names students."""
    system = system_of(cells)
    columns = set(filter(None, meanings(cells, system)))
    naming = _NAMING_IN_A_SYSTEM if system else {"student"}
    return len(columns) if columns & naming else 0


def meanings(header: Sequence[str], system: System | None) -> list[str | None]:
    """Return the column that each title stands for: "" for one to pass over, None if unknown."""

    def meaning(title: str) -> str | None:
        its_own = system.column(title) if system else None
        if its_own is not None:
            return its_own
        ours = _SPELLINGS.get(plain_title(title))
        return None if system and ours == "score" else ours

    return [meaning(normal(title)) for title in header]


def refuse_repeats(columns: Sequence[str | None]) -> None:
    """Raise KitError if two titles stand for the same column."""
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise KitError(f"two columns mean `{column}`")


def refuse_misspellings(header: Sequence[str], columns: Sequence[str | None]) -> None:
    """Raise KitError if an unknown title looks like a column that the sheet lacks.

    Otherwise, a misspelt column would silently drop every mark in it.
    """
    absent = [name for name in (*COLUMNS[2:], "slip_days") if name not in columns]
    for title, column in zip(header, columns, strict=True):
        if column is not None:
            continue
        words = [title.casefold(), *re.findall(r"[^\W_]+", title.casefold().replace("-", ""))]
        for word in words:
            if close := difflib.get_close_matches(word, absent, 1, ALIKE):
                raise KitError(f"unknown column {title!r}; did you mean `{close[0]}`?")
