"""Form teams, whose members share their attempts. A student who works alone is a team of one."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ladderkit.course.derive.attempts import HandIn, Timeline
from ladderkit.course.derive.people import Person
from ladderkit.course.names import folded


@dataclass(eq=False)
class Team:
    """People who share their work, each with their own timeline.

    A dropped member stays in it, so that the work which they handed in does too.
    """

    name: str
    # A roster's team pools all attempts. A course system itself gives each partner the work.
    is_pooled: bool = True
    timelines: dict[Person, Timeline] = field(default_factory=dict)

    @property
    def students(self) -> list[Person]:
        """The members who get a grade. A group's own folder counts only if it has no members."""
        members = [person for person in self.timelines if not person.is_a_group]
        return [p for p in members or self.timelines if self.timelines[p].dropped_with is None]

    def hand_ins(self, person: Person | None = None) -> list[HandIn]:
        """Return the attempts with files that could count for one member, or for any."""
        if person and not self.is_pooled:
            own = self.timelines[person].with_files
            keys, works = {h.key for h in own}, {h.work.key for h in own}
            # A partner's copy of the same work may be the one that has a time.
            return own + [h for h in self.hand_ins() if h.work.key in works and h.key not in keys]
        return [hand_in for timeline in self.timelines.values() for hand_in in timeline.with_files]


def form_teams(timelines: Mapping[Person, Timeline]) -> list[Team]:
    """Put everyone in a team: their roster's, or else those whom a system gives the same work."""
    members: dict[object, list[Person]] = defaultdict(list)
    for person, timeline in timelines.items():
        account, key = timeline.account, object()
        if person.team:
            key = folded(person.team)
        elif account and account.team and account.attempts:
            key = account.team, account.attempts[-1].kept
        members[key].append(person)
    teams = []
    for first, *others in members.values():
        account = timelines[first].account
        theirs = {person: timelines[person] for person in (first, *others)}
        if account and others and not first.team:
            teams.append(Team(account.team, is_pooled=False, timelines=theirs))
        else:
            teams.append(Team(first.team, is_pooled=True, timelines=theirs))
    return teams
