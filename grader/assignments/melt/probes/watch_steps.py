"""Runs driver.py on a small puzzle, for the feedback. No verdict depends on it.

It prints each step of the queue, and notes any call that breaks the classes' protocol.
"""

from typing import Any

from array_queue import ArrayQueue
from location import Location

from probes.seen import caller, note, watch_equality
from probes.watch_driver import calls, leave, run_driver, say, watch_queue

MOST_STEPS = 200
PATIENCE = 10  # calls that get nowhere


def breach(sentence: str, place: str) -> None:
    note("protocol", f"{sentence}. @ {place}")


def word_in(item: object) -> str:
    """The word of a queued item: a Location, a word, a tuple that begins with one, or a path."""
    if isinstance(item, tuple | list) and item:
        return word_in(item[0] if isinstance(item, tuple) else item[-1])
    return str(item) if isinstance(item, Location | str) else "?"


class Watcher:
    def __init__(self) -> None:
        self.queued: list[str] = []
        self.steps = 0
        self.has_looked = False  # at the item that is now the front
        self.has_worked = True  # since the last look
        self.started: dict[int, Location] = {}
        self.unfinished: tuple[Location, str] | None = None  # and where it was last asked
        self.last = ""  # of start, is_done and next_neighbor
        self.repeats = 0

    def on_queue(self, name: str, item: object, place: str) -> None:
        if name == "add":
            self.queued.append(word_in(item))
            self.step("add", self.queued[-1])
        elif name == "remove":
            if not self.has_looked:
                breach("remove was called on an item that get_front had not yet given", place)
            self.has_looked, self.has_worked = False, True
            self.step("drop", self.queued.pop(0) if self.queued else "?")
        elif self.has_worked:
            if calls["get_front"] > PATIENCE and not calls["remove"]:
                breach("get_front gives the same word every time: remove is never called", place)
            self.moved_on()
            self.has_looked, self.has_worked = True, False
            self.step("look", word_in(item))

    def step(self, action: str, word: str) -> None:
        say(f"\nstep {action} -> {word}")
        self.steps += 1
        if self.steps > MOST_STEPS:
            say("step cut -> ")
            leave(0)

    def moved_on(self) -> None:
        if self.unfinished:
            location, place = self.unfinished
            breach(f"The search left {location} while is_done still said it had neighbors", place)

    def on_cursor(self, name: str, location: Location, answer: object, place: str) -> None:
        self.repeats = self.repeats + 1 if name == self.last else 0
        if name == "next_neighbor" and self.repeats:
            breach("A neighbor is fetched and dropped: next_neighbor ran twice in a turn", place)
        if name == "is_done" and self.repeats > PATIENCE and not answer:
            breach("is_done is asked over and over, but next_neighbor is never called", place)
            leave(0)
        if name == "start" and self.unfinished and self.unfinished[0] is location:
            breach("start is called again while the neighbors are being listed", place)
            leave(0)
        if name == "is_done":
            self.unfinished = None if answer else (location, place)
        self.last, self.has_worked = name, True

    def watch_cursor(self, name: str) -> None:
        method = getattr(Location, name)

        def watched(location: Location) -> Any:
            place = caller()
            if name == "start":
                self.started[id(location)] = location
            if place.startswith("location.py"):
                return method(location)
            if id(location) not in self.started:
                breach(f"{name} is called on a Location whose start has not been called", place)
            self.on_cursor(name, location, answer := method(location), place)
            return answer

        setattr(Location, name, watched)


def main() -> None:
    watcher = Watcher()
    for name in ("add", "get_front", "remove"):
        setattr(ArrayQueue, name, watch_queue(name, getattr(ArrayQueue, name), watcher.on_queue))
    for name in ("start", "is_done", "next_neighbor"):
        watcher.watch_cursor(name)
    watch_equality(Location, breach)
    run_driver()
    if calls["get_front"] == 1:  # later, it may have left off because it had seen the goal
        watcher.moved_on()


main()
