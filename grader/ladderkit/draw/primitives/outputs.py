"""What a cell can show: a step player, a table, a plain message, or several of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import NamedTuple, ParamSpec

from IPython.display import publish_display_data

from ladderkit.draw.primitives.canvas import Canvas
from ladderkit.draw.primitives.templating import render
from ladderkit.errors import KitError

Arguments = ParamSpec("Arguments")


class Output:
    """Something that Jupyter can display. `repr` gives its content as plain text."""

    def _ipython_display_(self) -> None:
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

    def html(self) -> str:
        return render("player.html", frames=self.frames)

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
        return render("table.html", headings=self.headings, rows=self._cells(), numeric=numeric)

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in [self.headings, *self._cells()])


@dataclass(frozen=True, repr=False)
class Message(Output):
    text: str
    quoted: str = ""  # shown below the text, with its lines kept

    def html(self) -> str:
        return render("message.html", text=self.text, quoted=self.quoted)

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
