"""Choose the events of a recording that are steps on the page, and write them down."""

import ast
from collections.abc import Collection
from typing import Any

from ladderkit.diagnosis.code import OwnCode
from ladderkit.draw.stepper.frames import frame_number, was_left_by_an_error
from ladderkit.draw.stepper.objects import NAME_WIDTH, encoded, when
from ladderkit.recording.events import Event, Recording
from ladderkit.recording.writes import Writes
from ladderkit.text import visible

_DECLARATIONS = ("def ", "class ", "import ", "from ", "@", '"', "'")


def chosen_events(recording: Recording, code: OwnCode, wanted: Collection[int]) -> list[Event]:
    """Return the events that a reader would count as the program running, and those wanted."""
    closing = {event.call for event in recording.events if event.error == "GeneratorExit"}
    return [
        event
        for event in recording.events
        if event.at in wanted or (event.call not in closing and _is_a_step(event, code))
    ]


def _is_a_step(event: Event, code: OwnCode) -> bool:
    if event.kind == "crash":
        return True
    if event.function == "<module>":
        is_declaration = code.text(event.file, event.line).startswith(_DECLARATIONS)
        return event.kind in ("line", "exception") and not is_declaration
    is_unnamed_call = event.kind == "call" and event.function.startswith("<")  # as of a lambda
    return not event.is_brief and not is_unnamed_call


def steps_of(
    events: list[Event], recording: Recording, writes: Writes, code: OwnCode
) -> dict[str, Any]:
    """Return the steps, and the variables that they refer to by number.

    Both are lists, to keep the page small. recording.js names their items.
    """
    yields = {
        (file, node.lineno)
        for file, node in code.nodes()
        if isinstance(node, ast.Yield | ast.YieldFrom)
    }
    variables: dict[tuple[int | str, int, str], int] = {}
    offsets = sorted({event.printed for event in events})
    pieces = {offset: count for count, offset in enumerate(offsets, 1)}
    steps = []
    previous = -1
    for event in events:
        numbers = []
        for name, value in event.variables.items():
            row = encoded(value), when(writes.of_variable(event, name)), visible(name, NAME_WIDTH)
            numbers.append(variables.setdefault(row, len(variables)))
        passed = recording.events[previous + 1 : event.at + 1]
        has_gap = any(other.follows_gap or other.is_brief for other in passed)
        kind = _kind(event, recording, (event.file, event.line) in yields)
        step = [event.at, kind, frame_number(event), event.line, numbers, pieces[event.printed]]
        step += [int(has_gap), int(event.follows_line)]
        if kind not in ("line", "call", "resume"):
            step += [encoded(event.value), visible(event.error)]
        steps.append(step)
        previous = event.at
    return {"steps": steps, "variables": list(variables)}


def _kind(event: Event, recording: Recording, is_at_a_yield: bool) -> str:
    """Return an event's kind. Python tells a generator's pauses and an error's exit as returns."""
    if event.kind == "return" and was_left_by_an_error(event, recording):
        return "leave"
    if event.kind == "return" and is_at_a_yield and event.value is not None:
        return "yield"
    if event.kind == "call" and is_at_a_yield:
        return "resume"
    return event.kind
