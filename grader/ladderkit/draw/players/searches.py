"""Play one search in detail, or several side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

from ladderkit.draw.primitives import panels
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.moments import Labels, Moment
from ladderkit.draw.primitives.outputs import Frame, Output, Player, plainly
from ladderkit.draw.primitives.panels import FRONTIER_GAP, HEADING, LINK_PITCH, Tolls
from ladderkit.draw.primitives.runs import Playable, right_search
from ladderkit.draw.primitives.sketch import MARGIN, Sketch
from ladderkit.draw.primitives.watch import SearchStopped, Watch
from ladderkit.errors import KitError
from ladderkit.recording.searches import Drawable

Invariant = Callable[[Labels], bool]

TITLE_HEIGHT = 58
_STATES = {"unseen": "not reached", "reached": "only linked", "waiting": "frontier"}
_STATES |= {"current": "current", "done": "finished"}
_MARKS = {"goal": "goal", "link": "back-link", "route": "answer"}
_NO_FRONTIER = (
    "No frontier was seen, so none is drawn. To be seen, it must be one list, deque or set that "
    "each word leaves when its neighbors are asked for, or the calls of a recursion."
)
_NO_ORDER = "a word waited twice, and the recording does not show which of the two left"
_BY_TURNS = "Each label is one more than that of the word being tried when it was added."
_CHECK_SECONDS = 2
_ROW_NAMES = 50
_EDGE = MARGIN + 6  # the goal's ring stands out from its box
_MIN_PANEL = 282
_MAX_FRONTIER_ROWS = 2


@plainly
def play(*runs: Playable, check: Invariant | None = None) -> Output:
    """Step through one run in detail, or several runs on one graph side by side.

    With a single run, `check` is asked about the frontier's labels at every step.
    """
    layout = _layout(runs)
    if len(runs) > 1:
        return in_step(runs, lambda run, moment: _compact(layout, runs, run, moment))
    (run,) = runs
    name = getattr(check, "__name__", "the check")
    verdicts: list[bool] = []
    if check and run.kind not in ("unseen", "mixed"):
        labels = [moment.labelled() for moment in run.moments]
        verdicts = Watch(check, _CHECK_SECONDS).run(lambda: list(map(bool, map(check, labels))))
    frames = []
    for at, moment in enumerate(run.moments):
        frames.append(_detail(layout, run, moment, name, verdicts[at] if verdicts else None))
    note = _verdict(run, name, verdicts) if check else ""
    opening = verdicts.index(False) if False in verdicts else 0
    return Player(frames, opening, _legend(runs), note, _warning(run))


def _verdict(run: Playable, name: str, verdicts: Sequence[bool]) -> str:
    """Return what can be said of a check over the whole of a run."""
    if not verdicts:
        why = _NO_ORDER if run.kind == "mixed" else "no frontier was seen"
        return f"There is no verdict on {name}, since {why}."
    labels = "" if run.labels_count_links else f" {_BY_TURNS}"
    if False in verdicts:
        return f"✗ {name} FAILS, first at step {verdicts.index(False) + 1}.{labels}"
    if run.problem:
        return f"There is no verdict on {name}, since not all of the search is drawn."
    return f"✓ {name} holds at all {len(verdicts)} steps.{labels}"


def _warning(run: Playable) -> str:
    return f"{run.problem} {_NO_FRONTIER if run.kind == 'unseen' else ''}".strip()


def _layout(runs: Sequence[Playable]) -> Layout:
    """Return the layout of the runs' graph. Raises KitError unless they are all of that graph."""
    if not runs or not all(isinstance(run, Playable) for run in runs):
        raise KitError("to draw a search, give what draw.record or draw.search returns")
    layouts = [Layout(run.graph, runs[0].start) for run in runs]
    if any(layout.edges != layouts[0].edges for layout in layouts):
        raise KitError("these searches are of different graphs: record each of them again")
    return layouts[0]


def _legend(runs: Sequence[Playable]) -> list[tuple[str, str]]:
    """Return the styles that a player of these runs needs, with what each means."""
    states = dict(_STATES)
    if any(run.kind == "unseen" for run in runs):
        states["unseen"] = "not seen to be reached"
    if not any(m.state(word) == "reached" for run in runs for m in run.moments for word in m.links):
        del states["reached"]
    return list((states | _MARKS).items())


@plainly
def outcome(*runs: Playable, tolls: Tolls | None = None) -> Output:
    """Show how each run ended: its back-links and its answer, with its cost if there are tolls."""
    layout, costs = _layout(runs), tolls or {}
    pictures, said = [], []
    for run in runs:
        end = _settled(run.moments[-1])
        if costs and end.path:
            cost = sum(costs.get((a, b), costs.get((b, a), 1)) for a, b in pairwise(end.path))
            end = replace(end, action=f"{end.action}, cost {cost}")
        pictures.append(_compact(layout, [], run, end, costs))
        said.append(f"{run.title}: {end.action}.")
    legend = [_legend(runs)[0], ("done", "reached"), *_MARKS.items()]
    return Player([Frame(pictures, " ".join(said))], legend=legend, warning=_warnings(runs))


def _settled(moment: Moment) -> Moment:
    """Return a moment in which all the words that were reached look alike."""
    return replace(moment, frontier=(), labels=(), done=moment.reached())


