"""The class's rules on time: what is late, and which attempt counts."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from ladderkit.assignment.settings import Late
from ladderkit.course.intake.students import Attempt
from ladderkit.course.roster.times import Clock
from ladderkit.judge.scoring import days_late


@dataclass(frozen=True)
class Lateness:
    days: int = 0
    submitted: str = ""
    due: str = ""
    doubt: str = ""  # what is not known, for the instructor


@dataclass(frozen=True)
class TimeRules:
    clock: Clock = field(default_factory=Clock)
    due: datetime | None = None
    grace: timedelta = timedelta()
    attempt: Literal["latest", "best"] = "latest"

    def lateness(
        self, attempt: Attempt, submitted: datetime | None, extension: datetime | None, rule: Late
    ) -> Lateness:
        """`submitted` and `extension` are the roster's, and beat what the download says."""
        submitted = submitted or (self.clock.place(attempt.stamp) if attempt.stamp else None)
        due = extension or self.due
        if submitted and due:
            days, doubt = days_late(submitted, due, self.grace), ""
        elif attempt.late and not extension:
            days, doubt = 1, self._doubt_about_marker(rule)
        elif attempt.late:
            days, doubt = 0, "Canvas marks it late, at an unknown time; the extension was honoured"
        elif due and attempt.late is None:
            days, doubt = 0, "the time of submission is unknown, so it was taken as on time"
        else:
            days, doubt = 0, ""
        show = self.clock.show
        return Lateness(days, show(submitted), show(due), doubt)

    def _doubt_about_marker(self, rule: Late) -> str:
        if rule.percent and (self.grace or rule.per_day):
            return "Canvas marks it late, at an unknown time; it was taken as one day late"
        return ""

    def describe(self) -> str:
        if self.due is None:
            return "no deadline was given"
        zone = f"times are in {self.clock.zone}" if self.clock.zone else "all times on one clock"
        grace = f", with a grace of {self.grace}" if self.grace else ""
        return f"due {self.clock.show(self.due)}{grace} ({zone})"
