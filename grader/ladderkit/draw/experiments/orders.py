"""Measure the queue, the stack and depth-first search against each other."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random
from statistics import median_low
from typing import NamedTuple

from ladderkit.draw.primitives.runs import TITLES
from ladderkit.words.graph import LadderGraph, Neighbours
from ladderkit.words.shortest import components
from ladderkit.words.trace import Order, Trace, trace_search

Pair = tuple[str, str]


class Measures(NamedTuple):
    """The sizes of one search, each as a number of words."""

    ladder: int
    reached: int
    peak_frontier: int


def measure(trace: Trace) -> Measures:
    """Return a search's ladder length, how many words it reached, and the most that waited."""
    sizes = accumulate(1 if step.action == "add" else -1 for step in trace.steps)
    return Measures(len(trace.path() or ()), len(trace.links()), max(sizes))


def connected_pairs(graph: LadderGraph, count: int, seed: int) -> list[Pair]:
    """Return random pairs of different words, drawn from the largest component."""
    words = components(graph.words, graph.neighbours)[0]
    random = Random(seed)
    return [(start, goal) for start, goal in (random.sample(words, 2) for _ in range(count))]


def survey(neighbours: Neighbours, pairs: Iterable[Pair]) -> dict[Order, list[Measures]]:
    """Search every pair in every order, and return the measures by order."""
    results: dict[Order, list[Measures]] = {order: [] for order in TITLES}
    for start, goal in pairs:
        for order, found in results.items():
            found.append(measure(trace_search(start, goal, neighbours, order)))
    return results


def medians(results: Sequence[Measures]) -> Measures:
    """Return the median of each measure, or the lower one where two share the middle."""
    return Measures(*map(median_low, zip(*results, strict=True)))


def tree(letters: str, depth: int) -> Neighbours:
    """Return the neighbours function of a tree whose root is "" and whose edges add one letter."""
    return lambda word: [word + letter for letter in letters] if len(word) < depth else []
