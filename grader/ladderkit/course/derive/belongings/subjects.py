"""Work out which work a student's mark or fix is about, and which team has that work now."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.teams import Team
from ladderkit.course.store.evidence import About, Evidence


class Subjects:
    """An index of which teams have each attempt, and of what reports showed for each person."""

    def __init__(self, evidence: Evidence, people: People, teams: Sequence[Team]) -> None:
        self._people = people
        self.team_of = {person: team for team in teams for person in team.timelines}
        self._having: dict[str, list[Team]] = {}
        for team in teams:
            for key in {hand_in.key for hand_in in team.hand_ins}:
                self._having.setdefault(key, []).append(team)
        self._shown: dict[Person | None, list[About]] = {}
        for shown in evidence.shown:
            self._shown.setdefault(people.known(shown.student), []).append(shown.about)

    def teams_with(self, attempts: Collection[str], student: str) -> list[Team]:
        """Return the teams that have any of these attempts, or else the student's own team."""
        having = [team for key in attempts for team in self._having.get(key, ())]
        person = self._people.known(student)
        return list(dict.fromkeys(having or ([self.team_of[person]] if person else [])))

    def last_shown(self, person: Person, now: About) -> About:
        """Return the work that a new mark or fix is about: what the last report showed, or `now`.

        If that is another team's now, it is tied to their new team's work but describes the old. So
        it reaches nobody else, and it is in doubt until a person confirms it.
        """
        if not (shown := self._shown.get(person)):
            return now
        last = shown[-1]
        is_still_theirs = any(
            self.team_of[person] in self._having.get(k, ()) for k in last.attempts
        )
        return last if is_still_theirs else replace(last, attempts=now.attempts)

    def shown_with(self, person: Person, version: str, now: About) -> About:
        """Return the work that a mark for this version of the person's write-up is about."""
        shown = (a for a in reversed(self._shown.get(person, [])) if version in a.versions)
        about = now if version in now.versions else next(shown, now)
        return About(about.attempts or now.attempts, (version,))
