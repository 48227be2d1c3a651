"""Work out who is in the class, and ask wherever it is not certain whose some work or row is."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ladderkit.course.derive import joining
from ladderkit.course.derive.group_folders import GroupFolders
from ladderkit.course.derive.joining import absorb, can_be_one, own_number
from ladderkit.course.derive.people import People, Person, RosterLine, id_label, likeness
from ladderkit.course.derive.questions import Asker, question
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import ALIKE, choice_name, folded, listed, student_id
from ladderkit.course.roster.roster import Roster
from ladderkit.course.store.grade import Exhibit, StaffQuestion
from ladderkit.course.store.record import Download, Settled
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.errors import KitError

NOBODY = "nobody"
MOST_AT_ONCE = 3  # namesakes whom one question sorts out
MOST_COMPARED = 20_000  # pairs of names, in a whole class


@dataclass(frozen=True)
class ClassQuestion:
    """An open question that concerns several people, with those whose grades wait for it."""

    question: StaffQuestion
    subjects: tuple[Person, ...]
    others: tuple[Person, ...] = ()  # these wait only if they would otherwise be given a score


@dataclass
class ClassAsker:
    """Gives the staff's answers about the whole class, and collects what is still open."""

    answers: Mapping[str, str]
    settled: Sequence[Settled] = ()
    open: list[ClassQuestion] = field(default_factory=list)
    to_store: dict[str, str] = field(default_factory=dict)

    def ask(
        self, asked: StaffQuestion, subjects: Sequence[Person], others: Iterable[Person] = ()
    ) -> str:
        """Return the answer, or else "" after noting that the question is open."""
        names = [person.id or student_id(person.lines[0].typed) for person in subjects]
        given = {each.student: each.choice for each in self.settled if each.topic == asked.topic}
        is_settled = names and given.keys() >= set(names)
        settled = {asked.topic: "+".join(given[name] for name in names)} if is_settled else {}
        asker = Asker(self.answers, settled=settled, to_store=self.to_store)
        answer = asker.ask(asked)
        if asker.unanswered:
            self.open.append(ClassQuestion(asked, tuple(subjects), tuple(others)))
        return "" if asker.unanswered else answer


def match_people(
    downloads: Sequence[Download], rosters: Sequence[Roster], asker: ClassAsker
) -> People:
    """Return the class. The order of rows has no effect. Raises KitError for a wrong row."""
    lines = _without_withdrawn(joining.roster_lines(rosters), downloads)
    _refuse_repeated_rows(lines)
    accounts = joining.from_downloads(downloads)
    alike = [system for system in COURSE_SYSTEMS if system.names_groups_like_students]
    group_folders = [GroupFolders(system, lines, accounts) for system in alike]
    undecided = []
    for groups, person in itertools.product(group_folders, accounts):
        asked = groups.sort_out(person)
        if asked and not groups.take(person, asker.ask(asked, [person])):
            undecided.append((groups, asked))
    joined, unsure = joining.join_certain(joining.with_lines(accounts, lines))
    for groups in group_folders:
        groups.give_teams(joined)
    for groups, asked in undecided:
        asker.open.append(ClassQuestion(asked, (), tuple(groups.waiting(joined))))
    matcher = _Matcher(dict.fromkeys(joined), asker)
    matcher.ask_about_work(unsure)
    matcher.ask_about_rows()
    return joining.finish(list(matcher.people))


def _without_withdrawn(
    lines: Sequence[RosterLine], downloads: Sequence[Download]
) -> list[RosterLine]:
    """Leave out the blank rows that grading wrote for a download that has been withdrawn."""
    gone = {a.id for download in downloads if download.is_withdrawn for a in download.accounts}
    left = []
    for line in lines:
        is_as_written = line.roster.is_the_folders and not (line.says or line.ids)
        if not (is_as_written and line.typed in gone):
            left.append(line)
    return left


