"""Which words are one step apart, and in what order each puzzle lists them."""

from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase

Neighbours = Callable[[str], Sequence[str]]


def changes(word: str) -> list[str]:
    """Return every string that differs from the word in exactly one letter."""
    cuts = [(word[:at], old, word[at + 1 :]) for at, old in enumerate(word)]
    return [f"{a}{new}{b}" for a, old, b in cuts for new in ascii_lowercase if new != old]


def insertions(word: str) -> list[str]:
    """Return every string that is the word with one letter added, duplicates included."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return [f"{a}{new}{b}" for a, b in cuts for new in ascii_lowercase]


def deletions(word: str) -> list[str]:
    """Return every string that is the word with one letter removed, duplicates included."""
    return [word[:at] + word[at + 1 :] for at in range(len(word))]


def edits(word: str) -> list[str]:
    """Return every string one melt step away, in melt's order, duplicates included."""
    return changes(word) + insertions(word) + deletions(word)


class _Adjacency(dict[str, list[str]]):
    """A table that works out a word's neighbours the first time they are asked for."""

    def __init__(self, graph: "Graph", find: Callable[[str], list[str]]) -> None:
        self.graph, self._find = graph, find

    def __missing__(self, word: str) -> list[str]:
        found = self[word] = self._find(word)
        return found


class _BothSpellings:
    """Lets a graph's `neighbours` be spelt `neighbors` too."""

    neighbours: Neighbours

    @property
    def neighbors(self) -> Neighbours:
        """The same as `neighbours`, spelt as students spell it."""
        return self.neighbours


class MeltGraph(_BothSpellings):
    """Words joined by a change, an insertion or a deletion. Neighbours are in melt's order."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)
        self.neighbours: Neighbours = _Adjacency(self, self._listed_edits).__getitem__

    def _listed_edits(self, word: str) -> list[str]:
        """Return the other listed words among `edits(word)`, each once.

        The edits are spelt out by join and split, which is much faster than calling `edits`.
        """
        cuts = [(word[:at], word[at + 1 :]) for at in range(len(word))]
        cuts += [(word[:at], word[at:]) for at in range(len(word) + 1)]
        text = " ".join([a + f"{b} {a}".join(ascii_lowercase) + b for a, b in cuts])
        listed = filter(self.words.__contains__, text.split() + deletions(word))
        return [other for other in dict.fromkeys(listed) if other != word]


class LadderGraph(_BothSpellings):
    """Words joined by a change of one letter. Neighbours are in list order."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = {word: place for place, word in enumerate(dict.fromkeys(words))}
        self._adjacency = _Adjacency(self, self._listed_changes)
        self.neighbours: Neighbours = self._adjacency.__getitem__

    def _listed_changes(self, word: str) -> list[str]:
        return sorted(self.words.keys() & changes(word), key=self.words.__getitem__)

    def precompute(self) -> "LadderGraph":
        """Work out every word's neighbours at once, which pays when many queries follow."""
        buckets: dict[str, tuple[str, ...]] = {}  # the words so far that fit a pattern like c_t
        found: dict[str, list[str]] = {word: [] for word in self.words}
        for word, mine in found.items():
            for at in range(len(word)):
                pattern = f"{word[:at]}_{word[at + 1 :]}"
                bucket = buckets.get(pattern, ())
                buckets[pattern] = (*bucket, word)
                for earlier in bucket:
                    found[earlier].append(word)
                    mine.append(earlier)
            if len(mine) > 1:
                mine.sort(key=self.words.__getitem__)
        self._adjacency.update(found)
        return self

    def neighbours_with(self, start: str, goal: str) -> Neighbours:
        """Return a `neighbours` function that treats both ends as listed, after the last word."""
        unlisted = [end for end in dict.fromkeys((start, goal)) if end not in self.words]
        if not unlisted:
            return self.neighbours
        beside = [(end, set(changes(end))) for end in unlisted]
        return lambda word: [*self.neighbours(word), *(e for e, near in beside if word in near)]


Graph = LadderGraph | MeltGraph


def graph_of(neighbours: object) -> Graph | None:
    """Return the graph whose `neighbours` function this is, or None for any other function."""
    table = getattr(neighbours, "__self__", None)
    return table.graph if isinstance(table, _Adjacency) else None
