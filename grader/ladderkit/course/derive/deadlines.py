"""Work out how late each student's work is, and what leaves that in doubt."""

import contextlib
import functools
import zoneinfo
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone

from ladderkit.assignment.settings import Late
from ladderkit.course.derive.doubts import Alternative, Candidate, Doubt
from ladderkit.course.derive.identity.people import Person
from ladderkit.course.derive.timelines import HandIn
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.roster.lateness import TIME_UNKNOWN, Lateness, TimeRules
from ladderkit.course.roster.roster import Row
from ladderkit.course.store.grade import Flag
from ladderkit.course.systems import SYSTEMS
from ladderkit.digests import digest
from ladderkit.text import counted

HOUR = timedelta(hours=1)
_GIVE_A_TIME = "give its time under `submitted` in roster.csv"


@dataclass(frozen=True)
class LatenessJudge:
    """Applies the rules on time to one student's work."""

    person: Person
    class_rules: TimeRules  # the deadline, the grace and the clock
    late_settings: Late  # the [late] table of assignment.toml
    slip_days_spent: int = 0  # on other assignments

    def applied(self, candidate: Candidate, work: HandIn, every: Sequence[HandIn]) -> Candidate:
        """Return the candidate with its lateness, and any doubts, flags and notes about that.

        `work` is the candidate's attempt, and `every` is all of the team's attempts.
        """
        row = self.person.row
        first = self._least_late_with_same_files(work, every)
        before = self._timed_before(first, every)
        timed = before or first
        lateness = self._lateness(timed, _with_real_extension(row, self._rules))
        candidate = replace(
            candidate, lateness=replace(lateness, submitted="") if before else lateness
        )
        doubts = [
            *self._about_an_unknown_time(candidate, first, before),
            *self._about_an_early_extension(candidate, timed),
            *self._about_the_zone(candidate, timed),
            *self._about_slip_days(candidate, timed),
        ]
        # An unknown time is usually true of the whole class, so the run gives that advice once.
        step = "" if lateness.assumed == TIME_UNKNOWN else f"if it matters, {_GIVE_A_TIME}"
        flags = [Flag(lateness.assumed, step)] if lateness.assumed else []
        notes = [] if first.identity == work.identity else [_same_files(first)]
        return replace(
            candidate,
            doubts=(*candidate.doubts, *doubts),
            flags=(*candidate.flags, *flags),
            notes=(*candidate.notes, *notes),
        )

    def applied_without_work(self, candidate: Candidate) -> Candidate:
        """Add lateness to work that only the staff's fix supplies. Only a roster can time it."""
        row = self.person.row
        time = row.submitted or row.modified
        stand_in = HandIn(
            Attempt(candidate.label),
            candidate.work,
            key="",
            owner="",
            system=FOLDERS,
            download=0,
            time=time,
        )
        return self.applied(candidate, stand_in, [stand_in])

    @property
    def _rules(self) -> TimeRules:
        return replace(self.class_rules, due=self.class_rules.due or self.person.row.usual_due)

    def _lateness(self, work: HandIn, row: Row, rules: TimeRules | None = None) -> Lateness:
        rules = rules or self._rules
        return rules.lateness(
            work.attempt, work.time, row.extension, self.late_settings, row.slip_days
        )

    def _least_late_with_same_files(self, work: HandIn, every: Sequence[HandIn]) -> HandIn:
        """Return the least late attempt with the same files, so that a repeat is never later."""
        same = [other for other in every if other.work.key == work.work.key]
        timed = list(filter(_has_a_time, same))
        first_download = min((other.download for other in timed), default=work.download + 1)
        untimed = [other for other in same if other.download < first_download]

        def earliness(other: HandIn) -> tuple[int, bool, str]:
            lateness = self._lateness(other, _with_real_extension(self.person.row, self._rules))
            return lateness.days, not _has_a_time(other), lateness.submitted

        # Untimed work that followed timed work is no earlier than that.
        early = [other for other in untimed if not self._timed_before(other, every)]
        return min([*timed, *early] or untimed or [work], key=earliness)

    def _timed_before(self, work: HandIn, every: Sequence[HandIn]) -> HandIn | None:
        """For work of unknown time, return the attempt of an earlier download that is most late.

        Only an attempt that is late, or has a roster's time, says anything. Otherwise return None.
        """
        if _has_a_time(work):
            return None
        row = _with_real_extension(self.person.row, self._rules)
        earlier = [other for other in every if other.download < work.download]
        telling = [h for h in earlier if h.time or self._lateness(h, row).days]
        return max(telling, key=lambda other: self._lateness(other, row).days, default=None)

    def _about_an_unknown_time(
        self, candidate: Candidate, work: HandIn, before: HandIn | None
    ) -> Iterator[Doubt]:
        """Yield a doubt if the work's time could not be read, or was taken from earlier work."""
        is_unread = SYSTEMS[work.system].names_have_times and not _has_a_time(work)
        days = candidate.lateness.days
        if not (before or is_unread) or not (candidate.lateness.due or days):
            return
        others = {days + 1, max(days, self.late_settings.max_days or 0) + 1}
        if work.system == FOLDERS and days:
            others.add(0)
        question = "the time in the download could not be read"
        if before:
            question = (
                "this work came after the one whose time is known, and has no time of its own"
            )
        yield Doubt(
            digest("time", work.key, before and before.key),
            question,
            f"it was {_as_words(days)}" + (", like the earlier work" if before else ""),
            tuple(
                Alternative(f"it was {_as_words(n)}", _days_late(candidate, n))
                for n in sorted(others)
            ),
            _GIVE_A_TIME + (", or give a newer worksheet" if work.system == "Moodle" else ""),
        )

    def _about_an_early_extension(self, candidate: Candidate, work: HandIn) -> Iterator[Doubt]:
        """Yield a doubt if the student's extension ends before the class's deadline."""
        row = self.person.row
        real = _with_real_extension(row, self._rules)
        if real != row:
            instead = "the course system's extension" if real.extension else "the class's deadline"
            own = self._lateness(work, row)
            yield Doubt(
                digest("extension", self.person.id, row.extension, self._rules.due),
                f"the extension, {self._rules.clock.show(row.extension)}, is before the deadline",
                f"it is left over from other work, and {instead} applies",
                (Alternative("it is this student's deadline", replace(candidate, lateness=own)),),
                "correct or clear its `due` in the roster"
                if row.due
                else "give the right date under `due` in roster.csv",
            )

    def _about_the_zone(self, candidate: Candidate, work: HandIn) -> Iterator[Doubt]:
        """Yield a doubt if the deadline has only an offset, and a clock change would matter.

        An offset does not say whether the clocks changed after the deadline, as a zone would.
        """
        rules, row = self._rules, _with_real_extension(self.person.row, self._rules)
        zone, due = rules.clock.zone, rules.due
        is_only_an_offset = isinstance(zone, timezone) and zone != UTC  # UTC never changes
        if not (due and is_only_an_offset):
            return
        shifts = (replace(rules, grace=rules.grace + shift) for shift in (-HOUR, HOUR))
        if all(
            self._lateness(work, row, shifted).days == candidate.lateness.days for shifted in shifts
        ):
            return
        readings: dict[int, Alternative] = {}
        for real in _zones_with_the_offset_of(due):
            moved = replace(work, time=rules.clock.moved(work.time, real))
            own = replace(row, due=rules.clock.moved(row.extension, real))
            there = self._lateness(
                moved, own, replace(rules, clock=replace(rules.clock, zone=real))
            )
            reading = f"the clocks changed, as they did in {real}"
            readings.setdefault(
                there.days, Alternative(reading, replace(candidate, lateness=there))
            )
        readings.pop(candidate.lateness.days, None)
        if readings:
            yield Doubt(
                digest("zone", work.key, candidate.lateness),
                "whether it is late turns on one hour, and the deadline has an offset but no zone",
                f"the clocks stayed at {zone}",
                tuple(readings.values()),
                "give --timezone, or late.timezone in assignment.toml",
            )

    def _about_slip_days(self, candidate: Candidate, work: HandIn) -> Iterator[Doubt]:
        """Yield a doubt if the student's slip days would overspend the term's budget."""
        row, budget, spent = self.person.row, self.late_settings.slip_budget, self.slip_days_spent
        if budget is None or not row.slip_days or spent + row.slip_days <= budget:
            return
        left = max(budget - spent, 0)
        within = self._lateness(
            work, replace(_with_real_extension(row, self._rules), slip_days=left)
        )
        yield Doubt(
            digest("slip days", self.person.id, row.slip_days, spent, budget),
            f"{counted(row.slip_days, 'slip day')} here and {spent} earlier would overspend the "
            f"budget of {budget}",
            "all of them are allowed",
            (Alternative(f"only {left} can be spent here", replace(candidate, lateness=within)),),
            f"lower `slip_days` to {left} in the roster",
            holds="always",
        )


