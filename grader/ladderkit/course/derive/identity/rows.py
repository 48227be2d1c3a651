"""Merge the rows that are about one person, and catch a row that may be meant for another."""

import difflib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ladderkit.course.derive.identity.handles import TIERS
from ladderkit.course.derive.identity.people import People, Person, RosterLine, could_be
from ladderkit.course.derive.identity.records import is_a_placeholder, was_written_for
from ladderkit.course.names import bare_words
from ladderkit.course.roster.columns import ALIKE
from ladderkit.course.roster.roster import Row
from ladderkit.errors import KitError

MOST_COMPARED = 20
_COLUMNS = vars(Row()).keys() - {"name"}


def merged_row(person: Person) -> Row:
    """Merge all of a person's rows into one.

    Raises KitError, naming both rows, if two disagree or are in the same roster.
    """
    lines = [line for line in person.lines if not is_a_placeholder(line, person)]
    lines.sort(key=lambda line: (bool(line.roster.system), line.roster.path, line.number))
    said: dict[str, RosterLine] = {}
    for first, second in itertools.pairwise(lines):
        if first.roster is second.roster:
            raise KitError(f"{second}: {second.typed!r} is also in row {first.number}")
    for line in lines:
        for column in sorted(_COLUMNS & line.values.keys()):
            other, value = said.setdefault(column, line), line.values[column]
            if other.values[column] != value:
                raise KitError(
                    f"{other} and {line} disagree on `{column}`: {other.values[column]} and {value}"
                )
    # A name that only repeats the download's must not hide the fuller one in a gradebook.
    downloads = {"", *(entry.name for _, entry in person.entries)}
    names = (line.values.get("name", "").removeprefix("'") for line in lines)
    name = next((name for name in names if name not in downloads), "")
    return Row(name, **{column: line.values[column] for column, line in said.items()})


def rows_about(person: Person) -> list[str]:
    """Return the file and number of each roster row about this person, except placeholders."""
    lines = (line for line in person.lines if not is_a_placeholder(line, person))
    return [f"{line.roster.path.name} row {line.number}" for line in lines]


def check_unmatched(people: People) -> Iterator[tuple[Person, Person]]:
    """Check each person who is only on a roster. Such a person is missing, unless a row is wrong.

    Yield each whose row may be meant for someone with work, paired with that someone. Raises
    KitError for a row that is surely wrong.
    """
    with_work = [person for person in people.all if person.entries and not person.is_a_group]
    near = NearMisses(with_work)
    for person in (person for person in people.all if not person.entries):
        line = next((line for line in person.lines if line.says_something), person.lines[0])
        if not person.is_on_a_list:
            _refuse_a_known_name(person, line, people)
        row = person.row
        if person.is_on_a_list and row.writeup is None and not row.adjust:
            continue
        close = near.closest(line.typed) if line.says_something else None
        if problem := _why_unknown(row, line, close, with_work):
            raise KitError(f"{line}: {problem}{_about_encoding(line)}")
        # A row of their own shows that `close` is someone else, unless grading wrote that row.
        if close and all(was_written_for(other, close) for other in _lines_beside(line, close)):
            yield person, close


def _refuse_a_known_name(person: Person, line: RosterLine, people: People) -> None:
    """Raise KitError if this row, which matched nobody, has a name that others answer to."""
    for tier in TIERS:
        asked = (handle for handle in person.handles.asks if handle[0] == tier)
        others = {other for handle in asked for other in people.answering(handle)} - {person}
        twins = [twin for other in others for twin in _lines_beside(line, other)]
        if len(others) == 1 and twins:
            first, second = sorted((twins[-1], line), key=lambda line: line.number)
            raise KitError(f"{second}: {second.typed!r} is also in row {first.number}")
        if others:
            raise KitError(f"{line}: {could_be(line.typed, others)}")


def _lines_beside(line: RosterLine, person: Person) -> list[RosterLine]:
    """Return the person's rows in the same roster as `line`."""
    return [other for other in person.lines if other.roster is line.roster]


def _why_unknown(
    row: Row, line: RosterLine, close: Person | None, with_work: Sequence[Person]
) -> str:
    """Return why a row that matches nobody is an error, or "" if it may stand."""
    unknown = f"unknown student {line.typed!r}"
    if close and not _lines_beside(line, close):
        return f"{unknown}; did you mean {close.id!r}? If not, give {close.id!r} a row too"
    if line.roster.encoding and line.says_something and not line.typed.isascii():
        return unknown
    if row.team or row.group:
        return ""
    if row.submitted or row.writeup is not None or row.adjust:
        return f"{unknown}: the row has a time or a mark, but no submission has that name"
    if row.due or row.slip_days:
        unlisted = (p for p in with_work if not (p.is_on_a_list or _lines_beside(line, p)))
        if example := next(unlisted, None):
            return (
                f"{unknown} has an extension. Correct the name or, if they have handed nothing "
                f"in, clear the extension or give a row to everyone (such as {example.id!r})"
            )
    return ""


def _about_encoding(line: RosterLine) -> str:
    if not line.roster.encoding or line.typed.isascii():
        return ""
    return (
        f". The file is not UTF-8, and was read as {line.roster.encoding}: if that has garbled "
        'the name, save it as "CSV UTF-8"'
    )


class NearMisses:
    """Finds a name that is nearly someone's. Names that differ in a digit are classmates'."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._buckets: dict[tuple[str, ...], list[tuple[str, Person]]] = defaultdict(list)
        for person in people:
            names = {person.id, person.name, *(entry.name for _, entry in person.entries)}
            for form in sorted({form for name in names for form in _forms(name)}):
                for bucket in _buckets(form):
                    self._buckets[bucket].append((form, person))

    def closest(self, typed: str) -> Person | None:
        """Return the person whose name is most like this one, or None if none is close."""
        ratios = {
            (difflib.SequenceMatcher(None, name, form).ratio(), person.id): person
            for form in _forms(typed)
            for bucket in _buckets(form)
            for name, person in self._buckets[bucket][:MOST_COMPARED]
        }
        return ratios[max(ratios)] if ratios and max(ratios)[0] >= ALIKE else None


def _forms(name: str) -> set[str]:
    """Return the name without accents, both as it is and with its words in alphabetical order."""
    words = bare_words(name)
    return {" ".join(words), " ".join(sorted(words))}


def _buckets(name: str) -> Iterator[tuple[str, ...]]:
    """Yield the keys under which a name is indexed: its digits, with its start or its end."""
    digits = re.sub(r"\D", "", name)
    for width in (2, 5):  # one slip leaves one end of a name as it was
        yield from ((digits, "start", name[:width]), (digits, "end", name[-width:]))
