"""Apply the class's rules on time: what is late, and which attempt counts."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from ladderkit.assignment.settings import Late
from ladderkit.course.intake.attempts import Attempt
from ladderkit.errors import KitError
from ladderkit.judge.scoring import days_late
from ladderkit.times import Clock

TIME_UNKNOWN = "the time of submission is unknown, so it was taken as on time"


@dataclass(frozen=True)
class Lateness:
    """How late one attempt was, with the times as they are shown to people."""

    days: int = 0
    submitted: str = ""
    due: str = ""
    assumed: str = ""  # what a documented rule put in place of a time that is not known
    is_extended: bool = False
    slip_days: int = 0


@dataclass(frozen=True)
class TimeRules:
    """A class's clock, deadline and grace, and which of a student's attempts counts."""

    clock: Clock = field(default_factory=Clock)
    due: datetime | None = None
    grace: timedelta = timedelta()
    attempt: Literal["latest", "best"] = "latest"

    def with_default(self, rule: Late) -> "TimeRules":
        """Return these rules, with assignment.toml's zone and deadline where they have none."""
        rules = self
        if rule.zone and not isinstance(self.clock.zone, ZoneInfo):
            due = self.due
            if due and self.clock.zone is None:  # it was written with no zone
                due = due.replace(tzinfo=rule.zone)
            rules = replace(self, clock=replace(self.clock, zone=rule.zone), due=due)
        if rules.due or not rule.deadline:
            return rules
        clock = replace(rules.clock, zone=rules.clock.zone or rule.deadline.tzinfo)
        return replace(rules, clock=clock, due=rule.deadline)

    def own_deadline(self, extension: datetime | None, slip_days: int) -> datetime | None:
        """Return a student's deadline: their extension or the class's, plus their slip days.

        Slip days keep the time of day, even when the clocks change.
        """
        due = extension or self.due
        if due is None:
            return None
        return due.astimezone(self.clock.zone or UTC) + timedelta(days=slip_days)

    def lateness(
        self,
        attempt: Attempt,
        submitted: datetime | None,
        extension: datetime | None,
        rule: Late,
        slip_days: int = 0,
    ) -> Lateness:
        """Work out how late an attempt was, and what had to be assumed to say so.

        `submitted` and `extension` are the roster's, and override what the download says.
        """
        if attempt.stamp and attempt.stamp.tzinfo and self.due and not self.clock.zone:
            raise KitError("the download's times name a zone, and --due does not: add --timezone")
        submitted = submitted or (self.clock.place(attempt.stamp) if attempt.stamp else None)
        due = self.own_deadline(extension, slip_days)
        is_extended = bool(slip_days or (extension and extension != self.due))
        if submitted and due:
            days, assumed = days_late(submitted, due, self.grace), ""
        elif attempt.late and not is_extended:
            days, assumed = 1, self._assumed_of_late_label(rule)
        elif attempt.late:
            days = 0
            assumed = (
                "Canvas marks it late, at an unknown time; it was taken as within their extra time"
            )
        elif due and attempt.late is None:
            days, assumed = 0, TIME_UNKNOWN
        else:
            days, assumed = 0, ""
        show = self.clock.show
        return Lateness(days, show(submitted), show(due), assumed, extension is not None, slip_days)

    def _assumed_of_late_label(self, rule: Late) -> str:
        """Return the note that Canvas's late label was taken as one day, if that could matter."""
        if rule.max_days is not None or (rule.can_cost and (self.grace or rule.per_day)):
            return "Canvas marks it late, at an unknown time; it was taken as one day late"
        return ""

    def describe(self) -> str:
        """Return one line that gives the deadline, the grace and the zone."""
        if self.due is None:
            return "no deadline was given"
        zone = f"times are in {self.clock.zone}" if self.clock.zone else "all times on one clock"
        grace = f", with a grace of {self.grace}" if self.grace else ""
        return f"due {self.clock.show(self.due)}{grace} ({zone})"