def _refuse_repeated_rows(lines: Sequence[RosterLine]) -> None:
    first: dict[object, RosterLine] = {}
    for line in (line for line in lines if not (line.ids or line.roster.system)):
        twin = first.setdefault((line.roster.path, line.typed), line)
        if twin is not line:
            raise line.repeats(twin)


@dataclass
class _Matcher:
    """Asks about the work and the rows that could not be joined for certain, and joins them."""

    people: dict[Person, None]
    asker: ClassAsker
    _compared: int = 0

    def ask_about_work(self, unsure: Mapping[Person, set[Person]]) -> None:
        """Ask whose each account is, unless it is on a list or can only be its own student's."""
        by_owners: dict[frozenset[Person], list[Person]] = defaultdict(list)
        for person, pointed_to in unsure.items():
            if person.accounts and not (person.is_listed or person.is_a_group):
                by_owners[frozenset(pointed_to)].append(person)
        strangers = by_owners.pop(frozenset(), [])
        for fitting, subjects in by_owners.items():
            owners = sorted(fitting, key=_name_to_type)
            if 1 < len(subjects) <= MOST_AT_ONCE and len(owners) <= MOST_AT_ONCE:
                self._ask_about_namesakes(subjects, owners)
            else:
                for subject in subjects:
                    self._ask_whose(subject, owners)
        self._ask_about_strangers(strangers)

    def _ask_about_strangers(self, strangers: Sequence[Person]) -> None:
        """Ask about work whose name points to nobody, offering those who still lack such work."""
        vacant = [person for person in self.people if not person.has_handed_in]
        on_lists = [person for person in self.people if person.is_listed]
        for subject in strangers:
            if subject.systems == {FOLDERS}:
                owners = [row for row in vacant if row.lines and _lacks_a_row_beside(row, subject)]
            else:
                owners = [row for row in on_lists if not row.systems & subject.systems]
            self._ask_whose(subject, self._by_likeness(subject, owners))

    def _ask_whose(self, subject: Person, owners: Sequence[Person]) -> None:
        possible = [p for p in owners if p in self.people and can_be_one(subject, p)]
        if not possible:
            return
        by_name = {_name_to_type(owner): owner for owner in possible}
        choices = {name: f"it is the work of {_described(p)}" for name, p in by_name.items()}
        choices[NOBODY] = "it is the work of someone who is on no roster"
        asks = f"Whose work is {subject.id}?"
        asked = question("whose", subject.handles, asks, choices, [_what_came(subject)])
        if owner := by_name.get(self.asker.ask(asked, [subject], possible)):
            self._join(owner, subject)

    def _ask_about_namesakes(self, subjects: Sequence[Person], owners: Sequence[Person]) -> None:
        """Ask once which of several accounts is whose."""
        places = [*owners, *[None] * max(len(subjects) - len(owners), 0)]
        ways = list(itertools.permutations(places, len(subjects)))
        if len(owners) == 1:  # as when a student has two addresses
            ways.append((owners[0],) * len(subjects))
        by_name = {"+".join(map(_name_to_type, way)): way for way in ways}
        choices = {}
        for name, owned_by in by_name.items():
            pairs = zip(subjects, owned_by, strict=True)
            choices[name] = ", and ".join(f"{s.id} is {_described(p)}" for s, p in pairs)
        asks = f"Which of these is whose: {listed(subject.id for subject in subjects)}?"
        about = [subject.handles for subject in subjects]
        asked = question("whose", about, asks, choices, map(_what_came, subjects))
        way = by_name.get(self.asker.ask(asked, subjects, owners), ())
        for subject, owner in zip(subjects, way, strict=False):
            if owner and owner in self.people:
                self._join(owner, subject)

    def ask_about_rows(self) -> None:
        """Ask whom each row is about, if it says something and names nobody for certain."""
        rows = [person for person in self.people if not person.accounts]
        known = People(person for person in self.people if person.accounts or person.is_listed)
        for row in rows:
            says = set().union(*(line.says for line in row.lines))
            if row.is_listed:
                _refuse_entries_without_work(row, says)
                continue
            sure, pointed_to = joining.pointed_to(row, known)
            if sure:
                self._join(sure, row)
            elif says:
                _refuse_a_second_row(row.lines[0], known)
                self._ask_about_row(row, says, pointed_to, known.all)
            elif pointed_to:  # it only lists one of them again
                del self.people[row]

    def _ask_about_row(
        self, row: Person, says: set[str], pointed_to: Collection[Person], known: Sequence[Person]
    ) -> None:
        line = row.lines[0]
        meant = self._by_likeness(row, [p for p in pointed_to or known if can_be_one(row, p)])
        # Without a list of the class, partners who handed in nothing are named only by such rows.
        if says == {"team"} and not (pointed_to or any(person.is_listed for person in known)):
            meant = [person for person in meant[:MOST_AT_ONCE] if likeness(row, person) >= ALIKE]
        if not meant:
            return
        by_name = {_name_to_type(person): person for person in meant}
        choices = {NOBODY: f"{line.typed} is another student, who handed in nothing"}
        choices |= {name: f"the row is about {_described(p)}" for name, p in by_name.items()}
        asks = f"Whom is the row for {line.typed} in {line.roster.path.name} about?"
        if line.roster.encoding and not line.typed.isascii():
            asks += ' If that name is garbled, save the file as "CSV UTF-8".'
        cells = "\n".join(f"{column}: {line.values[column]}" for column in sorted(line.says))
        exhibit = Exhibit(f"{line.roster.path.name} row {line.number}", cells)
        asked = question("row", folded(line.typed), asks, choices, [exhibit])
        if person := by_name.get(self.asker.ask(asked, [row], meant)):
            self._join(person, row)

    def _join(self, person: Person, other: Person) -> None:
        absorb(person, other)
        del self.people[other]

    def _by_likeness(self, subject: Person, people: Iterable[Person]) -> list[Person]:
        """Return the people with the likeliest first, unless too many have been compared."""
        ranked = sorted(people, key=_name_to_type)
        self._compared += len(ranked)
        if self._compared <= MOST_COMPARED:
            ranked.sort(key=lambda person: -likeness(subject, person))
        return ranked


