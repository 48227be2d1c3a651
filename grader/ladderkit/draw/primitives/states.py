"""Read from a recording what a search's frontier and back-links held after each change.

Its frontier is the deque or list that it takes places from, and its back-links are its dict from
places to places, whatever their names. A recursive search has no such frontier: there, it is the
place of each call that has not returned.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ladderkit.recording.events import Recording
from ladderkit.recording.searches import WAYS_TO_READ, find_queue, link_moves
from ladderkit.words.trace import Order

MAX_MOMENTS = 200
MAX_PLACES = 64


class SearchState(NamedTuple):
    """The state of a recorded search after one change."""

    frontier: tuple[str, ...]
    links: dict[str, str]


def read_states(
    recording: Recording, words: Mapping[str, Sequence[str]], start: str
) -> tuple[list[SearchState], Order, bool]:
    """Return the state after each change, the kind of search, and whether that is all of it."""
    span = range(len(recording.events))
    frontiers = _queue_contents(recording, span, start)
    is_recursive = not frontiers
    if is_recursive:
        frontiers = _open_calls(recording, words)
    if not frontiers:
        return [], "queue", not recording.is_cut
    written = defaultdict(list)
    for move in link_moves(recording, span, words):
        written[move.at].append((move.word, move.target))
    seen = [SearchState((), {})]
    is_whole = not recording.is_cut
    for at in sorted({*frontiers, *written}):
        frontier = frontiers.get(at, seen[-1].frontier)
        if len(seen) > MAX_MOMENTS or len(frontier) >= MAX_PLACES:
            is_whole = False
            break
        now = SearchState(frontier, seen[-1].links | dict(written[at]))
        if now != seen[-1]:
            seen.append(now)
    order: Order = "dfs" if is_recursive else _order(seen)
    return seen[1:], order, is_whole


def _queue_contents(recording: Recording, span: range, start: str) -> dict[int, tuple[str, ...]]:
    """Return what the frontier holds at each event at which it changed."""
    versions = find_queue(recording, span, [start])
    deques = [n for n, history in recording.histories.items() if history[0][1].kind == "deque"]
    if not versions and len(deques) == 1:  # nothing was ever taken from it
        versions = list(recording.versions(deques[0], span))
    # An item may hold several words, so keep the way of reading it that finds most different ones.
    readings = (
        {v.at: tuple(filter(None, map(word_in, v.items))) for v in versions}
        for word_in in WAYS_TO_READ
    )
    return max(readings, key=lambda held: len(set().union(*held.values())))


def _open_calls(
    recording: Recording, words: Mapping[str, Sequence[str]]
) -> dict[int, tuple[str, ...]]:
    """Return the places of a recursive function's open calls, whenever one begins or ends.

    The result is empty if the search should have recursed and did not.
    """
    # For each function and parameter, the place that it was given in each call.
    places: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for call in list(recording.calls.values())[1:]:
        for name, value in call.variables.items():
            if isinstance(value, str) and value in words:
                places[call.function, name][call.call] = value

    def recursions(calls: dict[int, str]) -> int:
        """Count the different places that were reached by one of these calls from another."""
        return len({word for call, word in calls.items() if recording.calls[call].caller in calls})

    chosen = max(places.values(), key=recursions, default={})
    if not recursions(chosen) and any(words.values()):  # with no edges, there is no need to recurse
        return {}
    path: list[str] = []
    changes = {}
    for event in recording.events:
        if event.call in chosen and event.kind in ("call", "return"):
            path = [*path, chosen[event.call]] if event.kind == "call" else path[:-1]
            changes[event.at] = tuple(path)
    return changes


def _order(seen: Sequence[SearchState]) -> Order:
    """Return "stack" if there were choices and each took the newest word, and otherwise "queue"."""
    choices = [
        before.frontier[:-1] == after.frontier
        for before, after in pairwise(seen)
        if len(after.frontier) < len(before.frontier) and len(set(before.frontier)) > 1
    ]
    return "stack" if choices and all(choices) else "queue"
