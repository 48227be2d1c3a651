"""Draws the three parts of a search's picture: the graph, the frontier and the back-links."""

from collections.abc import Mapping
from itertools import pairwise

from ladderkit.draw.primitives.layout import ROW_PITCH, Layout
from ladderkit.draw.primitives.moments import Kind, Moment
from ladderkit.draw.primitives.sketch import CHIP_HEIGHT, LETTER_WIDTH, Point, Sketch

Tolls = Mapping[tuple[str, str], int]

HEADING = 30
LINK_PITCH = 28
FRONTIER_GAP = 8
LABEL_HEIGHT = 24
_FRONTIERS: dict[Kind, str] = {
    "queue": "Queue, front first",
    "stack": "Stack, top last",
    "dfs": "Path so far, newest last",
    "other": "Frontier, oldest first",
    "mixed": "Frontier, in no known order",
    "unseen": "No frontier was seen",
}


def draw_graph(sketch: Sketch, corner: Point, layout: Layout, goal: str, moment: Moment) -> None:
    """Draw every word and edge, with back-links as arrows and the answer as thick arrows."""
    answer = set(pairwise(moment.path[::-1]))
    pairs = [*moment.links.items(), *pairwise(moment.path[::-1])]
    arrows = [(a, b) for a, b in dict.fromkeys(pairs) if a != b and {a, b} <= layout.places.keys()]
    lines = [(e, "") for e in layout.edges if e not in arrows and e[::-1] not in arrows]
    lines += [(arrow, "route" if arrow in answer else "link") for arrow in arrows]
    for ends, style in sorted(lines, key=lambda line: line[1]):
        sketch.line(*(_shift(point, corner) for point in layout.line(*ends)), style=style)
    for word, place in layout.places.items():
        sketch.chip(_shift(place, corner), word, layout.chip, moment.state(word))
        if word == goal:
            sketch.box(_shift(place, corner), layout.chip + 10, CHIP_HEIGHT + 10, "goal")


def _shift(point: Point, by: Point) -> Point:
    return point[0] + by[0], point[1] + by[1]


def draw_tolls(sketch: Sketch, corner: Point, layout: Layout, tolls: Tolls) -> None:
    """Write the cost of each edge that has a toll beside its middle."""
    by_edge = {(min(ends), max(ends)): cost for ends, cost in tolls.items()}
    for ends, cost in by_edge.items():
        if ends in layout.edges:
            (x1, y1), *_, (x2, y2) = layout.line(*ends)
            middle = _shift(((x1 + x2) / 2 + 12, (y1 + y2) / 2), corner)
            sketch.text(middle, f"costs {cost}", "bold left")


def draw_row_names(sketch: Sketch, corner: Point, layout: Layout) -> None:
    """Write beside each row how many steps it is from the start."""
    sketch.text(_shift((0, -14), corner), "steps", "small")
    for row in range(len(layout.rows)):
        name = str(row) if row <= layout.depth else "∞"
        sketch.text(_shift((0, CHIP_HEIGHT / 2 + row * ROW_PITCH), corner), name, "small")


def frontier_pitch(labelled: bool) -> int:
    """Return the distance from one row of waiting words to the next."""
    return CHIP_HEIGHT + FRONTIER_GAP + (LABEL_HEIGHT if labelled else 0)


def draw_frontier(
    sketch: Sketch,
    corner: Point,
    layout: Layout,
    kind: Kind,
    moment: Moment,
    grid: tuple[int, int],
    labelled: bool,
) -> None:
    """Draw the frontier in a grid of (columns, rows), each word over its label if `labelled`."""
    columns, rows = grid
    sketch.text(_shift((0, 10), corner), _FRONTIERS[kind], "bold left")
    if not moment.frontier and kind != "unseen":
        sketch.text(_shift((0, HEADING + CHIP_HEIGHT / 2), corner), "empty", "small left")
    for at, word in enumerate(moment.frontier):
        row, column = divmod(at, columns)
        x = corner[0] + layout.chip / 2 + column * (layout.chip + FRONTIER_GAP)
        y = corner[1] + HEADING + CHIP_HEIGHT / 2 + row * frontier_pitch(labelled)
        if at == columns * rows - 1 and len(moment.frontier) > at + 1:
            sketch.text((x, y), f"+{len(moment.frontier) - at}", "bold")
            break
        shown = word if len(word) <= layout.letters + 1 else word[: layout.letters] + "…"
        sketch.chip((x, y), shown, layout.chip, "waiting")
        if labelled:
            sketch.text((x, y + CHIP_HEIGHT - 2), str(moment.labels[at]), "bold")


def link_width(layout: Layout) -> int:
    """Return the width of one column of back-links."""
    return (2 * layout.letters + 3) * LETTER_WIDTH + 32


def draw_links(sketch: Sketch, corner: Point, layout: Layout, moment: Moment, rows: int) -> None:
    """List the back-links in the order they were made, with a box round the one just written."""
    sketch.text(
        _shift((0, 10), corner), "Back-links" if rows else "No back-links were seen", "bold left"
    )
    for at, (word, parent) in enumerate(moment.links.items()):
        column, row = divmod(at, rows)
        width = link_width(layout) - 16
        middle = _shift((width / 2 + column * link_width(layout), 42 + row * LINK_PITCH), corner)
        if word == moment.changed:
            sketch.box(middle, width, LINK_PITCH, "")
        sketch.text(_shift((-16, 0), middle), word, "word right")
        sketch.text(middle, "→", "word")
        sketch.text(_shift((16, 0), middle), parent, "word left")
