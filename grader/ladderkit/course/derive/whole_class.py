"""Derive from the record a plan for each student, without running anything."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ladderkit.assignment.kit import Assignment
from ladderkit.course.derive import doubts
from ladderkit.course.derive.attempts import HandIn, timelines_of
from ladderkit.course.derive.deadlines import Calendar, ClassDates, TimeRules
from ladderkit.course.derive.destination import Destination, destinations
from ladderkit.course.derive.entries import Entry, Ties
from ladderkit.course.derive.fixes import read_fixes
from ladderkit.course.derive.lookalikes import about_lookalikes, lookalike_groups
from ladderkit.course.derive.markbook import Markbook
from ladderkit.course.derive.people import People, Person
from ladderkit.course.derive.plans import Plan, flags_on, who_is
from ladderkit.course.derive.slip_days import slip_days_spent
from ladderkit.course.derive.teams import Team, form_teams
from ladderkit.course.derive.whose import ClassAsker, ClassQuestion, match_people
from ladderkit.course.derive.work import WorkReader
from ladderkit.course.roster.marks import read_marks
from ladderkit.course.roster.roster import Roster
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.record import Record
from ladderkit.course.systems import SYSTEMS
from ladderkit.errors import KitError


@dataclass(frozen=True)
class DerivedClass:
    """The plans of a whole class, team by team, and what else the reports need of it."""

    people: People
    teams: list[list[Plan]]
    destinations: list[Destination]
    dropped: list[str]
    lookalikes: list[list[str]]  # groups of ids that may each be one person's
    warnings: list[str]
    to_store: dict[str, str]  # answers that were found, and are to be remembered


def derive_class(
    record: Record,
    rosters: Sequence[Roster],
    rules: TimeRules,
    assignment: Assignment,
    out: OutFolder,
) -> DerivedClass:
    """Return a plan for each student who is not dropped.

    The staff's entries that are new are added to the record, in memory.
    """
    _require_a_zone(record, rules)
    asker = ClassAsker(record.latest_answers(), record.settled)
    people = match_people(record.downloads, rosters, asker)
    timelines = timelines_of(people, record, WorkReader(assignment, out), rules.clock)
    teams = form_teams(timelines)
    students = [person for team in teams for person in team.students]
    settings = assignment.settings
    title = record.setup.options.canvas_column or settings.title
    places = list(destinations(students, rosters, title, settings.max_score, asker))
    ties = Ties(record, people, teams, rules.clock)
    planner = _Planner(record, people, ties, places, rules, assignment, out)
    plans = _with_holds({person: planner.plan(person) for person in students}, asker.open)
    return DerivedClass(
        people,
        [[plans[person] for person in team.students] for team in teams if team.students],
        places,
        [person.id for person, timeline in timelines.items() if timeline.dropped_with is not None],
        [[person.id for person in group] for group in planner.lookalikes],
        planner.warnings,
        asker.to_store,
    )


def _require_a_zone(record: Record, rules: TimeRules) -> None:
    accounts = (a for d in record.downloads if not d.is_withdrawn for a in d.accounts)
    has_zones = any(SYSTEMS[account.system].times_name_a_zone for account in accounts)
    if has_zones and rules.due and not rules.clock.zone:
        raise KitError("the download's times name a zone, and --due does not: add --timezone")


def _with_holds(
    plans: dict[Person, Plan], questions: Sequence[ClassQuestion]
) -> dict[Person, Plan]:
    """Put each open question in the plans of its subjects, and of those whose score it holds."""
    always, if_scored = defaultdict(list), defaultdict(list)
    for asked in questions:
        subjects = plans.keys() & asked.subjects
        if asked.subjects and not subjects:  # they have all been dropped
            continue
        for person in subjects:
            always[person].append(asked.question)
        # The subjects' grades bring the whole question to the reports, however long it is.
        brief = replace(asked.question, choices=(), exhibits=()) if subjects else asked.question
        for person in plans.keys() & asked.others:
            if_scored[person].append(brief)
    return {
        person: replace(
            plan, held_by=tuple(always[person]), held_if_scored=tuple(if_scored[person])
        )
        for person, plan in plans.items()
    }


class _Planner:
    """Takes in the staff's entries for the whole class, and then makes each student's plan."""

    def __init__(
        self,
        record: Record,
        people: People,
        ties: Ties,
        places: Sequence[Destination],
        rules: TimeRules,
        assignment: Assignment,
        out: OutFolder,
    ) -> None:
        settings, options = assignment.settings, record.setup.options
        self._options, self._ties, self._places, self._rules = options, ties, places, rules
        teams = list(dict.fromkeys(ties.team_of.values()))
        for team in teams:
            ties.with_worksheet_times(team)
        self._typed = {
            team: [e for p in team.timelines for e in ties.history(p, "submitted", p.row.submitted)]
            for team in teams
        }
        self._fixes = read_fixes(settings, out, people, ties)
        rows, self._marks = list(read_marks(out.marks, settings)), {}
        if settings.writeup:
            self._marks = Markbook(record, people, ties, settings.writeup).by_team(rows)
        self._can_be_pushed = bool(record.canvas)
        self._dates = ClassDates.of(people.all, rules)
        self._budget = settings.late.slip_budget
        self._spent, self.warnings = slip_days_spent(record.earlier, people)
        self._untimed = Counter(key for team in teams for key in self._untimed_in(team))
        self._unclaimed = doubts.unclaimed_work(teams, record.downloads)
        self.lookalikes = lookalike_groups(teams)
        self._lookalikes_of = {person: group for group in self.lookalikes for person in group}
        self._settled = defaultdict(list)
        for settled in record.settled:
            self._settled[people.known([settled.student])].append(settled)

    def _untimed_in(self, team: Team) -> set[str]:
        """Return the keys of the downloads that have work of this team's with no time."""
        typed = {key for entry in self._typed[team] for key in entry.attempts}
        hand_ins = team.hand_ins() if team.students else []
        return {
            h.source.key for h in hand_ins if not h.time and h.late is None and h.key not in typed
        }

    def plan(self, person: Person) -> Plan:
        """Return one student's plan."""
        team = self._ties.team_of[person]
        hand_ins = team.hand_ins(person)
        left = None if self._budget is None else max(self._budget - self._spent[person], 0)
        calendar = Calendar(person.id, person.row, self._rules, self._dates, left)
        doubts_of_zero = doubts.about_a_zero(person, calendar, self._places, self._unclaimed)
        may_lack_work = not hand_ins or person.row.is_draft or any(h.sharing for h in hand_ins)
        may_get_a_zero = may_lack_work and self._options.zero_missing
        accounts = (timeline.account for timeline in team.timelines.values() if timeline.account)
        newest = max((hand_in.source.number for hand_in in hand_ins), default=-1)
        return Plan(
            who=who_is(person, team),
            calendar=calendar,
            policy=self._options.attempt,
            hand_ins=tuple(hand_ins if team.name else map(_alone, hand_ins)),
            others=tuple(name for account in accounts for name in account.others),
            untimed_downloads=tuple(
                h.source.key for h in hand_ins if self._untimed[h.source.key] > 1
            ),
            # A member's own time comes last, so that it stands for work which they share.
            typed_times=tuple(sorted(self._typed[team], key=lambda e: e.student == person.id)),
            adjust=self._entry(person, "adjust", person.row.adjust or None),
            score=self._entry(person, "score", person.row.score),
            fixes=tuple(self._fixes.get(team, ())),
            marks=tuple(self._marks.get(team, ())),
            doubts=tuple(self._doubts(person, team)),
            doubts_of_zero=tuple(doubts_of_zero) if may_get_a_zero else None,
            flags=tuple(flags_on(person, team)),
            wants_an_early_page=self._can_be_pushed,
            settled={s.topic: s.choice for s in self._settled[person] if newest < s.after},
        )

    def _entry(self, person: Person, column: str, value: float | None) -> Entry | None:
        entries = self._ties.history(person, column, value)
        return entries[-1] if entries else None

    def _doubts(self, person: Person, team: Team) -> Iterator[doubts.Doubt]:
        has_work = bool(team.hand_ins(person))
        if has_work:
            times = filter(None, map(self._ties.awaited_time, team.timelines))
            yield from doubts.about_the_work(person, max(times, default=None), self._rules.clock)
        for place in self._places:
            yield from doubts.about_the_gradebook(person, place, has_work or team in self._fixes)
        if group := self._lookalikes_of.get(person):
            yield about_lookalikes(person, group)


def _alone(hand_in: HandIn) -> HandIn:
    """Forget what only orders teammates' attempts, so that a new download leaves a plan alone."""
    return replace(hand_in, last_seen=-1)
