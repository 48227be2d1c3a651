"""Two ways to lose the promise of a shortest path: replaced links, and unequal costs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import pairwise

from ladderkit.draw.primitives.replays import Moment, Replay, Tolls, finished
from ladderkit.text import counted


def last_link_wins(run: Replay) -> Replay:
    """The same run, except that meeting a word that is still queued replaces its link.

    The queue is not affected, so the real search's steps still apply.
    """
    return replace(run, title="Last link wins", moments=finished(_relinked(run), run.goal))


def _relinked(run: Replay) -> Iterator[Moment]:
    replaced: dict[str, str] = {}
    for moment in run.moments[:-1]:
        yield replace(moment, links={**moment.links, **replaced})
        if moment.changed:
            continue
        for word in run.graph.neighbours(moment.current):
            if word in moment.frontier:
                old, replaced[word] = replaced.get(word, moment.links[word]), moment.current
                yield replace(
                    moment,
                    links={**moment.links, **replaced},
                    changed=word,
                    action=f"relink {word}",
                    note=f"The bug: {word} is already queued, but its link to {old} "
                    f"is replaced by one to {moment.current}.",
                )


def cost(path: Sequence[str], tolls: Tolls) -> int:
    """The cost of a path. A step costs 1 unless it has a toll, which holds both ways."""
    return sum(tolls.get((a, b), tolls.get((b, a), 1)) for a, b in pairwise(path))


def cheapest_first(run: Replay, tolls: Tolls) -> Replay:
    """The end of Dijkstra's search, on the same graph and between the same words."""
    links: dict[str, str] = {}
    frontier = [(0, run.start, run.start)]
    while frontier and run.goal not in links:
        paid, word, parent = heappop(frontier)
        if word not in links:
            links[word] = parent
            for other in run.graph.neighbours(word):
                heappush(frontier, (paid + cost((word, other), tolls), other, word))
    moments = finished([Moment(links=links)], run.goal)
    return priced(replace(run, title="Cheapest first", moments=moments), tolls)


def priced(run: Replay, tolls: Tolls) -> Replay:
    """The end of a run, with the cost of its answer."""
    end = run.moments[-1]
    if end.path:
        steps = counted(len(end.path) - 1, "step")
        end = replace(end, action=f"{steps}, cost {cost(end.path, tolls)}")
    return replace(run, moments=(end,))
