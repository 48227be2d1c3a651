"""Draw a student's ArrayQueue beside a right one that is given the same calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from ladderkit.rules import (
    Boxes,
    Case,
    Drawing,
    Recording,
    Thing,
    Workbench,
    counted,
    first_difference,
)

MOST_SLOTS = 32
MOST_ANSWERS = 9
SLACK = 3  # items or slots: a right queue may keep a spare slot, and may grow a little early

_METHODS = ("add", "remove", "get_front", "get_length", "copy", "assign")
_SIZES = ["add a 1..20\ntake a 20", "add a 1 2\ncycle a 3..20"]
# For each fault that the probe of costs names, short scripts that may show it in the array.
_SCRIPTS = {"!moved": ["add a 1..5\ntake a 2"], "!capacity": _SIZES, "!rebuilt": _SIZES}


class _Call(NamedTuple):
    """A call of one of a queue's methods."""

    method: str
    queue: int  # the object's number
    item: str  # that was added
    other: int | None  # the queue that was made as a copy, or assigned from
    answer: str
    before: list[str]  # the array's slots, or [] if they were not all seen
    after: list[str]


@dataclass
class _RightQueue:
    """What a right circular queue holds. Its items lie in order from the slot `front`."""

    capacity: int
    front: int = 0
    items: tuple[str, ...] = ()

    def slots(self) -> list[str]:
        slots = [""] * self.capacity
        for place, item in enumerate(self.items):
            slots[(self.front + place) % self.capacity] = item
        return slots

    def answer(self, call: _Call) -> str:
        """Carry out a call other than copy or assign, and return what it gives."""
        if call.method == "get_length":
            return str(len(self.items))
        if call.method == "add":
            if len(self.items) == self.capacity:
                self.capacity, self.front = 2 * self.capacity, 0
            self.items += (call.item,)
        elif not self.items:
            return "IndexError"
        elif call.method == "get_front":
            return self.items[0]
        else:
            self.front, self.items = (self.front + 1) % self.capacity, self.items[1:]
        return "None"


def wrong_answer(recording: Recording) -> Drawing | None:
    """Draw the array, and then the answers to the questions that end the recorded calls."""
    calls = _calls(recording)
    if not calls or calls[-1].method not in ("get_front", "get_length", "remove"):
        return None
    begin = len(calls) - 1
    while begin and calls[begin].method != "get_length" and _is_emptying(calls[begin - 1 :]):
        begin -= 1
    asked = calls[begin:]
    queue = _right_queue(calls[: begin + 1])
    arrays = _arrays(queue.slots(), asked[0].before)
    answers = [(queue.answer(call), call.answer) for call in asked]
    answers = [pair for pair in answers if pair != ("None", "None")]
    due, given = [right for right, _ in answers], [wrong for _, wrong in answers]
    if due == given or (not arrays and len(due) == 1):  # one box alone is no picture
        return None
    at = first_difference(due, given)
    first = max(0, at + 1 - MOST_ANSWERS)
    name = "The length" if asked[0].method == "get_length" else "What comes out"
    if first:
        name = f"Out, after the first {first:,}"
    right, wrong = (
        Boxes(name, tuple(row[first : first + MOST_ANSWERS]), marked=at - first)
        for row in (due, given)
    )
    return Drawing(_story(calls[:begin], asked), (*arrays[:1], right), (*arrays[1:], wrong))


def _is_emptying(calls: Sequence[_Call]) -> bool:
    """Say whether the calls only look at and remove the items of one queue."""
    return all(c.method in ("get_front", "remove") and c.queue == calls[0].queue for c in calls)


def wrong_array(fault: str, case: Case, bench: Workbench) -> Drawing | None:
    """Draw the array once it has the wrong size, or once its items have moved."""
    for script in _SCRIPTS.get(fault, ()):
        job = replace(bench.job(case), program="probes/call_queue.py", stdin=script.encode())
        calls, most_held = _calls(bench.record(job)), 0
        for at, call in enumerate(calls):
            queue = _right_queue(calls[: at + 1])
            queue.answer(call)
            if fault == "!moved":
                slots = enumerate(call.after) if len(call.before) == len(call.after) else ()
                is_wrong = any(new not in ("", call.item, call.before[n]) for n, new in slots)
            else:
                most_held = max(most_held, len(queue.items))
                sizes = [queue.capacity]
                if most_held + SLACK > queue.capacity:
                    sizes.append(2 * queue.capacity)
                is_wrong = all(abs(len(call.after) - size) > SLACK for size in sizes)
            if is_wrong and (arrays := _arrays(queue.slots(), call.after)):
                return Drawing(_story(calls[: at + 1], []), arrays[:1], arrays[1:])
    return None


def _calls(recording: Recording) -> list[_Call]:
    """Return the calls of the queues' methods, or [] unless all of them were recorded."""
    calls = []
    for begun in recording.outermost("call"):
        queue, argument, *_ = *begun.variables.values(), None, None
        ended = recording.returns.get(begun.call)
        if begun.function not in _METHODS or not isinstance(queue, Thing) or not ended:
            continue
        other = ended.value if begun.function == "copy" else argument
        answer, last = _shown(ended.value), recording.events[ended.at - 1]
        if last.kind == "exception" and last.call == begun.call:
            answer = "IndexError" if last.error == "IndexError" else "an error"
        calls.append(
            _Call(
                begun.function,
                queue.number,
                item=_shown(argument) if begun.function == "add" else "",
                other=other.number if isinstance(other, Thing) else None,
                answer=answer,
                before=_slots(queue),
                after=_slots(replace(queue, at=ended.at)),
            )
        )
    return [] if recording.is_cut else calls


