"""Play one search in detail, or several side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil

from ladderkit.draw.primitives import panels
from ladderkit.draw.primitives.canvas import MARGIN, Canvas
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.outputs import Frame, Output, Player, plainly
from ladderkit.draw.primitives.panels import FRONTIER_GAP, HEADING, LINK_PITCH
from ladderkit.draw.primitives.replays import (
    Drawable,
    Moment,
    Replay,
    Tolls,
    cost,
    finished,
    replay,
)
from ladderkit.words.trace import trace_search

Invariant = Callable[[dict[str, int]], bool]  # takes the frontier's words, in order, with labels

LEGEND = (
    ("unseen", "not reached"),
    ("waiting", "frontier"),
    ("current", "current"),
    ("done", "finished"),
    ("goal", "goal"),
    ("link", "back-link"),
    ("route", "answer"),
)
TITLE_HEIGHT = 58
_OUTCOME_LEGEND = (LEGEND[0], ("done", "reached"), *LEGEND[-3:])
_ROW_NAMES = 50
_EDGE = MARGIN + 6  # the goal's ring stands out from its box
_MIN_PANEL = 282
_MAX_FRONTIER_ROWS = 2


@plainly
def play(*runs: Replay, check: Invariant | None = None) -> Output:
    """Step through one run in detail, or several runs on one graph side by side.

    With a single run, `check` is asked about the frontier's labels at every step.
    """
    if len(runs) > 1:
        return side_by_side(*runs)
    (run,) = runs
    layout = Layout(run.graph, run.start)
    frames = [_detail(layout, run, moment, check) for moment in run.moments]
    player = Player(frames, legend=LEGEND, warning=run.problem)
    if check is None:
        return player
    failed = [at for at, moment in enumerate(run.moments) if not check(moment.labelled())]
    if not failed and run.problem:
        return player
    if not failed:
        return replace(player, note=f"✓ {check.__name__} holds at all {len(frames)} steps.")
    note = f"✗ {check.__name__} FAILS, first at step {failed[0] + 1}."
    return replace(player, note=note, opening=failed[0])


def side_by_side(*runs: Replay) -> Player:
    """Step through several runs on one graph at once."""
    layout = Layout(runs[0].graph, runs[0].start)
    return in_step(runs, lambda run, moment: _compact(layout, runs, run, moment))


@plainly
def outcome(*runs: Replay, tolls: Tolls | None = None) -> Output:
    """Show how each run ended: its back-links and its answer, with its cost if there are tolls."""
    layout = Layout(runs[0].graph, runs[0].start)
    ends = []
    for run in runs:
        end = replace(run.moments[-1], frontier=())
        if tolls and end.path:
            end = replace(end, action=f"{end.action}, cost {cost(end.path, tolls)}")
        ends.append(replace(run, moments=(end,)))
    player = in_step(ends, lambda run, moment: _compact(layout, ends, run, moment, tolls))
    return replace(player, legend=_OUTCOME_LEGEND)


def still_picture(graph: Drawable, start: str, goal: str, with_links: bool) -> Canvas:
    """Draw a graph in rows by distance: plain, or with the back-links of a right search."""
    layout = Layout(graph, start)
    moment = Moment(taken=frozenset(graph.words))
    if with_links:
        steps = trace_search(start, goal, graph.neighbours).steps
        moment = replace(finished(replay(steps), goal)[-1], frontier=())
    canvas = Canvas(_ROW_NAMES + layout.width + _EDGE, HEADING + layout.height + _EDGE)
    panels.draw_row_names(canvas, (_ROW_NAMES / 2, HEADING), layout)
    run = Replay("", graph, start, goal, "queue", (moment,))
    panels.draw_graph(canvas, (_ROW_NAMES, HEADING), layout, run, moment)
    return canvas


def in_step(runs: Sequence[Replay], panel: Callable[[Replay, Moment], Canvas]) -> Player:
    """Return a player with one panel for each run. A run that ends stays at its last moment."""
    frames = []
    for step in range(max(len(run.moments) for run in runs)):
        now = [(run, run.moments[min(step, len(run.moments) - 1)]) for run in runs]
        said = (f"{run.title}: {moment.action}." for run, moment in now)
        frames.append(Frame([panel(*pair) for pair in now], " ".join(said)))
    return Player(frames, legend=LEGEND, warning=" ".join(r.problem for r in runs if r.problem))


def titled(width: float, height: float, run: Replay, moment: Moment) -> Canvas:
    """Return a panel with the run's name and latest action, and this much room below them."""
    canvas = Canvas(max(width, _MIN_PANEL) + 2 * _EDGE, TITLE_HEIGHT + height + _EDGE)
    canvas.text((canvas.width / 2, MARGIN + 6), run.title, "bold")
    canvas.text((canvas.width / 2, MARGIN + 29), moment.action)
    return canvas


