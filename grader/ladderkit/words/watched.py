"""What somebody's search was seen to do, and where it first leaves the right order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ladderkit.words.graph import Graph, Neighbours
from ladderkit.words.puzzle import NOT_FOUND
from ladderkit.words.trace import Step, trace_search

UNKNOWN = "?"  # stands for a queued item that holds no word


@dataclass(frozen=True)
class Watched:
    steps: tuple[Step, ...] = ()  # a word's parent is the word last taken before it was added
    output: str = ""
    problem: str = ""  # why it did not run to its end

    @property
    def has_answer(self) -> bool:
        """Did it print a path, whether right or wrong?"""
        return len(self.output.split()) > 0 and NOT_FOUND not in self.output

    @property
    def saw_goal(self) -> bool:
        """Or may have: one that was stopped could have been on its way back from there."""
        return self.has_answer or bool(self.problem)

    def steps_from(self, start: str) -> tuple[Step, ...]:
        """Steps that can be judged. A right search may try the start without queueing it."""
        if not self.steps or any(step.word == UNKNOWN for step in self.steps):
            return ()
        if self.steps[0].word == start:
            return self.steps
        return (Step("add", start, start), Step("take", start, start), *self.steps)


@dataclass(frozen=True)
class WatchedFailure:
    """All that a picture of a failure needs."""

    graph: Graph
    start: str
    goal: str
    watched: Watched
    path: Sequence[str] | None = None  # for a search whose steps may go in any order


class WrongStep(NamedTuple):
    at: int  # its index; one past the last step if the search stopped too soon
    expected: Step | None  # None if a right search has nothing more to do


def first_wrong_step(
    steps: Sequence[Step], start: str, goal: str, neighbours: Neighbours, saw_goal: bool = True
) -> WrongStep | None:
    """Adds and takes are judged apart, and against a search that never stops: a right one may
    take a word before or after trying it, and stop at either sight of the goal."""
    links = trace_search(start, None, neighbours).links()
    order = list(links)
    done = {"add": 0, "take": 0}

    def missed(word: str, at: int) -> WrongStep:
        """A word that was not added is missed as soon as the search moves on from its parent."""
        later = order[order.index(links[word]) + 1 :]
        moves = (
            n
            for n, step in enumerate(steps[:at])
            if step.action in ("take", "look") and step.word in later
        )
        return WrongStep(next(moves, at), Step("add", word, links[word]))

    for at, (kind, word, _) in enumerate(steps):
        if kind == "drop":
            continue
        action = "add" if kind == "add" else "take"
        if done[action] == len(order):
            return WrongStep(at, None)
        if word != (right := order[done[action]]):
            if action == "add" or done["take"] >= done["add"]:
                return missed(right, at)
            return WrongStep(at, Step("take", right, links[right]))
        done[action] += 1
    if goal == start:
        return None
    needed = order[: order.index(links[goal]) + (not saw_goal)] if goal in links else order
    addable = order.index(goal) + 1 if goal in links else len(order)
    if done["add"] < addable and links[word := order[done["add"]]] in needed[: done["take"]]:
        return missed(word, len(steps))
    if done["take"] < len(needed):
        return WrongStep(len(steps), Step("take", word := order[done["take"]], links[word]))
    return None
