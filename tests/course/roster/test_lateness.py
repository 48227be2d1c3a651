"""Reading times, and deciding what is late."""

from datetime import UTC, datetime

import pytest

from ladderkit.errors import KitError
from ladderkit.judge.scoring import days_late
from ladderkit.times import Clock, make_clock, read_span

CHICAGO = make_clock("America/Chicago", None, None)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14 23:30",
        "2026/3/14 23:30:00.000",
        "2026-03-15T04:30:00Z",
        "2026-03-15 10:00 +0530",
        "2026-03-14T21:30-07:00",
        "2026-03-14 22:30 UTC-6",
        "14/03/2026 23:30",
        "3/14/26 11:30\u202fPM",
        "14-Mar-26 23:30",
        "Saturday, 14 March 2026, 11:30 PM",
        "March 14th, 2026 at 11:30pm",
    ],
)
def test_each_spelling_of_a_time_is_the_same_moment(text):
    assert CHICAGO.read(text) == datetime(2026, 3, 15, 4, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    ["3/4/2026 10:00", "2026-11-01 01:30", "2026-03-08 02:30", "2026-02-30 10:00", "soon", "",
     "2026-03-14 13:00 pm", "2026-03-14 25:00", "2026-03-14 10:00 CST", "26-03-14 10:00"],
)  # fmt: skip
def test_a_doubtful_time_is_an_error(text):
    with pytest.raises(KitError):
        CHICAGO.read(text)


def test_a_date_order_settles_a_doubtful_date():
    assert [Clock(order=order).read("3/4/2026 10:00").month for order in ("dmy", "mdy")] == [4, 3]


def test_the_zone_is_stated_or_taken_from_the_deadline_never_from_the_machine():
    with pytest.raises(KitError, match="--timezone"):
        make_clock(None, "2026-03-14 23:59", None).read("2026-03-14 10:00Z")
    clock = make_clock(None, "2026-03-14T23:59-05:00", None)
    assert clock.show(clock.read("2026-03-14 10:00")) == "2026-03-14 10:00:00-05:00"


@pytest.mark.parametrize(
    ("due", "grace", "submitted", "days"),
    [
        ("2026-03-14 12:00", "0", "2026-03-14 12:00:00", 0),
        ("2026-03-14 12:00", "0", "2026-03-14 12:00:01", 1),
        ("2026-03-14 12:00", "15m", "2026-03-14 12:15", 0),
        ("2026-03-14 12:00", "15", "2026-03-15 12:16", 2),
        ("2026-03-14", "0", "2026-03-14 23:59:59", 0),
        ("2026-03-14", "0", "2026-03-15 00:00", 1),
        ("2026-03-07 12:00", "0", "2026-03-08 12:30", 1),  # that day has 23 hours
    ],
)
def test_days_late_are_days_begun_after_the_grace(due, grace, submitted, days):
    deadline = CHICAGO.read(due, is_deadline=True)
    assert days_late(CHICAGO.read(submitted), deadline, read_span(grace)) == days
