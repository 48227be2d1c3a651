"""Describe a person, and find one by an id, a login or a name that is exactly theirs."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import bare_words, folded, listed, student_id
from ladderkit.course.roster.roster import Roster, Row
from ladderkit.course.store.record import Account
from ladderkit.course.systems import COURSE_SYSTEMS, SYSTEMS
from ladderkit.course.systems.base import LOGIN, ORG, SIS, USERNAME, Values
from ladderkit.errors import KitError

# The kinds of id that people know and type. The others are a system's own numbers.
TYPED_IDS = (
    SIS,
    LOGIN,
    ORG,
    USERNAME,
    FOLDERS,
    *(system.name for system in COURSE_SYSTEMS if system.ids_are_typed),
)
_SAYINGS = vars(Row()).keys() - {"name", "system_due", "system_section"}

Label = tuple[str, str]  # "name", "login" or "number", and the text to match


@dataclass(frozen=True, eq=False)
class RosterLine:
    """One row of a roster, with its place and the ids that it gives."""

    roster: Roster
    number: int
    values: Values
    ids: dict[str, str]

    def __str__(self) -> str:
        return f"{self.roster.path} row {self.number}"

    def repeats(self, first: "RosterLine") -> KitError:
        """Return the error for a second row about one student."""
        return KitError(f"{self}: {self.typed!r} is also in row {first.number}")

    @property
    def typed(self) -> str:
        """The row's `student` cell."""
        return str(self.values["student"])

    @property
    def name(self) -> str:
        """The row's `name` cell, less the ' that grading puts before a name like a formula."""
        return str(self.values.get("name", "")).removeprefix("'")

    @property
    def says(self) -> set[str]:
        """The columns in which the row holds more than who the student is."""
        return {column for column in _SAYINGS if self.values.get(column, False) is not False}


@dataclass(eq=False)
class Person:
    """One member of the class, with all the accounts and rows that are theirs."""

    id: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by the system that gave each
    accounts: list[tuple[int, Account]] = field(default_factory=list)  # by number of download
    lines: list[RosterLine] = field(default_factory=list)
    row: Row = field(default_factory=Row)  # all of their lines, merged
    team: str = ""  # by a roster, or by an answer
    is_a_group: bool = False  # a team's work, which its system files under no member

    @property
    def name(self) -> str:
        """The roster's name for them, or else a course system's, or else a folder's."""
        if self.row.name:
            return self.row.name
        accounts = sorted(self.accounts, key=lambda pair: (pair[1].system != FOLDERS, pair[0]))
        return accounts[-1][1].name if accounts else self.lines[0].typed

    @property
    def systems(self) -> set[str]:
        """The systems whose downloads have their work."""
        return {account.system for _, account in self.accounts}

    @property
    def has_handed_in(self) -> bool:
        """Say whether any download has anything of theirs."""
        return any(account.attempts or account.others for _, account in self.accounts)

    @property
    def is_listed(self) -> bool:
        """Say whether a roster gives them an id, which leaves no doubt that they exist."""
        return any(line.ids or line.roster.system for line in self.lines)

    @property
    def is_filed_under_another_name(self) -> bool:
        """Say whether their latest upload is named for someone else, as a group's files are."""
        uploaded = [account for _, account in self.accounts if account.upload]
        if not (uploaded and self.row.name):
            return False
        filed_under = "".join(bare_words(uploaded[-1].name))
        return filed_under not in SYSTEMS[uploaded[-1].system].spellings(self.row.name)

    @property
    def handles(self) -> tuple[str, ...]:
        """What the record knows them by: each id that a system gave them, and last their own id."""
        sure = (f"{kind} {value}" for kind, value in self.ids.items() if kind not in (SIS, LOGIN))
        return (*sorted(sure), self.id)

    @property
    def names(self) -> set[str]:
        """Every name that a download or a roster has for them."""
        names = {name for _, account in self.accounts for name in names_on(account)}
        for line in self.lines:
            names |= {line.typed, line.name}
        return names - {""}

    def labels(self) -> set[Label]:
        """Return all that this person answers to."""
        labels = {id_label(self.id)}
        for _, account in self.accounts:
            labels |= {id_label(text) for text in (account.id, *account.misread_as)}
            labels |= {login_label(alias) for alias in account.aliases}
        if self.is_a_group:
            return labels
        for name in self.names:
            labels |= name_labels(name)
        for kind, value in self.ids.items():
            labels.add(login_label(value) if kind in TYPED_IDS else id_label(value))
            labels.add(id_label(value.partition("@")[0]))
            # These are the ids that a download would give them, had they handed anything in.
            for name in self.names if self.is_listed else ():
                labels |= {id_label(f"{form}_{value}") for form in (name, *_spellings(name))}
        return labels | {login_label(line.typed) for line in self.lines if not line.roster.system}


