"""The recorder: it follows a program line by line, and notes its variables.

It runs inside the student's process, so it imports nothing of the kit:

    python recorder.py OPTIONS PROGRAM [ARG ...]

OPTIONS is JSON. Each event is written to standard output between two marks, among what the program
prints, so a run that is stopped still leaves all that came before. The recorder reads objects
without calling their methods, since a student's `__str__` or `__eq__` may be the bug.
"""

import json
import os
import sys
import threading
import warnings
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice
from types import CodeType, FrameType, MemberDescriptorType, ModuleType
from typing import Any

FILE = "_recorder.py"  # its name among the files of a run
BEGIN, END = "\x1e", "\x1f"
MOST_ITEMS = 64  # of one collection
MOST_OBJECTS = 150  # that are looked at in one event
FEW_OBJECTS = 4  # in a brief event
MOST_LETTERS = 120
MOST_BYTES = 6_000_000
_IS_A_FUNCTION = 1  # inspect.CO_OPTIMIZED; that module is slow to load
_COLLECTIONS = (list, tuple, deque, set, frozenset)
_PLAIN_CLASSES = ("queue", "types")  # modules of the library whose objects are worth opening

Event = dict[str, Any]


class Objects:
    """Gives each object a number, and tells which have changed since they were last seen."""

    def __init__(self, as_word: Callable[[object], str | None] = lambda _: None) -> None:
        """Begin with no objects. A value for which `as_word` gives a string is recorded as that."""
        self._as_word = as_word
        self._numbers: dict[int, int] = {}
        self._kept: list[object] = []  # so that no id is used again
        self._unread: list[object] = []
        self._met: set[int] = set()
        self.last_seen: dict[int, list[Any]] = {}

    def value(self, value: Any) -> Any:
        """Return a plain value as it is, but cut if long, and any other as `[its number]`."""
        value = self._as_word(value) or value
        kind = type(value)
        if kind is str:
            return value if len(value) <= MOST_LETTERS else value[:MOST_LETTERS] + "..."
        if value is None or kind in (bool, float) or (kind is int and value.bit_length() < 200):
            return value
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._kept)
            self._kept.append(value)
        if id(value) not in self._met:
            self._met.add(id(value))
            self._unread.append(value)
        return [self._numbers[id(value)]]

    def changes(self, most: int) -> dict[int, list[Any]]:
        """Return the new contents, by number, of the objects that have changed.

        It looks at no more than `most`: those just given to `value`, and those that they hold.
        """
        changed = {}
        for item in islice(self._unread, most):  # which grows as objects are looked into
            number, contents = self._numbers[id(item)], self._contents(item)
            if contents != self.last_seen.get(number):
                changed[number] = contents
        self._unread.clear()
        self._met.clear()
        return changed

    def _contents(self, item: Any) -> list[Any]:
        """Return an object's class name, its shape, its first parts, and how many parts it has."""
        kind = type(item)
        if issubclass(kind, dict):
            pairs = list(islice(dict.items(item), MOST_ITEMS))
            parts = [[self.value(key), self.value(value)] for key, value in pairs]
            return [kind.__name__, "pairs", parts, dict.__len__(item)]
        base: Any
        for base in _COLLECTIONS:
            if issubclass(kind, base):
                items = list(islice(base.__iter__(item), MOST_ITEMS))
                return [kind.__name__, "items", list(map(self.value, items)), base.__len__(item)]
        module = str(kind.__module__).partition(".")[0]
        if (module in sys.stdlib_module_names and module not in _PLAIN_CLASSES) or callable(item):
            return [kind.__name__, "closed", [], 0]
        fields = _fields(item)
        if issubclass(kind, str):  # such as a `class Location(str)`
            fields = {"word": str.__str__(item)} | fields
        parts = [[name, self.value(value)] for name, value in islice(fields.items(), MOST_ITEMS)]
        return [kind.__name__, "fields", parts, len(fields)]


