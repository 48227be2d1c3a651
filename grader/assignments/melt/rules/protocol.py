"""Check how a driver calls the three classes, in a recording of it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ladderkit.rules import (
    QUICK_SECONDS,
    Case,
    Cause,
    Event,
    Finding,
    Puzzle,
    Recording,
    Thing,
    Workbench,
    visible,
    word_of,
)

PROTOCOL = Cause(
    "protocol",
    "the driver does not call your classes as they need to be called",
    "Compare the order of your calls with the handout's examples for Location and ArrayQueue.",
)
QUEUE_CALLS = ("add", "get_front", "remove")
CURSOR_CALLS = ("start", "is_done", "next_neighbor")

EXAMPLE = Puzzle(["at", "it", "an", "in", "on"], "at", "on")
MOST_LINES = 300_000
ENOUGH_LINES = 20_000  # for the neighbours of three words
PATIENCE = 10  # how often is_done may be repeated before the driver is taken to be stuck
_CLASS_FILES = ("array_queue.py", "location.py")  # which may use the classes for their own ends


class MethodCall(NamedTuple):
    """The driver's call of a method, and the event of its return if it has one."""

    begun: Event
    ended: Event | None
    owner: Thing  # the object whose method it is


def drivers_calls(recording: Recording) -> Iterator[MethodCall]:
    """Yield each call of a followed ArrayQueue or Location method from outside those classes."""
    for call in recording.calls.values():
        owner = next(iter(call.variables.values()), None)
        if isinstance(owner, Thing) and call.from_file not in _CLASS_FILES:
            methods = {"ArrayQueue": QUEUE_CALLS, "Location": CURSOR_CALLS}.get(owner.kind, ())
            if call.function in methods:
                yield MethodCall(call, recording.returns.get(call.call), owner)


def record(puzzle: Puzzle, bench: Workbench, most_lines: int = MOST_LINES) -> Recording:
    """Record driver.py on a puzzle."""
    case = Case("driver/watched", bench.assignment.settings.groups[0], puzzle.text().encode(), b"")
    job = replace(bench.job(case, QUICK_SECONDS), program="driver.py", args=())
    return bench.record(job, QUEUE_CALLS + CURSOR_CALLS, most_lines=most_lines)


def observe(bench: Workbench) -> Finding | None:
    """Run the driver on a small puzzle, and return its first misuse of the classes, if any."""
    code = bench.code
    calls = list(drivers_calls(record(EXAMPLE, bench, most_lines=ENOUGH_LINES)))
    breaches = [*_queue_breaches(calls), *_cursor_breaches(calls)]
    for call, sentence in sorted(breaches, key=lambda breach: breach[0].at):
        for place in code.own([code.place(call.from_file, call.from_line)]):
            return PROTOCOL.found(visible(sentence) + code.quoted(place))
    return None


def _queue_breaches(calls: list[MethodCall]) -> Iterator[tuple[Event, str]]:
    """Yield each call that misuses an ArrayQueue, with a sentence that says how."""
    looks, has_looked, has_removed = 0, False, False
    for call, _, _ in calls:
        if call.function == "get_front":
            looks, has_looked = looks + 1, True
            if looks > 2 and not has_removed and _starts_before(calls, call.at) > 1:
                yield call, "get_front gives the same word every time: remove is never called."
        elif call.function == "remove":
            if not has_looked:
                yield (
                    call,
                    "remove, which returns nothing, was called before get_front gave the item.",
                )
            has_looked, has_removed = False, True


def _starts_before(calls: list[MethodCall], at: int) -> int:
    """Count the calls of a Location's start before an event."""
    return sum(call.function == "start" for call, _, _ in calls if call.at < at)


def _cursor_breaches(calls: list[MethodCall]) -> Iterator[tuple[Event, str]]:
    """Yield each call that misuses a Location's cursor, with a sentence that says how."""
    started: set[int] = set()
    unfinished: MethodCall | None = None  # the latest is_done, if it said False
    last, repeats = "", 0  # the method called last, and how often it was repeated in a row
    for this in (call for call in calls if call.begun.function in CURSOR_CALLS):
        call, name = this.begun, this.begun.function
        repeats = repeats + 1 if name == last else 0
        if name == "start" and unfinished and unfinished.owner.number == this.owner.number:
            yield call, "start is called again while the neighbors are being listed."
        elif name == "start" and unfinished and _has_moved_on(calls, unfinished, this):
            word = word_of(unfinished.owner) or "a word"
            yield unfinished.begun, f"The search left {word} while is_done still said False."
        elif name != "start" and this.owner.number not in started:
            yield call, f"{name} is called on a Location whose start has not been called."
        elif name == "next_neighbor" and repeats:
            yield call, "A neighbor is fetched and dropped: next_neighbor ran twice in a turn."
        elif name == "is_done" and repeats > PATIENCE and unfinished:
            yield call, "is_done is asked over and over, but next_neighbor is never called."
        if name == "start":
            started.add(this.owner.number)
        elif name == "is_done":
            unfinished = this if this.ended and this.ended.value is False else None
        last = name


def _has_moved_on(calls: list[MethodCall], since: MethodCall, until: MethodCall) -> bool:
    """Say whether the driver called get_front between two calls."""
    between = range(since.begun.at, until.begun.at)
    return any(call.function == "get_front" and call.at in between for call, _, _ in calls)
