"""Play a search from one end against a search from both, a layer at a time."""

from ladderkit.draw.experiments.looks import Round, rounds
from ladderkit.draw.primitives.outputs import Frame, Message, Output, Player, plainly
from ladderkit.draw.primitives.sketch import MARGIN, Sketch
from ladderkit.draw.wordlists import joined_pair
from ladderkit.text import counted
from ladderkit.words.graph import LadderGraph

_WIDTH = 400
_NAMES = 76
_LONGEST = 260
_LEGEND = (("done", "a layer expanded earlier"), ("waiting", "the layer just expanded"))


@plainly
def play_both_ends(graph: LadderGraph, start: str, goal: str) -> Output:
    """Play both searches, with a bar for each layer as long as its number of expanded words."""
    start, goal = joined_pair(graph, start, goal)
    if start == goal:
        return Message("The start is the goal, so there is nothing to search.")
    searches = {
        "From the start": rounds(graph, start, goal),
        "From both ends": rounds(graph, start, goal, both_ends=True),
    }
    steps = len(searches["From the start"])
    frames = [_frame(searches, (start, goal), steps, done) for done in range(1, steps + 1)]
    return Player(frames, legend=_LEGEND)


def _frame(searches: dict[str, list[Round]], ends: tuple[str, str], steps: int, done: int) -> Frame:
    """Return the frame that shows each search after `done` of its `steps` layers."""
    pitch = max(19, min(34, 340 // (steps + 1)))
    most = max(layer.words for layers in searches.values() for layer in layers)
    rows = [48 + place * pitch for place in range(steps + 1)]
    panels, captions = [], []
    for title, layers in searches.items():
        sketch = Sketch(_WIDTH, rows[-1] + 20)
        panels.append(sketch)
        total = counted(sum(layer.words for layer in layers[:done]), "word")
        sketch.text((MARGIN, MARGIN + 8), f"{title}: {total} expanded", "bold left")
        for y, name in zip(rows, [ends[0], *map(str, range(1, steps)), ends[1]], strict=True):
            sketch.text((_NAMES - 10, y), name, "small right")
        for turn, layer in enumerate(layers[:done], start=1):
            y = rows[layer.depth if layer.from_start else steps - layer.depth]
            length = max(3, _LONGEST * layer.words // most)
            style = "waiting" if turn == done else "done"
            sketch.box((_NAMES + length / 2, y), length, pitch - 7, style)
            sketch.text((_NAMES + length + 8, y), str(layer.words), "small left")
        last = layers[done - 1]
        origin = ends[0] if last.from_start else ends[1]
        away = f"{counted(last.depth, 'step')} from {origin}"
        captions.append(f"{title}: expand {counted(last.words, 'word')}, {away}.")
    return Frame(panels, " ".join(captions))