def _fields(item: object) -> dict[str, object]:
    """Return an object's attributes, then its slots and the data that its class holds."""
    try:
        fields = {str(k): v for k, v in object.__getattribute__(item, "__dict__").items()}
    except AttributeError:
        fields = {}
    for owner in type(item).__mro__[:-1]:
        for name, value in vars(owner).items():
            if name.endswith("__") or name in fields:
                continue
            if type(value) is MemberDescriptorType:
                try:
                    fields[name] = value.__get__(item)
                except AttributeError:  # a slot that has not been set
                    continue
            elif type(value) in (dict, *_COLLECTIONS) and not name.isupper():
                fields[name] = value
    return fields


def _variables(frame: FrameType) -> dict[str, object]:
    """Return a call's own variables, and the globals that it names, less functions and modules."""
    names, outer = frame.f_code.co_names, frame.f_globals
    own = {} if frame.f_code.co_name == "<module>" else frame.f_locals
    found = _only(own, frame.f_code.co_varnames) | dict(own)  # parameters come first
    for name in names:
        if name in outer and name not in found and not callable(outer[name]):
            found[name] = outer[name]
    return {
        name: value
        for name, value in found.items()
        if name.isidentifier() and not name.startswith("__") and type(value) is not ModuleType
    }


class Recorder:
    """Hands `emit` an event for each line, call, return and exception in the watched files.

    `file_of` names a frame's file, or gives "" if it is not watched. Each line is recorded
    `each_line` times; after that, only calls of the functions in `follow` are, briefly. `when_full`
    is called once `most_lines` have run or `most_events` have been recorded. With `each_call`, any
    other function is watched for only that many calls, and then runs as if it were a library's.
    """

    def __init__(
        self,
        file_of: Callable[[FrameType], str],
        emit: Callable[[Event], None],
        when_full: Callable[[], None],
        *,
        each_line: int,
        most_lines: int,
        most_events: int,
        follow: Collection[str] = (),
        each_call: int | None = None,
        objects: Objects | None = None,
    ) -> None:
        self._file_of, self._emit, self._when_full = file_of, emit, when_full
        self._each_line, self._follow = each_line, frozenset(follow)
        self._each_call = each_call
        self._times_called: Counter[CodeType] = Counter()
        self._most_lines, self._events_left = most_lines, most_events
        self._objects = objects or Objects()
        self._times: Counter[tuple[CodeType, int, str]] = Counter()
        self._open_calls: dict[FrameType, int] = {}
        self._calls = 0
        self._has_gap = False
        self._owes_effect = False  # the last line was recorded, so what it did must be too
        self.lines_run = 0

    def trace(self, frame: FrameType, kind: str, _: object) -> Any:
        """Begin to follow a call, if it is watched. This is the function for `sys.settrace`."""
        code = frame.f_code
        if self._each_call and code.co_name not in self._follow:
            self._times_called[code] += 1
            if self._times_called[code] > self._each_call:
                return None
        is_class_body = not code.co_flags & _IS_A_FUNCTION and code.co_name != "<module>"
        if is_class_body or not (file := self._file_of(frame)):
            return None
        self._calls += 1
        is_outermost = not self._open_calls
        self._open_calls[frame] = self._calls
        follower = partial(self._on_event, file, self._calls, is_outermost)
        follower(frame, kind, None)
        return follower

    def record_crash(self, error: BaseException) -> None:
        """Record each watched call that an exception ended, the innermost last."""
        places, entry = [], error.__traceback__
        while entry:
            if file := self._file_of(entry.tb_frame):
                places.append((file, entry.tb_frame, entry.tb_lineno))
            entry = entry.tb_next
        for file, frame, line in places[-3:]:
            self._record({"kind": "crash", "file": file, "line": line, "call": 0}, frame, error)

    def _on_event(
        self, file: str, call: int, is_outermost: bool, frame: FrameType, kind: str, value: Any
    ) -> None:
        """Count one step of a watched call, and record it in full, briefly or not at all."""
        self.lines_run += 1
        if kind == "return":
            self._open_calls.pop(frame, None)
        if self.lines_run > self._most_lines or self._events_left <= 0:
            self._when_full()
            return
        if kind == "opcode":
            return
        place = frame.f_code, frame.f_lineno, kind
        self._times[place] += 1
        is_rare = self._times[place] <= self._each_line
        is_whole = is_rare or self._owes_effect or (is_outermost and kind != "line")
        self._owes_effect = is_rare and kind == "line"
        if is_whole or (kind != "line" and frame.f_code.co_name in self._follow):
            event = {"kind": kind, "file": file, "line": frame.f_lineno or 0, "call": call}
            if kind == "call":
                event |= self._caller(frame)
            if not is_whole:
                event["is_brief"] = True
            self._record(event, frame, value[1] if kind == "exception" else value)
        self._has_gap = not is_whole

    def _caller(self, frame: FrameType) -> Event:
        """Return the number of the watched call that led to this one, and the line that made it."""
        caller = outer = frame.f_back
        while outer and outer not in self._open_calls:
            outer = outer.f_back
        if caller is None:
            return {}
        file = self._file_of(caller) or os.path.basename(caller.f_code.co_filename)
        number = self._open_calls[outer] if outer else 0
        return {"caller": number, "from_file": file, "from_line": caller.f_lineno or 0}

    def _record(self, event: Event, frame: FrameType, value: object) -> None:
        objects, variables = self._objects, _variables(frame)
        if isinstance(value, BaseException) and event["kind"] != "return":
            event["error"] = type(value).__name__
            value = next(iter(value.args), None)
        if event.get("is_brief"):
            variables = _only(variables, frame.f_code.co_varnames[: frame.f_code.co_argcount])
        event["function"] = frame.f_code.co_name
        event["value"] = objects.value(value)
        event["variables"] = {name: objects.value(value) for name, value in variables.items()}
        event["objects"] = objects.changes(FEW_OBJECTS if event.get("is_brief") else MOST_OBJECTS)
        event["follows_gap"] = self._has_gap
        self._emit(event)
        objects.last_seen.update(event["objects"])
        self._events_left -= 1


