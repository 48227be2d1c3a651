"""Draw a circular queue's array, as a row of slots and as a circle."""

from math import cos, sin, tau

from ladderkit.draw.experiments.ring import Ring
from ladderkit.draw.primitives.sketch import CHIP_HEIGHT, Point, Sketch

LEGEND = (
    ("unseen", "never used"),
    ("waiting", "in the queue"),
    ("current", "just written"),
    ("done", "left behind"),
)
RADIUS = 104
SLOT_GAP = 3


def slot_centre(corner: Point, chip: int, slot: int) -> Point:
    """Return the centre of a slot, in a row that begins at `corner` and has boxes `chip` wide."""
    return corner[0] + chip / 2 + slot * (chip + SLOT_GAP), corner[1]


def _style(rings: list[Ring], slot: int, written: int | None) -> str:
    if slot == written:
        return "current"
    if any(slot in ring.live() for ring in rings):
        return "waiting"
    return "done" if rings[0].slots[slot] else "unseen"


def draw_row(
    sketch: Sketch,
    corner: Point,
    chip: int,
    rings: list[Ring],
    written: int | None = None,
    numbers_below: bool = False,
) -> None:
    """Draw the numbered slots of an array that one or more queues use."""
    for slot, item in enumerate(rings[0].slots):
        x, y = slot_centre(corner, chip, slot)
        sketch.chip((x, y), item, chip, _style(rings, slot, written))
        sketch.text((x, y + (32 if numbers_below else -32)), str(slot), "small")


def draw_pointers(sketch: Sketch, corner: Point, chip: int, ring: Ring) -> None:
    """Draw arrows below a row, to show where the front is and where the next item will go."""
    names: dict[int, list[str]] = {ring.front: ["front"]}
    if not ring.full:
        names.setdefault(ring.back, []).append("next")
    for slot, here in names.items():
        x, y = slot_centre(corner, chip, slot)
        sketch.line((x, y + 46), (x, y + CHIP_HEIGHT / 2 + 4), style="link")
        for line, name in enumerate(here):
            sketch.text((x, y + 58 + 22 * line), name, "bold")


def draw_circle(sketch: Sketch, centre: Point, chip: int, ring: Ring, written: int | None) -> None:
    """Draw the slots in a circle, with the last beside the first."""

    def around(slot: float, radius: float) -> Point:
        angle = tau * slot / len(ring.slots)
        return centre[0] + radius * sin(angle), centre[1] - radius * cos(angle)

    pieces = 12
    for piece in range(pieces):
        first, middle, last = ((piece + part) * len(ring.slots) / pieces for part in (0, 0.5, 1))
        bend = around(middle, RADIUS / cos(tau / pieces / 2))
        sketch.line(around(first, RADIUS), bend, around(last, RADIUS), style="")
    for slot, item in enumerate(ring.slots):
        x, y = around(slot, RADIUS)
        sketch.chip((x, y), item, chip, _style([ring], slot, written))
        dx, dy = x - centre[0], y - centre[1]
        # Just outside the box, on the line from the centre.
        reach = 1 / max(abs(dx) / (chip / 2 + 14), abs(dy) / (CHIP_HEIGHT / 2 + 14))
        sketch.text((x + dx * reach, y + dy * reach), str(slot), "small")
    sketch.text(centre, "front", "bold")
    sketch.line(around(ring.front, 28), around(ring.front, RADIUS - chip / 2 - 10), style="link")


def summary(ring: Ring) -> str:
    """Return a line that gives the queue's front, length and capacity."""
    return f"front {ring.front}, length {ring.length}, capacity {len(ring.slots)}"


def reading(ring: Ring) -> str:
    """Return, as one line, the items that emptying the queue would give."""
    return " ".join(item or "None" for item in ring.items()) or "(nothing)"