def names_on(account: Account) -> tuple[str, ...]:
    """Return each name that came with an account."""
    others = account.aliases if SYSTEMS[account.system].aliases_are_names else ()
    return account.name, *others


def login_label(text: str) -> Label:
    """Return the label of a login, an address or a student number. Spreadsheets drop zeros."""
    return "login", folded(text.lstrip("0") if text.isdecimal() else text)


def id_label(text: str) -> Label:
    """Return the label of an id that only the staff would use, such as a system's own number."""
    return "number", login_label(text)[1]


def name_labels(name: str) -> set[Label]:
    """Return the labels of a name, which are the same whatever its case, accents and word order."""
    words = bare_words(name)
    return {("name", form) for form in (" ".join(sorted(words)), *_spellings(name)) if form}


def typed_labels(text: str) -> set[Label]:
    """Return the labels of what a person typed, which may be any id or a name."""
    return {login_label(text), id_label(text), *name_labels(text)}


def _spellings(name: str) -> list[str]:
    """Return the ways in which any course system's download may write a name."""
    return [form for system in COURSE_SYSTEMS for form in system.spellings(name)]


def likeness(one: Person, other: Person) -> float:
    """Return how alike two people's names are, from 0 to 1. It only orders a question's choices."""

    def forms(person: Person) -> set[str]:
        names = (*person.names, person.id, person.ids.get(LOGIN, ""))
        return {" ".join(sorted(bare_words(name))) for name in names if name}

    pairs = ((a, b) for a in forms(one) for b in forms(other))
    return max((difflib.SequenceMatcher(None, *pair).ratio() for pair in pairs), default=0)


class People:
    """An index of people. Every look-up takes a fixed time, so the work on a class is linear."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.all = list(people)
        self._exactly: dict[str, Person] = {}
        self._by_handle: dict[str, Person] = {}
        self._by_label: dict[Label, list[Person]] = defaultdict(list)
        for person in self.all:
            for _, account in person.accounts:
                names = [account.name] if account.system == FOLDERS else account.misread_as
                self._exactly |= dict.fromkeys([account.id, *names], person)
            for label in person.labels():
                self._by_label[label].append(person)
            self._by_handle |= dict.fromkeys(person.handles[:-1], person)
        self._exactly |= {person.id: person for person in self.all if person.id}

    def exactly(self, name: str) -> Person | None:
        """Return the person with just this id, or whose folder has just this name, if any."""
        return self._exactly.get(name) or self._exactly.get(student_id(name))

    def answering(self, labels: Iterable[Label]) -> set[Person]:
        """Return everyone who answers to any of these labels."""
        return {person for label in labels if label[1] for person in self._by_label.get(label, ())}

    def called(self, name: str) -> list[Person]:
        """Return the person with just this id, or else everyone who answers to this text."""
        if person := self.exactly(name):
            return [person]
        return sorted(self.answering(typed_labels(name)), key=lambda person: person.id)

    def find(self, name: str) -> Person | None:
        """Return the one person who is called this, if any. Raises KitError if several are."""
        found = self.called(name)
        if len(found) > 1:
            choices = listed(person.id for person in found).replace("; ", " or ")
            raise KitError(f"{name!r} could be {choices}; write one of those")
        return found[0] if found else None

    def known(self, handles: Sequence[str]) -> Person | None:
        """Return the person who had these handles in an earlier run, if exactly one fits."""
        for handle in handles[:-1]:
            if person := self._by_handle.get(handle):
                return person
        found = self.called(handles[-1])
        return found[0] if len(found) == 1 else None
