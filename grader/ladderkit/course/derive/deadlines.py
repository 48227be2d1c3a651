"""Find each student's deadline, and ask wherever the sources leave it in doubt."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from ladderkit.assignment.settings import Late
from ladderkit.course.derive.people import Person
from ladderkit.course.derive.questions import Asker, question, time_key
from ladderkit.course.names import ALIKE, choice_name, folded
from ladderkit.course.roster.roster import Row
from ladderkit.course.store.options import Options
from ladderkit.text import counted
from ladderkit.times import Clock, make_clock, read_span

_CLASS = "class-deadline"


@dataclass(frozen=True)
class TimeRules:
    """A class's clock, deadlines and grace."""

    clock: Clock = field(default_factory=Clock)
    due: datetime | None = None
    grace: timedelta = timedelta()
    sections: dict[str, datetime] = field(default_factory=dict)

    @staticmethod
    def of(options: Options, late: Late, courses_zone: str = "") -> "TimeRules":
        """Return the rules that the options give, with assignment.toml's where they give none.

        `courses_zone` is the course system's time zone, which applies if neither names one.
        """
        sections = late.section_deadlines
        zone = options.timezone or late.timezone or courses_zone or None
        clock = make_clock(zone, options.due or None, options.date_order or None)
        if clock.zone is None and (known := sections.values() if options.due else late.deadlines):
            clock = replace(clock, zone=next(iter(known)).tzinfo)
        due = clock.read(options.due, is_deadline=True) if options.due else late.deadline
        return TimeRules(clock, due, read_span(options.grace or "0"), sections)

    @property
    def summary(self) -> str:
        """A text that changes if any deadline does. It is "" if there is none."""
        return " ".join(map(time_key, filter(None, [self.due, *self.sections.values()])))

    def sections_in(self, cell: str) -> list[str]:
        """Return the listed sections that a cell names. It may name several, as `A, B and C`."""
        between = "(?:,? and |, )"
        parts = {s: f"(?:^|{between}){re.escape(folded(s))}(?:$|{between})" for s in self.sections}
        whole = [section for section in self.sections if folded(section) == folded(cell)]
        return whole or [section for section in parts if re.search(parts[section], folded(cell))]

    def describe(self, fetched_from: str = "") -> str:
        """Return one line that gives the deadlines, the grace and the zone.

        `fetched_from` is the course system whose API gave each student's deadline, if any did.
        """
        dues = [f"due {self.clock.show(self.due)}"] if self.due else []
        dues += [f"{name}: due {self.clock.show(due)}" for name, due in self.sections.items()]
        dues += [f"each student's deadline is from {fetched_from}"] if fetched_from else []
        zone = f"times are in {self.clock.zone}" if self.clock.zone else "all times on one clock"
        grace = f", with a grace of {self.grace}" if self.grace else ""
        return f"{'; '.join(dues)}{grace} ({zone})" if dues else "no deadline was given"


@dataclass(frozen=True)
class ClassDates:
    """What the whole class's rows say of deadlines."""

    in_the_system: tuple[datetime, ...]  # each that a course system's sheet shows anyone
    has_a_deadline: bool  # someone has an extension, or a system calls someone late
    unclaimed: tuple[str, ...]  # the listed sections that nobody is in, so they may be misspelt

    @staticmethod
    def of(people: Sequence[Person], rules: TimeRules) -> "ClassDates":
        """Return what these people's rows say."""
        rows = [person.row for person in people]
        system_dues = sorted({row.system_due for row in rows if row.system_due})

        accounts = (account for person in people for _, account in person.accounts)
        has_a_late_label = any(each.late for account in accounts for each in account.attempts)
        has_a_dated_row = any(row.due or row.granted or row.is_late for row in rows)

        cells = {row.section or row.system_section for row in rows}
        claimed = {section for cell in cells for section in rules.sections_in(cell)}
        unclaimed = [section for section in rules.sections if section not in claimed]
        return ClassDates(tuple(system_dues), has_a_late_label or has_a_dated_row, tuple(unclaimed))


@dataclass(frozen=True)
class Deadline:
    """When one student's work is due."""

    due: datetime | None  # with any slip days
    is_extended: bool = False
    slip_days: int = 0


