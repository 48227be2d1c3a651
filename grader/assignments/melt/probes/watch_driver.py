"""Runs driver.py on the puzzle on standard input, and reports how it used the three classes.

The counts make sense for a puzzle with no solution, where every right driver searches the same
words.
"""

import atexit
import os
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

from array_queue import ArrayQueue
from location import Location
from maze import Maze

from probes.seen import caller

METHODS = (
    (Maze, "read"),
    (Maze, "is_valid_location"),
    (Location, "next_neighbor"),
    (ArrayQueue, "add"),
    (ArrayQueue, "get_front"),
    (ArrayQueue, "remove"),
)

calls: Counter[str] = Counter()
searched: set[str] = set()  # the words whose neighbors were asked for
leave = os._exit  # the real one, which main replaces
depth = 0  # how many watched calls of ArrayQueue are under way
OUTPUT = os.dup(1)  # the real standard output, which main takes from the driver


def say(line: str) -> None:
    """Write a line of the report to the real standard output."""
    os.write(OUTPUT, f"{line}\n".encode(errors="replace"))


def watch_queue(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a method of ArrayQueue, so that the driver's own calls of it are counted."""

    def watched(self: Any, *args: Any, **named: Any) -> Any:
        global depth
        depth += 1
        try:
            result = method(self, *args, **named)
        finally:
            depth -= 1
        given = (*args, *named.values())
        # The classes may use a queue for their own ends, and None may mark a level's end.
        is_inside = depth or caller().startswith(("array_queue.py", "location.py"))
        if not is_inside and not (given and given[0] is None):
            calls[name] += 1
        return result

    return watched


def watch_neighbors(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap Location's next_neighbor, to note each word whose neighbors are asked for."""
    latest = None

    def watched(self: Location) -> Any:
        nonlocal latest
        if self is not latest:
            latest = self
            calls[name] += 1
            searched.add(str(self))
        return method(self)

    return watched


def watch_maze(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a method of Maze, to note that it was called."""

    def watched(*args: Any, **named: Any) -> Any:
        calls[name] += 1
        setattr(Maze, name, method)  # once is enough to know, and the rest run at full speed
        return method(*args, **named)

    return watched


def report() -> None:
    """Print which methods the driver used, and how its queue's use fits the words searched."""
    for cls, name in METHODS:
        say(f"{cls.__name__}.{name} -> {'used' if calls[name] else '!unused'}")
    twice = calls["add"] - len(searched)
    answer = f"!twice {twice}" if twice > 0 else "0"
    say(f"adds beyond one a word -> {answer}")
    through_queue = min(calls["add"], calls["get_front"], calls["remove"])
    say(f"words that bypassed the queue -> {max(0, len(searched) - 1 - through_queue)}")


def report_and_leave(status: int) -> Any:
    """Print the report and exit. This replaces os._exit, which would skip the exit handlers."""
    report()
    leave(status)


def run_driver() -> None:
    """Run driver.py in this process, as the main program."""
    sys.argv = ["driver.py"]
    driver = sys.modules["__main__"] = type(sys)("__main__")
    driver.__file__ = os.path.abspath("driver.py")
    with open(driver.__file__, "rb") as source:
        code = compile(source.read(), driver.__file__, "exec")
    exec(code, vars(driver))


def main() -> None:
    """Watch the three classes, run the driver, and report when it exits."""
    watchers: dict[type, Any] = {
        Maze: watch_maze,
        Location: watch_neighbors,
        ArrayQueue: watch_queue,
    }
    for cls, name in METHODS:
        setattr(cls, name, watchers[cls](name, getattr(cls, name)))
    os.dup2(2, 1)  # what the driver prints is graded by the puzzles, not here
    atexit.register(report)
    vars(os)["_exit"] = report_and_leave
    run_driver()


if __name__ == "__main__":
    main()
