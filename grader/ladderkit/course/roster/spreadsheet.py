"""Read CSV as spreadsheets save it, and write CSV that is safe for them to open."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ladderkit.errors import KitError
from ladderkit.limits import MB, read_file
from ladderkit.staff_files import guess_text
from ladderkit.text import printable

Cell = str | float | None
Rows = list[list[str]]

MAX_SHEET_BYTES = 16 * MB
MAX_ROWS = 20_000
MAX_COLUMNS = 5000

_OLDER_ENCODINGS = {"windows-1252": "Windows-1252", "macroman": "Mac Roman"}
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_EMPTY: list[str] = []  # shared by all empty rows
_YES = {"yes", "y", "true", "1", "x", "ex", "excused", "ja", "wahr", "oui", "vrai", "sí", "✓"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}
# What begins a formula. It is looked for after a semicolon too, since a spreadsheet that is set to
# that separator begins a cell there.
_FORMULA = r"(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])"


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """Return the rows as CSV, with a `'` before any text that could be taken for a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def number(value: float) -> str:
    """Return a number as text, with at most two decimal places and no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def unguarded(cell: str) -> str:
    """Return a cell without the `'` that `csv_text` puts before what looks like a formula."""
    return re.sub(f"(^|;)'{_FORMULA}", r"\1", cell)


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return re.sub(f"(^|;){_FORMULA}", r"\1'", printable(value.replace("\n", " ")))
    return "" if value is None else number(value)


def read_table(text: str, path: Path, rate: Callable[[list[str]], int]) -> tuple[int, Rows, str]:
    """Find a sheet's header. Return its row number, the rows from it on, and the delimiter.

    The header is the row that `rate` scores highest. With no score above 0 there are no rows.
    """
    text = re.sub(r'(?i)^"?sep=."?$', "", text, count=1, flags=re.M)
    best, at, delimiter = 0, 0, ","
    for candidate in _DELIMITERS:
        for index, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]):
            score = rate(next(csv.reader([line[:5000]], delimiter=candidate), []))
            if score > best:
                best, at, delimiter = score, index, candidate
    if not best:
        return 0, [], delimiter
    body = io.StringIO(text.split("\n", at)[-1])
    rows: Rows = []
    filled = 0  # a spreadsheet may save a million empty rows below the last
    try:
        for row in csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True):
            filled += any(row)
            if filled > MAX_ROWS or len(row) > MAX_COLUMNS:
                raise KitError(
                    f"{path} is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns"
                )
            rows.append([cell.strip().strip("\u200b") for cell in row] if any(row) else _EMPTY)
    except csv.Error as error:
        raise KitError(f"{path} row {at + len(rows) + 1}: check its quotes ({error})") from None
    return at + 1, rows, delimiter


@contextlib.contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Put a place, such as a file and a row, before the message of any KitError."""
    try:
        yield
    except KitError as error:
        raise KitError(f"{place}: {error}") from None


def typed_cell(cell: str) -> str:
    """Return a cell of a sheet that we wrote, without its guard or any odd spaces."""
    return plain_cell(unguarded(cell))


def sheet_bytes(path: Path) -> bytes:
    """Return the content of a sheet. Raises KitError if it is unreadable or too large."""
    try:
        return read_file(path, MAX_SHEET_BYTES)
    except OSError as error:
        raise KitError(f"cannot read {path}: {error.strerror}") from None


def read_sheet(path: Path, content: bytes | None = None) -> tuple[str, str]:
    """Return a sheet's text, and the older encoding that it was taken to be in, if any."""
    content = sheet_bytes(path) if content is None else content
    try:
        text, encoding = guess_text(content, str(path))
    except KitError as error:
        raise KitError(f"{error}: save it as CSV") from None
    return text.rstrip("\x1a"), _OLDER_ENCODINGS.get(encoding, "")


def plain_cell(cell: str) -> str:
    """Return a name, number or time without the odd spaces that pasting leaves in it."""
    return cell.replace("\u200b", "").replace("\xa0", " ").strip()


def check_width(cells: Sequence[str], header: Sequence[str], delimiter: str) -> None:
    """Raise KitError if a row has more cells than the header.

    An unquoted 2,5 moves every later cell into the wrong column. So empty extra cells are allowed
    only if no two cells look like the halves of such a number.
    """
    pairs = map(delimiter.join, itertools.pairwise(cells))
    split_number = any(re.fullmatch(r"[-+]?\d+,\d\d?", pair) for pair in pairs)
    if any(cells[len(header) :]) or (len(cells) > len(header) and split_number):
        raise KitError(f"it has more cells than the header; quote any that holds {delimiter!r}")


def read_points(text: str) -> float:
    """Return the points in a cell, which may have a decimal comma, or raise KitError."""
    plain = re.sub(r"^[−–]", "-", text.removeprefix("'")).replace(",", ".")
    # Three places would be 1.250 or 1,250: a fraction to some, and thousands to others.
    if not re.fullmatch(r"[-+]?(\d{1,4}(\.\d{0,2})?|\.\d\d?)", plain):
        raise KitError(f"{text!r} is not a number of points, with at most two decimal places")
    return float(plain)


def read_yes_or_no(text: str) -> bool:
    """Say whether a cell means yes, in one of a few languages. Raise KitError if it is neither."""
    if text.casefold() not in _YES | _NO:
        raise KitError(f"{text!r} is neither yes nor no")
    return text.casefold() in _YES
