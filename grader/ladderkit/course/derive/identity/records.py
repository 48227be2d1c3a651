"""Make a person of each record, and join the records that share an id.

A record is a student's entry in a download, or a row of a roster. Those that share only a name
are joined afterwards, in names.py.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ladderkit.course.derive.identity.handles import canvas_forms, typed
from ladderkit.course.derive.identity.people import People, Person, RosterLine
from ladderkit.course.intake.students import FOLDERS, Student
from ladderkit.course.names import bare_words, folded, looks_like_a_group, told_apart
from ladderkit.course.roster.roster import Roster
from ladderkit.course.store.evidence import Download
from ladderkit.course.systems.base import LOGIN, ORG, SIS, USERNAME
from ladderkit.errors import KitError

GROUP = "Moodle's group"
_ID_COLUMNS = {
    "canvas_id": "Canvas",
    "moodle_id": "Moodle",
    "sis_id": SIS,
    "org_id": ORG,
    "username": USERNAME,
}
_TYPED_BY_PEOPLE = (SIS, LOGIN, ORG, USERNAME, "Gradescope", FOLDERS)


def one_student_key(entry: Student) -> str:
    """Return the key of the doubt whose acceptance makes a group-like entry one student's."""
    return f"student\t{entry.id}"


def roster_lines(rosters: Sequence[Roster], downloads: Sequence[Download]) -> list[RosterLine]:
    """Return every row of the rosters, each with the ids that it gives.

    A column called ID counts as Canvas's if it and the downloads from Canvas mostly agree.
    """
    entries = (entry for download in downloads for entry in download.students)
    from_canvas = {entry.ids["Canvas"] for entry in entries if "Canvas" in entry.ids}
    lines = []
    for roster in rosters:
        columns = _ID_COLUMNS
        numbers = {row["some_id"] for row in roster.rows.values() if row.get("some_id")}
        if 2 * len(numbers & from_canvas) >= min(len(numbers), len(from_canvas)) > 0:
            columns = {"some_id": "Canvas"} | columns
        for number, values in roster.rows.items():
            ids = {kind: values[column] for column, kind in columns.items() if values.get(column)}
            lines.append(RosterLine(roster, number, values, ids))
    return lines


def from_downloads(
    downloads: Sequence[Download], lines: Sequence[RosterLine], accepted: Collection[str]
) -> list[Person]:
    """Return one person for each id in the downloads. Each keeps the id that they had first."""
    groups = _MoodleGroups(lines, accepted)
    people: list[Person] = []
    by_id: dict[tuple[str, str], Person] = {}
    taken: set[str] = set()
    for number, entry in _entries(downloads):
        if _has_anothers_number(entry, by_id):
            entry = replace(entry, ids={k: v for k, v in entry.ids.items() if k != SIS})
        is_a_group = groups.is_a_group(entry)
        ids = {GROUP: entry.ids["Moodle"]} if is_a_group else entry.ids
        keys = [pair for pair in ids.items() if pair[0] != LOGIN]
        source = (entry.system, number)
        known = (by_id[key] for key in keys if key in by_id)
        person = next((person for person in known if source not in person.sources), None)
        if person is None:
            name = told_apart(entry.id, keys) if folded(entry.id) in taken else entry.id
            taken.add(folded(name))
            person = Person(name, is_a_group=is_a_group)
            people.append(person)
        by_id |= dict.fromkeys(keys, person)
        person.ids |= ids
        person.entries.append((number, entry))
        person.sources.add(source)
        _add_handles(person, entry)
    return people


def _has_anothers_number(entry: Student, by_id: Mapping[tuple[str, str], Person]) -> bool:
    """Say whether an entry's student number is that of someone with another account and name.

    Students type their own number, so it may be wrong.
    """
    owner = by_id.get((SIS, entry.ids.get(SIS, "")))
    account = entry.ids.get(entry.system)
    if owner is None or owner.ids.get(entry.system, account) == account:
        return False
    return sorted(bare_words(owner.name)) != sorted(bare_words(entry.name))


def _entries(downloads: Sequence[Download]) -> Iterator[tuple[int, Student]]:
    """Return each entry with its download's number, except those later shown to be misread."""
    misread: set[str] = set()
    entries = []
    for number, download in reversed(list(enumerate(downloads))):
        entries += [(number, s) for s in reversed(download.students) if s.id not in misread]
        misread |= {name for s in download.students for name in s.misread_as if name != s.id}
    return reversed(entries)


def _add_handles(person: Person, entry: Student) -> None:
    """Let a person be found by the names and ids in one of their entries."""
    handles = person.handles
    handles.add_id(person.id, asks=False)
    handles.add_id(entry.id, asks=False)
    if person.is_a_group:
        return
    handles.add_name(entry.name)
    for kind, value in entry.ids.items():
        handles.add_id(value, asks=kind in _TYPED_BY_PEOPLE)
    for alias in (*entry.aliases, *entry.misread_as):
        if "@" in alias:
            handles.add_login(alias)
        else:
            handles.add_id(alias, asks=False)
    if entry.system == "Moodle" and entry.aliases:
        handles.add_name(entry.aliases[0])


