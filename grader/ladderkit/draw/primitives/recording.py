"""Run a search for a notebook: the kit's own, or a reader's `search(start, goal, neighbors)`."""

import functools
import reprlib
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ladderkit.draw.primitives.reading import find_frontier, find_links, merged
from ladderkit.draw.primitives.runs import TITLES, Playable, right_search
from ladderkit.draw.primitives.watch import SearchStopped, Watch
from ladderkit.draw.wordlists import listed
from ladderkit.recording.events import Recording
from ladderkit.recording.recorder import Objects, Recorder
from ladderkit.recording.searches import Move
from ladderkit.words.graph import Graph, graph_of
from ladderkit.words.trace import Order

Near = Callable[[Any], Iterable[Any]]
SearchFunction = Callable[[Any, Any, Near], Any]

SMALL_SECONDS = 2  # of CPU time, for a graph that can be drawn
LARGE_SECONDS = 6  # a search that marks words late takes 2 on a long ladder of Knuth's list
MAX_PLACES = 64
MAX_EVENTS = 4000
MAX_MOVES = 300
_SHOWN_IF_STOPPED = 40


class _Drawn(NamedTuple):
    """The part of a graph that can be reached, by the names that its places print as."""

    words: dict[str, list[str]]
    kinds: set[type]  # the classes of its places

    def neighbours(self, word: str) -> Sequence[str]:
        return self.words.get(word, ())


def search(
    graph: Graph, start: str, goal: str | None = None, order: Order = "queue", title: str = ""
) -> Playable:
    """Run the kit's search on a graph that is small enough to draw."""
    if order not in TITLES:
        raise SearchStopped(f"The order is one of {', '.join(TITLES)}, not {order!r}.")
    start, goal = _checked(graph, start, goal)
    return replace(right_search(graph, start, goal or "", order), name=title or TITLES[order])


def answer(search: SearchFunction, start: object, goal: object, neighbors: Near) -> Any:
    """Return what `search(start, goal, neighbors)` returns, on a graph of any size.

    Raises SearchStopped if a word is not in the graph, or if the search fails or seems endless.
    """
    start, goal = _checked(graph_of(neighbors), start, goal)
    return Watch(search, LARGE_SECONDS).run(lambda: search(start, goal, neighbors))


def record(
    search: SearchFunction, start: object, goal: object, neighbors: Near, title: str = ""
) -> Playable:
    """Run `search(start, goal, neighbors)` on a small graph, and return what it was seen to do.

    If the search fails or seems endless, the run has only its first steps, and says why.
    """
    start, goal = _checked(graph_of(neighbors), start, goal)
    # `neighbors` may be the reader's code too, so it also runs within limits.
    exploring = Watch(search, SMALL_SECONDS, title="The neighbors function")
    graph = exploring.run(lambda: _explore(start, goal, neighbors))
    if graph is None:
        raise SearchStopped(f"A search can be recorded on at most {MAX_PLACES} places.")
    name_of = functools.partial(_name_of_place, graph)
    recording, looks = Recording(), []

    def asked(place: object) -> Iterable[Any]:
        if not recording.is_cut and (word := name_of(place)):
            looks.append(Move(len(recording.events), "look", word))
        return neighbors(place)

    recorder = _recorder(recording, Objects(name_of), exploring.codes)
    result, problem = None, ""
    try:
        result = Watch(search, SMALL_SECONDS, recorder.trace).run(
            lambda: search(start, goal, asked)
        )
    except SearchStopped as stopped:
        problem = str(stopped)
    frontier = find_frontier(recording, graph, looks)
    moves = merged(frontier.moves, find_links(recording, graph, isinstance(start, int)))
    if frontier.is_cut:
        moves = [move for move in moves if move.at <= frontier.moves[-1].at]
    most = _SHOWN_IF_STOPPED if problem else MAX_MOVES
    if not problem and (recording.is_cut or frontier.is_cut or len(moves) > most):
        problem = "The search ended, but only its first steps are drawn."
    run = Playable(graph, str(start), "" if goal is None else str(goal), moves[:most], name=title)
    run = replace(run, is_recursive=frontier.is_recursive, problem=problem)
    return _with_result(run, result, name_of)


def _checked(graph: Graph | None, start: Any, goal: Any) -> tuple[Any, Any]:
    """Return the two ends. In a graph of words they must be listed, and may be in capitals."""
    if graph is None:
        return start, goal
    return listed(graph, start)[0], None if goal is None else listed(graph, goal)[0]


def _recorder(recording: Recording, objects: Objects, skipped: set[CodeType]) -> Recorder:
    """Return a recorder of every line, except those that only list a place's neighbours."""

    def file_of(frame: FrameType) -> str:
        return "" if recording.is_cut or frame.f_code in skipped else frame.f_code.co_filename

    def when_full() -> None:
        recording.is_cut = True

    return Recorder(
        file_of,
        recording.add,
        when_full,
        each_line=MAX_EVENTS,
        most_lines=MAX_EVENTS,
        most_events=MAX_EVENTS,
        objects=objects,
    )


def _with_result(
    run: Playable, result: object, name_of: Callable[[object], str | None]
) -> Playable:
    """Return the run with what the function returned, which need not be what its links say."""
    if isinstance(result, list | tuple | deque):
        names = [name_of(place) for place in result]
        if None not in names:
            return replace(run, path=list(map(str, names)))
    if result is None:
        return replace(run, path=[])
    caption = f"The search returned {reprlib.repr(result)}, which is not a list of places."
    return replace(run, path=[], returned=caption)


def _name_of_place(graph: _Drawn, value: object) -> str | None:
    """Return what a place of the graph prints as, or None for any other value."""
    try:
        return name if type(value) in graph.kinds and (name := str(value)) in graph.words else None
    except Exception:  # the recorder also sees a place while its __init__ is still running
        return None


def _explore(start: object, goal: object, neighbors: Near) -> _Drawn | None:
    """Return the goal and all that can be reached from the start, or None if that is too much."""
    places, names = [start], {str(start): list[str]()}
    for place in places:
        near = []
        for other in neighbors(place):
            near.append(str(other))
            if str(other) not in names:
                names[str(other)] = []
                places.append(other)
            if len(names) > MAX_PLACES or len(near) > MAX_PLACES**2:
                return None
        names[str(place)] = near
    if goal is not None:
        names.setdefault(str(goal), [])
    return _Drawn(names, set(map(type, places)))
