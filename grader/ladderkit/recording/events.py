"""Read the recording of one run: its events, and each object as it was at each of them."""

import bisect
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from ladderkit.recording.recorder import BEGIN, END

Value: TypeAlias = "Thing | str | int | float | bool | None"

_RECORD = re.compile(f"{BEGIN}([^{BEGIN}{END}]*)(?:{END}|\\Z)")
MOST_PARTS = (
    12_000_000  # of all versions of all objects; a forged recording could ask for any number
)
_KINDS = ("call", "line", "return", "exception", "crash")


class Contents(NamedTuple):
    """An object as the recorder saw it once."""

    kind: str  # its class's name
    shape: str  # items, pairs, fields, or closed if it was not looked into
    parts: list[Any]  # the first few of its items, pairs or fields
    length: int  # how many parts it has in all


_UNSEEN = Contents("object", "closed", [], 0)


@dataclass(frozen=True)
class Thing:
    """An object of the recorded program, as it was last seen at the event `at`."""

    number: int  # the same for one object all through a recording
    at: int
    recording: "Recording" = field(repr=False, compare=False)

    @cached_property
    def contents(self) -> Contents:
        """The latest version of the object that was recorded at or before the event `at`."""
        history = self.recording.histories.get(self.number, [])
        latest = bisect.bisect_right(history, self.at, key=lambda version: version[0])
        return history[latest - 1][1] if latest else _UNSEEN

    @property
    def changed_at(self) -> int:
        """The event at which the object was first seen to be as it is."""
        history = self.recording.histories.get(self.number, [])
        return max((at for at, _ in history if at <= self.at), default=0)

    @property
    def kind(self) -> str:
        return self.contents.kind

    @property
    def is_whole(self) -> bool:
        """Say whether all of its parts were recorded."""
        return len(self.contents.parts) == self.contents.length

    @property
    def items(self) -> list[Value]:
        """What a list, tuple, deque or set holds."""
        return [self._value(part) for part in self._parts("items")]

    @property
    def pairs(self) -> list[tuple[Value, Value]]:
        """What a dict holds."""
        return [(self._value(key), self._value(value)) for key, value in self._parts("pairs")]

    @property
    def fields(self) -> dict[str, Value]:
        """The attributes of an object of the program's own classes."""
        return {str(name): self._value(value) for name, value in self._parts("fields")}

    def _parts(self, shape: str) -> list[Any]:
        return self.contents.parts if self.contents.shape == shape else []

    def _value(self, raw: Any) -> Value:
        return self.recording.value(raw, self.at)


@dataclass(frozen=True)
class Event:
    """One moment of a run. At a `line` event, that line is about to run."""

    at: int  # its index in the recording
    kind: str  # call, line, return, exception; or crash, for a call that the last error ended
    file: str
    line: int
    function: str
    call: int  # the same for all events of one call
    variables: dict[str, Value]
    value: Value  # what is returned, or the first argument of an exception
    printed: int  # how many characters the program had printed
    error: str = ""  # the name of the exception
    caller: int = 0  # at a call: the watched call that led to it, or 0 if there is none
    from_file: str = ""  # at a call: the place that made it
    from_line: int = 0
    follows_gap: bool = False  # lines ran just before it that were not recorded
    is_brief: bool = False  # only the parameters were looked at
    follows_line: bool = False  # the line before it in its call, or in its caller, was recorded

    @property
    def is_unnamed(self) -> bool:
        """Whether it is in a comprehension or a lambda, which is a part of another call's line."""
        return self.function.startswith("<") and self.function != "<module>"


