"""CSV as spreadsheets save it, and CSV that is safe for them to open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ladderkit.course.encoding import guess_text
from ladderkit.errors import KitError
from ladderkit.text import plain_text, printable

Cell = str | float | None
Rows = list[list[str]]

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
# A spreadsheet set to another separator begins a cell after a semicolon too.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub(r"\1'", printable(value.replace("\n", " ")))
    return "" if value is None else number(value)


def read_table(text: str, path: Path, rate: Callable[[list[str]], int]) -> tuple[int, Rows, str]:
    """The header's row number, the rows from it on, and the delimiter.

    The header is the row that `rate` scores highest. With no score above 0 there are no rows.
    """
    text = re.sub(r'(?i)^"?sep=."?$', "", text, count=1, flags=re.M)
    best, at, delimiter = 0, 0, ","
    for candidate in _DELIMITERS:
        for index, line in enumerate(text.split("\n")[:_HEADER_WITHIN]):
            score = rate(next(csv.reader([line[:5000]], delimiter=candidate), []))
            if score > best:
                best, at, delimiter = score, index, candidate
    if not best:
        return 0, [], delimiter
    body = io.StringIO(text.split("\n", at)[-1])
    rows: Rows = []
    try:
        for row in csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True):
            rows.append([cell.strip() for cell in row])
    except csv.Error as error:
        raise KitError(f"{path} row {at + len(rows) + 1}: check its quotes ({error})") from None
    return at + 1, rows, delimiter


def read_sheet(path: Path) -> tuple[str, str]:
    """Its text, and the legacy encoding that it was taken to be in, if any."""
    try:
        text, encoding = guess_text(path.read_bytes())
        return plain_text(text, str(path)).replace("\u200b", "").rstrip("\x1a"), encoding
    except OSError as error:
        raise KitError(f"cannot read {path}: {error.strerror}") from None
    except KitError as error:
        raise KitError(f"{error}: save it as CSV") from None
