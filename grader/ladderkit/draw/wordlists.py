"""Gives the kit's word lists as graphs, and checks the words that a class calls out."""

from functools import cache

from ladderkit.assignment.locate import find_kit
from ladderkit.assignment.word_lists import WordLists
from ladderkit.draw.primitives.watch import as_message
from ladderkit.errors import KitError
from ladderkit.words.graph import Graph, LadderGraph, MeltGraph
from ladderkit.words.lists import checked_word
from ladderkit.words.shortest import distances, shortest_path

_MOST_TYPED = 100  # words


@cache
def _lists() -> WordLists:
    return WordLists(find_kit())


def blocked() -> frozenset[str]:
    """Return the words that are not to be shown to a class."""
    return _lists().blocked


def knuth() -> LadderGraph:
    """Return the graph of the whole of Knuth's list."""
    return _lists().knuth


@cache
def classroom() -> LadderGraph:
    """Return Knuth's graph less the blocked words, for ladders that nobody has seen beforehand."""
    return LadderGraph(word for word in knuth().words if word not in blocked()).precompute()


@cache
def english() -> MeltGraph:
    """Return the graph of English words of mixed lengths, joined by melt's edits."""
    return MeltGraph(_lists().english)


def typed_word(typed: object) -> str:
    """Return the typed word in lower case. Raises KitError if it is blocked or is no word."""
    word = checked_word(str(typed))
    if word in blocked():
        raise KitError("that word is left out of the classroom list: try another")
    return word


def listed(graph: Graph, *typed: object) -> list[str]:
    """Return the typed words in lower case. Raises SearchStopped unless the graph lists them.

    The words of a graph that is small enough to have been typed are checked too.
    """
    with as_message():
        if len(graph.words) <= _MOST_TYPED:
            for word in graph.words:
                if typed_word(word) != word:
                    raise KitError(f"write “{word}” in lower case in the list")
        return [_listed_word(graph, word) for word in typed]


def _listed_word(graph: Graph, typed: object) -> str:
    word = typed_word(typed)
    if word not in graph.words:
        lengths = {len(listed) for listed in graph.words}
        hint = f", whose words all have {min(lengths)} letters"
        misfit = len(lengths) == 1 and len(word) not in lengths
        raise KitError(f"“{word[:40]}” is not in the list{hint if misfit else ''}: try another")
    return word


def joined_pair(graph: Graph, start: object, goal: object) -> tuple[str, str]:
    """Return both words in lower case. Raises KitError unless they are listed and joined."""
    first, last = _listed_word(graph, start), _listed_word(graph, goal)
    if shortest_path(first, last, graph.neighbours) is None:
        raise KitError(f"no path joins “{first}” and “{last}”: {_why_apart(graph, first, last)}")
    return first, last


def _why_apart(graph: Graph, *ends: str) -> str:
    """Return the reason why no path joins these words."""
    for word in ends:
        if not graph.neighbours(word):
            return f"“{word}” has no neighbor in the list"
    size, word = min((len(distances(word, graph.neighbours)), word) for word in ends)
    return f"“{word}” is in a group of {size:,} words that no step leads out of"