def _only(variables: dict[str, object], names: Iterable[str]) -> dict[str, object]:
    return {name: variables[name] for name in names if name in variables}


def main() -> None:
    """Run a program as `python PROGRAM` would, and record it."""
    options, sys.argv = json.loads(sys.argv[1]), sys.argv[2:]
    watched, goes_on = options.pop("files"), options.pop("goes_on")
    files: dict[str, str] = {
        form: name for name in watched for form in (name, os.path.abspath(name))
    }
    stream, leave = sys.stdout, os._exit  # the program may replace them
    written, is_full = 0, False

    def emit(event: Event) -> None:
        nonlocal written
        if not stream.closed:
            written += stream.write(f"{BEGIN}{json.dumps(event, separators=(',', ':'))}{END}")
            stream.flush()

    def emit_within_bounds(event: Event) -> None:
        if written < MOST_BYTES or event["kind"] == "crash":
            emit(event)
        else:
            when_full()

    def when_full() -> None:
        nonlocal is_full
        sys.settrace(None)
        if not is_full:
            is_full = True
            emit({"kind": "full", "lines_run": recorder.lines_run})
        if not goes_on:
            leave(0)

    def file_of(frame: FrameType) -> str:
        return files.get(frame.f_code.co_filename, "")

    recorder = Recorder(file_of, emit_within_bounds, when_full, **options)
    program = sys.modules["__main__"] = ModuleType("__main__")
    program.__file__ = os.path.abspath(sys.argv[0])
    with open(program.__file__, "rb") as source, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = compile(source.read(), program.__file__, "exec")
    threading.settrace(recorder.trace)
    sys.settrace(recorder.trace)
    try:
        exec(code, vars(program))
    except Exception as error:
        sys.settrace(None)
        recorder.record_crash(error)
        raise
    finally:
        sys.settrace(None)
        emit({"kind": "end", "lines_run": recorder.lines_run})


if __name__ == "__main__":
    _script = sys.modules["__main__"]  # kept alive once the program takes its name
    main()
