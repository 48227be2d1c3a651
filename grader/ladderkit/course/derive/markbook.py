"""Give each marker's row, and each mark in a roster, to the team whose write-up it is about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ladderkit.assignment.settings import WriteupRule
from ladderkit.course.derive.entries import Ties
from ladderkit.course.derive.people import People, Person
from ladderkit.course.derive.teams import Team
from ladderkit.course.roster.marks import Marking, SheetRow
from ladderkit.course.roster.spreadsheet import errors_at
from ladderkit.course.store.record import KeptMark, Record
from ladderkit.digests import digest
from ladderkit.errors import KitError

WHOLE = ""  # the one row of a mark in a roster

Rubric = Mapping[str, float]


@dataclass(frozen=True)
class GivenMark:
    """A mark as it was given, and the write-ups of which it is about one."""

    kept: KeptMark
    student: str
    versions: tuple[str, ...]  # their checksums
    works: tuple[str, ...]  # the keys of the work that had them, if the mark names no version
    is_present: bool  # its sheet or its cell still has it

    @property
    def is_the_rosters(self) -> bool:
        return WHOLE in self.kept.marking.points


def rubric_of(rule: WriteupRule | None) -> dict[str, float]:
    """Return the points of each row of a rubric, by its title."""
    return {row.title: row.points for row in rule.rows} if rule else {}


def whole(rubric: Rubric) -> dict[str, float]:
    """Return a rubric of one row, which is worth all of this one's points."""
    return {WHOLE: round(sum(rubric.values()), 2)}


def beyond(marking: Marking, rubric: Rubric) -> str:
    """Return what is wrong if any mark lies outside this rubric, or else ""."""
    for title, points in marking.points.items():
        if not 0 <= points <= rubric[title]:
            return f"a mark is from 0 to {rubric[title]:g}, not {points:g}"
    return ""


class Markbook:
    """Adds each new mark to the record, and sorts all marks by team."""

    def __init__(self, record: Record, people: People, ties: Ties, rule: WriteupRule) -> None:
        self._record, self._people, self._ties = record, people, ties
        self._rubric = rubric_of(rule)
        self._known = {(people.known(m.who), digest(m.marking)): m for m in record.marks}

    def by_team(self, rows: Iterable[SheetRow]) -> dict[Team, list[GivenMark]]:
        """Return each team's marks, oldest first. Raises KitError for one that cannot be right."""
        present = {self._take_in(self._whose(row), row) for row in rows}
        for person in self._people.all:
            if person.row.writeup is not None:
                where = str(next(line for line in person.lines if "writeup" in line.values))
                row = SheetRow(where, "", person.id, Marking({WHOLE: person.row.writeup}))
                present.add(self._take_in(person, row))
        marks: dict[Team, list[GivenMark]] = defaultdict(list)
        for identity, kept in self._known.items():
            owner, is_whole = identity[0], WHOLE in kept.marking.points
            if owner is None or (is_whole and owner.row.writeup is None):
                continue
            if is_whole or kept.out_of.keys() == self._rubric.keys():
                given = self._as_given(kept, owner, identity in present)
                for team in self._ties.teams_with(kept.attempts, owner):
                    marks[team].append(given)
        return marks

    def _as_given(self, kept: KeptMark, owner: Person, is_present: bool) -> GivenMark:
        if kept.marking.version:
            return GivenMark(kept, owner.id, (kept.marking.version,), (), is_present)
        about = self._ties.attempts(kept.attempts)
        versions = tuple(dict.fromkeys(hand_in.work.writeup for hand_in in about))
        works = tuple(dict.fromkeys(hand_in.work.key for hand_in in about))
        return GivenMark(kept, owner.id, versions, works, is_present)

    def _whose(self, row: SheetRow) -> Person:
        with errors_at(row.where):
            if person := self._people.find(row.student):
                return person
            raise KitError(f"unknown student {row.student!r}")

    def _take_in(self, person: Person, row: SheetRow) -> tuple[Person | None, str]:
        """Record a mark if it is new, with its work and its rubric. Return what it is known by."""
        marking = row.marking
        identity = person, digest(marking)
        if identity in self._known:
            return identity
        possible = self._possible_rubrics(row)
        attempts = self._ties.present_work(person)
        pool = [*self._ties.attempts(attempts), *self._ties.team_of[person].hand_ins(person)]
        if named := [h.key for h in pool if marking.version and h.work.writeup == marking.version]:
            attempts = tuple(dict.fromkeys(named))
        is_sure = possible[0] == possible[-1]
        kept = KeptMark(person.handles, marking, attempts, dict(possible[0]), is_sure, row.sheet)
        self._known[identity] = kept
        self._record.marks.append(kept)
        return identity

    def _possible_rubrics(self, row: SheetRow) -> list[dict[str, float]]:
        """Return the rubrics that a new mark may be under, oldest first. Raises KitError for none.

        Unless its sheet says which, it was given under the last run's or under today's.
        """
        marking = row.marking
        rubrics = [marking.out_of] if marking.out_of else [self._record.setup.rubric, self._rubric]
        rubrics = [whole(r) if WHOLE in marking.points else r for r in rubrics if r]
        rubrics = [rubric for rubric in rubrics if rubric.keys() == rubrics[-1].keys()]
        possible = [rubric for rubric in rubrics if not beyond(marking, rubric)]
        if not possible:
            raise KitError(f"{row.where}: {beyond(marking, rubrics[-1])}")
        return possible
