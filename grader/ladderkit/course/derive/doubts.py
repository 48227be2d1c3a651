"""Ask about whatever could keep a student's score from being their grade.

These questions need no program to be run. Each choice simply has an effect on the grade.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from ladderkit.course.derive.deadlines import Calendar
from ladderkit.course.derive.destination import Destination
from ladderkit.course.derive.people import Person
from ladderkit.course.derive.questions import WAIT, question, time_key
from ladderkit.course.derive.teams import Team
from ladderkit.course.names import listed, looks_like_a_group
from ladderkit.course.store.grade import Choice, StaffQuestion
from ladderkit.course.store.record import Download
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.course.systems.base import points_in
from ladderkit.times import Clock

Effect = Literal["wait", "later", "no work", "no zero", "excused", "left"]

_NO_WORK = re.compile(r"\.(csv|xlsx?|ods|html?|ya?ml|json|toml|ini|log)$", re.I)


@dataclass(frozen=True)
class Doubt:
    """A question, and the effect of each of its choices that has one."""

    question: StaffQuestion
    effects: Mapping[str, Effect]
    time: datetime | None = None  # which the effect "later" gives the work


def about_the_work(person: Person, awaited: datetime | None, clock: Clock) -> Iterator[Doubt]:
    """Yield doubts about work that was downloaded. `awaited` is a system's time that is later."""
    if awaited:
        asked = about_newer_work(person.team or person.id, awaited, clock)
        # An earlier worksheet may have been older than its download.
        if any(
            system.sheet_has_the_times and system.name in person.ids for system in COURSE_SYSTEMS
        ):
            later = Choice("later", "the work that is here is that later submission")
            asked = replace(asked, choices=(*asked.choices, later))
        yield Doubt(asked, {WAIT: "wait", "later": "later"}, awaited)
    if person.row.is_draft:
        asks = "The course system has this work as a draft, or as missing. Does it count?"
        choices = {"grade": "it counts", "missing": "they handed in nothing"}
        about = person.team or person.id, str(person.row.modified)
        yield Doubt(question("draft", about, asks, choices), {"missing": "no work"})


def about_newer_work(student: str, time: datetime, clock: Clock) -> StaffQuestion:
    """Return the question about a submission that is later than any that the folder has."""
    asks = f"The course system has a later submission, of {clock.show(time)}. Is it new work?"
    choices = {
        "same": "the work that is here counts, at its own time",
        WAIT: "wait for a new download",
    }
    return question("newer work", (student, time_key(time)), asks, choices)


def about_the_gradebook(person: Person, place: Destination, has_work: bool) -> Iterator[Doubt]:
    """Yield doubts about a student whom a gradebook lacks, or has excused."""
    system = place.system.name
    if place.lacks(person):
        asks = f"They are not in {place.sheets[-1].path.name}. Are they still in the class?"
        choices = {"export": f"give {system} their grade", "left": "leave them out"}
        yield Doubt(question("left", (system, person.id), asks, choices), {"left": "left"})
    if has_work and place.cell(person).casefold() == "ex":
        asks = f"{system} has them excused, and a score would clear that. Which stands?"
        choices = {"export": "their score", "excused": "the excusal"}
        yield Doubt(question("excusal", person.id, asks, choices), {"excused": "excused"})


def about_a_zero(
    person: Person, calendar: Calendar, places: Sequence[Destination], unclaimed: Sequence[str]
) -> Iterator[Doubt]:
    """Yield each reason to doubt that someone who handed in nothing has earned 0."""

    def doubt(topic: str, about: object, why: str, is_shared: bool = False) -> Doubt:
        choices = {"zero": "give 0", "leave": "export nothing for now"}
        asked = question(topic, about, f"{why} Do they get 0?", choices, is_shared=is_shared)
        return Doubt(asked, {"leave": "no zero"})

    show = calendar.rules.clock.show
    for place in places:
        if (cell := place.cell(person)) and points_in(cell) != 0:
            why = f"No work was found, but {place.system.name} has {cell}."
            yield doubt("zero", (person.id, cell), why)
    if time := show(person.row.submitted or person.row.modified):
        why = f"No download has their work, but a roster has it at {time}."
        yield doubt("unclaimed", (person.id, time), why)
    if (last := calendar.last_possible()) and last > datetime.now(UTC):
        why = f"No work was found, but they have until {show(last)}."
        yield doubt("zero", show(last), why, is_shared=True)
    if unclaimed:
        why = f"No work was found, unless it is in {listed(unclaimed)}."
        yield doubt("unclaimed", unclaimed, why, is_shared=True)


def unclaimed_work(teams: Sequence[Team], downloads: Sequence[Download]) -> tuple[str, ...]:
    """Return the names of the files, and of groups' work, that may be anybody's."""
    strays = (name for d in downloads if not d.is_withdrawn for name in d.strays)
    alone = [team.students[0] for team in teams if len(team.timelines) == 1 and team.students]
    files = [name for name in strays if not _NO_WORK.search(name)]
    groups = [person.id for person in alone if _may_be_a_group(person)]
    return tuple(dict.fromkeys(files + groups))


def _may_be_a_group(person: Person) -> bool:
    is_named_like_one = any(looks_like_a_group(account.name) for _, account in person.accounts)
    return person.is_a_group or person.is_filed_under_another_name or is_named_like_one