class Recording:
    """The events of a run, in order, and what it printed."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        # For each object's number: the index of each event at which it changed, and what it held.
        self.histories: dict[int, list[tuple[int, Contents]]] = defaultdict(list)
        self.output = ""
        self.is_cut = False  # the recorder was full before the program ended
        self.lines_run = 0  # recorded or not
        self.times: dict[str, int] = {}  # how often each step was taken, if the program ended
        self._parts_left = MOST_PARTS
        self.problem = ""  # why the program did not end well, if it did not

    @staticmethod
    def parse(stdout: bytes) -> "Recording":
        """Read what a run of the recorder printed. A program can forge that, so it is checked."""
        recording = Recording()
        text = stdout.decode("utf-8", "backslashreplace").replace("\r\n", "\n")
        pieces = _RECORD.split(text)
        for printed, record in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            recording.output += printed
            try:
                recording.add(json.loads(record))
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
                continue
        return recording

    def add(self, raw: dict[str, Any]) -> None:
        """Take in one of the recorder's events."""
        if raw["kind"] not in _KINDS:
            self.is_cut |= raw["kind"] == "full"
            self.lines_run = int(raw["lines_run"])
            self.times = {step: int(times) for step, times in raw.get("times", {}).items()}
            return
        at = len(self.events)
        changed = {int(n): self._contents(int(n), *change) for n, change in raw["objects"].items()}
        event = Event(
            at,
            raw["kind"],
            str(raw["file"]),
            int(raw["line"]),
            str(raw["function"]),
            int(raw["call"]),
            {name: self.value(value, at) for name, value in raw["variables"].items()},
            self.value(raw["value"], at),
            len(self.output),
            str(raw.get("error", "")),
            int(raw.get("caller", 0)),
            str(raw.get("from_file", "")),
            int(raw.get("from_line", 0)),
            bool(raw["follows_gap"]),
            "is_brief" in raw,
            bool(raw.get("follows_line")),
        )
        self.events.append(event)
        for number, contents in changed.items():
            history = self.histories[number]
            if not history or history[-1][1] != contents:
                history.append((at, contents))

    def _contents(
        self, number: int, kind: str, shape: str, first: int, new: list[Any], last: int, length: int
    ) -> Contents:
        """Return an object's contents: some of its first parts, new ones, and some of its last."""
        history = self.histories.get(number)
        old = history[-1][1].parts if history and history[-1][1].shape == shape else []
        checked = list(new) if shape == "items" else [(key, value) for key, value in new]
        parts = old[:first] + checked + old[len(old) - last :]
        self._parts_left -= len(parts)
        if self._parts_left < 0:
            self.is_cut = True
            raise ValueError("the recording is too large")
        return Contents(str(kind), str(shape), parts, int(length))

    def value(self, raw: Any, at: int) -> Value:
        """Return the value that the recorder wrote down as `raw` at an event."""
        if isinstance(raw, list) and raw and isinstance(raw[0], int):
            return Thing(raw[0], at, self)
        return raw if isinstance(raw, str | int | float) else None

    def versions(self, number: int, span: range) -> Iterator[Thing]:
        """Yield an object as it was at each event of the span at which it had changed."""
        return (Thing(number, at, self) for at, _ in self.histories[number] if at in span)

    @cached_property
    def calls(self) -> dict[int, Event]:
        """The first event of each call whose beginning was recorded."""
        return {event.call: event for event in self.events if event.kind == "call"}

    @cached_property
    def returns(self) -> dict[int, Event]:
        """The last event of each call whose end was recorded."""
        return {event.call: event for event in self.events if event.kind == "return"}

    @cached_property
    def word_fields(self) -> dict[str, str]:
        """For each class whose objects are made from a string, the attribute that keeps it."""
        found: dict[str, str] = {}
        for event in self.events:
            if (event.kind, event.function) != ("return", "__init__"):
                continue
            match list(event.variables.values()):
                case [Thing() as made, str(word), *_] if word:
                    for name in (name for name, kept in made.fields.items() if kept == word):
                        found.setdefault(made.kind, name)
        return found

    def outermost(self, kind: str) -> list[Event]:
        """Return the events of this kind in calls that came from outside the student's code."""
        calls = {n for n, e in self.calls.items() if not e.caller and e.function != "<module>"}
        return [event for event in self.events if event.kind == kind and event.call in calls]

    def span(self, call: Event) -> range:
        """Return the indexes of the events from a call to its return, or else to the last one."""
        return range(call.at, self.returns.get(call.call, self.events[-1]).at + 1)

    @cached_property
    def lines_of_calls(self) -> dict[int, list[Event]]:
        """The recorded lines of each call, in order."""
        lines = defaultdict(list)
        for event in self.events:
            if event.kind == "line":
                lines[event.call].append(event)
        return lines

    def caller_of(self, event: Event) -> Event | None:
        """Return the line that made the call which an event is part of, if it was recorded."""
        call = self.calls.get(event.call)
        return self.line_before(call.at) if call else None

    def latest_line(self, call: int, at: int) -> Event | None:
        """Return the last recorded line that a call had begun before an event."""
        lines = self.lines_of_calls.get(call, [])
        earlier = bisect.bisect_left(lines, at, key=lambda line: line.at)
        return lines[earlier - 1] if earlier else None

    def line_before(self, at: int) -> Event | None:
        """Return the line whose effect is first seen at an event, or None if it is not recorded."""
        if not 0 < at < len(self.events) or not self.events[at].follows_line:
            return None
        now = self.events[at]
        # At the start of a call, it is the caller's line, as in `expand(queue.take())`.
        return self.latest_line(now.caller if now.kind == "call" else now.call, at)
