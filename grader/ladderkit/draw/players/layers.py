"""Play a search from one end against a search from both, a layer at a time."""

from ladderkit.draw.experiments.work import Round, rounds
from ladderkit.draw.primitives.canvas import MARGIN, Canvas
from ladderkit.draw.primitives.outputs import Frame, Message, Output, Player, plainly
from ladderkit.draw.wordlists import joined_pair
from ladderkit.text import counted
from ladderkit.words.graph import LadderGraph

_TALLEST = 130
_BAND = 226
_LEGEND = {"done": "a layer expanded earlier", "waiting": "the layer just expanded"}


@plainly
def play_both_ends(graph: LadderGraph, start: str, goal: str) -> Output:
    """A bar for each layer, as tall as the number of words that were expanded in it."""
    start, goal = joined_pair(graph, start, goal)
    if start == goal:
        return Message("The start is the goal, so there is nothing to search.")
    searches = {
        "From the start": rounds(graph, start, goal),
        "From both ends": rounds(graph, start, goal, both_ends=True),
    }
    steps = len(searches["From the start"])
    return Player([_frame(searches, (start, goal), steps, done) for done in range(1, steps + 1)])


def _frame(searches: dict[str, list[Round]], ends: tuple[str, str], steps: int, done: int) -> Frame:
    pitch = max(44, 760 // (steps + 1))
    canvas = Canvas(2 * MARGIN + 30 + (steps + 1) * pitch, len(searches) * _BAND + 50)
    most = max(layer.words for layers in searches.values() for layer in layers)
    centres = [MARGIN + 15 + (place + 0.5) * pitch for place in range(steps + 1)]
    captions = []
    for band, (title, layers) in enumerate(searches.items()):
        top = MARGIN + band * _BAND
        floor = top + _TALLEST + 48
        total = counted(sum(layer.words for layer in layers[:done]), "word")
        canvas.text((MARGIN, top + 8), f"{title}: {total} expanded", "bold left")
        canvas.line((MARGIN, floor), (canvas.width - MARGIN, floor), style="")
        for place, name in enumerate([ends[0], *map(str, range(1, steps)), ends[1]]):
            canvas.text((centres[place], floor + 18), name, "small" if name.isdigit() else "bold")
        for turn, layer in enumerate(layers[:done], start=1):
            x = centres[layer.depth if layer.from_start else steps - layer.depth]
            height = max(3, _TALLEST * layer.words // most)
            style = "waiting" if turn == done else "done"
            canvas.box((x, floor - height / 2), min(pitch - 10, 70), height, style)
            canvas.text((x, floor - height - 13), str(layer.words))
        last = layers[done - 1]
        origin = ends[0] if last.from_start else ends[1]
        away = f"{counted(last.depth, 'step')} from {origin}"
        captions.append(f"{title}: expand {counted(last.words, 'word')}, {away}.")
    canvas.legend(_LEGEND)
    return Frame(canvas, " ".join(captions))
