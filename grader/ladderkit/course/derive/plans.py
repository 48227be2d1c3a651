"""Derive from the evidence what to grade for each student, without running anything."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ladderkit.assignment.kit import Assignment
from ladderkit.course.derive import owners
from ladderkit.course.derive.belongings.fixes import Fixes
from ladderkit.course.derive.belongings.marks import Markbook
from ladderkit.course.derive.belongings.subjects import Subjects
from ladderkit.course.derive.belongings.times import RosterTimes
from ladderkit.course.derive.choices import Chooser, present_work
from ladderkit.course.derive.deadlines import LatenessJudge
from ladderkit.course.derive.doubts import Alternative, Candidate, Doubt
from ladderkit.course.derive.identity.handles import canvas_forms
from ladderkit.course.derive.identity.matching import Matching
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.teams import Team, form_teams, time_of
from ladderkit.course.derive.timelines import timelines
from ladderkit.course.derive.work import Works
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import bare_words, listed
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.roster.marks import read_marks
from ladderkit.course.roster.times import Clock
from ladderkit.course.store.evidence import Download, EarlierFolder, Evidence, SpentDays
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Flag, Who
from ladderkit.course.systems.base import LOGIN
from ladderkit.digests import digest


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


@dataclass(frozen=True)
class Circumstances:
    """What this run has been told, beyond the evidence."""

    rules: TimeRules
    just_given: Download | None = None
    earlier: Sequence[EarlierFolder] = ()
    zero_missing: bool = False
    is_migrating: bool = False  # the evidence has just been rebuilt from an earlier release's


@dataclass(frozen=True)
class DerivedClass:
    """The plans of a whole class, team by team, and what to tell the staff about it."""

    teams: list[list[Plan]]
    dropped: list[str]
    lookalikes: list[list[str]]  # groups of ids that may each be one person's
    warnings: list[str]


def derive_class(
    evidence: Evidence,
    matching: Matching,
    assignment: Assignment,
    out: OutFolder,
    given: Circumstances,
) -> DerivedClass:
    """Return a plan for each student who is not dropped.

    Times, marks, fixes and a rubric that are new are added to the evidence, in memory. The rest of
    it is only read.
    """
    settings, people, rules = assignment.settings, matching.people, given.rules
    works = Works(assignment)
    lines = timelines(people, evidence.downloads, evidence.drops, works)
    teams = form_teams(lines)
    just_given = _work_just_given(people, given.just_given, works)
    times = RosterTimes(evidence, people, lines, rules.clock)
    for team in teams:
        times.note_new(team, just_given)
    times.apply()

    subjects, fixes = Subjects(evidence, people, teams), Fixes(settings, out, works)
    team_of = subjects.team_of
    fixes.take_in(evidence, people, subjects, lambda person: present_work(team_of[person], rules))
    rows, markbook = list(read_marks(out.marks, settings)), None
    if settings.writeup:
        markbook = Markbook(evidence, people, subjects, settings.writeup)
        markbook.take_in(rows, lambda p: present_work(team_of[p], rules, fixes), given.is_migrating)

    spent, warnings = _slip_days_spent(given.earlier, people)
    candidates = {}
    for team in teams:
        for person in team.students:
            lateness_judge = LatenessJudge(person, rules, settings.late, spent[person])
            candidates[person] = Chooser(team, lateness_judge, fixes, markbook).candidates()
    alike = owners.lookalike_groups(teams)
    doubts = _personal_doubts(matching, teams, candidates, alike, given.zero_missing)
    for person, time in times.awaited.items():
        for member in team_of[person].students:
            doubts[member].append(_not_downloaded(time, rules.clock, person))
    accepted = set(evidence.accepted)
    plans = {
        person: replace(
            make_plan(person, team_of[person], found, doubts[person], accepted),
            is_zero_if_missing=given.zero_missing,
            history=tuple(_history(team_of[person], evidence.downloads, rules.clock)),
        )
        for person, found in candidates.items()
    }
    warnings += _passed_over(just_given, team_of, plans, given)
    return DerivedClass(
        [[plans[person] for person in team.students] for team in teams if team.students],
        [person.id for person, line in lines.items() if line.is_dropped],
        [[person.id for person in group] for group in alike],
        warnings,
    )


def _work_just_given(people: People, download: Download | None, works: Works) -> dict[Person, str]:
    """Return the key of the work in each person's last attempt in this run's download."""
    entries = {entry.id: entry for entry in download.students} if download else {}
    return {
        person: works.of(entry.attempts[-1]).key
        for person in people.all
        for _, entry in person.entries
        if entry.attempts and entries.get(entry.id) == entry
    }


def _passed_over(
    just_given: Mapping[Person, str],
    team_of: Mapping[Person, Team],
    plans: Mapping[Person, Plan],
    given: Circumstances,
) -> list[str]:
    """Return a warning, if this run's download has work that is older than what counts."""
    own = {p: team_of[p].timelines[p].hand_ins for p in just_given if p in plans}
    older = [p.id for p, found in own.items() if found and found[-1].work.key != just_given[p]]
    if not (older and given.just_given):
        return []
    return [
        f"{given.just_given.name} has earlier work, so the later work still counts, for: "
        f"{listed(older)}. To go back to it, --drop the student and give this download again"
    ]


