"""Tell an endless loop from slow code, by where a program was when it passed a limit."""

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Cause, Finding
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.stderr import StackFrame, frames_in, notes_of
from ladderkit.text import visible

SMALL_BYTES = 1000  # no right program spends seconds in one loop on so little input
SMALL_WORD = 100
CALLS_SHOWN = 4


def explain_timeout(stderr: str, limit: str, case_text: bytes, code: OwnCode) -> Finding:
    """Return the finding for a run that ran out of time: an endless loop, or slow code."""
    looping = (code.own(note.places) for note in notes_of("looping", stderr))
    loops = (code.loop_around(p[0].file, p[0].line, p[-1].line) for p in looping if p)
    if (loop := next(filter(None, loops), None)) and _is_small(case_text):
        message = "On a small input, it was still going round one loop when its time ran out."
        return causes.ENDLESS_LOOP.found(message + code.quoted(loop), safe=f"It is at {loop}.")
    message = f"It needed more than {limit} of CPU time, its limit on this computer."
    return where_time_went(message, stderr, code)


def where_time_went(message: str, stderr: str, code: OwnCode) -> Finding:
    """Return the finding that a program is too slow, with the calls that were taking its time."""
    busy = _noted("busy", stderr, code)
    if function := next((place.function for place in busy if place.function), ""):
        message += f" When it was stopped, most of its time was going in {visible(function, 60)}."
    stack = busy or _noted("running", stderr, code) or _stack(stderr, code)
    return _with_calls(causes.TOO_SLOW, message, stack, code)


def explain_memory(stderr: str, megabytes: int, case_text: bytes, code: OwnCode) -> Finding:
    """Return the finding for a run that ran out of memory: an endless loop, or too much kept."""
    stack = _noted("growing", stderr, code) or _stack(stderr, code)
    message = f"It needed more than {megabytes} MB."
    loops = (code.loop_around(place.file, place.line, place.line) for place in stack)
    if (loop := next(filter(None, loops), None)) and _is_small(case_text):
        message += f" On a small input, it was still going round one loop.{code.quoted(loop)}"
        return causes.ENDLESS_GROWTH.found(message, safe=f"It is at {loop}.")
    return _with_calls(causes.OUT_OF_MEMORY, message, stack, code)


def _is_small(text: bytes) -> bool:
    return len(text) < SMALL_BYTES and all(len(word) < SMALL_WORD for word in text.split())


def _with_calls(cause: Cause, message: str, stack: list[StackFrame], code: OwnCode) -> Finding:
    if not stack:
        return cause.found(message)
    calls = "".join(map(code.quoted, reversed(stack[:CALLS_SHOWN])))
    safe = f"It was at {stack[0].file} line {stack[0].line}."
    return cause.found(f"{message}\n  It was in these calls, the innermost last:{calls}", safe=safe)


def _noted(kind: str, stderr: str, code: OwnCode) -> list[StackFrame]:
    """Return the student's lines that the notes of this kind name, each once."""
    places = (place for note in notes_of(kind, stderr) for place in code.own(note.places))
    return list(dict.fromkeys(code.place(place.file, place.line) for place in places))


def _stack(stderr: str, code: OwnCode) -> list[StackFrame]:
    """Return the student's calls that were running when the stack was dumped, innermost first."""
    dump = stderr.partition("(most recent call first):")[2]
    return list(dict.fromkeys(code.own(frames_in(dump))))