def _shown(value: object) -> str:
    """Return None or a small number as text, and anything else as "(other)"."""
    return str(value) if value is None or (type(value) is int and abs(value) < 10**6) else "(other)"


def _slots(queue: Thing) -> list[str]:
    """Return what the queue's one FixedArray holds, with "" for None."""
    things = [value for value in queue.fields.values() if isinstance(value, Thing)]
    arrays = [thing for thing in things if thing.kind == "FixedArray"]
    if len(arrays) == 1:
        for inner in arrays[0].fields.values():
            if isinstance(inner, Thing) and inner.is_whole:
                return ["" if item is None else _shown(item) for item in inner.items]
    return []


def _right_queue(calls: Sequence[_Call]) -> _RightQueue:
    """Return the queue of the last call as it should stand before that call.

    It begins with as many slots as the student's did.
    """
    capacity = max(1, len(calls[0].before))
    queues: dict[int | None, _RightQueue] = {}
    for call in calls[:-1]:
        queue = queues.setdefault(call.queue, _RightQueue(capacity))
        if call.method == "copy":
            queues[call.other] = replace(queue)
        elif call.method == "assign":
            queues[call.queue] = replace(queues.get(call.other, _RightQueue(capacity)))
        else:
            queue.answer(call)
    return queues.get(calls[-1].queue, _RightQueue(capacity))


def _arrays(right: list[str], wrong: list[str]) -> tuple[Boxes, ...]:
    """Return the right array and the student's, or () if theirs is unseen or either is large."""
    if not wrong or max(len(right), len(wrong)) > MOST_SLOTS:
        return ()
    rows = (right, wrong)
    return tuple(Boxes(f"The array, of {counted(len(row), 'slot')}", tuple(row), 0) for row in rows)


def _story(calls: Sequence[_Call], asked: Sequence[_Call]) -> str:
    """Put the calls into English, less those on queues that never meet the last one."""
    last = [*calls, *asked][-1]
    related = _related(last.queue, calls)
    changes = [c for c in calls if c.queue in related and not c.method.startswith("get_")]
    names: dict[int | None, str] = {}
    for call in [*changes, last]:
        for queue in (call.queue, call.other):
            if queue in related and len(related) > 1:
                names.setdefault(queue, chr(ord("A") + len(names)))
    sentences = list(_sentences(changes, names)) or ["Begin with an empty queue."]
    if asked:
        whose = f" of {names[last.queue]}" if names else ""
        sentences.append(f"From there, {_question(asked, whose)}.")
    return " ".join(sentences)


def _related(queue: int, calls: Sequence[_Call]) -> set[int | None]:
    """Return a queue, and those that a chain of copies and assignments joins to it."""
    related: set[int | None] = {queue}
    for call in reversed(calls):
        if call.other is not None and related & {call.queue, call.other}:
            related |= {call.queue, call.other}
    return related


def _question(asked: Sequence[_Call], whose: str) -> str:
    removed = sum(call.method == "remove" for call in asked)
    taking = f"take {counted(removed, 'item')} out{whose}"
    asking = {"get_length": "ask for the length", "get_front": "ask for the front"}
    if not (last := asking.get(asked[-1].method)):
        return taking
    return f"{taking}, and {last}" if removed else f"{last}{whose}"


def _sentences(calls: Sequence[_Call], names: Mapping[int | None, str]) -> Iterator[str]:
    """Yield a sentence for each run of like calls. One queue alone has no name."""
    steps = []
    for at, call in enumerate(calls):
        if _is_cycle(calls, at):
            steps.append(call._replace(method="cycle"))
        elif not _is_cycle(calls, at - 1):
            steps.append(call)
    for (method, queue, other), group in groupby(steps, lambda c: (c.method, c.queue, c.other)):
        items, name = [call.item for call in group], names.get(queue, "the queue")
        to, out_of = (f" to {name}", f" from {name}") if names else ("", "")
        yield {
            "add": f"Add {_listed(items)}{to}.",
            "cycle": f"Add {_listed(items)}{to}, removing one after each.",
            "remove": f"Remove {counted(len(items), 'item')}{out_of}.",
            "copy": f"Make {names.get(other)}, a copy of {name}.",
            "assign": f"Assign {names.get(other, name)} to {'itself' if other == queue else name}.",
        }[method]


def _is_cycle(calls: Sequence[_Call], at: int) -> bool:
    """Say whether the call at an index is an add in a run of adds and removes by turns."""
    for begin in (at - 2, at):
        run = [(call.method, call.queue) for call in calls[max(begin, 0) : begin + 4]]
        if begin >= 0 and run == [("add", calls[at].queue), ("remove", calls[at].queue)] * 2:
            return True
    return False


def _listed(items: Sequence[str]) -> str:
    """Return the items with commas between, or as a range if they are many and count up."""
    counts_up = all(a.isdigit() and str(int(a) + 1) == b for a, b in pairwise(items))
    return f"{items[0]}–{items[-1]}" if counts_up and len(items) > 3 else ", ".join(items)
