"""Form teams, whose members share their attempts. A student who works alone is a team of one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ladderkit.course.derive.identity.people import Person
from ladderkit.course.derive.timelines import HandIn, Timeline
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import bare_words, folded
from ladderkit.times import Clock


@dataclass(eq=False)
class Team:
    """People who share their attempts, each with their own timeline.

    A dropped member stays in it, so that the work which they handed in does too.
    """

    name: str
    timelines: dict[Person, Timeline] = field(default_factory=dict)

    @property
    def students(self) -> list[Person]:
        """Return the members who get a grade, which is those who are not dropped.

        A group's own entry counts as a member only while no real member is known.
        """
        members = [person for person in self.timelines if not person.is_a_group]
        return [p for p in members or self.timelines if not self.timelines[p].is_dropped]

    @property
    def hand_ins(self) -> list[HandIn]:
        """Return all members' attempts that are not empty."""
        return [h for line in self.timelines.values() for h in with_files(line)]


def with_files(line: Timeline) -> list[HandIn]:
    """Return the attempts of a timeline that are not empty."""
    return [hand_in for hand_in in line.hand_ins if not hand_in.work.is_empty]


def form_teams(lines: Mapping[Person, Timeline]) -> list[Team]:
    """Put everyone in a team: their roster's, or else those whom a system gives the same work."""
    named = {person: person.row.team or person.row.group for person in lines}
    by_words = {tuple(bare_words(name)): name for name in sorted(named.values(), reverse=True)}
    teams: dict[object, Team] = {}
    for person, line in lines.items():
        name = named[person]
        if person.is_a_group and not name:
            name = by_words.get(tuple(bare_words(person.name)), "")
        shared = next((h for h in reversed(line.hand_ins) if h.system != FOLDERS), None)
        key: object = folded(name) or person
        if not name and shared and shared.team:
            name, key = shared.team, (shared.team, shared.work.key)
        teams.setdefault(key, Team(name)).timelines[person] = line
    for key, team in teams.items():
        if isinstance(key, tuple) and len(team.timelines) == 1:
            team.name = ""
    return list(teams.values())


def time_of(hand_in: HandIn, clock: Clock) -> datetime | None:
    """Return when an attempt was handed in, by the roster or else by the download, if known."""
    stamp = hand_in.attempt.stamp
    return hand_in.time or (clock.place(stamp) if stamp else None)


def latest(team: Team, clock: Clock) -> list[HandIn]:
    """Return the team's latest attempt, and then any other work that is not known to be earlier."""
    downloads = {person.id: line.downloads for person, line in team.timelines.items()}

    def is_before(a: HandIn, b: HandIn) -> bool:
        first, second = time_of(a, clock), time_of(b, clock)
        if first and second:
            return first < second
        if a.attempt.order and b.attempt.order:
            return a.attempt.order < b.attempt.order
        # Work that is new in a download is later than a teammate's that was there unchanged.
        # So is work that came by itself, as by email.
        return a.download < b.download and (b.download in downloads[a.owner] or b.system == FOLDERS)

    own = [found for line in team.timelines.values() if (found := with_files(line))]
    lasts = [found[-1] for found in own]
    standing = [found for found in own if not any(is_before(found[-1], last) for last in lasts)]
    standing = sorted(standing or own, key=lambda found: -found[-1].download)
    distinct: dict[str, HandIn] = {}
    for found in standing:
        for hand_in in (found[-1], *_not_surely_earlier(found)):
            distinct.setdefault(hand_in.work.key, hand_in)
    return list(distinct.values())


def _not_surely_earlier(own: Sequence[HandIn]) -> Iterator[HandIn]:
    """Yield those of one person's attempts that may be later than the last in their list."""
    *earlier, last = own
    if last.went_back:
        yield from earlier[-1:]
    for other in earlier:
        is_timed = other.time and last.time
        is_ordered = other.is_numbered_before(last) or other.attempt.late != last.attempt.late
        if other.download == last.download and not (is_timed or is_ordered):
            yield other
