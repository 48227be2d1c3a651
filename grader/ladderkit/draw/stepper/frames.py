"""Work out the call stack of a recording, even of one with gaps."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ladderkit.draw.stepper.objects import encoded
from ladderkit.judge.explain.repeat import CALLS_FILE
from ladderkit.recording.events import Event, Recording, Thing
from ladderkit.text import visible

SCRIPT = 0  # stands for the calls that repeat a failure, whose own lines are not recorded


@dataclass
class RunningCall:
    """One call of a function. The page gets its fields as a list, in this order."""

    name: str
    file: str
    parent: int | None = None  # the nearest recorded call that it is inside
    from_line: int = 0  # the parent's line that made it, if that is known
    follows_line: bool = False  # that line was recorded, so the parent's variables are known


def frame_number(event: Event) -> int:
    """Return the key of an event's frame. Each event of a crash has a frame of its own."""
    return -1 - event.at if event.kind == "crash" else event.call


def frames_of(recording: Recording) -> dict[int, RunningCall]:
    """Return the frame of each call that has an event."""
    last_event = {event.call: event.at for event in recording.events}
    frames = {SCRIPT: RunningCall("the pasted calls", CALLS_FILE)}
    running: list[int] = []  # the calls that have events both before and after this one
    for event in sorted(recording.events, key=lambda event: (event.call, event.at)):
        if event.kind == "crash" or event.call in frames:
            continue
        # Calls are numbered as they begin, so one that began earlier and ends later is around it.
        while running and last_event[running[-1]] < event.at:
            running.pop()
        frame = frames[event.call] = RunningCall(_name(event), event.file)
        if event.from_file == CALLS_FILE:
            frame.parent, frame.from_line, frame.follows_line = SCRIPT, event.from_line, True
        elif event.caller and event.caller in frames:
            frame.parent, frame.follows_line = event.caller, event.follows_line
            if event.from_file == frames[event.caller].file:
                frame.from_line = event.from_line
        elif running and (event.caller or event.kind != "call"):
            frame.parent = running[-1]
        running.append(event.call)
    return frames | dict(_frames_of_crash(recording))


def _frames_of_crash(recording: Recording) -> Iterator[tuple[int, RunningCall]]:
    outer = None
    for event in recording.events:
        if event.kind == "crash":
            frame = RunningCall(_name(event), event.file)
            if outer:
                frame.parent, frame.from_line = frame_number(outer), outer.line
                frame.follows_line = True
            yield frame_number(event), frame
            outer = event


def _name(event: Event) -> str:
    """Return the name of an event's function, with the class of its object if it is a method."""
    if event.function == "<module>":
        return "the top level"
    owner = event.variables.get("self")
    if isinstance(owner, Thing) and event.function.isidentifier():
        return visible(f"{owner.kind}.{event.function}")
    return visible(event.function)


def names_in_script(script: str, recording: Recording) -> list[tuple[int, str, int | str]]:
    """Return the event, name and value of each `name = call(...)` in the calls that were run."""
    ends = defaultdict(list)  # by the line, and the name of the method or class that it called
    for number, call in recording.calls.items():
        end = recording.returns.get(number)
        if end and call.from_file == CALLS_FILE and not was_left_by_an_error(end, recording):
            owner = next(iter(end.variables.values()), None)
            if call.function == "__init__" and isinstance(owner, Thing):
                ends[call.from_line, owner.kind].append((end.at, encoded(owner)))
            else:
                ends[call.from_line, call.function].append((end.at, encoded(end.value)))
    found = []
    for place, names in _names_given(ast.parse(script)).items():
        if len(ends[place]) <= len(names):  # or else a loop made them, and they cannot be paired
            paired = zip(names, ends[place], strict=False)
            found += [(at, name, value) for name, (at, value) in paired if name]
    return sorted(found)


def _names_given(script: ast.Module) -> dict[tuple[int, str], list[str]]:
    """Return the name that each call's result is given, or "", by its line and what it calls."""
    targets, calls = {}, []
    for node in ast.walk(script):
        match node:
            case ast.Assign([ast.Name(name)], value):
                targets[value] = name
            case ast.Call(ast.Name(called) | ast.Attribute(_, called)):
                calls.append((node, called))
    names = defaultdict(list)
    for call, called in sorted(calls, key=lambda pair: pair[0].end_col_offset or 0):
        names[call.lineno, called].append(targets.get(call, ""))
    return names


def was_left_by_an_error(end: Event, recording: Recording) -> bool:
    """Say whether a return event is that of a call that an exception ended."""
    before = recording.events[end.at - 1]
    is_raised = before.kind == "exception" and before.call == end.call and not end.follows_gap
    return is_raised and before.error != "StopIteration"  # which may only have ended a for loop