class _MoodleGroups:
    """Tells a Moodle group's entry from a student's.

    Moodle names a group's folder just as it does a student's, but with the group's own id.
    """

    def __init__(self, lines: Sequence[RosterLine], accepted: Collection[str]) -> None:
        teams = (line.values.get(column, "") for line in lines for column in ("team", "group"))
        self._teams = {tuple(bare_words(team)) for team in teams if team}
        self._participants = {(n.ids.get("Moodle"), *bare_words(n.typed)) for n in lines}
        self._accepted = accepted

    def is_a_group(self, entry: Student) -> bool:
        """Say whether the entry is named as a roster's team is, or else looks like a group's."""
        words = tuple(bare_words(entry.name))
        if entry.system != "Moodle" or entry.aliases:
            return False
        if (entry.ids["Moodle"], *words) in self._participants:
            return False
        is_suspect = looks_like_a_group(entry.name) and one_student_key(entry) not in self._accepted
        return words in self._teams or is_suspect


def with_lines(people: Sequence[Person], lines: Sequence[RosterLine]) -> list[Person]:
    """Give each row to the person whose id it has, or else to a new person. Return everyone.

    Raises KitError if a row has the ids of two people who both have work.
    """
    downloaded, everyone = People(people), list(people)
    by_id = {pair: person for person in people for pair in person.ids.items()}
    uses = Counter((line.roster.path, line.typed) for line in lines if line.ids)
    for line in sorted(lines, key=lambda line: (not line.roster.system, not line.ids)):
        # In an instructor's own roster, `student` may hold the id that grading gave to someone.
        may_be_an_id = not line.roster.system and uses[line.roster.path, line.typed] < 2
        named = downloaded.exactly(line.typed) if may_be_an_id else None
        id_of = {by_id[pair]: pair[1] for pair in line.ids.items() if pair in by_id}
        with_work = [person for person in (named, *id_of) if person and person.entries]
        for other in with_work:
            if other is not with_work[0]:
                problem = f"{line.typed!r} has the id {id_of[other]}, which is also {other.id}'s"
                raise KitError(f"{line}: {problem}")
        matches = [*with_work, *id_of]
        person = matches[0] if matches else Person()
        if not (person.entries or person.lines):
            everyone.append(person)
        for other in id_of:
            if other is not person:
                _require_same_ids(person, other.ids, line)
                everyone.remove(other)
                absorb(person, other)
                by_id = {pair: person if owner is other else owner for pair, owner in by_id.items()}
        _add_line(person, line, names_them=named is person)
        by_id |= dict.fromkeys(person.ids.items(), person)
    return everyone


def _require_same_ids(person: Person, ids: Mapping[str, str], line: RosterLine) -> None:
    """Raise KitError if a row would give a person a second id in one system."""
    for kind, value in ids.items():
        # A student number may be mistyped, and a student may have two logins.
        if person.ids.get(kind, value) != value and kind not in (SIS, LOGIN):
            who = person.id or person.lines[0].typed
            raise KitError(f"{line}: {who} has the {kind} id {person.ids[kind]}, and not {value}")


def _add_line(person: Person, line: RosterLine, names_them: bool) -> None:
    """Give a row to a person, with its ids and names. Raises KitError if an id conflicts.

    `names_them` says that the row's `student` cell is exactly this person's id.
    """
    _require_same_ids(person, line.ids, line)
    person.lines.append(line)
    person.ids |= line.ids
    if is_a_placeholder(line, person):
        return
    person.sources.add(line.roster.path)
    handles, name = person.handles, line.values.get("name", "")
    if line.ids or names_them:
        # Since a list with ids has the whole class, a name in it may be tried in any order.
        handles.add_name(name, in_any_order=bool(line.ids))
    if not names_them:
        if line.roster.system:
            handles.add_name(line.typed)
        else:
            handles.add(typed(line.typed))
    if login := line.values.get("login"):
        person.ids.setdefault(LOGIN, login)
        handles.add_login(login)
    for kind, value in line.ids.items():
        handles.add_id(value, asks=kind in _TYPED_BY_PEOPLE)
        # These are the ids that a download would give them, had they handed anything in.
        for form in (name, line.typed, *canvas_forms(name or line.typed)):
            handles.add_id(f"{form}_{value}", asks=False)


def was_written_for(line: RosterLine, person: Person) -> bool:
    """Say whether this is the row that grading wrote for the person in the folder's roster."""
    names = {name for _, entry in person.entries for name in (entry.name, *entry.misread_as)}
    # Grading writes ' before a name that a spreadsheet would take for a formula.
    return line.roster.is_the_folders and line.values.get("name", "").removeprefix("'") in names


def is_a_placeholder(line: RosterLine, person: Person) -> bool:
    """Say whether grading wrote this row for the person, and nobody has added anything to it."""
    return was_written_for(line, person) and not (line.ids or line.says_something)


def absorb(person: Person, other: Person) -> None:
    """Merge `other` into `person`, who takes the id of whichever came first in a download."""
    firsts = sorted(
        (p.entries[0][0], p.has_only_folders, p.id) for p in (person, other) if p.entries
    )
    person.id = firsts[0][2] if firsts else ""
    # A roster's student number is the registrar's, where a download's was typed by the student.
    if person.is_on_a_list:
        person.ids = other.ids | person.ids
    else:
        person.ids = person.ids | other.ids
    person.entries = sorted(person.entries + other.entries, key=lambda pair: pair[0])
    person.lines += other.lines
    person.handles.add(other.handles)
    person.sources |= other.sources
