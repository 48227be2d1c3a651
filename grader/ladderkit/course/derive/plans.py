"""One student's plan: who they are, what to grade, and what to tell the staff about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ladderkit.course.derive.doubts import Candidate, Doubt
from ladderkit.course.derive.identity.handles import canvas_forms
from ladderkit.course.derive.identity.people import Person
from ladderkit.course.derive.teams import Team, time_of
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import bare_words
from ladderkit.course.store.evidence import Download
from ladderkit.course.store.grade import Flag, Who
from ladderkit.course.systems.base import LOGIN
from ladderkit.times import Clock


@dataclass(frozen=True)
class Plan:
    """All that one student's grade depends on, apart from the kit."""

    who: Who
    candidates: tuple[Candidate, ...] = ()  # the best of these counts
    refusal: str = ""  # why there are none, if something was handed in
    adjust: float = 0
    is_excused: bool = False
    is_zero_if_missing: bool = False
    doubts: tuple[Doubt, ...] = ()  # beyond those of each candidate
    accepted: tuple[str, ...] = ()  # the keys of those that are settled
    flags: tuple[Flag, ...] = ()
    notes: tuple[str, ...] = ()
    history: tuple[str, ...] = ()


def make_plan(
    person: Person,
    team: Team,
    candidates: Sequence[Candidate],
    doubts: Sequence[Doubt],
    accepted: set[str],
) -> Plan:
    """Return one student's plan. If the latest candidate cannot be read, the plan is a refusal."""
    entries = [line.entry for line in team.timelines.values() if line.entry]
    others = [name for entry in entries for name in entry.others]
    refusal = "it has a text entry, link or comment, but no file" if others else ""
    if candidates and candidates[-1].work.refusal:
        candidates, refusal = [], candidates[-1].work.refusal
    own = team.timelines[person]
    keys = (doubt.key for doubt in (*doubts, *(d for c in candidates for d in c.doubts)))
    return Plan(
        who=_who(person, team),
        candidates=tuple(candidates),
        refusal="" if candidates else refusal,
        adjust=person.row.adjust,
        is_excused=person.row.excused,
        doubts=tuple(doubts),
        accepted=tuple(sorted(accepted.intersection(keys))),
        flags=tuple(_flags(person, team, others if candidates else None)),
        notes=tuple(f"{h.attempt.label} holds no files" for h in own.hand_ins if h.work.is_empty),
    )


def _who(person: Person, team: Team) -> Who:
    entry = next((e for _, e in reversed(person.entries) if e.upload), None)
    latest = team.timelines[person].entry
    entry = latest if latest and latest.upload else entry
    ids = dict(sorted(person.ids.items()))
    if all(entry.system == FOLDERS for _, entry in person.entries):
        ids.setdefault(LOGIN, person.id)  # folders and rosters are usually named by logins
    # Canvas names a group's files for the group, but gives them one member's id.
    is_named_otherwise = False
    if entry and person.row.name:
        is_named_otherwise = "".join(bare_words(entry.name)) not in canvas_forms(person.row.name)
    return Who(
        id=person.id,
        name=person.name.removeprefix(f"{team.name}-") if team.name else person.name,
        ids=ids,
        team=team.name,
        members=tuple(member.id for member in team.students) if team.name else (),
        comment=person.row.comment,
        marker=min(filter(None, (member.row.marker for member in team.timelines)), default=""),
        upload=entry.upload if entry else "",
        is_a_groups_upload=is_named_otherwise,
    )


def _flags(person: Person, team: Team, others: Sequence[str] | None) -> Iterator[Flag]:
    """Yield the flags on a student's entry, roster row and attempts.

    `others` names what was handed in that is not a file. It is None if nothing is graded.
    """
    row, entry = person.row, team.timelines[person].entry
    look = "see the attempts below. To grade another, put its files in fixes/"
    if entry:
        yield from (Flag(text, look) for text in entry.flags)
    if (row.submitted or row.modified) and not team.hand_ins:
        text = "the roster has a time of submission, but no download has had the work"
        yield Flag(text, "give a newer download")
    if row.excused and not (person.entries or person.is_on_a_list):
        text = "excused, but no download and no list with ids has this name"
        yield Flag(text, "if the row is meant for someone else, correct its name", True)
    if others is None:
        return
    for name in others:
        yield Flag(f"not graded, since it is not a file: {name}", "read it in the download")
    for hand_in in team.hand_ins:
        if hand_in.work.refusal:
            yield Flag(f"{hand_in.attempt.label} could not be read: {hand_in.work.refusal}", look)


def attempt_history(team: Team, downloads: Sequence[Download], clock: Clock) -> Iterator[str]:
    """Yield a line about each of the team's attempts, for the staff."""
    for hand_in in team.hand_ins:
        when = clock.show(time_of(hand_in, clock)) or "no time"
        marker = ", marked late" if hand_in.attempt.late else ""
        yield (
            f"{hand_in.attempt.label} ({hand_in.owner}; {when}{marker}), in download "
            f"{hand_in.download + 1}, {downloads[hand_in.download].name}. Its files are in "
            f".ladderkit/kept/{hand_in.work.kept}"
        )
