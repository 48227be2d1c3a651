"""What really happened in a made-up term, and the grades that truly follow from it.

Nothing here knows how the package reads a download, or what it is shown.
"""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tiny_course import DUE, work

DEADLINES = {"Mon": datetime.fromisoformat(DUE), "Fri": datetime(2026, 3, 16, 23, 59)}
EXTENSION = datetime(2026, 3, 17, 23, 59)
PERCENT_A_DAY = 20
MENDED = "bc"  # the groups that any fix passes


@dataclass(frozen=True)
class Made:
    """One version of one student's work."""

    author: int
    number: int
    passes: str
    essay: int

    @property
    def files(self):
        mark = f"{self.author}_{self.number}"
        return work(self.passes, mark, f"Essay {self.author} {self.essay}")

    @property
    def essays_worth(self):
        return self.essay % 6


@dataclass(frozen=True)
class Sent:
    by: int
    made: Made
    time: datetime
    serial: int
    site: object  # None for an email
    is_past_the_sections_date: bool


@dataclass
class Pupil:
    section: str = "Mon"
    sent: list = field(default_factory=list)
    seen: list = field(default_factory=list)  # those that the staff have downloaded
    team: str = ""
    is_extended: bool = False
    is_excused: bool = False
    is_dropped: bool = False
    has_left: bool = False
    cell: str = ""  # what someone entered in the gradebook by hand
    adjust: int = 0
    adjust_is_for: Made | None = None  # None if the staff mean it for any work


@dataclass
class Truth:
    pupils: list
    is_best: bool
    zero_missing: bool
    keeps_entered_grades: bool  # only a push could replace one, so only then is it the truth
    mended: Made | None = None

    def team(self, n):
        own = self.pupils[n].team.lower()
        return [m for m, p in enumerate(self.pupils) if m == n or own == p.team.lower() != ""]

    def attempts(self, n):
        return [sent for m in self.team(n) for sent in self.pupils[m].seen]

    def days_late(self, n, time):
        due = EXTENSION if self.pupils[n].is_extended else DEADLINES[self.pupils[n].section]
        return max(0, math.ceil((time - due) / timedelta(days=1)))

    def score_of(self, n, made):
        passes = MENDED if made == self.mended else made.passes
        points = sum(2 ** "abc".index(group) for group in passes) + made.essays_worth
        first = min(sent.time for sent in self.attempts(n) if sent.made == made)
        return points * max(100 - PERCENT_A_DAY * self.days_late(n, first), 0) / 100

    def counting(self, n):
        """The work that counts, or None."""
        latest_first = sorted(self.attempts(n), key=lambda sent: sent.time, reverse=True)
        works = [sent.made for sent in latest_first[: None if self.is_best else 1]]
        return max(works, key=lambda made: self.score_of(n, made), default=None)

    def grade(self, n):
        """What a gradebook should be told: a score, EX, or None for nothing."""
        pupil, made = self.pupils[n], self.counting(n)
        if pupil.is_dropped or pupil.has_left:
            return None
        if (
            self.keeps_entered_grades
            and pupil.cell
            and (made or pupil.is_excused or pupil.cell == "EX")
        ):
            return pupil.cell
        if pupil.is_excused or (made and pupil.cell == "EX"):
            return "EX"
        if made is None:
            return "0" if self.zero_missing and not pupil.cell else None
        adjust = pupil.adjust if pupil.adjust_is_for in (None, made) else 0
        return f"{round(self.score_of(n, made) + adjust, 2):g}"