def _frontier_grid(layout: Layout, runs: Sequence[Replay], width: int) -> tuple[int, int]:
    """Return the columns that fit the width, and the rows to give to the runs' waiting words."""
    columns = (width + FRONTIER_GAP) // (layout.chip + FRONTIER_GAP)
    peak = max(len(moment.frontier) for run in runs for moment in run.moments)
    return columns, min(ceil(peak / columns), _MAX_FRONTIER_ROWS)


def _detail(layout: Layout, run: Replay, moment: Moment, check: Invariant | None) -> Frame:
    """Return a frame of one run: the graph, and beside it the waiting words and the back-links."""
    width = max(2 * panels.link_width(layout), 5 * (layout.chip + FRONTIER_GAP))
    grid = _frontier_grid(layout, [run], width)
    _, rows = grid
    labelled = check is not None
    verdict_height = 36 if labelled else 0
    links_top = MARGIN + HEADING + rows * panels.frontier_pitch(labelled) + verdict_height + 8
    link_rows = ceil(len(run.links) / 2)
    height = max(HEADING + layout.height + _EDGE, links_top + HEADING + link_rows * LINK_PITCH)
    graph = Canvas(_ROW_NAMES + layout.width + _EDGE, height)
    panels.draw_row_names(graph, (_ROW_NAMES / 2, HEADING), layout)
    panels.draw_graph(graph, (_ROW_NAMES, HEADING), layout, run, moment)
    side = Canvas(width + 2 * MARGIN, height)
    if rows:
        panels.draw_frontier(side, (MARGIN, MARGIN), layout, run.order, moment, grid, labelled)
    panels.draw_links(side, (MARGIN, links_top), layout, moment, link_rows)
    if check is not None:
        verdict, style = ("✓ holds", "") if check(moment.labelled()) else ("✗ FAILS", " fails")
        side.text((MARGIN, links_top - 26), f"{check.__name__}: {verdict}", f"bold left{style}")
    return Frame([graph, side], moment.note)


def _compact(
    layout: Layout, runs: Sequence[Replay], run: Replay, moment: Moment, tolls: Tolls | None = None
) -> Canvas:
    """Return a panel for one of several runs: the graph, and below it the waiting words."""
    width = max(layout.width + (100 if tolls else 0), _MIN_PANEL)
    grid = _frontier_grid(layout, runs, width)
    _, rows = grid
    grid_height = HEADING + rows * panels.frontier_pitch(False) if rows else 0
    canvas = titled(width, layout.height + grid_height, run, moment)
    corner = ((canvas.width - layout.width) / 2, TITLE_HEIGHT)
    panels.draw_graph(canvas, corner, layout, run, moment)
    panels.draw_tolls(canvas, corner, layout, tolls or {})
    if rows:
        below = (_EDGE, TITLE_HEIGHT + layout.height + 12)
        panels.draw_frontier(canvas, below, layout, run.order, moment, grid, False)
    return canvas
