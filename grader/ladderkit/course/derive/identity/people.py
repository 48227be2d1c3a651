"""Describe a person, and find one by whatever people and systems call them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ladderkit.course.derive.identity.handles import TIERS, Handle, Handles, typed
from ladderkit.course.intake.students import FOLDERS, Student
from ladderkit.course.names import listed, student_id
from ladderkit.course.roster.roster import Roster, Row
from ladderkit.course.systems.base import Values
from ladderkit.errors import KitError


@dataclass(frozen=True, eq=False)
class RosterLine:
    """One row of a roster, with its place and the ids that it gives."""

    roster: Roster
    number: int
    values: Values
    ids: dict[str, str]

    def __str__(self) -> str:
        return f"{self.roster.path} row {self.number}"

    @property
    def typed(self) -> str:
        """Return the row's `student` cell."""
        return str(self.values["student"])

    @property
    def says_something(self) -> bool:
        """Say whether the row holds more than who the student is."""
        cells = map(self.values.get, _SAYINGS)
        return any(cell is not None and cell is not False for cell in cells)  # a mark of 0 counts


_SAYINGS = vars(Row()).keys() - {"name", "usual_due"}


@dataclass(eq=False)
class Person:
    """One member of the class, with all the entries and roster rows that are about them."""

    id: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by the system that gave each
    entries: list[tuple[int, Student]] = field(default_factory=list)  # by number of download
    lines: list[RosterLine] = field(default_factory=list)
    handles: Handles = field(default_factory=Handles)
    # The downloads and rosters that list them. Two who are listed in the same one are two people.
    sources: set[object] = field(default_factory=set)
    row: Row = field(default_factory=Row)  # all of their lines, merged
    is_a_group: bool = False  # a team's work, which Moodle files under no member

    @property
    def name(self) -> str:
        """Return the roster's name for them, or else the latest that a download gave.

        A course system's name comes before a folder's. Without either, it is their row's `student`.
        """
        if self.row.name:
            return self.row.name
        entries = sorted(self.entries, key=lambda pair: (pair[1].system != FOLDERS, pair[0]))
        return entries[-1][1].name if entries else self.lines[0].typed

    @property
    def has_only_folders(self) -> bool:
        """Say whether the name of a folder is their only id."""
        return self.ids.keys() == {FOLDERS}

    @property
    def is_on_a_list(self) -> bool:
        """Say whether a roster gives them an id, which leaves no doubt that they exist."""
        return any(line.ids for line in self.lines)


class People:
    """An index of people by their ids and names.

    Every look-up takes a fixed time, so that the work on a class is linear.
    """

    def __init__(self, people: Iterable[Person]) -> None:
        self.all = list(people)
        self._exactly: dict[str, Person] = {}
        self._answering: dict[Handle, list[Person]] = defaultdict(list)
        for person in self.all:
            for _, entry in person.entries:
                self._exactly |= dict.fromkeys(_exact_names(entry), person)
            for handle in person.handles.answers:
                self._answering[handle].append(person)
        self._exactly |= {person.id: person for person in self.all if person.id}

    def exactly(self, name: str) -> Person | None:
        """Return the person with just this id, or whose folder has just this name, if any."""
        return self._exactly.get(name) or self._exactly.get(student_id(name))

    def answering(self, handle: Handle) -> list[Person]:
        """Return everyone who answers to a handle."""
        return self._answering.get(handle, [])

    def called(self, name: str) -> list[Person]:
        """Return everyone who answers to this name, in the surest way that anyone does."""
        if person := self.exactly(name):
            return [person]
        asks = typed(name).asks
        for tier in TIERS:
            found = {p for handle in asks if handle[0] == tier for p in self.answering(handle)}
            if found:
                return sorted(found, key=lambda person: person.id)
        return []

    def find(self, name: str) -> Person | None:
        """Return the one person who is called this, if any. Raises KitError if several are."""
        found = self.called(name)
        if len(found) > 1:
            raise KitError(could_be(name, found))
        return found[0] if found else None

    def known(self, student: str) -> Person | None:
        """Return the person behind an id that an earlier run stored, if exactly one fits."""
        found = self.called(student)
        return found[0] if len(found) == 1 else None


def _exact_names(entry: Student) -> tuple[str, ...]:
    return (entry.name,) if entry.system == FOLDERS else entry.misread_as


def could_be(name: str, people: Iterable[Person]) -> str:
    """Return the message for a name that fits several people."""
    choices = listed(sorted(person.id for person in people)).replace("; ", " or ")
    return f"{name!r} could be {choices}; write one of those"
