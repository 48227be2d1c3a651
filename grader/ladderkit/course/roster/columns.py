"""What a roster's columns mean: our own, and those of the sheets that course systems export."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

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
}
_CANVAS = {"id": "canvas_id", "sisuserid": "sis_id", "sisloginid": "login"}
_MOODLE = {"identifier": "moodle_id", "fullname": "name", "emailaddress": "login", "group": "team"}
_NAME_PARTS = {"firstname": "first_name", "lastname": "last_name"}
_MOODLES_TIME = re.compile(r"last modified \(submission\)", re.I)
# An assignment or a total, whose title could be anything.
_GRADEBOOKS_OWN = re.compile(
    r".*(\(\d+\)|(Current|Final) (Score|Points|Grade)| Grade( <.*>)?|Feedback comments)",
    re.I | re.S,
)


def header_rating(cells: list[str]) -> int:
    """Above 0 if this row could be the header; the higher, the likelier."""
    columns = set(filter(None, meanings(cells)))
    can_name = columns & {"student", "last_name", "org_id"} or "identifier" in map(_plain, cells)
    return len(columns) if can_name or ("username" in columns and _is_brightspace(cells)) else 0


def meanings(header: Sequence[str], is_canvas: bool = False) -> list[str | None]:
    """`is_canvas` is for a sheet that is known to be Canvas's, which its header cannot prove."""
    header = [unicodedata.normalize("NFKC", title) for title in header]
    titles = set(map(_plain, header))
    is_canvas |= "id" in titles and bool(titles & {"sisuserid", "sisloginid"})
    is_moodle = "identifier" in titles and "student" not in titles
    known = _SPELLINGS | (_CANVAS if is_canvas else {}) | (_MOODLE if is_moodle else {})
    known |= _NAME_PARTS if is_canvas or _is_brightspace(header) else {}
    is_export = is_canvas or is_moodle or _is_brightspace(header)

    def meaning(title: str) -> str | None:
        if is_moodle and _MOODLES_TIME.fullmatch(title):
            return "submitted"
        if is_export and _GRADEBOOKS_OWN.fullmatch(title):
            return ""
        # In a sheet of the instructor's own, ID may be anybody's number for the student.
        return known.get(_plain(title)) or ("some_id" if _plain(title) == "id" else None)

    return list(map(meaning, header))


def check_header(header: Sequence[str], columns: Sequence[str | None]) -> None:
    """A misspelt column would silently drop every mark in it."""
    absent = [name for name in (*COLUMNS[2:], "slip_days") if name not in columns]
    for title, column in zip(header, columns, strict=True):
        if column and columns.count(column) > 1:
            raise KitError(f"two columns mean `{column}`")
        words = [title.casefold(), *re.findall(r"[^\W_]+", title.casefold().replace("-", ""))]
        for word in words if column is None else ():
            if close := difflib.get_close_matches(word, absent, 1, ALIKE):
                raise KitError(f"unknown column {title!r}; did you mean `{close[0]}`?")


def _is_brightspace(header: Sequence[str]) -> bool:
    return not {"orgdefinedid", "endoflineindicator"}.isdisjoint(map(_plain, header))


def _plain(title: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", title.casefold())
