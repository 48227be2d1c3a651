"""Gather each person's attempts from the downloads, and say which are known to be earlier."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ladderkit.course.derive.people import People, Person
from ladderkit.course.derive.work import NO_WORK, WorkReader, WorkSummary
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.store.canvas_class import PULL
from ladderkit.course.store.record import NOTHING, Account, Download, Drop, KeptAttempt, Record
from ladderkit.course.systems import SYSTEMS
from ladderkit.digests import digest
from ladderkit.times import Clock

_ANY = "any system, or an email"


@dataclass(frozen=True)
class FromDownload:
    """The download in which something came."""

    number: int = -1
    name: str = ""
    key: str = ""  # a digest of all that it holds
    is_newest: bool = False  # it has a later time or number than any download before it
    is_emailed: bool = False  # it is one student's own zip or folder
    deadlines: str = ""


@dataclass(frozen=True)
class HandIn:
    """One attempt of one person's, with its work and all that is known of when it came."""

    key: str = NOTHING
    label: str = "the staff's files"
    work: WorkSummary = NO_WORK
    owner: str = ""
    system: str = FOLDERS
    source: FromDownload = FromDownload()
    last_seen: int = -1  # the last download that had it as the owner's current work
    time: datetime | None = None
    order: int = 0
    late: bool | None = None  # the system's label, if all downloads agree on it
    notes: tuple[str, ...] = ()
    # These two may mean only that an old download was given again.
    is_a_return: bool = False  # it is earlier work, which `source` shows as current once more
    # Each download that took it from them (False), or gave it back (True).
    sharing: tuple[tuple[FromDownload, bool], ...] = ()

    @property
    def described(self) -> str:
        """The attempt's label, with whose it is and where it came from."""
        whose = "" if self.owner in self.label else f" by {self.owner}"
        where = "" if self.source.name in ("", self.label) else f" (from {self.source.name})"
        return self.label + whose + where

    def is_before(self, other: "HandIn") -> bool:
        """Say whether this attempt is known to be earlier than the other."""
        if other.is_a_return or self.is_a_return:
            return self.source.number < other.source.number
        if self.time and other.time:
            return self.time < other.time
        if self.order and other.order:
            return self.order < other.order
        if self.source.number >= other.source.number:
            return False
        if other.system == FOLDERS:  # as by email, which the staff gave in order to replace work
            return True
        is_unchanged_there = self.last_seen >= other.source.number
        return self.system == other.system and (self.owner == other.owner or is_unchanged_there)


@dataclass
class Timeline:
    """One person's attempts, in the order in which the folder saw them."""

    hand_ins: list[HandIn] = field(default_factory=list)
    account: Account | None = None  # the one with their current work
    dropped_with: str | None = None  # the work that they had when they were dropped
    _seen: set[object] = field(default_factory=set)
    _current: dict[str, HandIn] = field(default_factory=dict)  # as each system last showed it

    @property
    def with_files(self) -> list[HandIn]:
        return [hand_in for hand_in in self.hand_ins if not hand_in.work.is_empty]

    def drop(self) -> None:
        """Drop this person, noting which work they have now."""
        self.dropped_with = latest(self.hand_ins)[-1].work.key if self.hand_ins else NOTHING

    def give_time(self, keys: Sequence[str], time: datetime) -> None:
        """Give a time to the attempts with these keys, unless one already has an earlier."""
        for at, hand_in in enumerate(self.hand_ins):
            if hand_in.key in keys:
                self.hand_ins[at] = replace(hand_in, time=min(time, hand_in.time or time))

    def bring_back_with(self, last: HandIn) -> None:
        """Restore a dropped person who has other work. Attempts that followed it are set aside."""
        if self.dropped_with in (None, last.work.key):
            return
        self.dropped_with = None
        again = next((h for h in self.hand_ins if _identity(h) == _identity(last)), None)
        self.hand_ins = [h for h in self.hand_ins if not (again or last).is_before(h)]
        if not again and _identity(last) in self._seen:
            self.hand_ins.append(last)
        self._note_current(last)

    def _note_current(self, hand_in: HandIn) -> None:
        self._current[_ANY] = hand_in
        if not hand_in.source.is_emailed:
            self._current[hand_in.system] = hand_in

    def add(self, account: Account, found: Sequence[HandIn]) -> None:
        """Add the attempts that one account of a download has."""
        for hand_in in found:
            current = self._current_beside(hand_in)
            if hand_in is found[-1] and current and self._goes_back(current, hand_in):
                key = digest(hand_in.key, hand_in.source.key)
                self.hand_ins.append(replace(hand_in, key=key, is_a_return=True))
            elif _identity(hand_in) in self._seen:
                self.hand_ins = [_seen_again(known, hand_in) for known in self.hand_ins]
            else:
                self.hand_ins = [h for h in self.hand_ins if not _is_mended_by(h, hand_in)]
                self.hand_ins.append(hand_in)
            self._seen.add(_identity(hand_in))
        if found:
            self._note_current(found[-1])
        is_outdated = found and any(found[-1].is_before(known) for known in self.hand_ins)
        if self.account is None or not is_outdated:
            self.account = account

    def _current_beside(self, hand_in: HandIn) -> HandIn | None:
        """Return the attempt that this one would take the place of, if there is one."""
        in_its_system = self._current.get(hand_in.system)
        if hand_in.system == FOLDERS and (hand_in.source.is_emailed or not in_its_system):
            return self._current.get(_ANY)  # such work can replace any, but changes no system
        return in_its_system

    def _goes_back(self, current: HandIn, shown: HandIn) -> bool:
        """Say whether a system that shows only the current work now shows other, earlier work."""
        if not SYSTEMS[shown.system].shows_only_current or _identity(current) == _identity(shown):
            return False
        if _identity(shown) in self._seen:  # unless the staff have set it aside
            return any(_identity(known) == _identity(shown) for known in self.hand_ins)
        return bool(shown.time and current.time and shown.time < current.time)


