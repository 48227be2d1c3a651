"""Show a path as a chain of words, with the letter that each step brings in underlined."""

import reprlib
from collections import deque
from collections.abc import Container, Sequence
from dataclasses import dataclass
from html import escape

from ladderkit.draw.primitives.outputs import Message, Output
from ladderkit.draw.wordlists import blocked
from ladderkit.text import counted, first_difference

MAX_SHOWN = 48
_AT_EACH_END = 6  # of a longer path
_RUNG = "display: inline-block; vertical-align: top; text-align: center; margin: 4px 0"
_WORD = "display: block; padding: 3px 8px; border-radius: 5px; border: 1px {} gray"
_TYPE = "font-family: Menlo, Consolas, monospace; font-size: 20px; line-height: 1.3"


@dataclass(frozen=True, repr=False)
class Chain(Output):
    """A path shown as boxed words. It is text and not a picture, so that it wraps to any width."""

    path: Sequence[str]
    caption: str
    listed: Container[str] | None  # if given, a string that is not in it has a dashed box

    def html(self) -> str:
        rungs = list(map(self._rung, range(len(self.path))))
        if len(rungs) > MAX_SHOWN:
            gap = f'<span style="{_RUNG}; padding: 4px">…</span>'
            rungs[_AT_EACH_END:-_AT_EACH_END] = [gap]
        arrow = f'<span style="{_RUNG}; padding: 4px">→</span>'
        return f'{Message(self.caption).html()}<div style="{_TYPE}">{arrow.join(rungs)}</div>'

    def _rung(self, step: int) -> str:
        """Return HTML for one word over its step's number. A blocked word is shown as dots."""
        word, before = self.path[step], self.path[step - 1]
        letters = [escape("•" if word in blocked() else letter) for letter in word]
        if step and len(word) >= len(before) and word != before:
            at = first_difference(before, word)
            letters[at] = f"<b><u>{letters[at]}</u></b>"
        box = _WORD.format("solid" if self.listed is None or word in self.listed else "dashed")
        number = f'<span style="font-size: 15px">{step:,}</span>'
        return f'<span style="{_RUNG}"><span style="{box}">{"".join(letters)}</span>{number}</span>'

    def __repr__(self) -> str:
        return self.caption


def chain(
    path: Sequence[str] | None, caption: str = "", listed: Container[str] | None = None
) -> Output:
    """Show a path with numbered steps. With `listed`, an unlisted string has a dashed box."""
    if not path:
        return Message("The search gave no path.")
    if not isinstance(path, list | tuple | deque) or not all(isinstance(w, str) for w in path):
        return Message(f"The search gave {reprlib.repr(path)}, which is not a list of words.")
    words = f", {counted(len(path), 'word')}" if listed is None else ""
    return Chain(path, f"{caption} {counted(len(path) - 1, 'step')}{words}.".strip(), listed)
