"""Counts what each ArrayQueue operation does to FixedArray. Commands, one a line:

    add COUNT
    take COUNT            get_front and remove, that many times
    mix ADDS TAKES COUNT  that many rounds of some adds and then some takes

Each is answered with the totals so far, or with the first operation that broke a rule.
"""

import sys
from collections.abc import Callable
from typing import Any

from fixed_array import FixedArray

MOST_ACCESSES = 6  # a few to spare: reading a slot twice, clearing it, checking a neighbour
MOST_FIRST_SLOTS = 1024
SLACK = 2  # a spare slot, and growing one step early

made: list[int] = []
written: list[object] = []
read: list[object] = []


class Broken(BaseException):
    """Not an Exception, so that it is never mistaken for the student's."""


def watch_arrays() -> None:
    array: Any = FixedArray
    create, get, put = array.__init__, array.__getitem__, array.__setitem__

    def counted_create(self: Any, capacity: int) -> None:
        create(self, capacity)
        made.append(capacity)

    def counted_get(self: Any, index: int) -> object:
        read.append(get(self, index))
        return read[-1]

    def counted_put(self: Any, index: int, item: object) -> None:
        put(self, index, item)
        written.append(item)

    array.__init__, array.__getitem__, array.__setitem__ = counted_create, counted_get, counted_put


class Watcher:
    def __init__(self) -> None:
        from array_queue import ArrayQueue

        self.queue: Any = ArrayQueue()
        self.capacity = max(made, default=0)
        self.added = self.taken = 0
        self.seen: set[object] = set()  # items that have been read from an array

    def call(self, method: Callable[..., object], *args: object) -> object:
        del made[:], written[:], read[:]
        result = method(*args)
        self.seen.update(item for item in read if isinstance(item, int))
        return result

    def check_accesses(self, name: str, most: int = MOST_ACCESSES) -> None:
        count, length = len(read) + len(written), self.added - self.taken
        if count > most:
            raise Broken(f"moved: {name} made {count} array accesses, with {length} items queued")

    def add(self) -> None:
        self.call(self.queue.add, self.added)
        if self.added not in written:
            raise Broken("outside: add did not put its item in a FixedArray")
        if made:
            self.check_growth(max(made))
        elif not self.added and self.capacity > MOST_FIRST_SLOTS + 1:
            raise Broken(f"capacity: the first array has {self.capacity} slots")
        self.check_accesses("add", MOST_ACCESSES * (self.capacity if made else 1))
        self.added += 1

    def check_growth(self, new: int) -> None:
        old, length = self.capacity, self.added - self.taken
        if not old and new > MOST_FIRST_SLOTS + 1:
            raise Broken(f"capacity: the first array has {new} slots")
        if length < old - SLACK:
            raise Broken(f"capacity: add made a new array with {length} of {old} slots in use")
        if old and abs(new - 2 * old) > SLACK:
            raise Broken(f"capacity: the array went from {old} slots to {new}")
        self.capacity = new

    def take(self) -> None:
        front = self.call(self.queue.get_front)
        self.check_accesses("get_front")
        if front != self.taken:
            raise Broken(f"order: the front is {front!r}, where {self.taken} is due")
        if front not in self.seen:
            raise Broken("outside: get_front did not take its item from a FixedArray")
        self.call(self.queue.get_length)
        self.check_accesses("get_length")
        self.call(self.queue.remove)
        self.check_accesses("remove")
        self.capacity = max(made, default=self.capacity)  # an emptied queue may start afresh
        self.taken += 1


def main() -> None:
    watch_arrays()
    watcher = Watcher()
    for line in filter(str.strip, sys.stdin.read().splitlines()):
        command, *args = line.split()
        adds, takes = {"add": (1, 0), "take": (0, 1)}.get(command) or map(int, args[:2])
        try:
            for operation in ([watcher.add] * adds + [watcher.take] * takes) * int(args[-1]):
                operation()
        except Broken as broken:
            print(line, "->", broken)
            return
        print(f"{line} -> {watcher.added} added, {watcher.taken} taken")


main()
