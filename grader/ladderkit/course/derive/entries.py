"""Tie each of the staff's entries to the work that it is about.

A typed time, an `adjust`, a `score`, a mark or a fix does not say which work it is about. It is
about what the student had when it was first read. The record keeps that, so it never moves.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ladderkit.course.derive.attempts import HandIn, latest
from ladderkit.course.derive.people import People, Person
from ladderkit.course.derive.teams import Team
from ladderkit.course.store.record import NOTHING, Record, Tie
from ladderkit.course.systems import SYSTEMS
from ladderkit.times import Clock

MODIFIED = "modified"


@dataclass(frozen=True)
class Entry:
    """One of the staff's entries, with the attempts of which it is about one."""

    student: str  # whom it was filed under
    value: str
    attempts: tuple[str, ...]  # their keys, the earliest first; none if that work is unknown
    works: tuple[str, ...]  # the keys of their work, each once
    after: int  # how many downloads had been given when it was first read
    came_together: bool  # those attempts all came in one download

    def is_surely_about(self, hand_in: HandIn) -> bool:
        """Say whether the entry is known to be about this attempt's work."""
        return self.works == (hand_in.work.key,)

    def may_be_about(self, hand_in: HandIn) -> bool:
        """Say whether it may be meant for this work: it was tied to it, or this came later."""
        is_later = hand_in.source.number >= self.after
        return hand_in.work.key in self.works or is_later or not self.works


class Ties:
    """Finds the work that each entry is about, and adds each new entry to the record."""

    def __init__(self, record: Record, people: People, teams: Sequence[Team], clock: Clock) -> None:
        self._record, self._people, self._clock = record, people, clock
        self.team_of = {person: team for team in teams for person in team.timelines}
        self._by_key = {NOTHING: HandIn()}
        self._teams_by_key: dict[str, dict[Team, None]] = defaultdict(dict)
        for team in teams:
            for hand_in in team.hand_ins():
                self._by_key.setdefault(hand_in.key, hand_in)
                self._teams_by_key[hand_in.key][team] = None
        self._ties: dict[tuple[Person | None, str], list[Tie]] = defaultdict(list)
        for tie in record.ties:
            self._ties[people.known(tie.who), tie.column].append(tie)
        self._shown = {standing.student: standing.attempts for standing in record.standings}

    def attempts(self, keys: Iterable[str]) -> tuple[HandIn, ...]:
        """Return the attempts that have these keys, less any that are no longer in the class."""
        return tuple(self._by_key[key] for key in keys if key in self._by_key)

    def teams_with(self, attempts: Iterable[str], filed_under: Person) -> list[Team]:
        """Return the teams that have any of these attempts, or else the student's own team."""
        having = [team for key in attempts for team in self._teams_by_key.get(key, ())]
        return list(dict.fromkeys(having)) or [self.team_of[filed_under]]

    def present_work(self, person: Person, is_a_time: bool = False) -> tuple[str, ...]:
        """Return the keys of the attempts that a new entry for this person may be about.

        They are those that the last report showed, and the latest, which may have come in this run.
        """
        team, setup = self.team_of[person], self._record.setup
        own = team.timelines[person].with_files if is_a_time else []
        hand_ins = own or team.hand_ins(person)
        earlier = [h for h in hand_ins if h.source.number < setup.downloads_graded]
        shown = [h for h in self.attempts(self._shown.get(person.id, ())) if h.key != NOTHING]
        if is_a_time:
            had = latest(earlier)
        elif setup.options.attempt == "best":  # the latest may be marked in its turn
            had = [*shown, *latest(earlier)] if shown else list(hand_ins)
        else:
            had = shown or latest(earlier)
        new = [hand_in for hand_in in latest(hand_ins) if hand_in not in earlier]
        return tuple(dict.fromkeys(hand_in.key for hand_in in (*had, *new))) or (NOTHING,)

    def history(self, person: Person, column: str, value: object) -> list[Entry]:
        """Return each value that a person's cell has had, up to and ending with its present one."""
        if value is None:
            return []
        text, ties = self._as_text(value), self._ties[person, column]
        if all(tie.value != text for tie in ties):
            self._add(person, column, text, self.present_work(person, column == "submitted"))
        last = max(at for at, tie in enumerate(ties) if tie.value == text)
        return [self._entry(person, tie) for tie in ties[: last + 1]]

    def newest(self, person: Person, values: Mapping[str, str]) -> Entry:
        """Return the entry for whichever of several parts, such as a fix's files, came last."""
        entries = [self.history(person, column, value)[-1] for column, value in values.items()]
        return max(entries, key=lambda entry: entry.after)

    def with_worksheet_times(self, team: Team) -> None:
        """Put the times of a system's worksheets on the attempts, and note any that is new."""
        for person in (person for person in team.timelines if person.row.modified):
            self._note_worksheet_time(person, team)
            for tie in self._ties[person, MODIFIED]:
                time = self._clock.read_back(tie.value)
                for timeline in team.timelines.values():
                    timeline.give_time(tie.attempts, time)

    def _note_worksheet_time(self, person: Person, team: Team) -> None:
        """Give a new time to the latest work, if that has none or has just been given again."""
        ties, time = self._ties[person, MODIFIED], person.row.modified
        from_the_system = [
            h for h in team.hand_ins(person) if SYSTEMS[h.system].sheet_has_the_times
        ]
        if not (time and from_the_system):
            return
        if any(self._clock.read_back(tie.value) >= time for tie in ties):
            return
        last = max(from_the_system, key=lambda hand_in: hand_in.last_seen)
        its_own = [tie for tie in ties if last.key in tie.attempts]
        if not its_own or last.last_seen >= self._record.setup.downloads_graded:
            self._add(person, MODIFIED, self._as_text(time), (last.key,))

    def awaited_time(self, person: Person) -> datetime | None:
        """Return the worksheet's time for this person, if it is later than any downloaded work."""
        known = [self._clock.read_back(tie.value) for tie in self._ties[person, MODIFIED]]
        known += [h.time for h in self.team_of[person].timelines[person].hand_ins if h.time]
        time = person.row.modified
        return time if time and all(each < time for each in known) else None

    def _as_text(self, value: object) -> str:
        if isinstance(value, datetime):
            return self._clock.as_written(value)
        return f"{value:g}" if isinstance(value, float) else str(value)

    def _add(self, person: Person, column: str, value: str, attempts: tuple[str, ...]) -> None:
        tie = Tie(person.handles, column, value, attempts, len(self._record.downloads))
        self._record.ties.append(tie)
        self._ties[person, column].append(tie)

    def _entry(self, person: Person, tie: Tie) -> Entry:
        about = self.attempts(tie.attempts)
        works = tuple(dict.fromkeys(hand_in.work.key for hand_in in about))
        came_together = len({hand_in.source.number for hand_in in about}) == 1
        return Entry(person.id, tie.value, tie.attempts, works, tie.after, came_together)
