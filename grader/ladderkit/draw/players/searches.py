"""Play one search in detail, or several side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil

from ladderkit.draw.primitives import panels
from ladderkit.draw.primitives.canvas import MARGIN, Canvas
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.outputs import Frame, Output, Player, plainly
from ladderkit.draw.primitives.panels import FRONTIER_GAP, HEADING, LINK_PITCH
from ladderkit.draw.primitives.replays import Moment, Replay, Tolls

Invariant = Callable[[dict[str, int]], bool]  # of the frontier's words, in order, with labels

_LEGEND = {
    "unseen": "not reached",
    "waiting": "frontier",
    "current": "current",
    "done": "finished",
    "goal": "goal",
    "link": "back-link",
    "route": "answer",
}
_OUTCOME_LEGEND = {
    "unseen": "not reached",
    "done": "reached",
    "goal": "goal",
    "link": "back-link",
    "route": "answer",
}
_LEGEND_HEIGHT = 56
_ROW_NAMES = 84
_GUTTER = 44
_MIN_PANEL = 264
_TITLES = 66
_MAX_FRONTIER_ROWS = 3


@plainly
def play(*runs: Replay, check: Invariant | None = None) -> Output:
    """Step through runs on one graph. `check` is asked about one run's frontier labels."""
    layout = Layout(runs[0].graph, runs[0].start)
    if len(runs) == 1:
        return Player([_detail(layout, runs[0], moment, check) for moment in runs[0].moments])
    steps = max(len(run.moments) for run in runs)
    return Player([_abreast(layout, runs, step) for step in range(steps)])


@plainly
def outcome(*runs: Replay, tolls: Tolls | None = None) -> Output:
    """How each run ended: its back-links and its answer."""
    layout = Layout(runs[0].graph, runs[0].start)
    ends = [replace(run, moments=(replace(run.moments[-1], frontier=()),)) for run in runs]
    return Player([_abreast(layout, ends, 0, tolls)])


def _frontier_grid(layout: Layout, runs: Sequence[Replay], width: int) -> tuple[int, int]:
    columns = (width + FRONTIER_GAP) // (layout.chip + FRONTIER_GAP)
    peak = max(len(moment.frontier) for run in runs for moment in run.moments)
    return columns, min(ceil(peak / columns), _MAX_FRONTIER_ROWS)


def _detail(layout: Layout, run: Replay, moment: Moment, check: Invariant | None) -> Frame:
    labelled = check is not None
    side = MARGIN + _ROW_NAMES + layout.width + _GUTTER + 10
    side_width = max(2 * panels.link_width(layout), 5 * (layout.chip + FRONTIER_GAP))
    grid = _frontier_grid(layout, [run], side_width)
    links_top = MARGIN + HEADING + grid[1] * panels.frontier_pitch(labelled) + 16
    link_rows = ceil(len(run.links) / 2)
    bottom = max(MARGIN + layout.height, links_top + HEADING + link_rows * LINK_PITCH)
    canvas = Canvas(side + side_width + MARGIN, bottom + _LEGEND_HEIGHT)
    panels.draw_row_names(canvas, (MARGIN, MARGIN), layout)
    panels.draw_graph(canvas, (MARGIN + _ROW_NAMES, MARGIN), layout, run, moment)
    if grid[1]:
        panels.draw_frontier(canvas, (side, MARGIN), layout, run.order, moment, grid, labelled)
    panels.draw_links(canvas, (side, links_top), layout, moment, link_rows)
    canvas.legend(_LEGEND)
    if check is None:
        return Frame(canvas, moment.note)
    verdict = "✓ holds" if check(moment.labelled()) else "✗ FAILS"
    return Frame(canvas, f"{moment.note} [{check.__name__}: {verdict}]")


def _abreast(
    layout: Layout, runs: Sequence[Replay], step: int, tolls: Tolls | None = None
) -> Frame:
    """One panel a run. A run that has finished stays at its last moment."""
    width = max(layout.width + (110 if tolls else 0), _MIN_PANEL)
    grid = _frontier_grid(layout, runs, width)
    below = MARGIN + _TITLES + layout.height + 22
    bottom = below + (HEADING + grid[1] * panels.frontier_pitch(False) if grid[1] else 0)
    canvas = Canvas(
        len(runs) * (width + _GUTTER) - _GUTTER + 2 * MARGIN, bottom + _LEGEND_HEIGHT - 10
    )
    captions = []
    for at, run in enumerate(runs):
        moment = run.moments[min(step, len(run.moments) - 1)]
        left = MARGIN + at * (width + _GUTTER)
        if at:
            canvas.line((left - _GUTTER / 2, MARGIN), (left - _GUTTER / 2, bottom - 8), style="")
        canvas.text((left + width / 2, MARGIN + 10), run.title, "bold")
        canvas.text((left + width / 2, MARGIN + 36), moment.action)
        corner = (left + (width - layout.width) / 2, MARGIN + _TITLES)
        panels.draw_graph(canvas, corner, layout, run, moment)
        panels.draw_tolls(canvas, corner, layout, tolls or {})
        if grid[1]:
            panels.draw_frontier(canvas, (left, below), layout, run.order, moment, grid, False)
        captions.append(f"{run.title}: {' → '.join(moment.path) or moment.action}.")
    canvas.legend(_LEGEND if grid[1] else _OUTCOME_LEGEND)
    return Frame(canvas, " ".join(captions))
