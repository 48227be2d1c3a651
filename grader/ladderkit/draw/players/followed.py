"""Draws a recorded search, with a picture for each change in its queue or its links."""

import bisect
from collections.abc import Iterator
from dataclasses import replace

from ladderkit.draw.primitives import panels
from ladderkit.draw.primitives.canvas import Canvas, swatch
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.markup import element
from ladderkit.draw.primitives.replays import Moment, Replay
from ladderkit.errors import KitError
from ladderkit.recording.searches import FollowedSearch

MOST_MOVES = 120
_EDGE = 12
_KEYS = {"unseen": "not queued", "waiting": "in the queue", "current": "latest taken"}
_KEYS |= {"done": "taken earlier", "goal": "goal", "link": "your back-link"}


class SearchPictures:
    """The pictures of a puzzle's graph, which show as much of the search as was seen."""

    def __init__(self, search: FollowedSearch) -> None:
        self._search = search
        self._layout = Layout(search.graph, search.start)
        self._moments = [(-1, Moment()), *moments_of(search)]
        self._drawn: dict[int, str] = {}

    @staticmethod
    def of(search: FollowedSearch) -> "SearchPictures | None":
        """Return the pictures of a search, or None if its puzzle is too large to draw."""
        try:
            return SearchPictures(search)
        except KitError:
            return None

    def at(self, event: int) -> str:
        """Return HTML for the state of the search at an event of the recording."""
        latest = bisect.bisect_right(self._moments, event, key=lambda pair: pair[0]) - 1
        if latest not in self._drawn:
            self._drawn[latest] = self._html(self._moments[latest][1])
        return self._drawn[latest]

    def _html(self, moment: Moment) -> str:
        search, layout = self._search, self._layout
        canvas = Canvas(layout.width + 2 * _EDGE, layout.height + 2 * _EDGE)
        run = Replay("", search.graph, search.start, search.goal, "queue", ())
        panels.draw_graph(canvas, (_EDGE, _EDGE), layout, run, moment)
        title = f"From {search.start} to {search.goal}"
        picture = element("h2", title) + element("img", src=canvas.uri(), alt="The puzzle's graph")
        if not any(move.action == "add" for move in search.moves):
            return picture + element("p", "No queue could be followed, so no word is coloured.")
        keys = (element("img", src=swatch(s).uri(), alt="") + text for s, text in _KEYS.items())
        legend = " ".join(f'<span style="white-space: nowrap">{key}</span>' for key in keys)
        return f"{picture}{element('p', moment.note or 'The search has not begun.')}<p>{legend}</p>"


def moments_of(search: FollowedSearch) -> Iterator[tuple[int, Moment]]:
    """Yield the event at which each move is first seen, and the state after that move.

    After MOST_MOVES moves, one last moment says that the rest are not drawn.
    """
    now = Moment(taken=frozenset())
    for at, action, word, target in search.moves[:MOST_MOVES]:
        if action == "link":
            now = replace(now, links={**now.links, word: target})
        elif action == "add":
            now = replace(now, frontier=(*now.frontier, word))
        else:
            waiting = list(now.frontier)
            if action != "look" and word in waiting:
                waiting.remove(word)
            taken = frozenset({word, *(now.taken or ())})
            now = replace(now, frontier=tuple(waiting), current=word, taken=taken)
        note = f"Waiting, oldest first: {', '.join(now.frontier) or 'nothing'}."
        yield at, replace(now, note=note)
    if len(search.moves) > MOST_MOVES:
        note = "The search went on for too long to be drawn any further."
        yield search.moves[MOST_MOVES].at, Moment(note=note)
