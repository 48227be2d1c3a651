"""Finds the distance between every two words of a graph."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from ladderkit.words.graph import LadderGraph


class Spread(NamedTuple):
    """How far apart the connected pairs of a graph's words are."""

    pairs: dict[int, int]  # a distance in steps: how many pairs are that far apart
    farthest: list[tuple[str, str]]  # the pairs at the greatest distance


def all_distances(graph: LadderGraph) -> Spread:
    """Count the pairs of words at each distance, and find the pairs that are farthest apart.

    This searches from every word at once, which takes a fraction of the time of one by one. Each
    word has an integer with a bit for every word within so many steps of it. The words within one
    step more are those that it or any neighbour has already.
    """
    words = list(graph.words)
    within = {word: 1 << place for place, word in enumerate(words)}
    newest = dict.fromkeys(words, 0)
    pairs: dict[int, int] = {}
    while True:
        wider = {
            word: reduce(or_, map(within.__getitem__, graph.neighbours(word)), bits)
            for word, bits in within.items()
        }
        if wider == within:
            break
        newest = {word: wider[word] ^ within[word] for word in words}
        pairs[len(pairs) + 1] = sum(bits.bit_count() for bits in newest.values()) // 2
        within = wider
    farthest = []
    for word, bits in newest.items():
        if bits:
            others = [other for place, other in enumerate(words) if (bits >> place) & 1]
            farthest += [(word, other) for other in others if word < other]
    return Spread(pairs, sorted(farthest))
