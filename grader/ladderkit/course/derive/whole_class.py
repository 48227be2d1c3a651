"""Derive from the evidence what to grade for each student, without running anything."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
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
from ladderkit.course.derive.identity.matching import Matching
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.plans import Plan, attempt_history, make_plan
from ladderkit.course.derive.slip_days import slip_days_spent
from ladderkit.course.derive.teams import Team, form_teams
from ladderkit.course.derive.timelines import timelines
from ladderkit.course.derive.work import Works
from ladderkit.course.names import listed
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.roster.marks import read_marks
from ladderkit.course.store.evidence import Download, EarlierFolder, Evidence
from ladderkit.course.store.folder import OutFolder
from ladderkit.digests import digest
from ladderkit.times import Clock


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

    spent, warnings = slip_days_spent(given.earlier, people)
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
            history=tuple(attempt_history(team_of[person], evidence.downloads, rules.clock)),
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
