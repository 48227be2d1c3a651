"""Give each time on a roster to the attempt that it is the time of."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.teams import Team, latest, with_files
from ladderkit.course.derive.timelines import HandIn, Timeline
from ladderkit.course.store.evidence import Evidence, KeptTime
from ladderkit.times import Clock


class RosterTimes:
    """Ties the rosters' times to attempts.

    A roster has one time for a student, and does not say of which attempt. So a time is taken to be
    of the work that they had when it was first seen. One that the instructor typed can be
    corrected. Those on a system's sheets add up to a history.
    """

    def __init__(
        self, evidence: Evidence, people: People, lines: Mapping[Person, Timeline], clock: Clock
    ) -> None:
        self._lines = lines
        self._evidence, self._clock = evidence, clock
        # By person, and by whether the instructor typed the time.
        self._kept: dict[tuple[Person | None, bool], list[KeptTime]] = defaultdict(list)
        # A time whose entry turned out to be misread is left out, so that it is noted afresh.
        attempts = {key for line in lines.values() for key in line.keys}
        for kept in evidence.times:
            if kept.attempt in attempts:
                self._kept[people.known(kept.student), kept.is_typed].append(kept)
        self.awaited: dict[Person, datetime] = {}  # times of work that no download has had

    def note_new(self, team: Team, just_given: Mapping[Person, str]) -> None:
        """Add to the evidence each time that is new. `just_given` is this run's work, by key."""
        for person, line in team.timelines.items():
            own = with_files(line) or latest(team, self._clock)[:1]
            typed, last_typed = person.row.submitted, self._kept[person, True][-1:]
            if own and typed and typed not in map(self._moment, last_typed):
                self._keep(person, typed, True, own[-1])
            if own and (modified := person.row.modified):
                givers = [person] if with_files(line) else team.timelines
                given = {just_given[giver] for giver in givers if giver in just_given}
                arrived = [h for h in with_files(line) or team.hand_ins if h.work.key in given]
                self._note_modified(person, modified, (arrived or own)[-1], bool(arrived))

    def _note_modified(self, person: Person, time: datetime, work: HandIn, is_new: bool) -> None:
        """Record a new time from a system's sheet, or note that its work is yet to be downloaded.

        `is_new` says that the work came in this run's download.
        """
        known = self._kept[person, False]
        if time in map(self._moment, known):
            return
        own = [self._moment(kept) for kept in known if kept.attempt == work.key]
        if not own or (is_new and time > max(own)):
            self._keep(person, time, False, work)
        elif time > max(own):
            self.awaited[person] = time

    def _keep(self, person: Person, time: datetime, is_typed: bool, work: HandIn) -> None:
        written = time.replace(tzinfo=None) if self._clock.placed(time) else time
        count = len(self._evidence.downloads)
        kept = KeptTime(person.id, written.isoformat(), is_typed, work.key, count)
        self._evidence.times.append(kept)
        self._kept[person, is_typed].append(kept)

    def _moment(self, kept: KeptTime) -> datetime:
        return self._clock.place(datetime.fromisoformat(kept.time))

    def apply(self) -> None:
        """Put the times on the attempts. Those of a cell that is now blank no longer count."""
        modified: dict[str, set[tuple[datetime, int]]] = defaultdict(set)
        typed: dict[str, dict[str, datetime]] = defaultdict(dict)
        for person in self._lines:
            if person.row.modified:
                for kept in self._kept[person, False]:
                    modified[kept.attempt].add((self._moment(kept), kept.after))
            if person.row.submitted:
                for kept in self._kept[person, True]:
                    typed[kept.attempt][person.id] = self._moment(kept)
        for line in self._lines.values():
            keys = {hand_in.key for hand_in in line.hand_ins}
            history = sorted((*pair, key) for key in keys for pair in modified.get(key, ()))
            line.hand_ins = [_with_typed(h, typed.get(h.key)) for h in _with_history(line, history)]


def _with_typed(hand_in: HandIn, typed: Mapping[str, datetime] | None) -> HandIn:
    """Return the attempt with its typed time: its owner's, or else the earliest teammate's."""
    if not typed:
        return hand_in
    return replace(hand_in, time=typed.get(hand_in.owner) or min(typed.values()))


def _with_history(line: Timeline, history: Sequence[tuple[datetime, int, str]]) -> list[HandIn]:
    """Return a timeline's attempts with the times from a system's sheets put on them.

    Each item of `history` is a time, the number of downloads when it was seen, and an attempt's
    key.
    """
    hand_ins = list(line.hand_ins)
    for time, downloads, key in history:
        places = [n for n, h in enumerate(hand_ins) if h.key == key and h.download < downloads]
        if not places or any(hand_ins[n].time == time for n in places):
            continue
        timed = replace(hand_ins[places[-1]], time=time, went_back=False)
        if hand_ins[places[-1]].time is None:
            hand_ins[places[-1]] = timed
        else:  # the same work was handed in again, after all that the folder had by then
            after = max(n for n, h in enumerate(hand_ins) if h.download < downloads)
            hand_ins.insert(after + 1, timed)
    if all(hand_in.time for hand_in in hand_ins):
        hand_ins.sort(key=lambda hand_in: hand_in.time or datetime.min)
    return hand_ins
