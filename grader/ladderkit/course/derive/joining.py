"""Join the downloads' accounts and the rosters' rows into people, wherever that is certain.

A system's own id is certain. So is a login, number or name that exactly one person answers to, if
nothing else points to another. whose.py asks about what is left.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.course.derive.people import (
    TYPED_IDS,
    Label,
    People,
    Person,
    RosterLine,
    id_label,
    login_label,
    name_labels,
    names_on,
    typed_labels,
)
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import folded, student_id, told_apart
from ladderkit.course.roster.roster import Roster, Row
from ladderkit.course.store.record import Account, Download
from ladderkit.course.systems import ID_COLUMNS
from ladderkit.course.systems.base import LOGIN, ORG, SIS, USERNAME
from ladderkit.errors import KitError

_KINDS_OF_ID = {
    **{column: system.name for column, system in ID_COLUMNS.items()},
    "sis_id": SIS,
    "org_id": ORG,
    "username": USERNAME,
}
_MAY_DIFFER = (FOLDERS, LOGIN, SIS)  # one person may have two of these, or mistype one
_MERGED_COLUMNS = vars(Row()).keys() - {"name"}


def roster_lines(rosters: Sequence[Roster]) -> list[RosterLine]:
    """Return every row of the rosters, those of course systems first."""
    lines = []
    for roster in sorted(rosters, key=lambda roster: not roster.system):
        for number, values in roster.rows.items():
            ids = {kind: values[name] for name, kind in _KINDS_OF_ID.items() if values.get(name)}
            lines.append(RosterLine(roster, number, values, ids))
    return lines


def from_downloads(downloads: Sequence[Download]) -> list[Person]:
    """Return one person for each account in the downloads. Each keeps the id that it had first."""
    people: dict[tuple[str, str], Person] = {}
    taken: set[str] = set()
    for number, account in _accounts(downloads):
        own_id = next(iter(account.ids.items()))
        if own_id not in people:
            is_taken = folded(account.id) in taken
            people[own_id] = Person(told_apart(account.id, [own_id]) if is_taken else account.id)
            taken.add(folded(people[own_id].id))
        people[own_id].ids |= account.ids
        people[own_id].accounts.append((number, account))
    return list(people.values())


def _accounts(downloads: Sequence[Download]) -> Iterator[tuple[int, Account]]:
    """Return each account with its download's number, except those later shown to be misread."""
    misread: set[str] = set()
    accounts = []
    for number, download in reversed(list(enumerate(downloads))):
        if not download.is_withdrawn:
            accounts += [(number, a) for a in reversed(download.accounts) if a.id not in misread]
            misread |= {name for a in download.accounts for name in a.misread_as if name != a.id}
    return reversed(accounts)


def with_lines(people: Sequence[Person], lines: Sequence[RosterLine]) -> list[Person]:
    """Give each row to the person whose id it has, or else to a new person. Return everyone.

    Raises KitError if a row has the ids of two people who both have work.
    """
    downloaded, everyone = People(people), dict.fromkeys(people)
    # A student may have typed their own number, so that alone gives nobody a row.
    by_id = {pair: person for person in people for pair in person.ids.items() if pair[0] != SIS}
    uses = Counter((line.roster.path, line.typed) for line in lines)
    for line in lines:
        is_repeated = uses[line.roster.path, line.typed] > 1 and line.ids
        named = None if line.roster.system or is_repeated else downloaded.exactly(line.typed)
        with_its_ids = {by_id[pair]: pair[1] for pair in line.ids.items() if pair in by_id}
        person = named or next(iter(with_its_ids), Person())
        for other, shared_id in with_its_ids.items():
            if other is not person:
                _join_by_id(person, other, shared_id, line)
                del everyone[other]
        _give_line(person, line)
        everyone[person] = None
        by_id |= {pair: person for own in person.lines for pair in own.ids.items()}
    return list(everyone)


def _join_by_id(person: Person, other: Person, shared_id: str, line: RosterLine) -> None:
    """Merge two people whom one row names. Raises KitError if they cannot be one."""
    if person.accounts and other.accounts:
        raise KitError(f"{line}: {line.typed!r} has the id {shared_id}, which is also {other.id}'s")
    _require_same_ids(person, other.ids, line)
    absorb(person, other)


def _give_line(person: Person, line: RosterLine) -> None:
    _require_same_ids(person, line.ids, line)
    person.lines.append(line)
    person.ids |= line.ids
    if login := line.values.get("login"):
        person.ids.setdefault(LOGIN, login)


def _require_same_ids(person: Person, ids: dict[str, str], line: RosterLine) -> None:
    """Raise KitError if a row would give a person a second id in one system."""
    for kind, value in ids.items():
        if person.ids.get(kind, value) != value and kind not in _MAY_DIFFER:
            who = person.id or person.lines[0].typed
            raise KitError(f"{line}: {who} has the {kind} id {person.ids[kind]}, and not {value}")


def absorb(person: Person, other: Person) -> None:
    """Merge `other` into `person`, who takes the id of whichever came first in a download."""
    having = [p for p in (person, other) if p.accounts]
    firsts = sorted((p.accounts[0][0], p.systems == {FOLDERS}, p.id) for p in having)
    person.id = firsts[0][2] if firsts else ""
    # A roster's student number is the registrar's, where a download's was typed by the student.
    person.ids = other.ids | person.ids if person.is_listed else person.ids | other.ids
    person.accounts = sorted(person.accounts + other.accounts, key=lambda pair: pair[0])
    person.lines += other.lines


def is_a_placeholder(line: RosterLine, person: Person) -> bool:
    """Say whether grading wrote this row for the person, and nobody has added anything to it."""
    names = {name for _, a in person.accounts for name in (a.name, *a.misread_as)}
    is_ours = line.roster.is_the_folders and line.name in names
    return is_ours and not (line.ids or line.says)