@dataclass(frozen=True)
class Calendar:
    """All that says when one student's work is due."""

    student: str
    row: Row
    rules: TimeRules
    dates: ClassDates
    slip_days_left: int | None = None  # None if there is no budget

    @property
    def is_any_set(self) -> bool:
        """Say whether anybody has set a deadline, even if it is not this student's."""
        return bool(self._possible() or self.dates.has_a_deadline)

    @property
    def has_extra_time(self) -> bool:
        """Say whether the student has time of which a course system may know nothing."""
        return bool(self.row.due or self.row.slip_days or self.rules.grace)

    def last_possible(self) -> datetime | None:
        """Return the last moment at which work may be on time, whatever is answered."""
        row, rules = self.row, self.rules
        sections = rules.sections_in(row.section or row.system_section)
        usual = [row.system_due] if row.system_due else [rules.sections[s] for s in sections]
        extensions = [due for due in (row.due, row.granted) if due]
        dues = (usual or self._possible()) + extensions
        return self._slipped(max(dues), row.slip_days) + rules.grace if dues else None

    def deadline(self, asker: Asker) -> Deadline:
        """Return the student's deadline. Its `due` is None if nothing gives them one."""
        usual = self._usual(asker)
        extensions = filter(None, (self.row.due, self.row.granted))
        extension = next((each for each in extensions if self._is_meant(each, usual, asker)), None)
        due = extension or usual
        days = self._slip_days(asker)
        return Deadline(due and self._slipped(due, days), extension not in (None, usual), days)

    def _possible(self) -> list[datetime]:
        ours = filter(None, [self.rules.due, *self.rules.sections.values()])
        return list(ours) or list(self.dates.in_the_system)

    def _slipped(self, due: datetime, days: int) -> datetime:
        """Add slip days, which keep the time of day even when the clocks change."""
        return due.astimezone(self.rules.clock.zone or UTC) + timedelta(days=days)

    def _usual(self, asker: Asker) -> datetime | None:
        """Return the deadline that the student has without an extension."""
        theirs, shown = self.row.system_due, set(map(_minute, self.dates.in_the_system))
        if theirs and shown.issuperset(map(_minute, self._possible())):
            return theirs  # the system knows our deadlines, and so any other is on purpose
        ours = self._of_the_section(asker) if self.rules.sections else self.rules.due
        if not ours:
            return theirs or self._among_the_systems(asker)
        if not theirs or _minute(theirs) == _minute(ours):
            return ours
        show = self.rules.clock.show
        asks = (
            f"The course system's deadline is {show(theirs)}, and ours {show(ours)}. Which applies?"
        )
        choices = {"ours": f"it is {show(ours)}", "theirs": f"it is {show(theirs)}"}
        asked = question(
            "deadline", (time_key(ours), time_key(theirs)), asks, choices, is_shared=True
        )
        return ours if asker.ask(asked) == "ours" else theirs

    def _of_the_section(self, asker: Asker) -> datetime | None:
        rules, cell = self.rules, self.row.section or self.row.system_section
        sections = rules.sections_in(cell)
        if len({rules.sections[name] for name in sections}) == 1:
            return rules.sections[sections[0]]
        if cell and not sections and rules.due and not self._may_be_misspelt():
            return rules.due
        dues = {_CLASS: rules.due} if rules.due and not sections else {}
        dues |= {choice_name(name): rules.sections[name] for name in sections or rules.sections}
        asks = f"Which deadline has the section {cell}?" if cell else "Which section are they in?"
        choices = {name: f"due {rules.clock.show(due)}" for name, due in dues.items()}
        about = folded(cell) if cell else [self.student]
        return dues[asker.ask(question("deadline", about, asks, choices, is_shared=bool(cell)))]

    def _may_be_misspelt(self) -> bool:
        """Say whether the student's section, which is not listed, may be meant for one that is."""
        typed, listed = folded(self.row.section), list(map(folded, self.rules.sections))
        is_part_of_one = typed and any(typed in name or name in typed for name in listed)
        is_like_one = difflib.get_close_matches(typed, listed, 1, ALIKE)
        return bool(self.dates.unclaimed or is_part_of_one or is_like_one)

    def _among_the_systems(self, asker: Asker) -> datetime | None:
        """Ask for the deadline of those whose own is blank on a system's sheet."""
        show = self.rules.clock.show
        dues = {choice_name(f"due {show(due)[:16]}"): due for due in self.dates.in_the_system}
        if not dues or self.row.is_late is not None:  # then the system says if it is late
            return None
        choices = {"none": "they have none"} | {n: f"it is {show(due)}" for n, due in dues.items()}
        asks = "The course system gives others a deadline, but not them. Which is theirs?"
        return dues.get(asker.ask(question("deadline", [self.student], asks, choices)))

    def _is_meant(self, extension: datetime, usual: datetime | None, asker: Asker) -> bool:
        if usual is None or _minute(extension) >= _minute(usual):
            return True
        show = self.rules.clock.show
        asks = f"The extension, {show(extension)}, is before the deadline. Is it meant?"
        choices = {_CLASS: "it is left over from other work", "own": "it is their deadline"}
        about = self.student, time_key(extension), time_key(usual)
        return asker.ask(question("extension", about, asks, choices)) == "own"

    def _slip_days(self, asker: Asker) -> int:
        wanted, left = self.row.slip_days, self.slip_days_left
        if left is None or wanted <= left:
            return wanted
        asks = f"The roster spends {counted(wanted, 'slip day')}, with {left} left. How many count?"
        choices = {"all": f"all {wanted}", "within-budget": f"only {left}"}
        asked = question("slip days", (self.student, wanted, left), asks, choices)
        return wanted if asker.ask(asked) == "all" else left


def _minute(time: datetime) -> datetime:
    return time.replace(second=0, microsecond=0)
