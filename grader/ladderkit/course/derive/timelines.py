"""Put each person's attempts in order, oldest first, by going through the downloads in turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.work import Work, Works
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import Student
from ladderkit.course.store.evidence import Download, Drop
from ladderkit.course.systems import SYSTEMS
from ladderkit.digests import digest


@dataclass(frozen=True)
class HandIn:
    """One attempt, and where it came from."""

    attempt: Attempt
    work: Work
    key: str  # times, marks and fixes are tied to this
    owner: str
    system: str
    download: int  # its place in the evidence's list, from 0
    team: str = ""  # as its system says
    went_back: bool = False  # it is older work, which may have come again or be a stale copy
    time: datetime | None = None  # from a roster

    @property
    def identity(self) -> tuple[object, ...]:
        """Return a value that is the same when a later download has this very attempt again."""
        return self.system, self.attempt.stamp, self.attempt.order, self.work.key

    def is_numbered_before(self, other: "HandIn") -> bool:
        """Say whether their course system's own time or number puts this one before `other`."""
        mine, theirs = self.attempt, other.attempt
        if self.system != other.system:
            return False
        if mine.stamp and theirs.stamp and bool(mine.stamp.tzinfo) == bool(theirs.stamp.tzinfo):
            return mine.stamp < theirs.stamp
        return 0 < mine.order < theirs.order


@dataclass
class Timeline:
    """One person's attempts, oldest first, and whether the person is dropped."""

    hand_ins: list[HandIn] = field(default_factory=list)
    entry: Student | None = None  # the one that had the latest attempt
    downloads: set[int] = field(default_factory=set)  # that list this person
    keys: set[str] = field(default_factory=set)  # of every attempt, even one that is set aside
    dropped_with: str | None = None  # the work that they had when they were dropped
    _known: set[tuple[object, ...]] = field(default_factory=set)
    _current: dict[str, HandIn] = field(default_factory=dict)  # as each system last showed it

    @property
    def is_dropped(self) -> bool:
        return self.dropped_with is not None

    def drop(self) -> None:
        """Drop this person, noting which work they have now."""
        self.dropped_with = self.hand_ins[-1].work.key if self.hand_ins else ""

    def bring_back_with(self, entry: Student, last: HandIn) -> None:
        """Restore a dropped person, if `last` is not the work that they were dropped with.

        If it is earlier work, the attempts that followed it are set aside.
        """
        if self.dropped_with in (None, last.work.key):
            return
        self.dropped_with = None
        if last.identity in self._known:
            earlier = [n for n, h in enumerate(self.hand_ins) if h.identity == last.identity]
            self.hand_ins = self.hand_ins[: earlier[0] + 1] if earlier else [*self.hand_ins, last]
        else:
            self.hand_ins = [h for h in self.hand_ins if not last.is_numbered_before(h)]
        self._current[last.system], self.entry = last, entry

    def work_left_for(self, last: HandIn) -> str | None:
        """Return the key of the work that `last` would replace as its system's current one.

        Return None if nothing would change, or if the system does not show only the current work.
        """
        current = self._current.get(last.system)
        if not current or not SYSTEMS[last.system].shows_only_current:
            return None
        is_the_same = (current.identity, current.team) == (last.identity, last.team)
        return None if is_the_same else current.work.key

    def add(self, entry: Student, found: Sequence[HandIn], is_surely_newest: bool) -> None:
        """Add the attempts that one entry of a download has.

        `is_surely_newest` says that the download has a later time than any download before it.
        """
        found = list(map(self._in_place_of_its_result, found))
        self.keys |= {hand_in.key for hand_in in found}
        current = {hand_in.identity for hand_in in self._current.values()}
        for hand_in in found:
            is_shown_as_current = hand_in is found[-1] and SYSTEMS[entry.system].shows_only_current
            is_news = is_shown_as_current and current.isdisjoint(h.identity for h in found)
            self._add(hand_in, is_news, is_surely_newest)
        if found:
            self._current[entry.system] = found[-1]
        if not self.hand_ins or (found and self.hand_ins[-1].identity == found[-1].identity):
            self.entry = entry

    def _in_place_of_its_result(self, new: HandIn) -> HandIn:
        """Remove any attempt that is only a stored result of these files, and give them its key.

        The files thus take over its time, marks and fixes.
        """
        for old in self.hand_ins:
            if old.attempt.is_result_only and old.work.checksum == new.work.checksum:
                self.hand_ins.remove(old)
                return replace(new, key=old.key)
        return new

    def _add(self, new: HandIn, has_become_current: bool, is_surely_newest: bool) -> None:
        """Put a new attempt in its place, or update a known one.

        Older work that has become the current one again goes last.
        """
        later = [n for n, other in enumerate(self.hand_ins) if new.is_numbered_before(other)]
        is_known = new.identity in self._known
        self._known.add(new.identity)
        if has_become_current and (is_known or (later and (new.team or is_surely_newest))):
            self.hand_ins.append(replace(new, went_back=not is_surely_newest))
        elif not is_known:
            self.hand_ins.insert(later[0] if later else len(self.hand_ins), new)
        else:  # a system may have changed its mind on lateness, or on who shares the work
            self.hand_ins = [
                replace(h, attempt=replace(h.attempt, late=new.attempt.late), team=new.team)
                if h.identity == new.identity
                else h
                for h in self.hand_ins
            ]


