"""Shortest paths, found from both ends, and the shape of a graph."""

from collections.abc import Iterable

from ladderkit.words.graph import Neighbours


def shortest_path(start: str, goal: str, neighbours: Neighbours) -> list[str] | None:
    """Return the path that a one-way breadth-first search gives, for far less work, or None.

    Of all shortest paths, that search finds the one that takes the earliest neighbour at every
    step. So find the words on any shortest path, then walk through them that way. `neighbours` must
    be symmetric.
    """
    layers = shortest_layers(start, goal, neighbours)
    if layers is None:
        return None
    path = [start]
    for layer in layers[1:]:
        path.append(next(filter(layer.__contains__, neighbours(path[-1]))))
    return path


def shortest_layers(start: str, goal: str, neighbours: Neighbours) -> list[set[str]] | None:
    """Return a set of words for each step of a shortest path, or None if there is no path.

    Any walk from `start` that takes one word from each set in turn is a shortest path.
    """
    ahead, behind = [{start}], [{goal}]
    while ahead[-1].isdisjoint(behind[-1]):
        side = ahead if len(ahead[-1]) <= len(behind[-1]) else behind
        # In an undirected graph, a layer touches only itself and the layers on either side.
        layer = _around(side[-1], neighbours)
        layer.difference_update(*side[-2:])
        if not layer:
            return None
        side.append(layer)
    ahead[-1] &= behind.pop()
    for depth in range(len(ahead) - 2, 0, -1):
        ahead[depth] &= _around(ahead[depth + 1], neighbours)
    return ahead + behind[::-1]


def _around(words: set[str], neighbours: Neighbours) -> set[str]:
    """Return every neighbour of any of the words."""
    return set().union(*map(neighbours, words))


def distances(start: str, neighbours: Neighbours) -> dict[str, int]:
    """Return the number of steps to every word that can be reached, in breadth-first order."""
    steps = {start: 0}
    order = [start]
    for word in order:
        for other in neighbours(word):
            if other not in steps:
                steps[other] = steps[word] + 1
                order.append(other)
    return steps


def components(words: Iterable[str], neighbours: Neighbours) -> list[list[str]]:
    """Return the groups of words that ladders join, largest first."""
    seen: set[str] = set()
    found = []
    for word in words:
        if word not in seen:
            found.append(list(distances(word, neighbours)))
            seen.update(found[-1])
    return sorted(found, key=len, reverse=True)
