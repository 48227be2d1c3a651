"""Give a followed search what a player needs: a title, its moments, and how it came out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ladderkit.draw.primitives.moments import Kind, Moment, kind_of, labelled_by_links, steps_of
from ladderkit.recording.searches import Drawable, FollowedSearch, Move
from ladderkit.text import counted
from ladderkit.words.trace import Order, Step, trace_search

TITLES: dict[Order, str] = {"queue": "Queue", "stack": "Stack", "dfs": "Depth-first"}


@dataclass(frozen=True)
class Playable(FollowedSearch):
    """A search that is ready to play. All that is drawn of it comes from its moves."""

    name: str = ""  # if it has none, it is titled by its kind
    is_recursive: bool = False  # its frontier is its calls that have not returned
    problem: str = ""  # why the moves stop before the search does
    returned: str = ""  # a caption for what it gave, if that was neither a list of places nor None
    reading: tuple[Moment, ...] = ()  # to show instead of the search, as its links are read back

    @cached_property
    def kind(self) -> Kind:
        return "dfs" if self.is_recursive else kind_of(self.moves)

    @property
    def title(self) -> str:
        named = [title for order, title in TITLES.items() if order == self.kind]
        return self.name or (named[0] if named else "Search")

    @property
    def links(self) -> dict[str, str]:
        """The back-links as they stand at the last moment."""
        return dict(self.moments[-1].links)

    @cached_property
    def labels_count_links(self) -> bool:
        """Whether every waiting word has back-links to the start, which give it its label."""
        return labelled_by_links(steps_of(self.moves, self.kind)) is not None

    @cached_property
    def moments(self) -> tuple[Moment, ...]:
        """A moment for each step, and one more that shows how the search came out."""
        if self.reading:
            return self.reading
        steps = steps_of(self.moves, self.kind)
        steps = labelled_by_links(steps) or steps
        last = replace(steps[-1] if steps else Moment(), current="", changed="")
        if self.problem:
            return (*steps, replace(last, action="and so on", note="The picture goes no further."))
        # Once the answer is found, the calls only unwind.
        while self.path and steps and steps[-1].action.startswith("back out"):
            steps.pop()
        return (*steps, self._with_path(last) if self.path else self._without_path(last))

    def _with_path(self, last: Moment) -> Moment:
        path = tuple(self.path)
        listed = " → ".join(path)
        if flaw := self._flaw():
            note = f"The search gave {listed}, but {flaw}."
            return replace(last, path=path, action="a wrong path", note=note)
        steps = counted(len(path) - 1, "step")
        return replace(last, path=path, action=steps, note=f"{listed}: {steps}.")

    def _flaw(self) -> str:
        """Return why the answer is not a path from the start to the goal, or "" if it is one."""
        if self.path[0] != self.start:
            return f"that does not begin at {self.start}"
        if self.goal and self.path[-1] != self.goal:
            return f"that does not end at {self.goal}"
        for word, following in pairwise(self.path):
            if following not in self.graph.neighbours(word):
                return f"{following} is not a neighbor of {word}"
        return ""

    def _without_path(self, last: Moment) -> Moment:
        if self.returned:
            return replace(last, action="finished", note=self.returned)
        action = "no path given" if self.goal else "finished"
        if self.kind == "unseen":
            return replace(last, action=action, note="The search ended, and gave no path.")
        left = "Nothing is left to take."
        if last.frontier:
            left = f"It ends with {counted(len(last.frontier), 'word')} still waiting."
        reached = f"The search reached {counted(len(last.reached()), 'word')}"
        if self.goal in last.reached():
            reached = f"The search reached {self.goal}, but returned no path"
        elif self.goal:
            reached += f", and {self.goal} is not one of them"
        return replace(last, action=action, note=f"{left} {reached}.")


def moves_of(steps: Iterable[Step], with_links: bool = True) -> list[Move]:
    """Return steps as moves. With `with_links`, each word that is added is linked to its parent."""
    moves = []
    for at, (action, word, parent) in enumerate(steps):
        if action == "add" and with_links:
            moves.append(Move(at, "link", word, parent))
        moves.append(Move(at, action, word))
    return moves


def right_search(graph: Drawable, start: str, goal: str, order: Order = "queue") -> Playable:
    """Return the kit's own search of a graph. With "" for a goal, it goes on until none is left."""
    trace = trace_search(start, goal, graph.neighbours, order)
    path: Sequence[str] = trace.path() or []
    moves = moves_of(trace.steps)
    return Playable(
        graph, start, goal, moves, path=path, name=TITLES[order], is_recursive=order == "dfs"
    )
