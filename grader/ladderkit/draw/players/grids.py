"""Play searches of a grid maze, whose locations print as `ROW,COLUMN`."""

from collections.abc import Sequence
from itertools import pairwise

from ladderkit.draw.players.searches import TITLE_HEIGHT, in_step, titled
from ladderkit.draw.primitives.moments import Moment
from ladderkit.draw.primitives.outputs import Output, plainly
from ladderkit.draw.primitives.runs import Playable
from ladderkit.draw.primitives.sketch import Point, Sketch
from ladderkit.errors import KitError

WALL = "#"
MAX_SIDE = 8
_PITCH = 60
_SIDE = 38


@plainly
def play_grid(rows: Sequence[str], *runs: Playable) -> Output:
    """Play searches of one maze side by side. The maze is given as rows, with `#` for a wall."""
    if not rows or max(len(rows), *map(len, rows)) > MAX_SIDE:
        raise KitError(f"a picture has room for 1 to {MAX_SIDE} rows of {MAX_SIDE} squares")
    squares = {f"{r},{c}": (r, c) for r, row in enumerate(rows) for c in range(len(row))}
    for run in runs:
        if stray := next((name for name in run.graph.words if name not in squares), None):
            raise KitError(f"“{stray[:40]}” is not a square of the maze, as ROW,COLUMN")
    width, height = max(map(len, rows)) * _PITCH, len(rows) * _PITCH

    def panel(run: Playable, moment: Moment) -> Sketch:
        sketch = titled(width, height, run, moment)
        left, top = (sketch.width - width + _PITCH) / 2, TITLE_HEIGHT + _PITCH / 2
        centres = {name: (left + c * _PITCH, top + r * _PITCH) for name, (r, c) in squares.items()}
        for name, (r, c) in squares.items():
            if rows[r][c] == WALL:
                sketch.box(centres[name], _PITCH, _PITCH, "wall", rounded=False)
            else:
                sketch.box(centres[name], _SIDE, _SIDE, moment.state(name))
            if name == run.goal:
                sketch.box(centres[name], _SIDE + 10, _SIDE + 10, "goal")
            if name == run.start:
                sketch.text(centres[name], "S", f"word {moment.state(name)}")
        _draw_links(sketch, centres, moment)
        return sketch

    return in_step(runs, panel)


def _draw_links(sketch: Sketch, centres: dict[str, Point], moment: Moment) -> None:
    """Draw each back-link as an arrow, and those of the answer as thick arrows."""
    answer = set(pairwise(moment.path[::-1]))
    for name, parent in dict.fromkeys([*moment.links.items(), *pairwise(moment.path[::-1])]):
        if name != parent:
            style = "route" if (name, parent) in answer else "link"
            sketch.line(*_between(centres[name], centres[parent]), style=style)


def _between(source: Point, target: Point) -> list[Point]:
    """Return the ends of an arrow that covers the middle of the way from one centre to another."""
    (x1, y1), (x2, y2) = source, target
    return [(x1 + (x2 - x1) * part, y1 + (y2 - y1) * part) for part in (0.15, 0.7)]