def rosters_of(person: Person) -> set[object]:
    """Return the rosters in which the staff, or a course system, gave this person a row."""
    return {line.roster.path for line in person.lines if not is_a_placeholder(line, person)}


def can_be_one(a: Person, b: Person) -> bool:
    """Say whether nothing rules out that these two are one person."""
    for kind in a.ids.keys() & b.ids.keys():
        if kind not in _MAY_DIFFER and a.ids[kind] != b.ids[kind]:
            return False
    if a.is_a_group or b.is_a_group or rosters_of(a) & rosters_of(b):
        return False
    return a.systems != {FOLDERS} or b.systems != {FOLDERS} or a.is_listed or b.is_listed


def _clues(person: Person) -> Iterator[set[Label]]:
    """Yield each thing that came with this person and could name them, as its labels."""
    for kind, value in person.ids.items():
        if kind == FOLDERS:
            yield typed_labels(value)
        elif kind in TYPED_IDS:
            yield {login_label(value)}
    for _, account in person.accounts[-1:]:
        if account.system != FOLDERS:
            yield {label for name in names_on(account) for label in name_labels(name)}
    for line in person.lines if not person.accounts else ():
        yield name_labels(line.typed) if line.roster.system else typed_labels(line.typed)
        yield name_labels(line.values.get("name", ""))
        yield {id_label(line.values.get("some_id", ""))}


def pointed_to(person: Person, among: People) -> tuple[Person | None, set[Person]]:
    """Return whom this person surely is, if anyone, and all those to whom anything points."""

    def answering(labels: set[Label]) -> set[Person]:
        return {other for other in among.answering(labels) if can_be_one(person, other)}

    hits = list(filter(None, map(answering, _clues(person))))
    # What stands before the @ of an address can cast doubt, but is too weak to settle any.
    addresses = (value for value in person.ids.values() if "@" in value)
    hints = [answering({login_label(address.partition("@")[0])}) for address in addresses]
    common = set.intersection(*hits, *filter(None, hints)) if hits else set()
    sure = common.pop() if len(common) == 1 else None
    return sure, set().union(*hits, *hints)


def join_certain(people: Sequence[Person]) -> tuple[list[Person], dict[Person, set[Person]]]:
    """Merge those who are surely one. Return who is left, and whom else each of them may be."""
    batches: dict[tuple[int, object], list[Person]] = defaultdict(list)
    for person in people:
        batches[_batch_of(person)].append(person)
    joined: list[Person] = []
    unsure: dict[Person, set[Person]] = {}
    for _, batch in sorted(batches.items(), key=lambda item: item[0][0]):
        among = People(joined)
        found = {person: pointed_to(person, among) for person in batch}
        claims = Counter(_claim(person, sure) for person, (sure, _) in found.items())
        for person, (sure, possible) in found.items():
            if sure and claims[_claim(person, sure)] == 1:
                absorb(sure, person)
            else:
                joined.append(person)
                unsure[person] = possible
    return joined, unsure


def _batch_of(person: Person) -> tuple[int, object]:
    """Return when a person is looked for among those before, and with which others."""
    if person.is_listed:
        return (0, "") if person.accounts else (1, person.lines[0].roster.path)
    if person.accounts:
        system = person.accounts[0][1].system
        return (3 if system == FOLDERS else 2), system
    return 4, person.lines[0].roster.path


def _claim(person: Person, other: Person | None) -> object:
    """Return what two claims to be `other` share if they cannot both be right."""
    came_by_itself = person.systems == {FOLDERS}
    return other, person.accounts[0][0] if came_by_itself else None


def finish(people: Sequence[Person]) -> People:
    """Merge each person's rows, give an id to those with no work, and return them all in order."""
    wanted = {}
    for person in people:
        person.row = _merged_row(person)
        person.team = person.row.team or person.team
        lines = sorted(person.lines, key=lambda line: (not line.roster.system, not line.ids))
        wanted[person] = person.id or student_id(lines[0].typed)
    uses = Counter(map(folded, wanted.values()))
    for person in (person for person in people if not person.id):
        ending = ""
        if uses[folded(wanted[person])] > 1:
            ending = f"_{own_number(person) or person.lines[0].number}"
        person.id = student_id(wanted[person] + ending)
    return People(sorted(people, key=lambda person: (folded(person.id), person.id)))


def own_number(person: Person) -> str:
    """Return the id that a roster gives this person, or "" if none does."""
    ids = sorted(pair for line in person.lines for pair in line.ids.items())
    return ids[0][1] if ids else ""


def _merged_row(person: Person) -> Row:
    """Merge all of a person's rows. Raises KitError, naming both rows, if two disagree."""
    lines = [line for line in person.lines if not is_a_placeholder(line, person)]
    lines.sort(key=lambda line: (bool(line.roster.system), line.roster.path, line.number))
    said: dict[str, RosterLine] = {}
    for line in lines:
        twin = next(other for other in lines if other.roster is line.roster)
        if twin is not line:
            raise line.repeats(twin)
        for column in sorted(_MERGED_COLUMNS & line.values.keys()):
            other, value = said.setdefault(column, line), line.values[column]
            if other.values[column] != value and column != "system_section":
                raise KitError(
                    f"{other} and {line} disagree on `{column}`: {other.values[column]} and {value}"
                )
    # A name that only repeats the download's must not hide the fuller one in a gradebook.
    downloads = {"", *(account.name for _, account in person.accounts)}
    names = (line.name for line in lines)
    row = Row(**{column: line.values[column] for column, line in said.items()})
    return replace(row, name=next((name for name in names if name not in downloads), ""))
