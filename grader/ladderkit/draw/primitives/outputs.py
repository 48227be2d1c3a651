"""Defines what a cell can show: a step player, a table, a plain message, or several of them."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import NamedTuple, ParamSpec

from ladderkit.draw.primitives.markup import asset, element
from ladderkit.draw.primitives.sketch import Sketch, swatch
from ladderkit.errors import KitError

Arguments = ParamSpec("Arguments")

_NO_MATHS = "tex2jax_ignore mathjax_ignore"  # or Jupyter would typeset text between dollar signs
# Styles are given in place as well as in player.css, which an untrusted notebook drops.
_SHRINKS = "max-width: 100%; height: auto"
_PROSE = "font-size: 18px; line-height: 1.35; margin: 4px 0"
_KEY = "display: inline-block; margin-right: 12px; font-size: 16px"


class Output:
    """Something that Jupyter can display. `repr` gives its content as plain text."""

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        for part in self.parts():
            publish_display_data(part.bundle())  # type: ignore[no-untyped-call]

    def parts(self) -> "Sequence[Output]":
        """Return the outputs to display, one below another."""
        return [self]

    def bundle(self) -> dict[str, str]:
        """Return the content by MIME type, as Jupyter takes it."""
        return {"text/html": self.html(), "text/plain": repr(self)}

    def html(self) -> str:
        """Return the content as HTML."""
        raise NotImplementedError


class Frame(NamedTuple):
    """One step of a player: its pictures and their caption."""

    panels: Sequence[Sketch]  # side by side where they fit, and otherwise stacked
    caption: str

    def html(self) -> str:
        """Return the caption and the pictures as HTML."""
        images = (
            element(
                "img",
                src=panel.uri(),
                alt=self.caption if at == 0 else "",
                width=panel.width,
                height=panel.height,
                style=f"{_SHRINKS}; --w: {panel.width}",
            )
            for at, panel in enumerate(self.panels)
        )
        tallest = max(panel.height for panel in self.panels)
        return (
            f'<div class="ladderkit-frame">{element("p", self.caption or " ", style=_PROSE)}'
            f'<div class="ladderkit-panels" style="--h: {tallest}">{"".join(images)}</div></div>'
        )


@dataclass(frozen=True, repr=False)
class Player(Output):
    """Frames behind a slider. Where scripts may not run, they all show, one below another."""

    frames: Sequence[Frame]
    opening: int = 0  # the frame that shows first
    legend: Sequence[tuple[str, str]] = ()  # styles, and what they mean
    note: str = ""  # below every frame
    warning: str = ""  # above the player

    def html(self) -> str:
        keys = (
            f'<span style="{_KEY}">'
            + element("img", src=swatch(style).uri(), alt="", style="vertical-align: middle")
            + f" {escape(meaning)}</span>"
            for style, meaning in self.legend
        )
        parts = [
            f"<b>{Message(self.warning).html()}</b>" if self.warning else "",
            f'<div class="ladderkit-player {_NO_MATHS}" data-opening="{self.opening + 1}">',
            *(frame.html() for frame in self.frames),
            f"<div>{''.join(keys)}</div>" if self.legend else "",
            element("p", self.note, style=_PROSE) if self.note else "",
            f"</div><style>{asset('player.css')}</style>",
            f"<script>{asset('player.js')}</script>" if len(self.frames) > 1 else "",
        ]
        return "\n".join(filter(None, parts))

    def __repr__(self) -> str:
        lines = [self.warning, *(frame.caption for frame in self.frames), self.note]
        return "\n".join(filter(None, lines))


@dataclass(frozen=True, repr=False)
class Table(Output):
    """A table in which columns of numbers are aligned to the right."""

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
    """A paragraph of plain text, with an optional quotation."""

    text: str
    quoted: str = ""  # shown below the text, with its lines kept

    def html(self) -> str:
        text = element("p", self.text or " ", style=_PROSE)
        quoted = element("pre", self.quoted) if self.quoted else ""
        return f'<div class="{_NO_MATHS}">{text}{quoted}</div>'

    def __repr__(self) -> str:
        return f"{self.text}\n{self.quoted}".rstrip()


class Several(Output):
    """Outputs that are displayed one below another. Only its `parts` have HTML."""

    def __init__(self, *outputs: Output) -> None:
        self._outputs = outputs

    def parts(self) -> Sequence[Output]:
        return [part for output in self._outputs for part in output.parts()]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._outputs))


def plainly(show: Callable[Arguments, Output]) -> Callable[Arguments, Output]:
    """Wrap a function so that a KitError is shown as a message, and a class sees no traceback."""

    @wraps(show)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Output:
        try:
            return show(*args, **kwargs)
        except KitError as error:
            return Message(sentence(str(error)))

    return guarded


def sentence(text: str) -> str:
    """Return an error's text with a capital and a full stop, unless it is a sentence already."""
    return text if text.endswith(".") else f"{text[:1].upper()}{text[1:]}."
