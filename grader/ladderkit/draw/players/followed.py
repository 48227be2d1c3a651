"""Draws a recorded search, with a picture for each change in its queue or its links."""

import bisect

from ladderkit.draw.primitives import panels
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.markup import element
from ladderkit.draw.primitives.moments import Moment, after_each_move, kind_of
from ladderkit.draw.primitives.sketch import Sketch, swatch
from ladderkit.errors import KitError
from ladderkit.recording.searches import FollowedSearch

MOST_MOVES = 120
_EDGE = 28  # with room for an arrow that goes round a row
_KEYS = {"unseen": "not queued", "reached": "only linked", "waiting": "in the queue"}
_KEYS |= {"current": "latest taken", "done": "taken earlier", "goal": "goal"}
_KEYS |= {"link": "your back-link"}


class SearchPictures:
    """The pictures of a puzzle's graph, which show as much of the search as was seen."""

    def __init__(self, search: FollowedSearch) -> None:
        self._search = search
        self._layout = Layout(search.graph, search.start)
        moves = search.moves[:MOST_MOVES]
        self._moments = [Moment(), *after_each_move(moves, kind_of(moves))]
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
        made = bisect.bisect_right(self._search.moves, event, key=lambda move: move.at)
        made = min(made, MOST_MOVES + 1)
        if made not in self._drawn:
            self._drawn[made] = self._html(made)
        return self._drawn[made]

    def _html(self, made: int) -> str:
        """Return HTML for the state of the search once it has made so many moves."""
        search, layout = self._search, self._layout
        if made > MOST_MOVES:
            moment, note = Moment(), "The search went on for too long to be drawn any further."
        elif made:
            moment = self._moments[made]
            note = f"Waiting, oldest first: {', '.join(moment.frontier) or 'nothing'}."
        else:
            moment, note = Moment(), "The search has not begun."
        sketch = Sketch(layout.width + 2 * _EDGE, layout.height + 2 * _EDGE)
        panels.draw_graph(sketch, (_EDGE, _EDGE), layout, search.goal, moment)
        title = f"From {search.start} to {search.goal}"
        picture = element("h2", title) + element("img", src=sketch.uri(), alt="The puzzle's graph")
        if not any(move.action == "add" for move in search.moves):
            return picture + element("p", "No queue could be followed, so no word is coloured.")
        keys = (element("img", src=swatch(s).uri(), alt="") + text for s, text in _KEYS.items())
        legend = " ".join(f'<span style="white-space: nowrap">{key}</span>' for key in keys)
        return f"{picture}{element('p', note)}<p>{legend}</p>"
