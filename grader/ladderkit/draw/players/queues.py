"""Play operations on a circular queue: wrapping, doubling and copying."""

from collections.abc import Iterator
from typing import NamedTuple

from ladderkit.draw.experiments.ring import Ring, doubled
from ladderkit.draw.primitives import arrays
from ladderkit.draw.primitives.arrays import RADIUS, SLOT_GAP
from ladderkit.draw.primitives.outputs import Frame, Output, Player, plainly
from ladderkit.draw.primitives.sketch import LETTER_WIDTH, MARGIN, Sketch, chip_width
from ladderkit.draw.wordlists import blocked
from ladderkit.errors import KitError
from ladderkit.words.lists import checked_word

MAX_SLOTS = 16
MAX_CIRCLE_SLOTS = 8
MAX_LETTERS = 6
MAX_OPERATIONS = 40
_CIRCLE_ROOM = 5 * RADIUS  # boxes any wider than this in all would touch


class QueueView(NamedTuple):
    """What one frame of the queue's player shows."""

    ring: Ring
    caption: str
    written: int | None = None  # the slot that has just been written
    old: Ring | None = None  # while growing, the array that is being copied
    source: int | None = None  # and its slot that is being copied


def parse(script: str) -> list[str]:
    """Return a script's operations: for `add ant, remove`, the list `["ant", ""]`.

    Raises KitError for any other operation, for a word that cannot be shown, or for too many.
    """
    items = []
    for operation in filter(str.strip, str(script).replace("\n", ",").split(",")):
        match operation.lower().split():
            case ["remove"]:
                items.append("")
            case ["add", word] if len(word) <= MAX_LETTERS and word not in blocked():
                items.append(checked_word(word))
            case ["add", _]:
                raise KitError(f"choose another word, of at most {MAX_LETTERS} letters")
            case _:
                raise KitError(f"write “add WORD” or “remove”, not “{operation.strip()[:40]}”")
    if len(items) > MAX_OPERATIONS:
        raise KitError(f"the player has room for {MAX_OPERATIONS} operations")
    return items


def after(script: str, capacity: int = 4, unwrap: bool = True) -> Ring:
    """Return the queue that a script leaves."""
    *_, last = _scenes(_empty(capacity), parse(script), unwrap)
    return last.ring


def _empty(capacity: int) -> Ring:
    if not (isinstance(capacity, int) and 1 <= capacity <= MAX_SLOTS):
        raise KitError(f"the capacity is a whole number from 1 to {MAX_SLOTS}")
    return Ring([""] * capacity)


def _scenes(ring: Ring, items: list[str], unwrap: bool) -> Iterator[QueueView]:
    """Yield the queue as it begins, and then a scene for each operation and each step of growth."""
    ring = ring.copied()
    yield QueueView(ring.copied(), "The queue to begin with.")
    for item in items:
        if item and ring.full:
            growing = list(_growing(ring, item, unwrap))
            yield from growing
            ring = growing[-1].ring.copied()
        caption, written = _apply(ring, item)
        yield QueueView(ring.copied(), caption, written)


def _apply(ring: Ring, item: str) -> tuple[str, int | None]:
    """Add the item, or remove one if it is "". Return a caption and the slot that was written."""
    if item:
        slot = ring.back
        ring.put(item)
        wraps = ", wrapping round from the end" if slot == 0 and ring.length > 1 else ""
        return f"add {item}: write slot {slot}{wraps}.", slot
    if not ring.length:
        return "remove: the queue is empty, so this raises IndexError.", None
    leaving = ring.slots[ring.front] or "None"
    ring.drop()
    return f"remove: {leaving} leaves, and the front is now slot {ring.front}. No item moves.", None


def _growing(ring: Ring, item: str, unwrap: bool) -> Iterator[QueueView]:
    """Yield the scenes in which a full queue grows to make room for an item."""
    capacity = doubled(len(ring.slots))
    if capacity > MAX_SLOTS:
        raise KitError(f"that needs {capacity} slots, and the picture has room for {MAX_SLOTS}")
    grown, partial = ring.grown(capacity, unwrap), Ring([""] * capacity)
    caption = f"add {item}: the array is full, so make one of {capacity} slots."
    yield QueueView(partial.copied(), caption, old=ring)
    if unwrap:
        moves = list(zip(ring.live(), grown.live(), strict=True))
    else:
        moves = [(slot, slot) for slot in range(ring.length)]
    for source, target in moves:
        partial.slots[target] = ring.slots[source]
        partial.length += 1
        caption = f"Copy {ring.slots[source] or 'None'} from slot {source} to slot {target}."
        yield QueueView(partial.copied(), caption, target, ring, source)
    yield QueueView(grown, f"Let the old array go. The front is slot {grown.front}.")


