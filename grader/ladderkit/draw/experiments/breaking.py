"""Keeps the altered searches that notebook 1 imports in a kit from version 1.0.0."""

from collections import deque
from dataclasses import replace
from heapq import heappop, heappush

from ladderkit.draw.primitives.recording import record
from ladderkit.draw.primitives.replays import Moment, Replay, Tolls, finished
from ladderkit.draw.primitives.replays import cost as cost
from ladderkit.draw.primitives.watch import Near


def last_link_wins(run: Replay) -> Replay:
    """Return the run's puzzle searched with a bug: a waiting word's link is overwritten."""

    def search(start: str, goal: str, neighbors: Near) -> list[str]:
        frontier, links = deque([start]), {start: start}
        while frontier and goal not in links:
            here = frontier.popleft()
            for there in neighbors(here):
                if there not in links:
                    frontier.append(there)
                if there in frontier:
                    links[there] = here
        return Moment(links=links).route_to(goal) if goal in links else []

    return record(search, run.start, run.goal, run.graph.neighbours, "Last link wins")


def cheapest_first(run: Replay, tolls: Tolls) -> Replay:
    """Return the end of a search of the run's puzzle that always takes the cheapest route next."""
    links: dict[str, str] = {}
    frontier = [(0, run.start, run.start)]
    while frontier and run.goal not in links:
        paid, word, parent = heappop(frontier)
        if word not in links:
            links[word] = parent
            for other in run.graph.neighbours(word):
                heappush(frontier, (paid + cost((word, other), tolls), other, word))
    return replace(run, title="Cheapest first", moments=finished([Moment(links=links)], run.goal))


def priced(run: Replay, tolls: Tolls) -> Replay:
    """Return the run unchanged, since `outcome` works out the price."""
    return run
