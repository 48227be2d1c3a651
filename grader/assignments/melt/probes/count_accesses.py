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

MOST_ACCESSES = 6  # a few to spare: reading a slot twice, clearing it, checking a neighbor
MOST_FIRST_SLOTS = 1024
SLACK = 2  # a spare slot, and growing one step early
LOOK_EVERY = 200  # operations between two looks at what the array holds

# What the latest call did: the sizes of the arrays that it made, and the items that it touched.
made: list[int] = []
written: list[object] = []
read: list[object] = []


class Broken(BaseException):
    """Raised when the queue breaks a rule. Its text is the answer to print.

    It is not an Exception, so that it is never mistaken for one of the student's.
    """


class FromArray(int):
    """An item as it comes out of an array, so that a copy kept elsewhere can be told from it."""

    removes = 0  # how many calls of remove had begun when it was read


class Latest:
    """What the queue has done last."""

    array: Any = FixedArray(0)  # the one that an item was written to
    removes = 0  # how many calls of remove have begun


peek = FixedArray.__getitem__  # reads a slot without being counted


def watch_arrays() -> None:
    """Make FixedArray report each new array, write and read in `made`, `written` and `read`."""
    array: Any = FixedArray
    create, put = array.__init__, array.__setitem__

    def counted_create(self: Any, capacity: int) -> None:
        create(self, capacity)
        made.append(capacity)

    def counted_get(self: Any, index: int) -> object:
        item: object = peek(self, index)
        if isinstance(item, int):
            item = FromArray(item)
            item.removes = Latest.removes
        read.append(item)
        return item

    def counted_put(self: Any, index: int, item: object) -> None:
        put(self, index, item)
        written.append(item)
        if isinstance(item, int):
            Latest.array = self

    array.__init__, array.__getitem__, array.__setitem__ = counted_create, counted_get, counted_put


class Watcher:
    """Puts 0, 1, 2 and so on through a student's queue, and checks what each call costs."""

    def __init__(self) -> None:
        from array_queue import ArrayQueue

        self.queue: Any = ArrayQueue()
        self.capacity = max(made, default=0)
        self.added = self.taken = 0
        self.added_alone = -1  # an item that was the front at once, and so need not be read back
        # The answer to give if the array lacked queued items. It is given only at the end, since
        # lost items show better as a wrong order.
        self.absent = ""

    def call(self, method: Callable[..., object], *args: object) -> object:
        """Call a method of the queue, first forgetting what the last call did to arrays."""
        del made[:], written[:], read[:]
        return method(*args)

    def look_at_array(self) -> None:
        """Set `absent` if the array that was written last does not hold every queued item."""
        slots = [peek(Latest.array, slot) for slot in range(len(Latest.array))]
        queued = set(range(self.taken, self.added))
        held = len(queued.intersection(item for item in slots if isinstance(item, int)))
        if held < len(queued) and not self.absent:
            self.absent = f"!outside {len(queued)} items were queued, but the array held {held}"

    def check_accesses(self, name: str, most: int = MOST_ACCESSES) -> None:
        """Raise Broken if the latest call, of method `name`, made more than `most` accesses."""
        count, length = len(read) + len(written), self.added - self.taken
        if count > most and made and name != "add":
            raise Broken(
                f"!rebuilt {name} made a new array of {made[-1]} slots, for {length} items"
            )
        if count > most:
            raise Broken(f"!moved {name} made {count} array accesses, with {length} items queued")

    def add(self) -> None:
        """Add the next number, and raise Broken if the queue breaks a rule in doing so."""
        self.call(self.queue.add, self.added)
        if self.added not in written:
            raise Broken("!outside add did not put its item in a FixedArray")
        if made:
            self.check_growth(max(made))
        elif not self.added and self.capacity > MOST_FIRST_SLOTS + 1:
            raise Broken(f"!capacity the first array has {self.capacity} slots")
        self.check_accesses("add", MOST_ACCESSES * (self.capacity if made else 1))
        if self.added == self.taken:
            self.added_alone = self.added
        self.added += 1

    def check_growth(self, new: int) -> None:
        """Raise Broken if a new array of `new` slots came too soon or has the wrong size."""
        old, length = self.capacity, self.added - self.taken
        if not old and new > MOST_FIRST_SLOTS + 1:
            raise Broken(f"!capacity the first array has {new} slots")
        if length < old - SLACK:
            raise Broken(f"!capacity add made a new array with {length} of {old} slots in use")
        if old and abs(new - 2 * old) > SLACK:
            raise Broken(f"!capacity the array went from {old} slots to {new}")
        self.capacity = new

    def take(self) -> None:
        """Call get_front, get_length and remove, and raise Broken if one breaks a rule."""
        front = self.call(self.queue.get_front)
        self.check_accesses("get_front")
        if front != self.taken:
            raise Broken(f"!order the front is {front!r}, but {self.taken} was expected")
        is_fresh = isinstance(front, FromArray) and front.removes == self.taken
        if not is_fresh and front != self.added_alone:
            raise Broken("!outside get_front did not take its item from a FixedArray")
        self.call(self.queue.get_length)
        self.check_accesses("get_length")
        Latest.removes += 1
        self.call(self.queue.remove)
        self.check_accesses("remove")
        self.capacity = max(made, default=self.capacity)  # an emptied queue may start afresh
        self.taken += 1


def main() -> None:
    """Carry out the commands on standard input, until the queue breaks a rule."""
    watch_arrays()
    watcher = Watcher()
    lines = list(filter(str.strip, sys.stdin.read().splitlines()))
    for number, line in enumerate(lines, 1):
        command, *args = line.split()
        if command == "add":
            adds, takes = 1, 0
        elif command == "take":
            adds, takes = 0, 1
        else:
            adds, takes = map(int, args[:2])
        one_round = [watcher.add] * adds + [watcher.take] * takes
        try:
            for operation in one_round * int(args[-1]):
                operation()
                if (watcher.added + watcher.taken) % LOOK_EVERY == 0:
                    watcher.look_at_array()
            if watcher.absent and number == len(lines):
                raise Broken(watcher.absent)
        except Broken as broken:
            print(line, "->", broken)
            return
        print(f"{line} -> {watcher.added} added, {watcher.taken} taken")


main()