@plainly
def play_queue(script: str, capacity: int = 4, before: str = "", unwrap: bool = True) -> Output:
    """Step through a script such as `add ant, add bee, remove`, once `before` has been run."""
    scenes = list(_scenes(after(before, capacity), parse(script), unwrap))
    letters = max(3, *(len(item) for scene in scenes for item in scene.ring.slots))
    slots = len(scenes[-1].ring.slots)
    fits = 1 < slots <= MAX_CIRCLE_SLOTS and slots * chip_width(letters) <= _CIRCLE_ROOM
    circle = fits and not any(scene.old for scene in scenes)
    width = _row_width(letters, [scene.ring for scene in scenes if not scene.old])
    frames = [_frame(scene, chip_width(letters), width, circle) for scene in scenes]
    return Player(frames, legend=arrays.LEGEND)


def _row_width(letters: int, rings: list[Ring]) -> int:
    """Return a width with room for the slots, and for the line that reads them out."""
    slots = max(len(ring.slots) for ring in rings) * (chip_width(letters) + SLOT_GAP)
    reading = max(len(f"reads: {arrays.reading(ring)}") for ring in rings) * LETTER_WIDTH
    return max(slots, reading + 4, 320)


def _frame(scene: QueueView, chip: int, width: int, circle: bool) -> Frame:
    sketch = Sketch(2 * MARGIN + width, 290 if circle else 250)
    top = (MARGIN, 76)
    if scene.old:
        below = (MARGIN, top[1] + 110)
        sketch.text((MARGIN, MARGIN + 8), f"old array: front {scene.old.front}", "bold left")
        arrays.draw_row(sketch, top, chip, [scene.old])
        arrays.draw_row(sketch, below, chip, [scene.ring], scene.written, numbers_below=True)
        if scene.source is not None and scene.written is not None:
            x1, y1 = arrays.slot_centre(top, chip, scene.source)
            x2, y2 = arrays.slot_centre(below, chip, scene.written)
            sketch.line((x1, y1 + 21), (x2, y2 - 22), style="link")
    else:
        arrays.draw_row(sketch, top, chip, [scene.ring], scene.written)
        arrays.draw_pointers(sketch, top, chip, scene.ring)
        sketch.text((MARGIN, top[1] + 116), arrays.summary(scene.ring), "left")
        sketch.text((MARGIN, top[1] + 148), f"reads: {arrays.reading(scene.ring)}", "word left")
    if not circle:
        return Frame([sketch], scene.caption)
    ring = Sketch(2 * RADIUS + chip + 56, sketch.height)
    arrays.draw_circle(ring, (ring.width / 2, ring.height / 2), chip, scene.ring, scene.written)
    return Frame([sketch, ring], scene.caption)


@plainly
def play_copy(before: str, *turns: tuple[str, str], shared: bool, capacity: int = 4) -> Output:
    """Copy queue a to b, then take turns such as `("b", "add cat")`. Nothing may grow."""
    rings = {"a": after(before, capacity)}
    rings["b"] = rings["a"].copied(shared)
    operations = [(name, item) for name, script in turns for item in parse(script)]
    letters = max(3, *map(len, rings["a"].slots), *(len(item) for _, item in operations))
    caption = "b is a copy of a, " + ("sharing its array." if shared else "with its own array.")
    frames = [Frame([_two_queues(rings, letters, "", None)], caption)]
    for name, item in operations:
        if name not in rings:
            raise KitError(f"the queues are a and b, not {name!r}")
        if item and rings[name].full:
            raise KitError(f"queue {name} is full: give it a larger capacity")
        caption, written = _apply(rings[name], item)
        frames.append(Frame([_two_queues(rings, letters, name, written)], f"On {name}, {caption}"))
    return Player(frames, legend=arrays.LEGEND)


def _two_queues(rings: dict[str, Ring], letters: int, writer: str, written: int | None) -> Sketch:
    """Draw each queue as a card, with an arrow to its array."""
    chip, slots = chip_width(letters), len(rings["a"].slots)
    fullest = Ring(["x" * letters] * slots, length=slots)
    card = _row_width(letters, [fullest]) + 20
    sketch = Sketch(card + 2 * MARGIN, 380)
    left, stem = MARGIN + 10, MARGIN + 10 + chip + SLOT_GAP / 2
    shared = rings["a"].slots is rings["b"].slots
    # The arrays lie between the cards, so `way` is down (1) from the first and up from the second.
    for (name, ring), y, way in zip(rings.items(), (52, 328), (1, -1), strict=True):
        sketch.box((sketch.width / 2, y), card, 88, "")
        sketch.text((left, y - 26), f"queue {name}", "bold left")
        sketch.text((left, y - 1), arrays.summary(ring), "left")
        sketch.text((left, y + 26), f"reads: {arrays.reading(ring)}", "word left")
        row = 190 if shared else 190 - 32 * way
        sketch.line((stem, y + 44 * way), (stem, row - 22 * way), style="link")
        if not shared:
            mine = written if name == writer else None
            arrays.draw_row(sketch, (left, row), chip, [ring], mine, numbers_below=way < 0)
    if shared:
        arrays.draw_row(sketch, (left, 190), chip, list(rings.values()), written)
    return sketch
