"""Write down the objects of a recording for the page: each once, and then only its changes."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ladderkit.diagnosis.code import OwnCode
from ladderkit.recording.events import Event, Recording, Thing, Value
from ladderkit.recording.values import as_array, field_name, own_word, value_of
from ladderkit.recording.writes import Writes
from ladderkit.text import visible

NAME_WIDTH = 60


def encoded(value: Value) -> int | str:
    """Return an object's number, or the text of a plain value."""
    return value.number if isinstance(value, Thing) else ascii(value)


def when(line: Event | None) -> int:
    """Return an event's index, or -1 for a line that was not recorded."""
    return line.at if line else -1


def objects_of(recording: Recording, writes: Writes, code: OwnCode) -> dict[int, dict[str, Any]]:
    """Return each object's kind, shape and changes, by its number.

    A change is `[event, length, start, dropped, new parts]`, to be applied as a splice. A part is
    `[value, the line that set it]`, followed by its name or key if it has one.
    """
    assigned = _assignments(recording, code)
    objects: dict[int, dict[str, Any]] = {}
    for number, history in recording.histories.items():
        if not history:
            continue
        last = Thing(number, history[-1][0], recording)
        if last.contents.shape == "fields":
            changes = list(_changes_of_attributes(last, assigned[number], writes))
        else:
            changes = list(_changes_of_items(last, writes))
        kind = visible(last.kind, NAME_WIDTH)
        objects[number] = {"kind": kind, "shape": last.contents.shape, "changes": changes}
        if as_array(last):
            objects[number]["isArray"] = True
        elif own_word(last) is not None:
            objects[number]["word"] = _word_field(last)
    return objects


def _word_field(thing: Thing) -> str:
    """Return the attribute that holds the string that an object stands for."""
    usual = "word" if "word" in thing.fields else "_word"
    return visible(thing.recording.word_fields.get(thing.kind, usual), NAME_WIDTH)


def _assignments(recording: Recording, code: OwnCode) -> dict[int, dict[int, set[str]]]:
    """Return the attributes that lines may have set, by object and by the event after the line.

    An object's history misses an assignment that leaves the value as it was.
    """
    targets = defaultdict(list)
    for file, node in code.nodes():
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            targets[file, node.lineno].append(node)
    assigned: dict[int, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    latest: dict[int, Event] = {}
    for event in recording.events:
        line = latest.get(event.call, event)
        for target in targets.get((line.file, line.line), ()):
            if isinstance(owner := value_of(target.value, line), Thing):
                assigned[owner.number][event.at].add(field_name(owner, target.attr))
        latest[event.call] = event
    return assigned


def _changes_of_attributes(
    last: Thing, assigned: dict[int, set[str]], writes: Writes
) -> Iterator[list[Any]]:
    times = {at for at, _ in last.recording.histories[last.number]}
    first_seen = min(times)
    before: list[list[Any]] = []
    for at in sorted(times | assigned.keys()):
        thing = Thing(last.number, at, last.recording)
        known = {name: (value, line) for value, line, name in before}
        now = []
        for name, value in thing.fields.items():
            label = visible(name, NAME_WIDTH)
            old_value, line = known.get(label, (None, -1))
            is_set = old_value != encoded(value) or name in assigned.get(at, ())
            # What an object has when it is first seen was set by lines that were not recorded.
            if is_set and at > first_seen:
                line = when(writes.of_part(thing, name))
            now.append([encoded(value), line, label])
        start, dropped, added = _difference(before, now)
        yield [at, thing.contents.length, start, dropped, now[start : start + added]]
        before = now


def _changes_of_items(last: Thing, writes: Writes) -> Iterator[list[Any]]:
    recording = last.recording
    before: list[Any] = []
    for at, contents in recording.histories[last.number]:
        thing = Thing(last.number, at, recording)
        start, dropped, added = _difference(before, contents.parts)
        new = []
        for place in range(start, start + added):
            raw, line = contents.parts[place], when(writes.of_part(thing, place))
            if contents.shape == "pairs":
                key, value = (encoded(recording.value(half, at)) for half in raw)
                new.append([value, line, key])
            else:
                new.append([encoded(recording.value(raw, at)), line])
        yield [at, contents.length, start, dropped, new]
        before = contents.parts


def _difference(before: list[Any], now: list[Any]) -> tuple[int, int, int]:
    """Return where two lists first differ, and how many items of each lie in what differs."""
    start = _shared_start(before, now)
    end = _shared_start(before[start:][::-1], now[start:][::-1])
    return start, len(before) - start - end, len(now) - start - end


def _shared_start(one: list[Any], other: list[Any]) -> int:
    for place, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        # 1, 1.0 and True are equal, but are not shown alike.
        if mine is not theirs and (mine != theirs or type(mine) is not type(theirs)):
            return place
    return min(len(one), len(other))