def _slip_days_spent(
    folders: Sequence[EarlierFolder], people: People
) -> tuple[Counter[Person], list[str]]:
    """Return the days that each person may have spent, and warnings of any that are nobody's."""
    spent: Counter[Person] = Counter()
    by_id = {pair: person for person in people.all for pair in person.ids.items()}
    warnings = []
    for folder in folders:
        unknown = []
        for record in folder.spent:
            found = _who_spent(record, by_id, people)
            spent.update(dict.fromkeys(found, record.days))
            if not found:
                unknown.append(record.student)
        if unknown:
            warnings.append(f"{folder.place} has slip days of nobody here: {listed(unknown)}")
    return spent, warnings


def _who_spent(
    record: SpentDays, by_id: Mapping[tuple[str, str], Person], people: People
) -> list[Person]:
    """Return the people of this class whom another folder's record of slip days may be about.

    Namesakes who cannot be told apart are all charged, which at worst holds a grade.
    """
    # Moodle numbers its participants anew for each assignment.
    ids = {kind: value for kind, value in record.ids.items() if kind != "Moodle"}
    if known := [by_id[pair] for pair in ids.items() if pair in by_id]:
        return known[:1]
    names = [ids.get(LOGIN, ""), record.name if "Moodle" in record.ids else record.student]
    for name in (*names, record.name):
        if name and (found := people.called(name)):
            # No id matched, so anyone who has an id of the same system is someone else.
            return [p for p in found if (ids.keys() & p.ids.keys()) <= {FOLDERS}]
    return []


def _personal_doubts(
    matching: Matching,
    teams: Sequence[Team],
    candidates: Mapping[Person, Sequence[Candidate]],
    alike: Sequence[Sequence[Person]],
    zero_missing: bool,
) -> dict[Person, list[Doubt]]:
    """Return each person's doubts about who they are and whose work is theirs."""
    doubts: dict[Person, list[Doubt]] = defaultdict(list)
    graded = {person: found[-1] for person, found in candidates.items() if found}
    concerns = [
        *owners.owner_doubts(matching, list(candidates)),
        *owners.lookalike_doubts(alike, graded),
    ]
    for person, doubt in concerns:
        doubts[person].append(doubt)
    if zero_missing:
        for person, found in owners.doubts_about_the_missing(teams).items():
            if person not in graded and not person.row.excused:
                doubts[person] += found
    return doubts


def _not_downloaded(time: datetime, clock: Clock, person: Person) -> Doubt:
    """Return the doubt raised by a worksheet's time that is later than the downloaded work."""
    return Doubt(
        digest("newer", person.row.group or person.id, time),
        f"the worksheet has a submission of {clock.show(time)}, after the one that was downloaded",
        "the work is the same as before",
        (Alternative("it is new work"),),
        "give a new download",
    )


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


def _history(team: Team, downloads: Sequence[Download], clock: Clock) -> Iterator[str]:
    """Yield a line about each of the team's attempts, for the staff."""
    for hand_in in team.hand_ins:
        when = clock.show(time_of(hand_in, clock)) or "no time"
        marker = ", marked late" if hand_in.attempt.late else ""
        yield (
            f"{hand_in.attempt.label} ({hand_in.owner}; {when}{marker}), in download "
            f"{hand_in.download + 1}, {downloads[hand_in.download].name}. Its files are in "
            f".ladderkit/kept/{hand_in.work.kept}"
        )
