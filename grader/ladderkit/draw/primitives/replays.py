"""Replays a search's trace, to give the state of the search after each step."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ladderkit.errors import KitError
from ladderkit.recording.searches import Drawable as Drawable
from ladderkit.text import counted
from ladderkit.words.graph import Graph
from ladderkit.words.trace import Order, Step, Trace, trace_search

Tolls = Mapping[tuple[str, str], int]

TITLES: dict[Order, str] = {"queue": "Queue", "stack": "Stack", "dfs": "Depth-first"}


@dataclass(frozen=True)
class Moment:
    """The state of a search after one step, with the words that describe that step."""

    frontier: tuple[str, ...] = ()  # oldest first
    links: Mapping[str, str] = field(default_factory=dict)
    current: str = ""  # the word whose neighbours are being tried
    changed: str = ""  # the word that has just been given a back-link
    path: tuple[str, ...] = ()  # as much of the answer as has been read back
    action: str = ""  # a few words, for the top of a panel
    note: str = ""  # a sentence, for a caption
    # The words seen to leave the frontier, in a recorded search.
    taken: frozenset[str] | None = None
    labels: tuple[int, ...] = ()  # of the frontier's words, if their back-links do not give them

    def route_to(self, word: str) -> list[str]:
        """Return the words from the start to this one, by the back-links."""
        route = [word]
        while self.links.get(route[-1], word) not in route:
            route.append(self.links[route[-1]])
        return route[::-1]

    def state(self, word: str) -> str:
        """Return the style that a word is drawn in."""
        if word == self.current:
            return "current"
        if word in self.frontier:
            return "waiting"
        done = self.links if self.taken is None else self.taken
        return "done" if word in done else "unseen"

    def labelled(self) -> dict[str, int]:
        """Return each word of the frontier with its label. One that waits twice has its first."""
        return {word: self.label_at(self.frontier.index(word)) for word in self.frontier}

    def label_at(self, place: int) -> int:
        """Return the label of the waiting word at an index: its steps from the start.

        The steps are counted along the way that this search came, which may not be the shortest.
        """
        return self.labels[place] if self.labels else len(self.route_to(self.frontier[place])) - 1


@dataclass(frozen=True)
class Replay:
    """A whole search of one graph, as the moments that a player steps through."""

    title: str
    graph: Drawable
    start: str
    goal: str | None
    order: Order
    moments: tuple[Moment, ...]
    problem: str = ""  # why it did not run to its end
    shows_links: bool = True  # False if the back-links were inferred, and never seen

    @property
    def path(self) -> list[str]:
        """Return the answer, which is empty if there is none."""
        return list(self.moments[-1].path)

    @property
    def links(self) -> dict[str, str]:
        """Return the back-links as they stand at the last moment."""
        return dict(self.moments[-1].links)


def search(
    graph: Graph, start: str, goal: str | None = None, order: Order = "queue", title: str = ""
) -> Replay:
    """Run the kit's search on a graph that is small enough to draw, and return its replay."""
    if order not in TITLES:
        raise KitError(f"the order is one of {', '.join(TITLES)}, not {order!r}")
    trace = trace_search(start, goal, graph.neighbours, order)
    moments = finished(replay(trace.steps, order), goal)
    return Replay(title or TITLES[order], graph, start, goal, order, moments)


def replay(steps: Iterable[Step], order: Order = "queue") -> Iterator[Moment]:
    """Yield the moment after each step. A word that is added twice keeps its first link."""
    frontier: list[str] = []
    links: dict[str, str] = {}
    current = ""
    for step in steps:
        if step.action == "add":
            frontier.append(step.word)
            links.setdefault(step.word, step.parent)
        else:
            if step.action != "drop":
                current = step.word
            if step.word in frontier and step.action != "look":
                frontier.remove(step.word)
        if order == "dfs":
            current = frontier[-1] if frontier else ""
        changed = step.word if step.action == "add" else ""
        yield Moment(tuple(frontier), dict(links), current, changed, (), *describe(step, order))


def describe(step: Step, order: Order) -> tuple[str, str]:
    """Return a step in a few words for the top of a panel, and in a sentence for a caption."""
    action, word, parent = step
    if action == "add" and word == parent:
        return f"start at {word}", f"Start at {word}, which links to itself."
    if order == "dfs" and action == "add":
        return f"go on to {word}", f"Go on from {parent} to {word}."
    if order == "dfs":
        return f"back out of {word}", f"{word} has no new neighbor, so back out of it."
    if action == "add":
        return f"add {word}", f"{word} is new: link it back to {parent}, and add it."
    if action == "look":
        return f"get_front: {word}", f"Look at {word}, and leave it on the queue."
    if action == "drop":
        return f"remove {word}", f"Remove {word} from the queue."
    end = "front" if order == "queue" else "top"
    return f"take {word}", f"Take {word} from the {end}, and try its neighbors."


def finished(moments: Iterable[Moment], goal: str | None) -> tuple[Moment, ...]:
    """Return the moments, and one more that shows how the search came out."""
    *earlier, last = moments
    end = replace(last, current="", changed="")
    if goal and goal in last.links:
        path = tuple(last.route_to(goal))
        steps = counted(len(path) - 1, "step")
        end = replace(end, path=path, action=steps, note=f"{' → '.join(path)}: {steps}.")
    else:
        missed = f", and {goal} is not one of them" if goal else ""
        reached = counted(len(last.links), "word")
        note = f"Nothing is left to take. The search reached {reached}{missed}."
        end = replace(end, action="no path" if goal else "finished", note=note)
    return (*earlier, last, end)


def read_back(run: Replay, goal: str) -> Replay:
    """Return a replay that follows a finished run's back-links from a word to the start."""
    last = replace(run.moments[-1], frontier=())
    if goal not in last.links:
        raise KitError(f"the search never reached {goal!r}, so it has no back-link")
    route = last.route_to(goal)[::-1]
    moments = [replace(last, current=goal, note=f"Begin at the goal, {goal}.")]
    for count, (word, parent) in enumerate(pairwise(route), start=2):
        note = f"{word} links back to {parent}. So far: {', '.join(route[:count])}."
        path = tuple(route[:count][::-1])
        moments.append(replace(last, current=parent, changed=word, path=path, note=note))
    note = f"{run.start} links to itself, so stop. Turned round: {' → '.join(route[::-1])}."
    moments.append(replace(last, changed=run.start, path=tuple(route[::-1]), note=note))
    return replace(run, goal=goal, moments=tuple(moments))


def cost(path: Sequence[str], tolls: Tolls) -> int:
    """Return the cost of a path. A step costs 1 unless it has a toll, which holds both ways."""
    return sum(tolls.get((a, b), tolls.get((b, a), 1)) for a, b in pairwise(path))


def frontier_sizes(trace: Trace) -> list[int]:
    """Return how many words the frontier holds after each step. This is quick on a long trace."""
    sizes = [0]
    for step in trace.steps:
        sizes.append(sizes[-1] + (1 if step.action == "add" else -1))
    return sizes[1:]
