"""Count the work of the real searches, by watching which neighbours they ask for.

The unit is a look: one word compared, looked up or filed.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ladderkit.words.graph import LadderGraph, changes
from ladderkit.words.shortest import distances, shortest_layers
from ladderkit.words.trace import trace_search


class Work(NamedTuple):
    expanded: int  # how often the search asked for a word's neighbours
    scan: int  # looks, if each asking goes through the whole list
    spell: int  # if it looks up every change of one letter in a set
    table: int  # if it reads neighbours that were worked out beforehand


class Round(NamedTuple):
    """One layer of a search, expanded."""

    from_start: bool
    depth: int
    words: int


class _Spy:
    def __init__(self, graph: LadderGraph) -> None:
        self._graph = graph
        self.asked: list[str] = []

    def __call__(self, word: str) -> Sequence[str]:
        self.asked.append(word)
        return self._graph.neighbours(word)


def _asked(graph: LadderGraph, start: str, goal: str, both_ends: bool) -> list[str]:
    spy = _Spy(graph)
    (shortest_layers if both_ends else trace_search)(start, goal, spy)
    return spy.asked


def count_work(graph: LadderGraph, start: str, goal: str, both_ends: bool = False) -> Work:
    asked = _asked(graph, start, goal, both_ends)
    return Work(
        expanded=len(asked),
        scan=len(asked) * len(graph.words),
        spell=len(asked) * len(changes(start)),
        table=sum(len(graph.neighbours(word)) for word in asked),
    )


def rounds(graph: LadderGraph, start: str, goal: str, both_ends: bool = False) -> list[Round]:
    """The layers that a search between two joined words expanded, in its order."""
    asked = _asked(graph, start, goal, both_ends)
    ahead = distances(start, graph.neighbours)
    if not both_ends:
        return [Round(True, *layer) for layer in Counter(map(ahead.__getitem__, asked)).items()]
    behind = distances(goal, graph.neighbours)
    sizes = {True: Counter(ahead.values()), False: Counter(behind.values())}
    depths = {True: 0, False: 0}
    found: list[Round] = []
    # Layers are expanded whole, so the first word asked about in each says whose turn it was.
    while len(found) < ahead[goal]:
        side = ahead[asked[sum(done.words for done in found)]] == depths[True]
        found.append(Round(side, depths[side], sizes[side][depths[side]]))
        depths[side] += 1
    return found


def buckets(graph: LadderGraph) -> dict[str, list[str]]:
    """For each pattern with one blank, such as `s_one`, the words that fit it."""
    found = defaultdict(list)
    for word in graph.words:
        for at in range(len(word)):
            found[f"{word[:at]}_{word[at + 1 :]}"].append(word)
    return dict(found)


def setup_by_pairs(graph: LadderGraph) -> int:
    """Looks to build the table by comparing every pair of words once."""
    return _pairs(len(graph.words))


def setup_by_buckets(graph: LadderGraph) -> int:
    """Looks to build it by filing each word under its patterns, and pairing within those."""
    return sum(len(words) + _pairs(len(words)) for words in buckets(graph).values())


def _pairs(count: int) -> int:
    return count * (count - 1) // 2
