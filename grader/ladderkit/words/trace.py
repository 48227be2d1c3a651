"""One-way searches that record every step, for `--trace`, feedback and pictures."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ladderkit.words.graph import Neighbours

Order = Literal["queue", "stack", "dfs"]


class Step(NamedTuple):
    """One thing that a search does to one word.

    `add` puts a word on the frontier, with its back-link; `take` removes one. A student's search
    may also `look` at the front without removing it, or only `drop` it.
    """

    action: Literal["add", "take", "look", "drop"]
    word: str
    parent: str  # the start is its own parent


class Trace(NamedTuple):
    """The record of one search: its two ends, and every step in order."""

    start: str
    goal: str | None
    steps: tuple[Step, ...]

    def links(self) -> dict[str, str]:
        """Return each word's back-link, in the order the words were reached."""
        return {step.word: step.parent for step in self.steps if step.action == "add"}

    def path(self) -> list[str] | None:
        """Return the words from start to goal, or None if the goal was not reached."""
        links = self.links()
        if self.goal is None or self.goal not in links:
            return None
        path = [self.goal]
        while path[-1] != self.start:
            path.append(links[path[-1]])
        return path[::-1]

    def text(self) -> str:
        """Return the steps as text, one a line."""
        return "".join(
            f"take {word}\n" if action == "take" else f"  add {word} (from {parent})\n"
            for action, word, parent in self.steps
        )


def trace_search(
    start: str, goal: str | None, neighbours: Neighbours, order: Order = "queue"
) -> Trace:
    """Return the steps of a search that stops on first seeing the goal, or when nothing is left."""
    steps = []
    walk = _depth_first(start, neighbours) if order == "dfs" else _sweep(start, neighbours, order)
    for step in walk:
        steps.append(step)
        if step.word == goal:
            break
    return Trace(start, goal, tuple(steps))


def _sweep(start: str, neighbours: Neighbours, order: Order) -> Iterator[Step]:
    """Yield the steps of a search with a queue or a stack. Words are marked as they are added."""
    frontier = deque([Step("add", start, start)])
    take = frontier.popleft if order == "queue" else frontier.pop
    reached = {start}
    yield frontier[0]
    while frontier:
        _, word, parent = take()
        yield Step("take", word, parent)
        for other in neighbours(word):
            if other not in reached:
                reached.add(other)
                frontier.append(Step("add", other, word))
                yield frontier[-1]


def _depth_first(start: str, neighbours: Neighbours) -> Iterator[Step]:
    """Yield the steps in the order of recursion.

    The frontier is the current path, and a dead end is taken off it.
    """
    frontier = [(start, start, iter(neighbours(start)))]
    reached = {start}
    yield Step("add", start, start)
    while frontier:
        word, parent, untried = frontier[-1]
        other = next((other for other in untried if other not in reached), None)
        if other is None:
            frontier.pop()
            yield Step("take", word, parent)
        else:
            reached.add(other)
            frontier.append((other, word, iter(neighbours(other))))
            yield Step("add", other, word)
