"""Draw a path as a chain of words, with the letter that each step brings in underlined."""

from collections.abc import Container, Sequence
from math import ceil

from ladderkit.draw.primitives.canvas import LETTER_WIDTH, MARGIN, Canvas, chip_width
from ladderkit.draw.primitives.outputs import Frame, Message, Output, Player
from ladderkit.draw.wordlists import blocked
from ladderkit.text import counted, first_difference

MAX_SHOWN = 48
_WIDTH = 900
_ARROW = 30
_PITCH = 70


def chain(
    path: Sequence[str] | None, caption: str = "", listed: Container[str] | None = None
) -> Output:
    """A numbered path. With `listed`, a string that is not in it gets a dashed box."""
    if not path:
        return Message("There is no path.")
    chip = chip_width(max(map(len, path)))
    columns = max(1, (_WIDTH - 2 * MARGIN) // (chip + _ARROW))
    steps = list(range(len(path)))
    if len(path) > MAX_SHOWN:
        steps = [*steps[: columns - 1], -1, *steps[-columns:]]
    canvas = Canvas(
        min(columns, len(steps)) * (chip + _ARROW) + 2 * MARGIN,
        ceil(len(steps) / columns) * _PITCH + MARGIN,
    )
    for at, step in enumerate(steps):
        row, column = divmod(at, columns)
        x, y = MARGIN + chip / 2 + column * (chip + _ARROW), MARGIN + 17 + row * _PITCH
        if step < 0:
            canvas.text((x, y), "…", "bold")
            continue
        word = path[step]
        hidden = word in blocked()
        style = "done" if listed is None or word in listed else "unseen"
        canvas.chip((x, y), "•" * len(word) if hidden else word, chip, style)
        canvas.text((x, y + 30), f"{step:,}", "small")
        if step and len(word) >= len(path[step - 1]):
            left = x + (first_difference(path[step - 1], word) - len(word) / 2) * LETTER_WIDTH
            canvas.line((left, y + 13), (left + LETTER_WIDTH, y + 13), style="mark")
        if step < len(path) - 1:
            canvas.text((x + (chip + _ARROW) / 2, y), "→", "word")
    words = f", {counted(len(path), 'word')}" if listed is None else ""
    return Player([Frame(canvas, f"{caption} {counted(len(path) - 1, 'step')}{words}.".strip())])
