"""What a cell can show: a step player, a table, a plain message, or several of them."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import NamedTuple, ParamSpec

from ladderkit.draw.primitives.canvas import Canvas
from ladderkit.draw.primitives.markup import asset, element
from ladderkit.errors import KitError

Arguments = ParamSpec("Arguments")

_NO_MATHS = "tex2jax_ignore mathjax_ignore"
_SHRINKS = "max-width: 100%; height: auto"


class Output:
    """Something that Jupyter can display. `repr` gives its content as plain text."""

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        for part in self.parts():
            publish_display_data(part.bundle())  # type: ignore[no-untyped-call]

    def parts(self) -> "Sequence[Output]":
        return [self]

    def bundle(self) -> dict[str, str]:
        return {"text/html": self.html(), "text/plain": repr(self)}

    def html(self) -> str:
        raise NotImplementedError


class Frame(NamedTuple):
    picture: Canvas
    caption: str


@dataclass(frozen=True, repr=False)
class Player(Output):
    """Frames behind a slider. Where scripts may not run, they all show, one below another."""

    frames: Sequence[Frame]
    opening: int = 0  # the frame that shows first

    def html(self) -> str:
        steps = len(self.frames) > 1
        parts = [f'<div class="ladderkit-player {_NO_MATHS}" data-opening="{self.opening + 1}">']
        for picture, caption in self.frames:
            size = {"width": picture.width, "height": picture.height, "style": _SHRINKS}
            image = element("img", src=picture.uri(), alt=caption, **size)
            text = element("p", caption or " ", style="font-size: 18px; margin: 4px 0 8px")
            parts.append(
                f'<div class="ladderkit-frame">{image + text if steps else text + image}</div>'
            )
        script = f"<style>{asset('player.css')}</style><script>{asset('player.js')}</script>"
        return "\n".join([*parts, "</div>", script if steps else ""])

    def __repr__(self) -> str:
        return "\n".join(frame.caption for frame in self.frames)


@dataclass(frozen=True, repr=False)
class Table(Output):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]

    def _cells(self) -> list[list[str]]:
        return [[f"{x:,}" if isinstance(x, int) else str(x) for x in row] for row in self.rows]

    def html(self) -> str:
        columns = zip(*self.rows, strict=True)
        numeric = [all(isinstance(x, int | float) for x in column) for column in columns]
        sides = [f"text-align: {'right' if is_number else 'left'}" for is_number in numeric]

        def row(tag: str, cells: Sequence[str]) -> str:
            styled = itertools.zip_longest(cells, sides, fillvalue="")
            return f"<tr>{''.join(element(tag, text or ' ', style=s) for text, s in styled)}</tr>"

        body = "\n".join(row("td", cells) for cells in self._cells())
        opening = f'<table class="{_NO_MATHS}" style="font-size: 18px; margin-left: 0">'
        return f"{opening}<thead>{row('th', self.headings)}</thead><tbody>{body}</tbody></table>"

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in [self.headings, *self._cells()])


@dataclass(frozen=True, repr=False)
class Message(Output):
    text: str
    quoted: str = ""  # shown below the text, with its lines kept

    def html(self) -> str:
        text = element("p", self.text or " ", style="font-size: 18px; margin: 4px 0")
        quoted = element("pre", self.quoted) if self.quoted else ""
        return f'<div class="{_NO_MATHS}">{text}{quoted}</div>'

    def __repr__(self) -> str:
        return f"{self.text}\n{self.quoted}".rstrip()


class Several(Output):
    def __init__(self, *outputs: Output) -> None:
        self._outputs = outputs

    def parts(self) -> Sequence[Output]:
        return [part for output in self._outputs for part in output.parts()]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._outputs))


def plainly(show: Callable[Arguments, Output]) -> Callable[Arguments, Output]:
    """Turn a KitError into a message, so that a slip in front of a class is no traceback."""

    @wraps(show)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Output:
        try:
            return show(*args, **kwargs)
        except KitError as error:
            text = str(error)
            return Message(f"{text[:1].upper()}{text[1:]}.")

    return guarded
