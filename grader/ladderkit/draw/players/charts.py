"""Charts, drawn with Matplotlib. Series differ in dash or position as well as in colour."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from random import Random
from statistics import median_low

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from ladderkit.draw.primitives.outputs import Message, Output, Several

_COLOURS = ("#0b5cc4", "#b8360b", "#15181d", "#00795c", "#7a3db8")
_DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)))
_STYLE = {
    "font.size": 14,
    "axes.titlesize": 14,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#dde1e7",
    "legend.frameon": False,
}
_THOUSANDS = "{x:,.0f}"


@dataclass(frozen=True, repr=False)
class Chart(Output):
    """A PNG on its own white ground, since Matplotlib's SVG differs between its versions."""

    png: bytes
    description: str

    def bundle(self) -> dict[str, str]:
        return {"image/png": b64encode(self.png).decode(), "text/plain": self.description}

    def __repr__(self) -> str:
        return self.description


@contextmanager
def _figure() -> Iterator[Figure]:
    with matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(9.4, 4.2), dpi=100, layout="constrained")


def _finish(figure: Figure, caption: str) -> Output:
    stream = BytesIO()
    figure.savefig(stream, format="png", metadata={"Software": None})
    return Several(Message(caption), Chart(stream.getvalue(), caption))


def _scale(axes: Axes, log: bool) -> None:
    if log:
        axes.set_yscale("log")
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_THOUSANDS)


def _label(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(_THOUSANDS)


def bar_chart(heights: Mapping[int, int], x: str, y: str, caption: str) -> Output:
    """A bar for each whole number. Where there are few bars, each carries its height."""
    with _figure() as figure:
        axes = figure.subplots()
        bars = axes.bar(list(heights), list(heights.values()), color=_COLOURS[0])
        if len(heights) <= 26 and max(heights.values(), default=0) < 1000:
            axes.bar_label(bars, fontsize=14 if len(heights) <= 14 else 11, padding=2)
            axes.grid(visible=False)
            axes.margins(x=0.01, y=0.1)
        _scale(axes, log=False)
        _label(axes, x, y)
        return _finish(figure, caption)


def line_chart(
    series: Mapping[str, Sequence[float]], x: str, y: str, caption: str, log: bool = False
) -> Output:
    """A line for each series, whose values stand at 1, 2, 3 and so on."""
    with _figure() as figure:
        axes = figure.subplots()
        for at, (name, values) in enumerate(series.items()):
            colour, dash = _COLOURS[at % len(_COLOURS)], _DASHES[at % len(_DASHES)]
            axes.plot(range(1, len(values) + 1), values, c=colour, ls=dash, lw=2.5, label=name)
        _scale(axes, log)
        _label(axes, x, y)
        figure.legend(loc="outside upper center", ncols=2, handlelength=3)
        return _finish(figure, caption)


def dot_chart(panels: Mapping[str, Mapping[str, Sequence[int]]], y: str, caption: str) -> Output:
    """In each panel, a cloud of dots for each group, on a log scale, with its median."""
    random = Random(0)
    with _figure() as figure:
        row = figure.subplots(ncols=len(panels), sharey=True, squeeze=False)[0]
        for axes, (title, groups) in zip(row, panels.items(), strict=True):
            for at, values in enumerate(groups.values()):
                across = [at + random.uniform(-0.25, 0.25) for _ in values]
                axes.scatter(across, values, s=10, alpha=0.45, lw=0, color=_COLOURS[0])
                axes.hlines(median_low(values), at - 0.38, at + 0.38, color=_COLOURS[2], lw=3)
            names = [f"{name}\n{median_low(values):,}" for name, values in groups.items()]
            axes.set_xticks(range(len(groups)), names)
            axes.set_title(title)
            _scale(axes, log=True)
        row[0].set_ylabel(y)
        return _finish(figure, caption)
