"""Run a reader's own search function under the recorder, and make a replay of what it did.

The function is called as `search(start, goal, neighbors)`. Its frontier is the deque or list that
it takes places from, and its back-links are its dict from places to places, whatever their names.
A recursive search has no such frontier: there, it is the place of each call that has not returned.
"""

import dis
import functools
import linecache
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ladderkit.draw.primitives.replays import TITLES, Moment, Replay, describe, finished
from ladderkit.errors import KitError
from ladderkit.recording.events import Recording
from ladderkit.recording.recorder import Objects, Recorder
from ladderkit.recording.searches import WAYS_TO_READ, find_queue, link_moves
from ladderkit.text import counted
from ladderkit.words.trace import Order, Step

Near = Callable[[Any], Iterable[Any]]
SearchFunction = Callable[[Any, Any, Near], Any]

SMALL_SECONDS = 1  # of CPU time, for a graph that can be drawn
LARGE_SECONDS = 4  # twenty times what a search of all of Knuth's list takes under the recorder
MAX_LINES = 60_000  # after so many, only the clock is watched
MAX_EVENTS = 10_000
MAX_WAITING = 1_000_000
MAX_MOMENTS = 200
MAX_PLACES = 64
_SHOWN_IF_STOPPED = 40


class SearchStopped(KitError):
    """Raised when a reader's search fails, seems endless or cannot be run as asked."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that Jupyter shows in place of a traceback."""
        return [str(self)]


class _Endless(BaseException):
    """Raised inside a search to stop it.

    It is not an Exception, so that the search's own `except Exception` does not catch it.
    """


class _Seen(NamedTuple):
    """The state of a recorded search after one change."""

    frontier: tuple[str, ...]
    links: dict[str, str]


class _Drawn(NamedTuple):
    """The part of a graph that can be reached, by the names that its places print as."""

    words: dict[str, list[str]]

    def neighbours(self, word: str) -> Sequence[str]:
        return self.words.get(word, ())


class _Watch:
    """Runs work under the recorder, which follows the code in the search's own cells."""

    def __init__(self, search: SearchFunction, seconds: float, each_line: int = 24) -> None:
        self._title = getattr(search, "__name__", "search")
        self._own = getattr(getattr(search, "func", search), "__globals__", None)
        self._deadline, self._each_line = time.process_time() + seconds, each_line
        self.recording = Recording()

    def run(self, work: Callable[[], Any], objects: Objects | None = None) -> Any:
        """Return what `work` returns. Raises SearchStopped if it fails or seems endless."""
        recorder = Recorder(
            self._file_of,
            self._keep,
            self._when_full,
            objects=objects,
            each_line=self._each_line,
            most_lines=MAX_LINES,
            most_events=MAX_EVENTS,
        )
        before = sys.gettrace()
        sys.settrace(recorder.trace)
        try:
            return work()
        except (_Endless, Exception) as error:
            sys.settrace(before)
            raise SearchStopped(self._reason(error)) from None
        finally:
            sys.settrace(before)

    def _file_of(self, frame: FrameType) -> str:
        """Return the file of a frame that is to be recorded, and "" for any other frame."""
        if frame.f_globals is not self._own:
            return ""
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return frame.f_code.co_filename

    def _keep(self, event: dict[str, Any]) -> None:
        self.recording.add(event)
        if any(length > MAX_WAITING for *_, length in event["objects"].values()):
            raise _Endless

    def _when_full(self) -> None:
        self.recording.is_cut = True
        if time.process_time() > self._deadline:
            raise _Endless

    def _reason(self, error: BaseException) -> str:
        """Return a message that says why the search stopped, and at which of its lines."""
        frames = traceback.walk_tb(error.__traceback__)
        own = [(f.f_code.co_filename, line) for f, line in frames if f.f_globals is self._own]
        file, number = own[-1] if own else ("", 0)
        line = f"line {number} of its cell, “{linecache.getline(file, number).strip()}”"
        if isinstance(error, _Endless):
            return f"{self._title} seems to loop for ever. It was stopped at {line}."
        return f"{self._title} failed at {line}, with {type(error).__name__}: {str(error)[:200]}."


@functools.lru_cache(maxsize=64)
def _jumps_to_itself(code: CodeType) -> bool:
    """Say whether the code has an instruction that jumps to itself, as `while True: pass` does.

    Such a loop begins no new line, so tracing by lines alone would never stop it.
    """
    return any(
        i.opcode in dis.hasjrel + dis.hasjabs and i.argval == i.offset
        for i in dis.get_instructions(code)
    )


def answer(search: SearchFunction, start: object, goal: object, neighbors: Near) -> Any:
    """Return what `search(start, goal, neighbors)` returns, on a graph of any size.

    Raises SearchStopped if the search fails or seems endless.
    """
    return _Watch(search, LARGE_SECONDS).run(lambda: search(start, goal, neighbors))


def record(
    search: SearchFunction, start: object, goal: object, neighbors: Near, title: str = ""
) -> Replay:
    """Run `search(start, goal, neighbors)` on a small graph, and return a replay of its steps.

    If the search fails or seems endless, the replay has only its first steps, and says why.
    """
    # `neighbors` may be the reader's code too, so it also runs under a time limit.
    graph = _Watch(search, SMALL_SECONDS, each_line=0).run(lambda: _explore(start, neighbors))
    if graph is None:
        raise SearchStopped(f"A search can be recorded on at most {MAX_PLACES} places.")
    first = str(start)
    last = None if goal is None else str(goal)
    if last is not None:
        graph.words.setdefault(last, [])
    watch = _Watch(search, SMALL_SECONDS, each_line=MAX_MOMENTS)
    path, problem = None, ""
    places = Objects(functools.partial(_name_of_place, type(start), graph))
    try:
        path = watch.run(lambda: search(start, goal, neighbors), places)
    except SearchStopped as stopped:
        problem = str(stopped)
    seen, order, is_whole = _states(watch.recording, graph.words, first)
    moments = _labelled(list(_moments(seen, order, last))) or [Moment()]
    if problem:
        moments = moments[:_SHOWN_IF_STOPPED]
        ending = replace(moments[-1], action="stopped", note="The picture goes no further.")
    else:
        ending = _ending(moments[-1], last, path)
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


