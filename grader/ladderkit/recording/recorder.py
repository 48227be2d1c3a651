"""The recorder: it follows a program line by line, and notes its variables.

It runs inside the student's process, so it imports nothing of the kit:

    python recorder.py PROGRAM [ARG ...]

Its options are in a file beside it. Each event is written to standard output between two marks,
among what the program prints, so a run that is stopped still leaves all that came before. It reads
objects without calling their methods, since a student's `__str__` or `__eq__` may be the bug.
"""

import atexit
import json
import operator
import os
import sys
import threading
import warnings
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import chain, compress, count, islice
from types import CodeType, FrameType, MemberDescriptorType, ModuleType
from typing import Any

FILE = "_recorder.py"  # its name among the files of a run
OPTIONS_FILE = "_recorder.json"
BEGIN, END = "\x1e", "\x1f"
MOST_ITEMS = 2100  # of one collection: enough for an array of 1,024 slots that has doubled
MOST_PAIRS = 64  # of one dict, and attributes of one object
LAST_TIMES = 8  # the last runs of a line that are recorded, if it is known how often it runs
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
        # By number: what an object held when last seen, its length, and the objects among those.
        self._seen: dict[int, tuple[tuple[object, ...], int, list[object]]] = {}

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
        return [self._numbers[id(value)]]

    def forget_contents(self) -> None:
        """Tell each object whole when it is next seen, since an event may have been lost."""
        self._seen.clear()

    def changes(self, values: Iterable[object], most: int) -> dict[int, list[Any]]:
        """Return the new contents, by number, of the objects that have changed.

        It looks at no more than `most`: those among the values, and those that they hold.
        """
        changed = {}
        met = {id(value): value for value in values if id(value) in self._numbers}
        unread = list(met.values())
        for item in islice(unread, most):  # which grows as objects are looked into
            number = self._numbers[id(item)]
            shape, held, length = _look_into(item)
            before, old_length, inner = self._seen.get(number, ((), -1, []))
            if length != old_length or any(map(operator.is_not, held, before)):
                kind = type(item).__name__
                changed[number] = [kind, shape, *self._difference(shape, before, held), length]
                inner = [part for part in held if id(part) in self._numbers][:MOST_OBJECTS]
                self._seen[number] = held, length, inner
            if len(unread) < most:
                for part in inner:
                    if id(part) not in met:
                        met[id(part)] = part
                        unread.append(part)
        return changed

    def _difference(
        self, shape: str, before: tuple[object, ...], now: tuple[object, ...]
    ) -> tuple[int, list[Any], int]:
        """Return how many first parts are as before, the new parts, and how many last ones are."""
        if shape != "items":
            values = list(map(self.value, now))
            return 0, list(zip(values[::2], values[1::2], strict=True)), 0
        first = _shared_start(before, now)
        last = _shared_start(before[first:][::-1], now[first:][::-1])
        return first, list(map(self.value, now[first : len(now) - last])), last


def _shared_start(one: tuple[object, ...], other: tuple[object, ...]) -> int:
    """Count the first places at which two tuples hold the very same object."""
    differences = compress(count(), map(operator.is_not, one, other))
    return next(differences, min(len(one), len(other)))


