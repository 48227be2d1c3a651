"""Calls ArrayQueue's methods. Each queue has a name, and is made when first named.

add Q ITEM ...     add whole numbers; 1..500 stands for all from 1 to 500
front Q
remove Q
length Q
take Q COUNT       get_front and remove, that many times
cycle Q ITEM ...   for each item: add it, then take one
copy Q OTHER       OTHER = Q.copy()
assign Q OTHER     Q.assign(OTHER)
"""

import sys
from collections import defaultdict

from array_queue import ArrayQueue

from probes.seen import not_a


def numbers(items: list[str]) -> list[int]:
    """Return the numbers that a command's items stand for, where `1..3` is 1, 2 and 3."""
    ends = [item.split("..") for item in items]
    return [number for end in ends for number in range(int(end[0]), int(end[-1]) + 1)]


def shown(value: object) -> str:
    """Return a value as text. An exception that was returned, not raised, shows its class."""
    return repr(value) if isinstance(value, BaseException) else str(value)


def as_ranges(items: list[object]) -> str:
    """Return items as text, with runs of numbers shortened: 1, 2, 3 and 7 become `1..3 7`."""
    runs: list[list[object]] = []
    for item in items:
        if runs and type(item) is int and runs[-1][-1] == item - 1:
            runs[-1][1:] = [item]  # a run keeps only its first and last
        else:
            runs.append([item])
    return " ".join("..".join(map(shown, run)) for run in runs)


def take(queue: "ArrayQueue[int]") -> object:
    """Remove the front item, and return it."""
    item = queue.get_front()
    queue.remove()
    return item


def answer(queues: dict[str, "ArrayQueue[int]"], line: str) -> object:
    """Carry out one command, and return its answer."""
    command, name, *args = line.split()
    queue = queues[name]
    match command:
        case "add":
            for number in numbers(args):
                queue.add(number)
        case "front":
            return shown(queue.get_front())
        case "remove":
            queue.remove()
        case "length":
            return shown(queue.get_length())
        case "take":
            return as_ranges([take(queue) for _ in range(int(args[0]))])
        case "cycle":
            taken = []
            for number in numbers(args):
                queue.add(number)
                taken.append(take(queue))
            return as_ranges(taken)
        case "copy":
            twin: object = queue.copy()
            if not isinstance(twin, ArrayQueue):
                return not_a(ArrayQueue, twin)
            queues[args[0]] = twin
        case "assign":
            queue.assign(queues[args[0]])
        case _:
            sys.exit(f"unknown command: {line}")
    return "ok"


def main() -> None:
    """Carry out the commands on standard input, and print their answers."""
    queues: dict[str, ArrayQueue[int]] = defaultdict(ArrayQueue)
    for line in filter(str.strip, sys.stdin.read().splitlines()):
        try:
            print(line, "->", answer(queues, line))
        except IndexError as error:  # which is the right answer, for an empty queue
            print(line, "-> IndexError")
            sys.excepthook(type(error), error, error.__traceback__)


main()
