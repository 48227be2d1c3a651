"""Gathers boxes, lines and text into one SVG. The styles are in templates/picture.css."""

import functools
import re
from base64 import b64encode
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ladderkit.draw.primitives.markup import asset, element

Point = tuple[float, float]

MARGIN = 10
WIDEST = 444  # a panel any wider must be scrolled on a phone
CHIP_HEIGHT = 34
LETTER_WIDTH = 12  # of the monospaced font that words are set in
SMALL_LETTER_WIDTH = 9  # generous, since the reader's sans-serif font is not known
_ARROWHEAD = (
    '<marker id="{}" viewBox="0 0 9 9" refX="7" refY="4.5" markerWidth="15" markerHeight="15" '
    'markerUnits="userSpaceOnUse" orient="auto"><polygon points="0,0 9,4.5 0,9"/></marker>'
)


class Shape(NamedTuple):
    """One SVG element of a picture."""

    tag: str
    style: str  # CSS classes, with spaces between
    place: dict[str, int | str]  # the attributes that give its position and size
    text: str = ""


def chip_width(letters: int) -> int:
    """Return the width of a chip, which is a box round a word, for so many letters."""
    return LETTER_WIDTH * letters + 14


class Sketch:
    """A picture that shapes are drawn on, and that can be written as SVG.

    Coordinates are rounded to whole pixels, so a picture is the same on every machine.
    """

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = round(width), round(height)
        self._shapes: list[Shape] = []

    def text(self, at: Point, text: str, style: str = "") -> None:
        """Draw text, centred on a point unless its style has `left` or `right`."""
        self._shapes.append(Shape("text", style, {"x": round(at[0]), "y": round(at[1])}, text))

    def box(
        self, centre: Point, width: float, height: float, style: str, rounded: bool = True
    ) -> None:
        """Draw a rectangle round a centre."""
        x, y = round(centre[0] - width / 2), round(centre[1] - height / 2)
        place = {"x": x, "y": y, "width": round(width), "height": round(height)}
        if rounded:
            place["rx"] = 5
        self._shapes.append(Shape("rect", style, {**place}))

    def chip(self, centre: Point, word: str, width: float, style: str) -> None:
        """Draw a word in a box."""
        self.box(centre, width, CHIP_HEIGHT, style)
        if word:
            self.text(centre, word, f"word {style}")

    def line(self, *points: Point, style: str) -> None:
        """Draw a straight line between two points, or a curve with one or two control points."""
        first, *rest = (f"{round(x)} {round(y)}" for x, y in points)
        command = "LQC"[len(rest) - 1]  # SVG's line, quadratic curve and cubic curve
        self._shapes.append(Shape("path", style, {"d": f"M{first}{command}{' '.join(rest)}"}))

    def trail(self, points: Iterable[Point], style: str) -> None:
        """Draw straight lines through any number of points."""
        places = (place for place, _ in groupby(f"{round(x)} {round(y)}" for x, y in points))
        self._shapes.append(Shape("path", style, {"d": "M" + " ".join(places)}))

    def dots(self, points: Iterable[Point]) -> None:
        """Draw a dot at each point."""
        marks = "".join(f"M{round(x)} {round(y)}h0" for x, y in points)
        self._shapes.append(Shape("path", "dots", {"d": marks}))

    def svg(self) -> str:
        """Return the picture as SVG, with the styles that it uses."""
        size = (
            f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}"'
        )
        used = frozenset(" ".join(["paper", *(shape.style for shape in self._shapes)]).split())
        return "".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
                f"<style>{_styles(used)}</style>",
                *(_ARROWHEAD.format(name) for name in ("link", "route") if name in used),
                '<rect class="paper" width="100%" height="100%" rx="8"/>',
                *(element(s.tag, s.text, class_=s.style, **s.place) for s in self._shapes),
                "</svg>",
            ]
        )

    def uri(self) -> str:
        """Return the picture as a data URI, since an untrusted notebook drops an inline SVG."""
        return "data:image/svg+xml;base64," + b64encode(self.svg().encode()).decode()


@functools.cache
def _styles(used: frozenset[str]) -> str:
    """Return only the CSS rules that these classes need, since a notebook has many pictures."""
    rules = []
    for rule in asset("picture.css").splitlines():
        names = re.findall(r"[.#](\w+)", rule.partition("{")[0])
        if not names or used.intersection(names):
            rules.append(re.sub(r" ?([:;,{}]) ?", r"\1", rule))
    return "".join(rules)


def swatch(style: str) -> Sketch:
    """Return a small sample of a style, for a legend."""
    sketch = Sketch(38, 24)
    if style.startswith(("link", "route", "series")):
        sketch.line((3, 12), (33, 12), style=style)
    else:
        sketch.box((19, 12), 28, 18, style)
    if style == "goal":
        sketch.box((19, 12), 20, 10, "")
    return sketch