def _has_a_time(work: HandIn) -> bool:
    """Say whether anything tells when it came, even if that is only Canvas's late label."""
    return bool(work.time or work.attempt.stamp or work.attempt.late is not None)


def _with_real_extension(row: Row, rules: TimeRules) -> Row:
    """Return the row without any extension that ends before the deadline and so seems wrong."""

    def is_early(extension: datetime | None) -> bool:
        return bool(extension and rules.due and extension < rules.due)

    if is_early(row.due):
        row = replace(row, due=None)
    return replace(row, granted=None) if is_early(row.extension) else row


def _same_files(first: HandIn) -> str:
    return f"the same files were handed in before, as {first.attempt.label}, so that time counts"


def _days_late(candidate: Candidate, days: int) -> Candidate:
    return replace(candidate, lateness=replace(candidate.lateness, days=days))


def _as_words(days: int) -> str:
    return f"{counted(days, 'day')} late" if days else "on time"


@functools.cache
def _zones_with_the_offset_of(moment: datetime) -> list[zoneinfo.ZoneInfo]:
    zones = []
    for name in sorted(name for name in zoneinfo.available_timezones() if "/" in name):
        with contextlib.suppress(KeyError, ValueError, OSError):
            zones.append(zoneinfo.ZoneInfo(name))
    return [zone for zone in zones if moment.astimezone(zone).utcoffset() == moment.utcoffset()]