def _look_into(item: Any) -> tuple[str, tuple[object, ...], int]:
    """Return an object's shape, what its first parts hold, and how many parts it has.

    A pair or an attribute is given as its key or name, followed by its value.
    """
    kind = type(item)
    if issubclass(kind, dict):
        pairs = islice(dict.items(item), MOST_PAIRS)
        return "pairs", tuple(chain.from_iterable(pairs)), dict.__len__(item)
    base: Any
    if issubclass(kind, _COLLECTIONS):
        base = next(base for base in _COLLECTIONS if issubclass(kind, base))
        return "items", tuple(islice(base.__iter__(item), MOST_ITEMS)), base.__len__(item)
    module = str(kind.__module__).partition(".")[0]
    if (module in sys.stdlib_module_names and module not in _PLAIN_CLASSES) or callable(item):
        return "closed", (), 0
    fields = _fields(item)
    if issubclass(kind, str):  # such as a `class Location(str)`
        fields = {"word": sys.intern(str.__str__(item))} | fields
    return "fields", tuple(chain.from_iterable(islice(fields.items(), MOST_PAIRS))), len(fields)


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
    `each_line` times, and its last few times too if `totals` says how often it runs. In the files
    `with_words`, it is also recorded whenever its variables hold a new selection of `words`. Apart
    from that, only calls of the functions in `follow` are recorded, briefly. `when_full` is called
    once `most_lines` have run or `most_events` have been recorded. With `each_call`, any other
    function is watched for only that many calls, and then runs as if it were a library's.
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
        totals: Mapping[str, int] | None = None,
        words: Collection[str] = (),
        with_words: Collection[str] = (),
        objects: Objects | None = None,
    ) -> None:
        self._file_of, self._emit, self._when_full = file_of, emit, when_full
        self._each_line, self._follow = each_line, frozenset(follow)
        self._each_call, self._totals = each_call, totals or {}
        self._words, self._with_words = frozenset(words), with_words
        self._selections: set[tuple[str, ...]] = set()
        self._times_called: Counter[CodeType] = Counter()
        self._most_lines, self._events_left = most_lines, most_events
        self._objects = objects or Objects()
        self._open_calls: dict[FrameType, int] = {}
        self._calls = 0
        self._has_gap = False
        # An event tells only what changed since the last, so two threads must not write at once.
        self._one_at_a_time = threading.RLock()
        # The calls whose current line was recorded, and whether what it did must be too.
        self._in_a_recorded_line: dict[int, bool] = {}
        self.times: Counter[str] = Counter()  # how often each step has been taken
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
        with self._one_at_a_time:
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
        with self._one_at_a_time:
            self._objects.forget_contents()
            for file, frame, line in places[-3:]:
                self._record({"kind": "crash", "file": file, "line": line, "call": 0}, frame, error)

    def record_last_lines(self) -> None:
        """Record the last line of each function that was running when the recorder became full.

        A frame that is kept still has its line and its variables after its call has ended.
        """
        with self._one_at_a_time:
            self._objects.forget_contents()
            self._has_gap = True
            for frame, call in reversed(self._open_calls.items()):
                if frame.f_code.co_name.isidentifier():
                    place = {"file": self._file_of(frame), "line": frame.f_lineno or 0}
                    self._record({"kind": "line", "call": call, **place}, frame, None)

    def _on_event(
        self, file: str, call: int, is_outermost: bool, frame: FrameType, kind: str, value: Any
    ) -> None:
        with self._one_at_a_time:
            self._count_step(file, call, is_outermost, frame, kind, value)

    def _count_step(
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
        is_rare = self._is_rare(file, frame, kind)
        is_an_end = is_outermost and kind != "line" and self._each_line > 0
        is_whole = is_rare or is_an_end or self._in_a_recorded_line.get(call, False)
        if is_whole or (kind != "line" and frame.f_code.co_name in self._follow):
            event = {"kind": kind, "file": file, "line": frame.f_lineno or 0, "call": call}
            if kind == "call":
                event |= self._caller(frame)
            if not is_whole:
                event["is_brief"] = True
            event["follows_line"] = event.get("caller", call) in self._in_a_recorded_line
            self._record(event, frame, value[1] if kind == "exception" else value)
        if kind == "line" and is_whole:
            self._in_a_recorded_line[call] = is_rare
        elif kind != "exception":
            self._in_a_recorded_line.pop(call, None)
        self._has_gap = not is_whole

    def _is_rare(self, file: str, frame: FrameType, kind: str) -> bool:
        """Count a step, and say whether it is one of those that are recorded."""
        step = f"{file} {frame.f_code.co_name} {frame.f_lineno} {kind}"
        times = self.times[step] = self.times[step] + 1
        is_new = False
        if file in self._with_words:
            selection = step, *self._words_held(frame)
            is_new = selection not in self._selections
            self._selections.add(selection)
        left = self._totals.get(step, 0) - times
        return is_new or times <= self._each_line or 0 <= left < LAST_TIMES

    def _words_held(self, frame: FrameType) -> list[str]:
        """Return those of `words` that are a call's variables, or attributes of those."""
        held = list(frame.f_locals.values())
        for value in tuple(held):
            if type(value).__module__ not in sys.stdlib_module_names:
                held += _fields(value).values()
        return [value for value in held if type(value) is str and value in self._words]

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
        most = FEW_OBJECTS if event.get("is_brief") else MOST_OBJECTS
        event["objects"] = objects.changes([value, *variables.values()], most)
        event["follows_gap"] = self._has_gap
        self._emit(event)
        self._events_left -= 1


def _only(variables: dict[str, object], names: Iterable[str]) -> dict[str, object]:
    return {name: variables[name] for name in names if name in variables}


def main() -> None:
    """Run a program as `python PROGRAM` would, and record it."""
    with open(OPTIONS_FILE, "rb") as saved:
        options = json.load(saved)
    sys.argv = sys.argv[1:]
    watched, goes_on = options.pop("files"), options.pop("goes_on")
    files: dict[str, str] = {
        form: name for name in watched for form in (name, os.path.abspath(name))
    }
    stream, leave = sys.stdout, os._exit  # the program may replace them
    written, is_full, has_ended = 0, False, False

    def emit(event: Event) -> None:
        nonlocal written
        if not stream.closed:
            written += stream.write(f"{BEGIN}{json.dumps(event, separators=(',', ':'))}{END}")
            stream.flush()

    def emit_within_bounds(event: Event) -> None:
        if written < MOST_BYTES or has_ended:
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

    def end() -> None:
        nonlocal has_ended
        if not has_ended:
            has_ended = True
            recorder.record_last_lines()
        emit({"kind": "end", "lines_run": recorder.lines_run, "times": dict(recorder.times)})

    recorder = Recorder(file_of, emit_within_bounds, when_full, **options)
    program = sys.modules["__main__"] = ModuleType("__main__")
    program.__file__ = os.path.abspath(sys.argv[0])
    with open(program.__file__, "rb") as source, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = compile(source.read(), program.__file__, "exec")
    atexit.register(end)  # which comes after the program's own threads have ended
    threading.settrace(recorder.trace)
    sys.settrace(recorder.trace)
    try:
        exec(code, vars(program))
    except Exception as error:
        sys.settrace(None)
        has_ended = True
        recorder.record_crash(error)
        raise
    finally:
        sys.settrace(None)


if __name__ == "__main__":
    _script = sys.modules["__main__"]  # kept alive once the program takes its name
    main()
