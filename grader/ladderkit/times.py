"""Read dates and times as people and spreadsheets write them, without guessing."""

import contextlib
import functools
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from ladderkit.errors import KitError

DateOrder = Literal["dmy", "mdy"]

UTC = timezone.utc  # Python 3.10 has no datetime.UTC

DATE_ORDER_ADVICE = ", or give --date-order"
_EXAMPLE = "write it like 2026-03-14 23:59"
_TIME = re.compile(
    r"(?P<date>.+?)(?:t|,? (?:at )?)"
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?|(?= ?[ap]))"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>z|utc|gmt|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?)?"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEARS = ("%Y", "%y")
_PLAIN = ["%Y %m %d"] + [
    f"{start} {year}" for start in ("%d %b", "%d %B", "%b %d", "%B %d") for year in _YEARS
]
_BY_ORDER = {
    "dmy": [f"%d %m {year}" for year in _YEARS],
    "mdy": [f"%m %d {year}" for year in _YEARS],
}
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_SANE_YEARS = range(1990, 2200)


@dataclass(frozen=True)
class Clock:
    """How to read a time. With no zone, all times are taken to be on one clock."""

    zone: tzinfo | None = None
    order: DateOrder | None = None

    def read(self, text: str, is_deadline: bool = False) -> datetime:
        """Return the time that a text gives, with a zone. Raise KitError if it is unclear.

        A deadline given as a date is the end of that day.
        """
        day, reading = _split(text, self.order)
        if reading is None and not is_deadline:
            raise KitError(f"{text!r} has no time of day; {_EXAMPLE}")
        moment = datetime.combine(day, time.max if reading is None else reading)
        if moment.tzinfo is None:
            moment = self.place(moment)
            if moment.utcoffset() != moment.replace(fold=1).utcoffset():
                raise KitError(f"the clocks change at {text!r}: add its offset, such as -05:00")
        elif self.zone is None:
            raise KitError(f"{text!r} names a zone and other times do not: add --timezone")
        return moment

    def place(self, reading: datetime) -> datetime:
        """Return the time with this clock's zone, or UTC, unless it has a zone already."""
        return reading if reading.tzinfo else reading.replace(tzinfo=self.zone or UTC)

    def placed(self, moment: datetime) -> bool:
        """Say whether a time was written with no zone, and so was taken to be on this clock."""
        return moment.tzinfo is (self.zone or UTC)

    def as_written(self, moment: datetime) -> str:
        """Return a time to store. One that named no zone has none, so it follows a new zone."""
        return (moment.replace(tzinfo=None) if self.placed(moment) else moment).isoformat()

    def read_back(self, written: str) -> datetime:
        """Return the time that `as_written` stored."""
        return self.place(datetime.fromisoformat(written))

    def show(self, moment: datetime | None) -> str:
        """Return the time as text, with an offset if this clock has a zone. None gives ""."""
        if moment is None:
            return ""
        local = moment.astimezone(self.zone or UTC)
        return local.isoformat(" ", "seconds") if self.zone else f"{local:%Y-%m-%d %H:%M:%S}"


def make_clock(zone: str | None, due: str | None, order: DateOrder | None) -> Clock:
    """Return a clock in the named zone, or else in the deadline's own, but never the machine's."""
    if zone is None:
        reading = _split(due, order)[1] if due else None
        return Clock(reading.tzinfo if reading else None, order)
    try:
        return Clock(ZoneInfo(zone), order)
    except (KeyError, ValueError, OSError):
        raise KitError(f"{zone!r} is not a time zone; name one like America/Chicago") from None


def read_span(text: str) -> timedelta:
    """Return the length of time in a text such as 15m or 2h. A bare number is minutes."""
    units = r"(s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?|d|days?)"
    match = re.fullmatch(rf"(\d{{1,5}}(?:\.\d+)?) ?{units}?", text.strip().lower())
    if not match:
        raise KitError(f"{text!r} is not a length of time; write it like 15m, 2h or 1d")
    return timedelta(**{_UNITS[(match[2] or "m")[0]]: float(match[1])})


@functools.lru_cache(maxsize=1024)  # a roster repeats its deadlines
def _split(text: str, order: DateOrder | None) -> tuple[date, time | None]:
    """Return the date in a text, and its time of day if it has one."""
    plain = _WEEKDAY.sub("", " ".join(text.lower().split()))
    match = _TIME.fullmatch(plain)
    days = _dates(match["date"] if match else plain, order)
    if len(days) > 1:
        readings = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
        raise KitError(f"{text!r} could be {readings}; {_EXAMPLE}{DATE_ORDER_ADVICE}")
    with contextlib.suppress(ValueError, KeyError):  # an impossible time, or no day to pop
        return days.pop(), _reading(match) if match else None
    raise KitError(f"{text!r} is not a date and time; {_EXAMPLE}")


def _dates(text: str, order: DateOrder | None) -> set[date]:
    """Return every day that the text could mean."""
    fields = " ".join(re.findall(r"[^-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)))
    orders = [order] if order else list(_BY_ORDER)
    forms = _PLAIN + [form for name in orders for form in _BY_ORDER[name]]
    if "-" in text and not order:
        forms.append("%y %m %d")
    days = set()
    for form in forms:
        with contextlib.suppress(ValueError):
            days.add(datetime.strptime(fields, form).date())
    return {day for day in days if day.year in _SANE_YEARS}


def _reading(match: re.Match[str]) -> time:
    """Return the time of day in a match of _TIME. Raise ValueError if there is no such time."""
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if match["half"].startswith("p") else 0)
    microsecond = int((match["part"] or "").ljust(6, "0")[:6])
    return time(hour, minute, second, microsecond, _zone(match["zone"]) if match["zone"] else None)


def _zone(text: str) -> tzinfo:
    """Return the zone that a text such as `z`, `utc` or `-05:00` names."""
    offset = re.search(r"([-+])(\d\d??):?(\d\d)?$", text)
    if not offset:
        return UTC
    size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
    return timezone(-size if offset[1] == "-" else size)
