"""Teams, whose members share one submission and one write-up mark."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import Student, folded
from ladderkit.course.roster.matching import Entry
from ladderkit.course.roster.times import Clock
from ladderkit.errors import KitError


def with_moodles_teams(students: Sequence[Student]) -> list[Student]:
    """Moodle gives each member of a group the same files, under `GROUP-NAME`."""
    alike, members = defaultdict(list), {}
    for student in students:
        if student.system == "Moodle" and "-" in student.name and student.attempts:
            alike[student.name.partition("-")[0], student.attempts[-1].kept].append(student)
    for group in (group for group in alike.values() if group[1:]):
        parts = zip(*(member.name.split("-")[:-1] for member in group), strict=False)
        team = "-".join(p[0] for p in itertools.takewhile(lambda p: len(set(p)) == 1, parts))
        for s in group:
            name = s.name.removeprefix(f"{team}-")
            members[s.id] = replace(s, team=team, name=name, aliases=(s.name,))
    return [members.get(student.id, student) for student in students]


def share_in_teams(entries: Sequence[Entry], clock: Clock) -> list[Entry]:
    """Each member gets the team's attempts. Deadlines and adjustments stay their own."""
    teams = defaultdict(list)
    for student, row in entries:
        if team := row.team or student.team:
            teams[folded(team)].append((replace(student, team=team), row))
    shared = {s.id: (s, row) for members in teams.values() for s, row in _shared(members, clock)}
    return [shared.get(student.id, (student, row)) for student, row in entries]


def leaders(students: Iterable[Student]) -> dict[str, str]:
    """For each student, the first member of their team, who stands for it; or themselves."""
    first: dict[str, str] = {}
    return {s.id: first.setdefault(folded(s.team), s.id) if s.team else s.id for s in students}


def _shared(members: Sequence[Entry], clock: Clock) -> Iterator[Entry]:
    attempts, in_order = _pooled(members, clock)
    common: Any = {name: _agreed(members, name) for name in ("writeup", "marker")}
    team = members[0][0].team
    others = () if attempts else tuple(name for s, _ in members for name in s.others)
    for student, row in members:
        row = replace(row, name=row.name.removeprefix(f"{team}-"), submitted=None, **common)
        student = replace(student, team=team, others=others or student.others)
        yield replace(student, attempts=attempts, in_order=in_order), row


def _pooled(members: Sequence[Entry], clock: Clock) -> tuple[tuple[Attempt, ...], bool]:
    """Everyone's attempts, oldest first if that can be told. The same files count once."""
    anyones = next((row.submitted for s, row in members if row.submitted and not s.attempts), None)
    found = []
    for student, row in members:
        for attempt in student.attempts:
            stamp = (row.submitted if attempt is student.attempts[-1] else None) or attempt.stamp
            stamp = stamp or anyones
            # Where all times are on one clock, none names a zone.
            is_the_rosters = stamp and stamp is not attempt.stamp and not clock.zone
            stamp = stamp.replace(tzinfo=None) if stamp and is_the_rosters else stamp
            found.append(replace(attempt, label=f"{attempt.label} ({student.id})", stamp=stamp))
    has_times = all(attempt.stamp for attempt in found)
    found.sort(
        key=lambda a: (has_times and a.stamp and clock.place(a.stamp), bool(a.late), a.order)
    )
    # A partner who hands the same files in again does not make the team late.
    attempts = [a for n, a in enumerate(found) if not n or a.kept != found[n - 1].kept]
    return tuple(attempts), has_times or all(a.order for a in attempts) or not attempts[1:]


def _agreed(members: Sequence[Entry], column: str) -> object:
    given = {getattr(row, column): s.id for s, row in members}
    blank = "" if column == "marker" else None
    given.pop(blank, None)
    if len(given) > 1:
        said = " and ".join(f"{student} has {value}" for value, student in given.items())
        raise KitError(f"the team {members[0][0].team!r} shares one `{column}`, but {said}")
    return next(iter(given), blank)
