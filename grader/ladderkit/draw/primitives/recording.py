"""Run a reader's own search function under the recorder, and make a replay of what it did.

The function is called as `search(start, goal, neighbors)`.
"""

import functools
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from ladderkit.draw.primitives.moments import final_moment, labelled, moments_of
from ladderkit.draw.primitives.replays import TITLES, Moment, Replay
from ladderkit.draw.primitives.states import MAX_MOMENTS, MAX_PLACES, read_states
from ladderkit.draw.primitives.watch import MAX_WAITING, Near, SearchFunction, SearchStopped, Watch
from ladderkit.recording.recorder import Objects

SMALL_SECONDS = 1  # of CPU time, for a graph that can be drawn
LARGE_SECONDS = 4  # twenty times what a search of all of Knuth's list takes under the recorder
_SHOWN_IF_STOPPED = 40


class _Drawn(NamedTuple):
    """The part of a graph that can be reached, by the names that its places print as."""

    words: dict[str, list[str]]

    def neighbours(self, word: str) -> Sequence[str]:
        return self.words.get(word, ())


def answer(search: SearchFunction, start: object, goal: object, neighbors: Near) -> Any:
    """Return what `search(start, goal, neighbors)` returns, on a graph of any size.

    Raises SearchStopped if the search fails or seems endless.
    """
    return Watch(search, LARGE_SECONDS).run(lambda: search(start, goal, neighbors))


def record(
    search: SearchFunction, start: object, goal: object, neighbors: Near, title: str = ""
) -> Replay:
    """Run `search(start, goal, neighbors)` on a small graph, and return a replay of its steps.

    If the search fails or seems endless, the replay has only its first steps, and says why.
    """
    # `neighbors` may be the reader's code too, so it also runs under a time limit.
    graph = Watch(search, SMALL_SECONDS, each_line=0).run(lambda: _explore(start, neighbors))
    if graph is None:
        raise SearchStopped(f"A search can be recorded on at most {MAX_PLACES} places.")
    first = str(start)
    last = None if goal is None else str(goal)
    if last is not None:
        graph.words.setdefault(last, [])
    watch = Watch(search, SMALL_SECONDS, each_line=MAX_MOMENTS)
    path, problem = None, ""
    places = Objects(functools.partial(_name_of_place, type(start), graph))
    try:
        path = watch.run(lambda: search(start, goal, neighbors), places)
    except SearchStopped as stopped:
        problem = str(stopped)
    seen, order, is_whole = read_states(watch.recording, graph.words, first)
    moments = labelled(list(moments_of(seen, order, last))) or [Moment()]
    if problem:
        moments = moments[:_SHOWN_IF_STOPPED]
        ending = replace(moments[-1], action="stopped", note="The picture goes no further.")
    else:
        ending = final_moment(moments[-1], last, path)
        if not seen:
            problem = "No frontier was seen: take places from one deque or list, or recurse."
        elif not is_whole:
            problem = f"The search ended, but only its first {len(moments)} steps are drawn."
    return Replay(title or TITLES[order], graph, first, last, order, (*moments, ending), problem)


def _name_of_place(kind: type, graph: _Drawn, value: object) -> str | None:
    """Return what a place of the graph prints as, or None for any other value."""
    try:
        return name if type(value) is kind and (name := str(value)) in graph.words else None
    except Exception:  # the recorder also sees a place while its __init__ is still running
        return None


def _explore(start: object, neighbors: Near) -> _Drawn | None:
    """Return the graph that can be reached from the start, or None if it has too many places."""
    places, names = [start], {str(start): list[str]()}
    for place in places:
        for other in islice(neighbors(place), MAX_WAITING):
            names[str(place)].append(str(other))
            if str(other) not in names:
                names[str(other)] = []
                places.append(other)
            if len(places) > MAX_PLACES:
                return None
    return _Drawn(names)
