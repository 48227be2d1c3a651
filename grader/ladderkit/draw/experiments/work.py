"""Count the work of making a table of neighbours, and of searching with one and without.

The patterns here give ladder's fast extra away, so no other module of the package imports this one.
"""

from collections import defaultdict

from ladderkit.draw.experiments.looks import count_work, rounds
from ladderkit.words.graph import LadderGraph

__all__ = ["buckets", "count_work", "rounds", "setup_by_buckets", "setup_by_pairs"]


def buckets(graph: LadderGraph) -> dict[str, list[str]]:
    """Return the words that fit each pattern with one blank, such as `s_one`."""
    found = defaultdict(list)
    for word in graph.words:
        for at in range(len(word)):
            found[f"{word[:at]}_{word[at + 1 :]}"].append(word)
    return dict(found)


def setup_by_pairs(graph: LadderGraph) -> int:
    """Count the looks that it takes to build the table by comparing every pair of words once."""
    return _pairs(len(graph.words))


def setup_by_buckets(graph: LadderGraph) -> int:
    """Count the looks that it takes to build the table by filing and pairing words in `buckets`."""
    return sum(len(words) + _pairs(len(words)) for words in buckets(graph).values())


def _pairs(count: int) -> int:
    return count * (count - 1) // 2
