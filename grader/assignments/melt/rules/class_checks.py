"""Explain what the probes saw of Location, Maze and ArrayQueue."""

import functools
from collections.abc import Callable
from dataclasses import replace

from ladderkit.rules import (
    Cause,
    Check,
    Finding,
    Mismatch,
    WrongOutput,
    counted,
    last_traceback,
    probe_lines,
    visible,
)

from .repeats import as_call, comparisons, describe_edit

NEIGHBOUR_ORDER = Cause("neighbour-order", "a neighbor is wrong, missing or out of order")
CURSOR = Cause("cursor", "a Location's cursor is not its own, or does not begin again")
LOCATION_VALUE = Cause("location-value", "==, <, hash or str gives a wrong answer")
WRONG_TYPE = Cause("wrong-type", "a method returns the wrong kind of thing")
MAZE_ANSWER = Cause("maze-answer", "Maze gives a wrong answer about the puzzle that it read")
QUEUE_EMPTY = Cause("queue-empty", "an empty queue must raise IndexError, and stay usable")
QUEUE_ORDER = Cause("queue-order", "the queue does not give back its items, first in, first out")
QUEUE_LENGTH = Cause("queue-order", "get_length is not the number of items in the queue")
QUEUE_COPY = Cause("queue-copy", "a queue gives a wrong answer after copy")
QUEUE_ASSIGN = Cause("queue-assign", "a queue gives a wrong answer after assign")
ITEMS_MOVED = Cause(
    "items-moved",
    "an operation moves or visits other items",
    "Only growing may touch more than a few slots. The front can move, so the items need not.",
)
NOT_IN_ARRAY = Cause(
    "not-in-array",
    "the items are not kept in a FixedArray",
    "A list or a deque would do the queue's work for you. Use a[i] and a[i] = x on a FixedArray.",
)
CAPACITY = Cause(
    "capacity",
    "the array does not double when it is full",
    "Start with 1 to 1,024 slots. Reuse the slots that remove has freed, and double only when "
    "none is left.",
)
REBUILT = Cause(
    "capacity",
    "a method other than add makes a new array",
    "The handout says when the array is replaced: it doubles when it is full, and never shrinks.",
)
_COST_CAUSES = {
    "moved": ITEMS_MOVED,
    "outside": NOT_IN_ARRAY,
    "capacity": CAPACITY,
    "rebuilt": REBUILT,
}


def _explaining(explain: Callable[[WrongOutput, Mismatch], Finding]) -> Check:
    """Make a check out of a function that explains a probe's first wrong answer.

    The check itself deals with an answer of the wrong type, and with stray output.
    """

    @functools.wraps(explain)
    def check(output: WrongOutput) -> Finding | None:
        mismatch = probe_lines.first_mismatch(output)
        if mismatch and mismatch.tag == "type":
            return WRONG_TYPE.found(
                f"`{as_call(mismatch.question)}` gave {visible(mismatch.got)}.", ""
            )
        if stray := probe_lines.stray(output, as_call):
            return stray
        return explain(output, mismatch) if mismatch else None

    return check


def _told(output: WrongOutput, mismatch: Mismatch) -> str:
    """Return a sentence on a wrong answer, with whatever else the probe noted about it."""
    seen = probe_lines.also_seen(output, mismatch.question)
    return f"{replace(mismatch, question=as_call(mismatch.question))}{seen}"


@_explaining
def check_location(output: WrongOutput, mismatch: Mismatch) -> Finding:
    """Explain the first wrong answer of a Location."""
    kind, *_, word = mismatch.question.split(" ")  # the word of a Location() is empty
    if kind == "compare":
        return LOCATION_VALUE.found(_wrong_comparison(output, mismatch))
    if kind != "neighbor":
        cause = {"str": LOCATION_VALUE, "done": CURSOR}.get(kind, NEIGHBOUR_ORDER)
        return cause.found(_told(output, mismatch))
    number, got, due = int(mismatch.question.split()[1]), visible(mismatch.got), mismatch.due
    if got == "(done)":
        message = f"is_done is True after {counted(number - 1, 'neighbor')} of {word}"
        message += f", but {due} is still to come."
    elif due == "(done)":
        message = f"is_done is still False after all {number - 1} neighbors of {word}."
    else:
        message = f"Neighbor {number} of {word} is {got}, but {due} was expected"
        message += f": {describe_edit(number, len(word))}."
    message += probe_lines.also_seen(output, "is_done")
    alone = output.rerun(f"new a {word}\nstart a\nrest a\n") or []
    is_right_alone = output.expected[mismatch.at] in alone
    return (CURSOR if is_right_alone else NEIGHBOUR_ORDER).found(message)


