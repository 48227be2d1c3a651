"""CSV as spreadsheets save it, and CSV that is safe for them to open."""

import csv
import io
import itertools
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
_YES = {"yes", "y", "true", "1", "x", "ex", "excused", "ja", "wahr", "oui", "vrai", "sí", "✓"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}
# A spreadsheet set to another separator begins a cell after a semicolon too.
_FORMULA = r"(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])"


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def unguarded(cell: str) -> str:
    """As it was before it was made safe."""
    return re.sub(f"(^|;)'{_FORMULA}", r"\1", cell)


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return re.sub(f"(^|;){_FORMULA}", r"\1'", printable(value.replace("\n", " ")))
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
            rows.append([cell.strip().strip("\u200b") for cell in row])
    except csv.Error as error:
        raise KitError(f"{path} row {at + len(rows) + 1}: check its quotes ({error})") from None
    return at + 1, rows, delimiter


def read_sheet(path: Path) -> tuple[str, str]:
    """Its text, and the legacy encoding that it was taken to be in, if any."""
    try:
        text, encoding = guess_text(path.read_bytes())
        return plain_text(text, str(path)).rstrip("\x1a"), encoding
    except OSError as error:
        raise KitError(f"cannot read {path}: {error.strerror}") from None
    except KitError as error:
        raise KitError(f"{error}: save it as CSV") from None


def plain_cell(cell: str) -> str:
    """A name, number or time without the odd spaces that pasting leaves in it."""
    return cell.replace("\u200b", "").replace("\xa0", " ").strip()


def check_width(cells: Sequence[str], header: Sequence[str], delimiter: str) -> None:
    """An unquoted 2,5 moves every later cell into the wrong column."""
    pairs = map(delimiter.join, itertools.pairwise(cells))
    split_number = any(re.fullmatch(r"[-+]?\d+,\d\d?", pair) for pair in pairs)
    if any(cells[len(header) :]) or (len(cells) > len(header) and split_number):
        raise KitError(f"it has more cells than the header; quote any that holds {delimiter!r}")


def read_points(text: str) -> float:
    plain = re.sub(r"^[−–]", "-", text.removeprefix("'")).replace(",", ".")
    # Three places would be 1.250 or 1,250: a fraction to some, and thousands to others.
    if not re.fullmatch(r"[-+]?(\d{1,4}(\.\d{0,2})?|\.\d\d?)", plain):
        raise KitError(f"{text!r} is not a number of points, with at most two decimal places")
    return float(plain)


def read_yes_or_no(text: str) -> bool:
    if text.casefold() not in _YES | _NO:
        raise KitError(f"{text!r} is neither yes nor no")
    return text.casefold() in _YES