def _identity(hand_in: HandIn) -> object:
    """Return a value that is the same when a later download has this very attempt again."""
    return hand_in.system, hand_in.time, hand_in.order, hand_in.work.key


def _is_mended_by(known: HandIn, new: HandIn) -> bool:
    """Say whether an upload that could not be read has come again, as its number shows."""
    return bool(known.work.refusal and known.order and known.order == new.order)


def _seen_again(known: HandIn, again: HandIn) -> HandIn:
    """Return an attempt with what a later download adds to it, if that has it too."""
    if _identity(known) != _identity(again):
        return known
    is_sure = known.late == again.late or again.source.is_newest
    return replace(known, last_seen=again.source.number, late=again.late if is_sure else None)


def latest(hand_ins: Sequence[HandIn]) -> list[HandIn]:
    """Return the attempts that no other is known to follow, the likeliest last."""
    standing = [a for a in hand_ins if not any(a.is_before(b) for b in hand_ins)]
    return sorted(standing or hand_ins, key=lambda hand_in: hand_in.source.number)


def timelines_of(
    people: People, record: Record, works: WorkReader, clock: Clock
) -> dict[Person, Timeline]:
    """Return each person's timeline, taking the downloads and drops in the order that they came."""
    timelines = {person: Timeline() for person in people.all}
    accounts: dict[int, list[tuple[Person, Account]]] = defaultdict(list)
    for person in people.all:
        for number, account in person.accounts:
            accounts[number].append((person, account))
    newest: dict[str, float] = {}
    for number in range(len(record.downloads) + 1):
        for drop in record.drops:
            if drop.after == number:
                _apply(drop, people, timelines)
        if number not in accounts:
            continue
        download = record.downloads[number]
        is_emailed = [account.system for account in download.accounts] == [FOLDERS]
        key, is_newest = digest(download.accounts), _is_newest(download, newest)
        name = _name_of(number, record.downloads)
        source = FromDownload(number, name, key, is_newest, is_emailed, download.deadlines)
        for person, account in accounts[number]:
            found = _hand_ins(person, account, source, works, clock)
            if found:
                timelines[person].bring_back_with(found[-1])
            if not download.is_repeat:
                timelines[person].add(account, found)
        if not download.is_repeat:
            _note_who_left(accounts[number], source, timelines)
    return timelines


def _apply(drop: Drop, people: People, timelines: dict[Person, Timeline]) -> None:
    if not drop.who:
        for timeline in timelines.values():
            timeline.dropped_with = None
    elif dropped := people.known(drop.who):
        timelines[dropped].drop()


def _name_of(number: int, downloads: Sequence[Download]) -> str:
    """Return a download's name, with its place among those that have the same one."""
    name = downloads[number].name
    earlier = sum(
        d.name == name and not (d.is_withdrawn or d.is_repeat) for d in downloads[:number]
    )
    return f"{name} #{earlier + 1}" if earlier and name != PULL else name


def _hand_ins(
    person: Person, account: Account, source: FromDownload, works: WorkReader, clock: Clock
) -> list[HandIn]:
    return [
        HandIn(
            key=account.key_of(attempt),
            label=attempt.label,
            work=works.of(attempt.kept),
            owner=person.id,
            system=account.system,
            source=source,
            last_seen=source.number,
            time=clock.read_back(attempt.stamp) if attempt.stamp else None,
            order=attempt.order,
            late=attempt.late,
            notes=attempt.notes,
        )
        for attempt in account.attempts
    ]


def _is_newest(download: Download, newest: dict[str, float]) -> bool:
    """Say whether a download has a later time or number than any so far, and remember it."""
    is_newest = False
    for account in download.accounts:
        for attempt in account.attempts:
            if (place := _place_in_time(attempt)) > newest.get(account.system, 0):
                newest[account.system], is_newest = place, True
    return is_newest


def _place_in_time(attempt: KeptAttempt) -> float:
    """Return a number that is greater for later attempts of one system."""
    if not attempt.stamp:
        return attempt.order
    time = datetime.fromisoformat(attempt.stamp)
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _note_who_left(
    listed: Sequence[tuple[Person, Account]],
    source: FromDownload,
    timelines: dict[Person, Timeline],
) -> None:
    """Mark a shared submission for anyone whom its system no longer names on it, or names again."""
    sharers = defaultdict(set)
    for person, account in listed:
        for attempt in (attempt for attempt in account.attempts if attempt.holder):
            sharers[account.key_of(attempt)].add(person)
    if not sharers:
        return
    for person, timeline in timelines.items():
        for at, hand_in in enumerate(timeline.hand_ins):
            was_theirs = not hand_in.sharing or hand_in.sharing[-1][1]
            if hand_in.key in sharers and was_theirs != (person in sharers[hand_in.key]):
                sharing = (*hand_in.sharing, (source, not was_theirs))
                timeline.hand_ins[at] = replace(hand_in, sharing=sharing)