def _states(
    recording: Recording, words: Mapping[str, Sequence[str]], start: str
) -> tuple[list[_Seen], Order, bool]:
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
    seen = [_Seen((), {})]
    is_whole = not recording.is_cut
    for at in sorted({*frontiers, *written}):
        frontier = frontiers.get(at, seen[-1].frontier)
        if len(seen) > MAX_MOMENTS or len(frontier) >= MAX_PLACES:
            is_whole = False
            break
        now = _Seen(frontier, seen[-1].links | dict(written[at]))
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


def _labelled(moments: list[Moment]) -> list[Moment]:
    """Return the moments, with labels added if some waiting word has no link to give it one.

    Such a label is one more than that of the word last taken before this one was added.
    """
    if all(word in moment.links for moment in moments[1:] for word in moment.frontier):
        return moments
    labels: list[int] = []
    label, before, taken = -1, Moment(), set[str]()
    for at, moment in enumerate(moments):
        if (place := _taken(before.frontier, moment.frontier)) is not None:
            label = labels.pop(place)
            taken.add(before.frontier[place])
        labels = labels[: len(moment.frontier)]
        labels += [label + 1] * (len(moment.frontier) - len(labels))
        moments[at] = replace(moment, labels=tuple(labels), taken=frozenset(taken))
        before = moment
    return moments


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


def _taken(before: Sequence[str], after: Sequence[str]) -> int | None:
    """Return the index in the frontier of the word that has just left it, or None if none has.

    If it may have been the word at the front, the answer is 0.
    """
    if len(after) >= len(before):
        return None
    if before[1:] == after:
        return 0
    pairs = enumerate(zip(before, after, strict=False))
    return next((at for at, (old, new) in pairs if old != new), len(after))


def _order(seen: Sequence[_Seen]) -> Order:
    """Return "stack" if there were choices and each took the newest word, and otherwise "queue"."""
    choices = [
        before.frontier[:-1] == after.frontier
        for before, after in pairwise(seen)
        if len(after.frontier) < len(before.frontier) and len(set(before.frontier)) > 1
    ]
    return "stack" if choices and all(choices) else "queue"


def _moments(seen: Sequence[_Seen], order: Order, goal: str | None) -> Iterator[Moment]:
    """Yield a moment for each change, except that linking a word and adding it make one."""
    before, current = _Seen((), {}), ""
    for at, now in enumerate(seen):
        linked, added = _changes(before, now)
        if at + 1 < len(seen) and bool(linked) != bool(added):
            next_linked, next_added = _changes(now, seen[at + 1])
            if (linked, added) == (next_added, next_linked):
                continue
        if (place := _taken(before.frontier, now.frontier)) is not None:
            if order == "dfs" and goal in now.links:
                return  # the calls are only unwinding
            current = before.frontier[place]
            action, note = describe(Step("take", current, ""), order)
            if order == "queue" and place:
                note = f"Take {current}, which is not at the front."
        elif added or linked:
            action, note = _growth(added, linked, before, now, order)
        else:
            action, note = "reorder", "The frontier or the links have been rearranged."
        if order == "dfs":
            current = now.frontier[-1] if now.frontier else ""
        yield Moment(now.frontier, now.links, current, linked, (), action, note)
        before = now


def _changes(before: _Seen, now: _Seen) -> tuple[str, str]:
    """Return the word whose link was written and the word that was added, with "" for none."""
    linked = next((word for word in now.links if now.links[word] != before.links.get(word)), "")
    added = (w for w in now.frontier if now.frontier.count(w) > before.frontier.count(w))
    return linked, next(added, "")


def _growth(added: str, linked: str, before: _Seen, now: _Seen, order: Order) -> tuple[str, str]:
    """Return the action and the caption for a step that adds a word, links one, or does both."""
    word = added or linked
    parent = now.links.get(word, "")
    if linked in before.links:
        note = f"The link of {linked} to {before.links[linked]} is replaced by one to "
        also = f", and {added} is added again." if added else "."
        return f"relink {linked}", note + now.links[linked] + also
    if added == linked:
        return describe(Step("add", word, parent), order)
    if added:
        unlinked = ", without giving it a new link" if now.links else ""
        return f"add {word}", f"Add {word}{unlinked}."
    return f"link {word}", f"Link {word} back to {parent}, without adding it."


def _ending(last: Moment, goal: str | None, returned: object) -> Moment:
    """Return the final moment. Its answer is what the function returned, not what links say."""
    end = finished([last], goal)[-1]
    if not last.links:
        end = replace(end, note="The search returned no path.")
    if isinstance(returned, list | tuple) and returned:
        path = tuple(map(str, returned))
        steps = counted(len(path) - 1, "step")
        return replace(end, path=path, action=steps, note=f"{' → '.join(path)}: {steps}.")
    if end.path:
        note = f"The search reached {goal}, but returned no path."
        return replace(end, path=(), action="no path", note=note)
    return end
