"""Run a reader's own search function, and record its variables as they change.

The function is called as `search(start, goal, neighbors)`. It keeps its back-links in a dict named
`links`, and its waiting words in `frontier`. A recursive one has no `frontier`: there, the frontier
is the parameter `here` of each call that has not yet returned.
"""

import linecache
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import islice, pairwise
from types import FrameType
from typing import Any, NamedTuple

from ladderkit.draw.primitives.replays import TITLES, Moment, Replay, describe, finished
from ladderkit.errors import KitError
from ladderkit.text import counted
from ladderkit.words.trace import Order, Step

Near = Callable[[Any], Iterable[Any]]
SearchFunction = Callable[[Any, Any, Near], Any]

MAX_LINES = 400_000  # five times what a search of all of Knuth's list takes
MAX_WAITING = 100_000
MAX_MOMENTS = 200
MAX_PLACES = 64
_SHOWN_IF_STOPPED = 40


class SearchStopped(KitError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [str(self)]


class _Endless(BaseException):
    """Not an Exception, so that the search's own `except Exception` does not catch it."""


class _Seen(NamedTuple):
    frontier: tuple[str, ...]
    links: dict[str, str]


class _Drawn(NamedTuple):
    """The part of a graph that can be reached, by the names that its places print as."""

    words: dict[str, list[str]]

    def neighbours(self, word: str) -> Sequence[str]:
        return self.words.get(word, ())


class _Guard:
    """Follows the lines of the reader's own code, and stops it if they never end."""

    def __init__(self, search: SearchFunction) -> None:
        self.title = getattr(search, "__name__", "search")
        self._own = getattr(getattr(search, "func", search), "__globals__", None)
        self._lines = self._instruction = 0
        self._place = ("", 0)

    def run(self, work: Callable[[], Any]) -> Any:
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            return work()
        except _Endless:
            reason = "seems to loop for ever. It was stopped at {}."
        except Exception as error:
            said = f"{type(error).__name__}: {str(error)[:200]}".replace("{}", "{ }")
            reason = f"failed at {{}}, with {said}."
        finally:
            sys.settrace(before)
        line = f"line {self._place[1]} of its cell, “{linecache.getline(*self._place).strip()}”"
        raise SearchStopped(f"{self.title} {reason.replace('{}', line)}")

    def _enter(self, frame: FrameType, *_: object) -> Any:
        if frame.f_globals is not self._own:
            return None
        frame.f_trace_opcodes = True  # `while True: pass` jumps to itself, and begins no new line
        return self._follow

    def _follow(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "opcode":
            self._lines += frame.f_lasti == self._instruction
            self._instruction = frame.f_lasti
            if self._lines > MAX_LINES:
                raise _Endless
        elif event == "line":
            self._lines += 1
            self._place = frame.f_code.co_filename, frame.f_lineno
            frontier = frame.f_locals.get("frontier")
            is_flooded = isinstance(frontier, Sized) and len(frontier) > MAX_WAITING
            if self._lines > MAX_LINES or is_flooded:
                raise _Endless
            self.before_line(frame)
        return self._follow

    def before_line(self, frame: FrameType) -> None:
        pass


class _Recorder(_Guard):
    def __init__(self, search: SearchFunction) -> None:
        super().__init__(search)
        self.seen: list[_Seen] = []
        self.has_frontier = False
        self.is_recursive = False

    def before_line(self, frame: FrameType) -> None:
        if "links" not in frame.f_locals:
            return
        links, frontier, path = frame.f_locals["links"], None, []
        caller: FrameType | None = frame
        while caller and caller.f_globals is self._own:
            variables = caller.f_locals
            frontier = variables.get("frontier") if frontier is None else frontier
            path += [variables["here"]] if "here" in variables else []
            caller = caller.f_back
        if not isinstance(links, Mapping):
            return
        self.has_frontier |= frontier is not None
        self.is_recursive |= "here" in frame.f_code.co_varnames[: frame.f_code.co_argcount]
        waiting = path[::-1] if frontier is None else islice(frontier, MAX_MOMENTS)
        named = {str(k): str(k if v is None else v) for k, v in links.items()}
        now = _Seen(tuple(map(_name, waiting)), named)
        if not self.seen or now != self.seen[-1]:
            self.seen.append(now)
        if len(self.seen) > 2 * MAX_MOMENTS:
            raise _Endless


def _name(item: object) -> str:
    """A frontier may hold a word with something beside it, such as its cost."""
    parts = item if isinstance(item, tuple) else ()
    return next((part for part in parts if isinstance(part, str)), str(item))


def answer(search: SearchFunction, start: object, goal: object, neighbors: Near) -> Any:
    """What `search(start, goal, neighbors)` returns, on a graph of any size, if it ever does."""
    return _Guard(search).run(lambda: search(start, goal, neighbors))


def record(
    search: SearchFunction, start: object, goal: object, neighbors: Near, title: str = ""
) -> Replay:
    """The steps of `search(start, goal, neighbors)`. If it does not end well, the first few."""
    graph = _Guard(search).run(lambda: _explore(start, neighbors))
    if graph is None:
        raise SearchStopped(f"A search can be recorded on at most {MAX_PLACES} places.")
    first, last = str(start), None if goal is None else str(goal)
    if last is not None:
        graph.words.setdefault(last, [])
    recorder, path, problem = _Recorder(search), None, ""
    try:
        path = recorder.run(lambda: search(start, goal, neighbors))
    except SearchStopped as stopped:
        problem = str(stopped)
    if not (recorder.has_frontier or recorder.is_recursive):
        recorder.seen.clear()
    if not (recorder.seen or problem):
        problem = "Nothing can be drawn: keep the names “frontier” and “links”, which is a dict."
    order: Order = "dfs" if recorder.seen and not recorder.has_frontier else _order(recorder.seen)
    moments = list(_moments(recorder.seen, order, last)) or [Moment()]
    if problem:
        moments = moments[:_SHOWN_IF_STOPPED]
        ending = replace(moments[-1], action="stopped", note="The picture goes no further.")
    else:
        ending = _ending(moments[-1], last, path)
    return Replay(title or TITLES[order], graph, first, last, order, (*moments, ending), problem)


def _explore(start: object, neighbors: Near) -> _Drawn | None:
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


def _taken(before: _Seen, after: _Seen) -> int | None:
    """The place in the frontier of the word that has just left it."""
    if len(after.frontier) >= len(before.frontier):
        return None
    pairs = enumerate(zip(before.frontier, after.frontier, strict=False))
    return next((at for at, (old, new) in pairs if old != new), len(after.frontier))


def _order(seen: Sequence[_Seen]) -> Order:
    """A stack, if there was ever a choice and the newest word was always taken."""
    choices = [
        at == len(after.frontier)
        for before, after in pairwise(seen)
        if (at := _taken(before, after)) is not None and after.frontier
    ]
    return "stack" if choices and all(choices) else "queue"


def _moments(seen: Sequence[_Seen], order: Order, goal: str | None) -> Iterator[Moment]:
    """A moment for each change, except that linking a word and adding it make one."""
    before, current = _Seen((), {}), ""
    for at, now in enumerate(seen):
        linked, added = _changes(before, now)
        if at + 1 < len(seen) and bool(linked) != bool(added):
            next_linked, next_added = _changes(now, seen[at + 1])
            if (linked, added) == (next_added, next_linked):
                continue
        if (place := _taken(before, now)) is not None:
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
    """The word whose link has been written, and the one that has been added; "" for none."""
    linked = next((word for word in now.links if now.links[word] != before.links.get(word)), "")
    added = (w for w in now.frontier if now.frontier.count(w) > before.frontier.count(w))
    return linked, next(added, "")


def _growth(added: str, linked: str, before: _Seen, now: _Seen, order: Order) -> tuple[str, str]:
    word = added or linked
    parent = now.links.get(word, "")
    if linked in before.links:
        note = f"The link of {linked} to {before.links[linked]} is replaced by one to "
        also = f", and {added} is added again." if added else "."
        return f"relink {linked}", note + now.links[linked] + also
    if added == linked:
        return describe(Step("add", word, parent), order)
    if added:
        return f"add {word}", f"Add {word}, without giving it a new link."
    return f"link {word}", f"Link {word} back to {parent}, without adding it."


def _ending(last: Moment, goal: str | None, returned: object) -> Moment:
    """The answer is what the function returned, whatever its links say."""
    end = finished([last], goal)[-1]
    if isinstance(returned, list | tuple) and returned:
        path = tuple(map(str, returned))
        steps = counted(len(path) - 1, "step")
        return replace(end, path=path, action=steps, note=f"{' → '.join(path)}: {steps}.")
    if end.path:
        note = f"The search reached {goal}, but returned no path."
        return replace(end, path=(), action="no path", note=note)
    return end
