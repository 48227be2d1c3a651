"""Say how late one student's work is, and ask wherever that is not known."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone

from ladderkit.assignment.settings import Late
from ladderkit.course.derive.attempts import HandIn
from ladderkit.course.derive.deadlines import Calendar, Deadline
from ladderkit.course.derive.entries import Entry
from ladderkit.course.derive.questions import (
    EACH,
    TIME,
    Asker,
    days_in,
    days_name,
    question,
    question_id,
    time_key,
)
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.store.grade import Choice, Lateness, StaffQuestion
from ladderkit.judge.scoring import days_late
from ladderkit.text import counted

DAYS_OFFERED = 3  # any other number can be typed
_HOUR = timedelta(hours=1)
_TYPED, _ON_TIME = "typed", days_name(0)


@dataclass(frozen=True)
class LatenessFinder:
    """Applies the rules on time to one student's attempts."""

    calendar: Calendar
    late: Late
    untimed_downloads: Collection[str]  # the keys of those in which several teams have no time
    asker: Asker

    def with_typed_times(self, hand_ins: Sequence[HandIn], typed: Iterable[Entry]) -> list[HandIn]:
        """Put each typed time on the attempt that it is about. A later one corrects an earlier."""
        times: dict[HandIn | None, datetime] = {}
        for entry in typed:
            time = self.calendar.rules.clock.read_back(entry.value)
            times[self._subject_of(entry, time, hand_ins)] = time
        return [replace(hand_in, time=times.get(hand_in, hand_in.time)) for hand_in in hand_ins]

    def _subject_of(
        self, entry: Entry, time: datetime, hand_ins: Sequence[HandIn]
    ) -> HandIn | None:
        """Return the attempt that a typed time is about, if any."""
        earlier = {h.key: h for h in hand_ins if h.source.number < entry.after}
        about = [earlier[key] for key in entry.attempts if key in earlier]
        if about and entry.is_surely_about(about[-1]):
            return about[-1]
        if about:  # it was typed in the run that brought other work
            old = about[-2] if len(about) > 1 else None
            return about[-1] if self._is_the_time_of(about[-1], old, entry, time) else old
        later = [h for h in hand_ins if h.source.number >= entry.after]
        if not later:
            return None
        # It was typed before any work had come, so it may be about the first work that did.
        newest = [h for h in later if h.source == later[0].source][-1]
        return newest if self._is_the_time_of(newest, None, entry, time) else None

    def _is_the_time_of(
        self, newest: HandIn, old: HandIn | None, entry: Entry, time: datetime
    ) -> bool:
        """Say whether a typed time is about the newest attempt, and ask unless that is certain."""
        due = self._known_deadline().due
        if old and due and time > due and old.late is False and newest.late:
            return True  # a late time cannot be that of work which the system had on time
        typed = Choice(_TYPED, f"it came at the roster's time, {self._show(time)}")
        if newest.time or newest.late is False:
            asks = f"Is the roster's time, {self._show(time)}, that of {newest.described}?"
            choices = {_TYPED: typed.means, "other": "that time is of other work"}
            asked = question("time", (entry.value, newest.key), asks, choices)
        else:
            asked = self._when(newest, self._possible_days(newest))
            asked = replace(asked, choices=(typed, *asked.choices))
        return self.asker.ask(asked) == _TYPED

    def lateness(self, work: HandIn, every: Sequence[HandIn], at_best: bool = False) -> Lateness:
        """Return how late an attempt is, among all of the team's. The same files are never later.

        With `at_best`, work whose time is unknown is taken to be as early as it could be.
        """
        same = [other for other in every if other.work.key == work.work.key] or [work]
        # A system's download and its API can show one upload, and only the second has its time.
        timed = {other.order for other in same if other.time and other.order}
        same = [other for other in same if other.time or other.order not in timed]
        same.sort(key=lambda other: sum(earlier.is_before(other) for earlier in same))
        known = list(filter(None, map(self._known, same)))
        if self._known(same[0]) is None and all(lateness.days for lateness in known):
            known.append(self._asked(same[0], every, at_best))
        return min(known, key=lambda lateness: lateness.days)

    def _known(self, work: HandIn) -> Lateness | None:
        """Return an attempt's lateness, if a teacher, a time or a system's label gives it."""
        row = self.calendar.row
        if work.time and (seconds := row.late_by.get(work.time)) is not None:
            deadline, set_from = self.calendar.deadline(self.asker), row.system_due or work.time
            time = set_from + timedelta(seconds=seconds)
            days = days_late(time, deadline.due or set_from, self.calendar.rules.grace)
            return self._lateness(days if seconds else 0, work.time, deadline)
        if work.time and (deadline := self.calendar.deadline(self.asker)).due:
            return self._lateness(self._days_at(work.time, deadline.due), work.time, deadline)
        label = self._label(work)
        if label is False or (label is None and not self.calendar.is_any_set):
            return self._lateness(0, work.time, self._known_deadline())
        return None

    def _label(self, work: HandIn) -> bool | None:
        """Return whether the course system calls the attempt late, if it says."""
        row = self.calendar.row
        is_the_rows = work.system != FOLDERS and work.time == row.modified
        return row.is_late if work.late is None and is_the_rows else work.late

    def _days_at(self, time: datetime, due: datetime) -> int:
        """Count the days late. Ask if the clocks may have changed, and that matters."""
        rules, row = self.calendar.rules, self.calendar.row
        zone, days = rules.clock.zone, days_late(time, due, rules.grace)
        is_an_offset = isinstance(zone, timezone) and zone != UTC
        if rules.clock.placed(time):  # the clocks may have changed between the two
            is_local = abs(time - due) > 2 * _HOUR
        else:  # or between the class's deadline and the student's own
            is_local = bool(row.slip_days or (row.due and rules.clock.placed(row.due)))
        others = {days_late(time + shift, due, rules.grace) for shift in (-_HOUR, _HOUR)} - {days}
        if not (is_an_offset and is_local and others):
            return days
        asks = (
            f"How late is {self._show(time)}? That turns on one hour, and the deadline has an "
            "offset but no zone to say if the clocks changed. --timezone settles it for all"
        )
        asked = question(
            "zone", (time.isoformat(), due.isoformat()), asks, _choices([days, *others])
        )
        return days_in(self.asker.ask(asked)) or 0

    def _asked(self, work: HandIn, every: Sequence[HandIn], at_best: bool) -> Lateness:
        """Return the lateness of an attempt that nothing times, by the staff's answer."""
        possible = self._possible_days(work)
        asked = self._when(work, possible)
        answer = self.asker.answer(asked) or self.asker.supposed.get(asked.id)
        if not answer and (at_best or not self.late.can_cost):
            answer = days_name(possible[0])
        answer = answer or (_ON_TIME if self._is_on_time(work, every) else self.asker.ask(asked))
        if answer.startswith(TIME):
            time = self.calendar.rules.clock.read_back(answer.removeprefix(TIME))
            if lateness := self._known(replace(work, time=time)):
                return lateness
        return self._lateness(days_in(answer) or 0, work.time, self._known_deadline())

    def _is_on_time(self, work: HandIn, every: Sequence[HandIn]) -> bool:
        """Say whether a later attempt, or an answer about many, shows this one to be on time."""
        timed = {h: self._known(h) for h in every if h.time or h.late is not None}
        on_time = {h for h, lateness in timed.items() if lateness and not lateness.days}
        if work.late is None and any(map(work.is_before, on_time)):
            return True
        follows_a_late_one = any(h.is_before(work) for h in timed.keys() - on_time)
        return not follows_a_late_one and self._for_many(work) == _ON_TIME

    def _for_many(self, work: HandIn) -> str:
        """Ask once about all the work that is untimed for the same reason as this."""
        if self._label(work) is not None:
            return EACH
        choices = {_ON_TIME: "all of it is on time", EACH: "ask about each student"}
        if work.time:
            asks = "Only some students have a deadline. Is the others' work on time? Or give --due"
            return self.asker.ask(question("time", "no deadline", asks, choices, is_shared=True))
        asks = (
            f"{work.source.name} does not say when its work was handed in. Is it on time, wherever "
            "the roster has no time under `submitted`?"
        )
        asked = question("time", work.source.key, asks, choices, is_shared=True)
        is_one_of_many = work.source.key in self.untimed_downloads
        return self.asker.ask(asked) if is_one_of_many else self.asker.answer(asked) or EACH

    def _possible_days(self, work: HandIn) -> list[int]:
        """Return some numbers of days that the work may be late by, the least first."""
        has_moved = work.source.deadlines not in ("", self.calendar.rules.summary)
        is_surely_late = self._label(work) and not (self.calendar.has_extra_time or has_moved)
        least = 1 if is_surely_late else 0
        most = DAYS_OFFERED if self.late.per_day else 1
        days = set(range(least, most + 1))
        if self.late.max_days is not None:
            days.add(self.late.max_days + 1)
        return sorted(days)

    def _when(self, work: HandIn, possible: Sequence[int]) -> StaffQuestion:
        rules, due = self.calendar.rules, self._known_deadline().due
        asks = f"How late is {work.described}?"
        asks += f" {work.system} calls it late, but gives no time." if self._label(work) else ""
        asks += f" It was due {self._show(due + rules.grace)}." if due else ""
        about = work.key, due and time_key(due + rules.grace)
        time_id = question_id("time", [work.key]) if due or rules.sections else ""
        asked = question("time", about, asks, _choices(possible))
        return replace(asked, takes_days=True, time_id=time_id)

    def _known_deadline(self) -> Deadline:
        """Return the deadline without asking. Its `due` is None if that needs an answer."""
        quiet = self.asker.aside()
        deadline = self.calendar.deadline(quiet)
        return replace(deadline, due=None) if quiet.unanswered else deadline

    def _lateness(self, days: int, time: datetime | None, deadline: Deadline) -> Lateness:
        shown = self._show(time), self._show(deadline.due)
        return Lateness(days, *shown, deadline.is_extended, deadline.slip_days)

    def _show(self, time: datetime | None) -> str:
        return self.calendar.rules.clock.show(time)


def _choices(possible: Iterable[int]) -> dict[str, str]:
    return {
        days_name(n): f"it is {counted(n, 'day')} late" if n else "it is on time" for n in possible
    }
