"""Tries melt's edits in another order, and with no word list to keep to."""

from collections.abc import Iterable, Sequence

from ladderkit.errors import KitError
from ladderkit.words.graph import MeltGraph, changes, deletions, edits, insertions

KINDS = {"change": changes, "insert": insertions, "delete": deletions}


def reordered(words: Iterable[str], kinds: Sequence[str]) -> MeltGraph:
    """Return a melt graph that tries the three kinds of edit in the given order."""
    if sorted(kinds) != sorted(KINDS):
        raise KitError(f"give each of {', '.join(KINDS)} once")
    graph = MeltGraph(words)
    usual = graph.neighbours
    # The change in a word's length tells which kind of edit was made.
    rank = {0: kinds.index("change"), 1: kinds.index("insert"), -1: kinds.index("delete")}
    graph.neighbours = lambda word: sorted(usual(word), key=lambda w: rank[len(w) - len(word)])
    return graph


def levenshtein(first: str, second: str) -> int:
    """Return the fewest edits that turn one string into another, through any strings at all."""
    row = list(range(len(second) + 1))
    for old in first:
        above, row = row, [row[0] + 1]
        for at, new in enumerate(second):
            change = 0 if old == new else 1
            row.append(min(above[at] + change, above[at + 1] + 1, row[at] + 1))
    return row[-1]


def levenshtein_route(start: str, goal: str, avoid: Iterable[str] = ()) -> list[str]:
    """Return the strings along one shortest run of edits, passing round `avoid` where it can."""
    shunned = set(avoid)
    route = [start]
    while route[-1] != goal:
        route.append(min(edits(route[-1]), key=lambda s: (levenshtein(s, goal), s in shunned)))
    return route