def _wrong_comparison(output: WrongOutput, mismatch: Mismatch) -> str:
    """Describe the first wrong comparison of a `compare` line, and try it on fresh Locations."""
    wrong = next((pair for pair in comparisons(mismatch) if pair.got != pair.due), mismatch)
    # The word of a Location() is empty, and so is missing from the question.
    first, second = ["", "", *mismatch.question.split()[1:]][-2:]
    fresh = output.rerun(f"new a {first}\nnew b {second}\ncompare a b\n") or []
    if output.expected[mismatch.at] in fresh:
        told = f"Two fresh Locations compare rightly. Once they had been used, {wrong}"
    else:
        told = str(wrong)
    if " in {" in wrong.question:
        told += " A set or a dict goes by __hash__, and then ==."
    return told


@_explaining
def check_maze(output: WrongOutput, mismatch: Mismatch) -> Finding:
    """Explain the first wrong answer of a Maze."""
    return MAZE_ANSWER.found(_told(output, mismatch))


@_explaining
def check_queue(output: WrongOutput, mismatch: Mismatch) -> Finding:
    """Explain the first wrong answer of an ArrayQueue."""
    cause = _queue_cause(output, mismatch)
    if mismatch.got == "IndexError":
        return cause.found(_raised(output, mismatch))
    if mismatch.question.split()[0] in ("take", "cycle"):
        return cause.found("What comes out is not what went in, in the same order.")
    if mismatch.due == "IndexError":
        instead = "" if mismatch.got == "ok" else f" It returned {visible(mismatch.got)}."
        return cause.found(
            f"`{as_call(mismatch.question)}` on an empty queue raised nothing.{instead}"
        )
    return cause.found(_told(output, mismatch))


def _queue_cause(output: WrongOutput, mismatch: Mismatch) -> Cause:
    """Return the cause that says which kind of answer was wrong."""
    history = [probe_lines.split(line) for line in output.expected[: mismatch.at + 1]]
    commands = [question.split() for question, _ in history]
    copies = [command for command, *_ in commands if command in ("copy", "assign")]
    if copies:
        return QUEUE_COPY if copies[-1] == "copy" else QUEUE_ASSIGN
    if mismatch.due == "IndexError" or (len(history) > 1 and history[-2][1] == "IndexError"):
        return QUEUE_EMPTY
    return QUEUE_LENGTH if commands[-1][0] == "length" else QUEUE_ORDER


def _raised(output: WrongOutput, mismatch: Mismatch) -> str:
    """Describe an IndexError that should not have been raised, with its line if that is known."""
    # The probe prints a traceback for each IndexError, the right ones too.
    earlier = sum(line.endswith("IndexError") for line in output.lines[: mismatch.at])
    tracebacks = output.stderr.split("Traceback (most recent call last):")[1:]
    frames, error = last_traceback("".join(tracebacks[earlier : earlier + 1]))
    own = [frame for frame in frames if frame.file == "array_queue.py"]
    if not own:
        return "An IndexError was raised where none should be."
    return f"{visible(error)}\n  {own[-1]}: {visible(own[-1].source)}"


@_explaining
def check_queue_cost(output: WrongOutput, mismatch: Mismatch) -> Finding:
    """Explain the first rule that probes/count_accesses.py saw the queue break."""
    message = f"While thousands of items went through one queue, {visible(mismatch.got)}."
    return _COST_CAUSES.get(mismatch.tag, QUEUE_ORDER).found(message, diff="")
