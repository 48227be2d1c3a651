"""Runs inside the student's process, and tells the grader on standard error what it cannot see.

It imports nothing of the kit. A note is one line: `ladderkit KIND: TEXT @ FILE line N @ ...`.
A program can forge one, so notes explain a failure and never make a pass.
"""

import gc
import os
import sys
import time
from types import CodeType, FrameType, TracebackType

TYPE_CHECKING = False  # typing is slow to load
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

STOP_STATUS = 124
LOOK_SECONDS = 0.06  # of CPU time past the limit, for seeing which loop a program is in
TIMING_SECONDS = 0.03  # after that, for seeing where its time goes
MOST_PLACES = 8
MOST_DEPTH = 24

_leave, _write, _clock = os._exit, os.write, time.process_time  # the program may replace them


def note(kind: str, text: str, places: list[tuple[FrameType, int]]) -> None:
    """Write a note on standard error.

    `places` are frames and their lines, innermost first. Only those in the program's own folder are
    named.
    """
    named = (f" @ {file} line {line}" for frame, line in places if (file := _own_file(frame)))
    line = f"ladderkit {kind}: {text}{''.join(list(named)[:MOST_PLACES])}".replace("\n", " ")
    _write(2, f"\n{line}\n".encode(errors="replace"))


def note_here(kind: str, text: str) -> None:
    """Write a note that names the lines which are running now."""
    note(kind, text, [(frame, frame.f_lineno) for frame in _stack(sys._getframe())])


def note_error(kind: str, error: BaseException) -> None:
    """Write a note of where an exception was raised, or where the one that led to it was."""
    places = []
    entry: TracebackType | None = (error.__context__ or error).__traceback__
    while entry:
        places.append((entry.tb_frame, entry.tb_lineno))
        entry = entry.tb_next
    note(kind, "", places[::-1])


def stop(limit: bytes) -> None:
    """End the program for passing a limit. This needs no memory."""
    try:
        _write(2, b"\nladderkit stopped: " + limit + b"\n")
    finally:
        _leave(STOP_STATUS)


def look_for_loops(_: int, innermost: FrameType | None) -> None:
    """Trace a program that is out of time, and note the lines among which each call loops.

    This is a signal's handler. Afterwards the program is timed for a moment, and then stopped.
    """
    lines: dict[FrameType, list[int]] = {frame: [] for frame in _stack(innermost)}
    note("running", "", [(frame, frame.f_lineno) for frame in lines])
    gc.disable()  # one collection of a full heap would outlast the look
    deadline = _clock() + LOOK_SECONDS

    def trace(frame: FrameType, event: str, _: object) -> None:
        if event == "return":
            lines.pop(frame, None)
        elif frame in lines:
            lines[frame].append(frame.f_lineno)
        if _clock() > deadline:
            for call, seen in lines.items():
                if len(seen) > 2 * len(set(seen)):
                    note("looping", "", [(call, min(seen)), (call, max(seen))])
            _time_calls(frame)

    _follow(innermost, trace)


def _follow(innermost: FrameType | None, trace: "Callable[[FrameType, str, object], Any]") -> None:
    """Start tracing, in the calls that are already running as well as in new ones."""
    for frame in _stack(innermost):
        frame.f_trace = trace
    sys.settrace(trace)


def _time_calls(innermost: FrameType) -> None:
    """Charge each moment to the lines that are running, note the busiest of them, and stop."""
    spent: dict[tuple[tuple[CodeType, int], ...], float] = {}
    frames: dict[CodeType, FrameType] = {}
    running: tuple[tuple[CodeType, int], ...] = ()
    last = _clock()
    deadline = last + TIMING_SECONDS

    def trace(frame: FrameType, event: str, _: object) -> "Any":
        nonlocal running, last
        spent[running] = spent.get(running, 0) + _clock() - last
        if last > deadline:
            note("busy", "", [(frames[code], line) for code, line in _busiest(spent)])
            stop(b"timeout")
        stack = _stack(frame.f_back if event == "return" else frame)[::-1][:MOST_DEPTH]
        frames.update((call.f_code, call) for call in stack)
        running = tuple((call.f_code, call.f_lineno) for call in stack)
        last = _clock()
        return trace

    _follow(innermost, trace)


def _busiest(spent: dict[tuple[tuple[CodeType, int], ...], float]) -> list[tuple[CodeType, int]]:
    """Return the nested calls that take most of the time, innermost first.

    Each is given with its busiest line.
    """
    chain: list[tuple[CodeType, int]] = []
    half = sum(spent.values()) / 2
    while spent := {stack: time for stack, time in spent.items() if len(stack) > len(chain)}:
        depth = len(chain)
        lines = dict.fromkeys((stack[depth] for stack in spent), 0.0)
        for stack, seconds in spent.items():
            lines[stack[depth]] += seconds
        chosen = max(lines, key=lines.__getitem__)
        spent = {stack: time for stack, time in spent.items() if stack[depth][0] is chosen[0]}
        if sum(spent.values()) <= half:
            break
        chain.append(chosen)
    return chain[::-1]


def _stack(frame: FrameType | None) -> list[FrameType]:
    """Return a frame and all of its callers, innermost first."""
    frames = []
    while frame:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _own_file(frame: FrameType) -> str:
    """Return a frame's file relative to the program's folder, or "" if it is not in there."""
    file = frame.f_code.co_filename.removeprefix(os.path.join(sys.path[0], ""))
    return "" if os.path.isabs(file) or file.startswith("<") else file
