"""Explain what the probes saw of Location, Maze and ArrayQueue."""

import functools
from collections.abc import Callable

from ladderkit.rules import Cause, Check, Finding, Mismatch, WrongOutput, probe_lines, visible

NEIGHBOUR_ORDER = Cause(
    "neighbour-order",
    "a neighbour is wrong, missing or out of order",
    "Work out by hand which edit, position and letter is due there, then what your cursor did "
    "just before. The word itself never appears, and duplicates stay.",
)
CURSOR = Cause(
    "cursor",
    "a Location's cursor is not its own, or does not begin again",
    "The first pass was right. Each Location has one cursor, start puts all of it back, and "
    "is_done changes nothing.",
)
LOCATION_VALUE = Cause(
    "location-value",
    "==, <, hash or str does not go by the word alone",
    "Equal words must be equal, and the same dict key, wherever their cursors are. < is "
    "alphabetical, and False for equal words.",
)
WRONG_TYPE = Cause(
    "wrong-type",
    "a method returns the wrong kind of thing",
    "Compare what it returns with the -> in its first line. A missing return gives None.",
)
MAZE_ANSWER = Cause(
    "maze-answer",
    "Maze gives a wrong answer about the puzzle that it read",
    "Print repr() of what read stored: the first and last words, the start and the goal. Each "
    "Maze has its own, and asking about a word changes nothing.",
)
QUEUE_EMPTY = Cause(
    "queue-empty",
    "an empty queue must raise IndexError, and stay usable",
    "Slots keep old items, or None, so the array cannot tell you that the queue is empty.",
)
QUEUE_ORDER = Cause(
    "queue-order",
    "the queue is not first in, first out",
    "Draw the array after each command of the case, marking the front and the length.",
)
QUEUE_WRAP = Cause(
    "queue-wrap",
    "the queue's order is lost when it wraps round",
    "Only a few items were queued at once. Draw what add and remove do at the array's last slot.",
)
QUEUE_GROWTH = Cause(
    "queue-growth",
    "the queue's order is lost when it grows",
    "Draw a full array whose front is in the middle. Where must each item go in the larger one, "
    "and where is the front afterward?",
)
QUEUE_COPY = Cause(
    "queue-copy",
    "a copy is not a separate queue with the same items",
    "A copy needs an array of its own, the same order wherever the front is, and the ability to "
    "grow. The original must not change.",
)
QUEUE_ASSIGN = Cause(
    "queue-assign",
    "assign does not leave a separate queue with the other's items",
    "The old items go, the array is not shared, and only assigning a queue to itself may do "
    "nothing.",
)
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

FEW_ITEMS = 4
_COST_CAUSES = {"moved": ITEMS_MOVED, "outside": NOT_IN_ARRAY, "capacity": CAPACITY}


def _explaining(explain: Callable[[WrongOutput, Mismatch], Finding]) -> Check:
    @functools.wraps(explain)
    def check(output: WrongOutput) -> Finding | None:
        mismatch = probe_lines.first_mismatch(output)
        if mismatch and mismatch.tag == "type":
            return WRONG_TYPE.found(str(mismatch))
        return probe_lines.stray(output) or (explain(output, mismatch) if mismatch else None)

    return check


@_explaining
def check_location(output: WrongOutput, mismatch: Mismatch) -> Finding:
    kind, *_, word = mismatch.question.split()
    if kind in ("str", "compare"):
        return LOCATION_VALUE.found(str(mismatch))
    if kind != "neighbour":
        return (CURSOR if kind == "done" else NEIGHBOUR_ORDER).found(str(mismatch))
    got, due = visible(mismatch.got), mismatch.due
    message = f"{mismatch.question.capitalize()} is {got}, where {due} is due."
    alone = output.rerun(f"new a {word}\nstart a\nrest a\n") or []
    is_right_alone = output.expected[mismatch.at] in alone
    return (CURSOR if is_right_alone else NEIGHBOUR_ORDER).found(message)


@_explaining
def check_maze(output: WrongOutput, mismatch: Mismatch) -> Finding:
    return MAZE_ANSWER.found(str(mismatch))


@_explaining
def check_queue(output: WrongOutput, mismatch: Mismatch) -> Finding:
    """The cause is the most demanding thing that the queue has been through."""
    history = [probe_lines.split(line) for line in output.expected[: mismatch.at + 1]]
    commands = [question.split() for question, _ in history]
    copies = [command for command, *_ in commands if command in ("copy", "assign")]
    added = [_count(args[1:]) for command, *args in commands if command == "add"]
    cycled = sum(_count(args[1:]) for command, *args in commands if command == "cycle")
    if copies:
        cause = QUEUE_COPY if copies[-1] == "copy" else QUEUE_ASSIGN
    elif mismatch.due == "IndexError" or (len(history) > 1 and history[-2][1] == "IndexError"):
        cause = QUEUE_EMPTY
    elif sum(added) > FEW_ITEMS:
        cause = QUEUE_GROWTH
    else:
        cause = QUEUE_WRAP if cycled else QUEUE_ORDER
    return cause.found(f"Command {mismatch.at + 1}, {mismatch}")


def _count(items: list[str]) -> int:
    ends = [item.split("..") for item in items]
    return sum(int(end[-1]) - int(end[0]) + 1 for end in ends)


@_explaining
def check_queue_cost(output: WrongOutput, mismatch: Mismatch) -> Finding:
    message = f"During `{mismatch.question}`, {visible(mismatch.got)}."
    return _COST_CAUSES.get(mismatch.tag, QUEUE_ORDER).found(message, diff="")