def _refuse_a_second_row(line: RosterLine, known: People) -> None:
    """Raise KitError if a row has the id of someone who already has a row in its roster."""
    for person in known.answering([id_label(line.typed)]):
        for own in person.lines:
            if own.roster is line.roster and not joining.is_a_placeholder(own, person):
                first, second = sorted((own, line), key=lambda each: each.number)
                raise second.repeats(first)


def _lacks_a_row_beside(row: Person, folder: Person) -> bool:
    """Say whether a roster that leaves `row` without work has no row for this folder."""
    if row.is_listed:
        return True
    line = row.lines[0]
    return not line.says and all(own.roster is not line.roster for own in folder.lines)


def _refuse_entries_without_work(row: Person, says: set[str]) -> None:
    """Raise KitError if only the staff's own row lists someone, and it is about their work."""
    is_real = any(line.roster.system for line in row.lines)
    if says & {"writeup", "adjust"} and not (is_real or "team" in says):
        line = row.lines[0]
        raise KitError(f"{line}: unknown student {line.typed!r}: no submission has the row's id")


def _name_to_type(person: Person | None) -> str:
    if person is None:
        return NOBODY
    return choice_name(own_number(person) or person.id or person.lines[0].typed)


def _described(person: Person | None) -> str:
    if person is None:
        return "on no roster"
    name = person.id or person.lines[0].values.get("name") or person.lines[0].typed
    login = person.ids.get("login", "")
    ids = [text for text in (own_number(person), login) if text and text not in name]
    return f"{name} ({', '.join(ids)})" if ids else name


def _what_came(person: Person) -> Exhibit:
    """Return what came with a person's work, and the work itself."""
    account = person.accounts[-1][1]
    facts = [f"name: {account.name}", *(f"{kind}: {value}" for kind, value in person.ids.items())]
    kept = account.attempts[-1].kept if account.attempts else ""
    return Exhibit(person.id, "\n".join(facts), kept)
