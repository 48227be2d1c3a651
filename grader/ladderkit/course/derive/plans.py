"""One student's plan: all that is known of them before any program is run."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ladderkit.course.derive.attempts import HandIn
from ladderkit.course.derive.deadlines import Calendar
from ladderkit.course.derive.doubts import Doubt
from ladderkit.course.derive.entries import Entry
from ladderkit.course.derive.fixes import Fix
from ladderkit.course.derive.markbook import GivenMark
from ladderkit.course.derive.people import Person
from ladderkit.course.derive.teams import Team
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.store.grade import Flag, StaffQuestion, Who
from ladderkit.course.systems.base import LOGIN


@dataclass(frozen=True)
class Plan:
    """All that one student's grade depends on, apart from the kit and the staff's answers."""

    who: Who
    calendar: Calendar
    policy: str  # which attempt counts: "latest", "best", or "" if nobody has said
    hand_ins: tuple[HandIn, ...]
    others: tuple[str, ...]  # what was handed in that is no file
    untimed_downloads: tuple[str, ...]
    typed_times: tuple[Entry, ...]
    adjust: Entry | None
    score: Entry | None
    fixes: tuple[Fix, ...]
    marks: tuple[GivenMark, ...]
    doubts: tuple[Doubt, ...]
    doubts_of_zero: tuple[Doubt, ...] | None  # None unless those who handed in nothing get 0
    flags: tuple[Flag, ...]
    wants_an_early_page: bool
    # The open questions about the class. The second kind hold only a grade that has a score.
    held_by: tuple[StaffQuestion, ...] = ()
    held_if_scored: tuple[StaffQuestion, ...] = ()
    settled: dict[str, str] = field(default_factory=dict)


def who_is(person: Person, team: Team) -> Who:
    """Return a student as the reports show them."""
    accounts = [*(account for _, account in person.accounts), team.timelines[person].account]
    ids = dict(sorted(person.ids.items()))
    if person.systems <= {FOLDERS}:
        ids.setdefault(LOGIN, person.id)  # folders and rosters are usually named by logins
    return Who(
        id=person.id,
        name=person.name.removeprefix(f"{team.name}-") if team.name else person.name,
        ids=ids,
        team=team.name,
        members=tuple(member.id for member in team.students) if team.name else (),
        comment=person.row.comment,
        marker=min(filter(None, (member.row.marker for member in team.timelines)), default=""),
        upload=next((a.upload for a in reversed(accounts) if a and a.upload), ""),
        is_a_groups_upload=person.is_filed_under_another_name,
    )


def flags_on(person: Person, team: Team) -> Iterator[Flag]:
    """Yield the flags on a student's row and attempts."""
    row = person.row
    if (row.submitted or row.modified) and not team.hand_ins(person):
        text = "the roster has a time of submission, but no download has had the work"
        yield Flag(text, "give a newer download")
    if row.excused and not (person.accounts or person.is_listed):
        text = "excused, but no download and no list with ids has this name"
        yield Flag(text, "if the row is meant for someone else, correct its name", True)
    for hand_in in team.timelines[person].hand_ins:
        if hand_in.work.is_empty:
            yield Flag(f"{hand_in.label} holds no files")
