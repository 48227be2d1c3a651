"""Count the work of the real searches, by watching which neighbours they ask for.

The unit is a look: one word compared, looked up or filed.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ladderkit.words.graph import LadderGraph, changes
from ladderkit.words.shortest import distances, shortest_layers
from ladderkit.words.trace import trace_search


class Work(NamedTuple):
    """The work of one search, under each of three ways to find a word's neighbours."""

    expanded: int  # how often the search asked for a word's neighbours
    scan: int  # looks, if each asking goes through the whole list
    spell: int  # if it looks up every change of one letter in a set
    table: int  # if it reads neighbours that were worked out beforehand


class Round(NamedTuple):
    """One layer of words that a search expanded."""

    from_start: bool  # False for a layer on the goal's side
    depth: int  # its steps from that end
    words: int  # how many were expanded


class _Spy:
    """A neighbours function that notes each word that it is asked about."""

    def __init__(self, graph: LadderGraph) -> None:
        self._graph = graph
        self.asked: list[str] = []

    def __call__(self, word: str) -> Sequence[str]:
        self.asked.append(word)
        return self._graph.neighbours(word)


def _asked(graph: LadderGraph, start: str, goal: str | None, both_ends: bool) -> list[str]:
    """Run a search, and return the words whose neighbours it asked for, in order."""
    spy = _Spy(graph)
    if both_ends and goal:
        shortest_layers(start, goal, spy)
    else:
        trace_search(start, goal, spy)
    return spy.asked


def count_work(graph: LadderGraph, start: str, goal: str | None, both_ends: bool = False) -> Work:
    """Return the work of one search, from the start alone or from both ends.

    With no goal, the search goes on from the start until no word is left.
    """
    asked = _asked(graph, start, goal, both_ends)
    return Work(
        expanded=len(asked),
        scan=len(asked) * len(graph.words),
        spell=len(asked) * len(changes(start)),
        table=sum(len(graph.neighbours(word)) for word in asked),
    )


def rounds(graph: LadderGraph, start: str, goal: str, both_ends: bool = False) -> list[Round]:
    """Return the layers that a search between two joined words expanded, in its order."""
    asked = _asked(graph, start, goal, both_ends)
    ahead = distances(start, graph.neighbours)
    if not both_ends:
        expanded = Counter(ahead[word] for word in asked)
        return [Round(True, depth, words) for depth, words in expanded.items()]
    behind = distances(goal, graph.neighbours)
    start_sizes, goal_sizes = Counter(ahead.values()), Counter(behind.values())
    start_depth = goal_depth = 0
    found: list[Round] = []
    # Layers are expanded whole, so the first word asked about in each says whose turn it was.
    while len(found) < ahead[goal]:
        first = asked[sum(done.words for done in found)]
        if ahead[first] == start_depth:
            found.append(Round(True, start_depth, start_sizes[start_depth]))
            start_depth += 1
        else:
            found.append(Round(False, goal_depth, goal_sizes[goal_depth]))
            goal_depth += 1
    return found