def read_back(run: Playable, goal: str) -> Playable:
    """Return a run that follows a finished one's back-links from a word to the start."""
    last = _settled(run.moments[-1])
    goal = goal if goal in last.links else str(goal).strip().lower()
    route = last.route_to(goal, run.start)[::-1]
    if route[-1] != run.start:
        raise SearchStopped(f"No back-links lead from “{goal[:40]}” to {run.start}.")
    moments = [replace(last, current=goal, path=(), note=f"Begin at the goal, {goal}.")]
    for count, (word, parent) in enumerate(pairwise(route), start=2):
        note = f"{word} links back to {parent}. So far: {', '.join(route[:count])}."
        path = tuple(route[:count][::-1])
        moments.append(replace(last, current=parent, changed=word, path=path, note=note))
    why = "links to itself" if last.links.get(run.start) == run.start else "is the start"
    note = f"{run.start} {why}, so stop. Turned round: {' → '.join(route[::-1])}."
    moments.append(replace(last, changed=run.start, path=tuple(route[::-1]), note=note))
    return replace(run, goal=goal, path=route[::-1], reading=tuple(moments))


def still_picture(graph: Drawable, start: str, goal: str, with_links: bool) -> Sketch:
    """Draw a graph in rows by distance: plain, or with the back-links of a right search."""
    moment = Moment(done=frozenset(graph.words))
    if with_links:
        moment = _settled(right_search(graph, start, goal).moments[-1])
    return _in_rows(Layout(graph, start), goal, moment)


def _in_rows(layout: Layout, goal: str, moment: Moment, least_height: float = 0) -> Sketch:
    """Draw the graph, with each row's distance from the start beside it."""
    height = max(HEADING + layout.height + _EDGE, least_height)
    sketch = Sketch(_ROW_NAMES + layout.width + _EDGE, height)
    panels.draw_row_names(sketch, (_ROW_NAMES / 2, HEADING), layout)
    panels.draw_graph(sketch, (_ROW_NAMES, HEADING), layout, goal, moment)
    return sketch


def in_step(runs: Sequence[Playable], panel: Callable[[Playable, Moment], Sketch]) -> Player:
    """Return a player with one panel for each run. A run that ends stays at its last moment."""
    frames = []
    for step in range(max(len(run.moments) for run in runs)):
        now = [(run, run.moments[min(step, len(run.moments) - 1)]) for run in runs]
        said = (f"{run.title}: {moment.action}." for run, moment in now)
        frames.append(Frame([panel(*pair) for pair in now], " ".join(said)))
    return Player(frames, legend=_legend(runs), warning=_warnings(runs))


def _warnings(runs: Sequence[Playable]) -> str:
    return " ".join(f"{run.title}: {_warning(run)}" for run in runs if _warning(run))


def titled(width: float, height: float, run: Playable, moment: Moment) -> Sketch:
    """Return a panel with the run's name and latest action, and this much room below them."""
    sketch = Sketch(max(width, _MIN_PANEL) + 2 * _EDGE, TITLE_HEIGHT + height + _EDGE)
    sketch.text((sketch.width / 2, MARGIN + 6), run.title, "bold")
    sketch.text((sketch.width / 2, MARGIN + 29), moment.action)
    return sketch


def _frontier_grid(layout: Layout, runs: Sequence[Playable], width: int) -> tuple[int, int]:
    """Return the columns that fit the width, and the rows to give to the runs' waiting words."""
    columns = (width + FRONTIER_GAP) // (layout.chip + FRONTIER_GAP)
    peak = max((len(moment.frontier) for run in runs for moment in run.moments), default=0)
    return columns, min(ceil(peak / columns), _MAX_FRONTIER_ROWS)


def _detail(layout: Layout, run: Playable, moment: Moment, check: str, holds: bool | None) -> Frame:
    """Return a frame of one run: the graph, and beside it the waiting words and the back-links."""
    width = max(2 * panels.link_width(layout), 5 * (layout.chip + FRONTIER_GAP))
    grid = _frontier_grid(layout, [run], width)
    _, rows = grid
    labelled = holds is not None
    verdict_height = 36 if labelled else 0
    links_top = MARGIN + HEADING + rows * panels.frontier_pitch(labelled) + verdict_height + 8
    link_rows = ceil(max(len(each.links) for each in run.moments) / 2)
    graph = _in_rows(layout, run.goal, moment, links_top + HEADING + link_rows * LINK_PITCH)
    side = Sketch(width + 2 * MARGIN, graph.height)
    if rows or run.kind == "unseen":
        panels.draw_frontier(side, (MARGIN, MARGIN), layout, run.kind, moment, grid, labelled)
    panels.draw_links(side, (MARGIN, links_top), layout, moment, link_rows)
    if labelled:
        verdict, style = ("✓ holds", "") if holds else ("✗ FAILS", " fails")
        side.text((MARGIN, links_top - 26), f"{check}: {verdict}", f"bold left{style}")
    return Frame([graph, side], moment.note)


def _compact(
    layout: Layout,
    runs: Sequence[Playable],
    run: Playable,
    moment: Moment,
    tolls: Tolls | None = None,
) -> Sketch:
    """Return a panel for a run: the graph, and below it room for the waiting words of `runs`."""
    width = max(layout.width + (100 if tolls else 0), _MIN_PANEL)
    grid = _frontier_grid(layout, runs, width)
    _, rows = grid
    grid_height = HEADING + rows * panels.frontier_pitch(False) if rows else 0
    sketch = titled(width, layout.height + grid_height, run, moment)
    corner = ((sketch.width - layout.width) / 2, TITLE_HEIGHT)
    panels.draw_graph(sketch, corner, layout, run.goal, moment)
    panels.draw_tolls(sketch, corner, layout, tolls or {})
    if rows:
        below = (_EDGE, TITLE_HEIGHT + layout.height + 12)
        panels.draw_frontier(sketch, below, layout, run.kind, moment, grid, False)
    return sketch
