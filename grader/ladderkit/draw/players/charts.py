"""Draws charts narrow enough for a phone. Series differ in dash or position as well as colour."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from math import ceil, floor, log10
from random import Random
from statistics import median_low

from ladderkit.draw.primitives.outputs import Frame, Output, Player
from ladderkit.draw.primitives.sketch import MARGIN, SMALL_LETTER_WIDTH, WIDEST, Point, Sketch

_HEIGHT = 320
_TOP = 48
_FLOOR = _HEIGHT - 56
_STYLES = 4


def _round_step(span: float, ticks: int = 5) -> int:
    """Return the least of 1, 2, 5, 10, 20 and so on that covers the span in so many ticks."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step * ticks >= span))


class _Plot(Sketch):
    """A sketch with a ruled vertical scale that holds the values. `across` is the range of x."""

    def __init__(
        self, title: str, values: Iterable[float], across: Point, log: bool, width: int = WIDEST
    ) -> None:
        super().__init__(width, _HEIGHT)
        self._across, self._log = across, log
        positive = [value for value in values if value > 0] or [1]
        if log:
            low = floor(log10(min(positive)))
            ticks = [10**n for n in range(low, max(low + 1, ceil(log10(max(positive)))) + 1)]
        else:
            step = _round_step(max(positive))
            ticks = [n * step for n in range(ceil(max(positive) / step) + 1)]
        self._ticks = ticks
        self.left = MARGIN + SMALL_LETTER_WIDTH * max(len(f"{tick:,}") for tick in ticks) + 8
        self.right = width - MARGIN - 14
        self.text((MARGIN, MARGIN + 10), title, "bold left")
        for tick in ticks:
            _, y = self.at(0, tick)
            self.line((self.left, y), (self.right, y), style="rule")
            self.text((self.left - 6, y), f"{tick:,}", "small right")

    def at(self, x: float, y: float) -> Point:
        """Return the point of the sketch at which the values x and y are drawn."""
        low, high = self._ticks[0], self._ticks[-1]
        up = log10(max(y, low) / low) / log10(high / low) if self._log else y / high
        along = (x - self._across[0]) / (self._across[1] - self._across[0])
        return self.left + along * (self.right - self.left), _FLOOR - up * (_FLOOR - _TOP)

    def below(self, x: float, text: str, line: int = 0, style: str = "small") -> None:
        """Write text below the horizontal axis at x, on the given line counted from 0."""
        self.text((self.at(x, 0)[0], _FLOOR + 18 + 22 * line), text, style)

    def number_across(self, name: str) -> None:
        """Number the horizontal axis, and write its name below."""
        low, high = self._across
        step = _round_step(high - low - 1, 7 if high < 100 else 4)
        for tick in range(ceil(low / step) * step, floor(high) + 1, step):
            self.below(tick, f"{tick:,}")
        self.below((low + high) / 2, name, line=1)


def bar_chart(heights: Mapping[int, int], x: str, y: str, caption: str) -> Output:
    """Draw a bar for each whole number. Where there is room, each carries its height."""
    across = min(heights, default=0) - 0.5, max(heights, default=0) + 0.5
    plot = _Plot(y, heights.values(), across, log=False)
    pitch = plot.at(1, 0)[0] - plot.at(0, 0)[0]
    has_room = all(SMALL_LETTER_WIDTH * len(str(n)) + 2 <= pitch for n in heights.values())
    for place, height in heights.items():
        middle, top = plot.at(place, height)
        tall = max(_FLOOR - top, 1 if height else 0)
        plot.box((middle, _FLOOR - tall / 2), 0.8 * pitch, tall, "bar", rounded=False)
        if has_room:
            plot.text((middle, top - 10), str(height), "small halo")
    plot.number_across(x)
    return Player([Frame([plot], caption)])


def line_chart(
    series: Mapping[str, Sequence[float]], x: str, y: str, caption: str, log: bool = False
) -> Output:
    """Draw a line for each series, whose values stand at 1, 2, 3 and so on."""
    every = [value for values in series.values() for value in values]
    plot = _Plot(y, every, (0, max([1, *map(len, series.values())])), log)
    legend = [(f"series{at % _STYLES}", name) for at, name in enumerate(series)]
    for style, name in legend:
        plot.trail([plot.at(*point) for point in enumerate(series[name], start=1)], style)
    plot.number_across(x)
    return Player([Frame([plot], caption)], legend=legend)


def dot_chart(panels: Mapping[str, Mapping[str, Sequence[int]]], y: str, caption: str) -> Output:
    """Draw a cloud of dots and a median for each group of each panel, all on one log scale."""
    random = Random(0)
    every = [value for groups in panels.values() for values in groups.values() for value in values]
    plots = []
    for title, groups in panels.items():
        plot = _Plot(title, every, (-0.5, len(groups) - 0.5), True, 100 + 70 * len(groups))
        for at, (name, values) in enumerate(groups.items()):
            plot.dots([plot.at(at + (random.random() - 0.5) / 2, value) for value in values])
            median = median_low(values)
            plot.line(plot.at(at - 0.38, median), plot.at(at + 0.38, median), style="series3")
            plot.below(at, name)
            plot.below(at, f"{median:,}", line=1, style="bold")
        plots.append(plot)
    return Player([Frame(plots, f"{caption} Up the side: {y}.")])