def timelines(
    people: People, downloads: Sequence[Download], drops: Sequence[Drop], works: Works
) -> dict[Person, Timeline]:
    """Return each person's timeline, taking the downloads and drops in the order that they came."""
    lines = {person: Timeline() for person in people.all}
    entries: dict[int, list[tuple[Person, Student]]] = defaultdict(list)
    for person in people.all:
        for number, entry in person.entries:
            entries[number].append((person, entry))
    history = _History({kept for download in downloads for kept in download.replaced})
    for number in range(len(downloads) + 1):
        for drop in (drop for drop in drops if drop.after == number):
            _apply(drop, people, lines)
        listed = [
            (lines[person], entry, list(hand_ins_of(person, entry, number, works)))
            for person, entry in entries[number]
        ]
        if listed:
            _take_in(listed, downloads[number], number, history, list(lines.values()))
    return lines


def hand_ins_of(person: Person, entry: Student, number: int, works: Works) -> Iterator[HandIn]:
    """Yield a hand-in for each attempt of an entry. `number` is that of its download."""
    for attempt in entry.attempts:
        work = works.of(attempt)
        key = digest(attempt.holder or min(entry.ids.items()), work.kept)
        yield HandIn(attempt, work, key, person.id, entry.system, number, entry.team)


def _apply(drop: Drop, people: People, lines: dict[Person, Timeline]) -> None:
    if not drop.student:
        for line in lines.values():
            line.dropped_with = None
    elif person := people.known(drop.student):
        lines[person].drop()


# For each person in one download: their timeline, their entry, and the entry's attempts.
Listed = Sequence[tuple[Timeline, Student, list[HandIn]]]


@dataclass
class _History:
    """What the downloads so far have shown, by which a stale one can be told."""

    replaced: set[str]  # kept files that an earlier release knew to be superseded
    seen: set[tuple[object, ...]] = field(default_factory=set)
    latest: datetime | None = None

    def is_stale(self, listed: Listed) -> bool:
        """Say whether a download is an old one, and remember what it shows.

        It is stale if it has nothing new, unless just one piece of work in it goes back. That one
        may be a student who has returned to an earlier version, so it is left in doubt.
        """

        def facts(hand_in: HandIn) -> tuple[object, ...]:
            return hand_in.owner, hand_in.identity, hand_in.attempt.late, hand_in.team

        shown = {facts(hand_in) for *_, found in listed for hand_in in found}
        lasts = [(line, found[-1]) for line, _, found in listed if found]
        old = {facts(last) for _, last in lasts if self._is_replaced(last)}
        has_news = bool(shown - self.seen - old) or not all(line.entry for line, *_ in listed)
        self.seen |= shown
        changes = {(line.work_left_for(last), last.work.key) for line, last in lasts}
        going_back = [change for change in changes if change[0]]
        return not has_news and (len(going_back) != 1 or bool(old))

    def _is_replaced(self, hand_in: HandIn) -> bool:
        return hand_in.work.kept in self.replaced and hand_in.download > 0

    def has_the_newest_time(self, listed: Listed) -> bool:
        """Say whether a download has a later time than any so far, and remember the latest.

        Only times with a zone count. The first download that has any is not taken as the newest.
        """
        stamps = [h.attempt.stamp for *_, found in listed for h in found]
        newest = max((stamp for stamp in stamps if stamp and stamp.tzinfo), default=None)
        is_newest = bool(newest and self.latest and newest > self.latest)
        if is_newest or not self.latest:
            self.latest = newest
        return is_newest


def _take_in(
    listed: Listed, download: Download, number: int, history: _History, everyone: list[Timeline]
) -> None:
    """Add one download to the timelines. A repeated or stale one can only undo drops."""
    for line, entry, found in listed:
        if found:
            line.bring_back_with(entry, found[-1])
    if download.is_repeat or history.is_stale(listed):
        return
    _move_shared_work(listed, everyone)
    is_surely_newest = history.has_the_newest_time(listed)
    for line, entry, found in listed:
        line.downloads.add(number)
        line.add(entry, found, is_surely_newest)


def _move_shared_work(listed: Listed, everyone: list[Timeline]) -> None:
    """Take a shared submission away from anyone whom its system no longer names on it."""
    sharers = defaultdict(set)
    for hand_in in (h for *_, found in listed for h in found if h.attempt.holder):
        sharers[hand_in.attempt.holder, hand_in.attempt.stamp].add(hand_in.owner)

    def is_still_theirs(hand_in: HandIn) -> bool:
        named = sharers.get((hand_in.attempt.holder, hand_in.attempt.stamp))
        return named is None or hand_in.owner in named

    if sharers:
        for line in everyone:
            line.hand_ins = list(filter(is_still_theirs, line.hand_ins))
