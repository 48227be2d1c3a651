"""What somebody's search was seen to do, and where it first leaves the right order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ladderkit.words.graph import Neighbours
from ladderkit.words.puzzle import NOT_FOUND
from ladderkit.words.trace import Step, trace_search

UNKNOWN = "?"  # stands for a queued item that holds no word


@dataclass(frozen=True)
class Watched:
    """What one run of somebody's search was seen to do and to print."""

    steps: tuple[Step, ...] = ()  # a word's parent is the word last taken before it was added
    output: str = ""
    problem: str = ""  # why it did not run to its end

    @property
    def has_answer(self) -> bool:
        """Whether it printed a path, right or wrong."""
        return len(self.output.split()) > 0 and NOT_FOUND not in self.output

    @property
    def saw_goal(self) -> bool:
        """Whether it may have reached the goal.

        A search that was stopped counts, since it could have been on its way back from there.
        """
        return self.has_answer or bool(self.problem)

    def steps_from(self, start: str) -> tuple[Step, ...]:
        """Return the steps that can be judged: none, if any of them has an unknown word.

        A right search may try the start without queueing it, so those steps are then filled in.
        """
        if not self.steps or any(step.word == UNKNOWN for step in self.steps):
            return ()
        if self.steps[0].word == start:
            return self.steps
        return (Step("add", start, start), Step("take", start, start), *self.steps)


class WrongStep(NamedTuple):
    """The place where a search first goes wrong, and what a right one does there."""

    at: int  # its index; one past the last step if the search stopped too soon
    expected: Step | None  # None if a right search has nothing more to do


def first_wrong_step(
    steps: Sequence[Step], start: str, goal: str, neighbours: Neighbours, saw_goal: bool = True
) -> WrongStep | None:
    """Return where the steps first depart from a right search, or None if they never do.

    Adds and takes are judged apart, and against a search that never stops. That is because a right
    one may take a word before or after trying it, and stop at either sight of the goal.
    """
    links = trace_search(start, None, neighbours).links()
    order = list(links)
    done = {"add": 0, "take": 0}

    def missed(word: str, at: int) -> WrongStep:
        """Blame a word that was not added on the first step past its parent, or else on `at`."""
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
    # Every step was right, so all that can be wrong is that the search stopped too soon.
    needed, addable = _work_due(links, goal, saw_goal)
    if done["add"] < addable:
        word = order[done["add"]]
        if links[word] in needed[: done["take"]]:
            return missed(word, len(steps))
    if done["take"] < len(needed):
        word = order[done["take"]]
        return WrongStep(len(steps), Step("take", word, links[word]))
    return None


def _work_due(links: dict[str, str], goal: str, saw_goal: bool) -> tuple[list[str], int]:
    """Return the words that a search must take before it stops, and how many it can have to add."""
    order = list(links)
    if goal not in links:
        return order, len(order)
    takes = order.index(links[goal])
    if not saw_goal:  # one that saw the goal may have stopped before taking the goal's parent
        takes += 1
    return order[:takes], order.index(goal) + 1
