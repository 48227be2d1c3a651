"""Boxes, lines and text, gathered into one SVG. The styles are in templates/picture.css."""

from base64 import b64encode
from typing import NamedTuple

from ladderkit.draw.primitives.markup import asset, element

Point = tuple[float, float]

MARGIN = 18
CHIP_HEIGHT = 34
LETTER_WIDTH = 12  # of the monospaced font that words are set in
SMALL_LETTER_WIDTH = 9  # generous, since the reader's sans-serif font is not known
_ARROWHEAD = (
    '<marker id="{}" viewBox="0 0 9 9" refX="7" refY="4.5" markerWidth="15" markerHeight="15" '
    'markerUnits="userSpaceOnUse" orient="auto"><polygon points="0,0 9,4.5 0,9"/></marker>'
)


class Shape(NamedTuple):
    tag: str
    style: str
    place: dict[str, int | str]
    text: str = ""


def chip_width(letters: int) -> int:
    return LETTER_WIDTH * letters + 20


class Canvas:
    """Coordinates are rounded to whole pixels, so a picture is the same on every machine."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = round(width), round(height)
        self._shapes: list[Shape] = []

    def text(self, at: Point, text: str, style: str = "") -> None:
        """Text centred on a point, unless its style has `left` or `right`."""
        self._shapes.append(Shape("text", style, {"x": round(at[0]), "y": round(at[1])}, text))

    def box(self, centre: Point, width: float, height: float, style: str) -> None:
        x, y = round(centre[0] - width / 2), round(centre[1] - height / 2)
        place = {"x": x, "y": y, "width": round(width), "height": round(height), "rx": 5}
        self._shapes.append(Shape("rect", style, {**place}))

    def chip(self, centre: Point, word: str, width: float, style: str) -> None:
        """A word in a box."""
        self.box(centre, width, CHIP_HEIGHT, style)
        if word:
            self.text(centre, word, f"word {style}")

    def line(self, *points: Point, style: str) -> None:
        """A straight line through two points, or a curve with one or two control points."""
        first, *rest = (f"{round(x)} {round(y)}" for x, y in points)
        command = "LQC"[len(rest) - 1]
        self._shapes.append(Shape("path", style, {"d": f"M{first}{command}{' '.join(rest)}"}))

    def legend(self, entries: dict[str, str]) -> None:
        """Along the bottom, a sample of each style and what it means."""
        x, y = MARGIN, self.height - MARGIN - 6
        for style, meaning in entries.items():
            if style in ("link", "route"):
                self.line((x, y), (x + 30, y), style=style)
            else:
                self.box((x + 15, y), 28, 18, style)
            if style == "goal":
                self.box((x + 15, y), 20, 10, "")
            self.text((x + 37, y), meaning, "small left")
            x += 52 + SMALL_LETTER_WIDTH * len(meaning)
        self.width = max(self.width, x)

    def svg(self) -> str:
        size = (
            f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}"'
        )
        style = asset("picture.css").replace("\n", "").replace(": ", ":").replace("; ", ";")
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
                f"<style>{style}</style>",
                *(_ARROWHEAD.format(name) for name in ("link", "route")),
                '<rect class="paper" width="100%" height="100%" rx="8"/>',
                *(element(s.tag, s.text, class_=s.style, **s.place) for s in self._shapes),
                "</svg>",
            ]
        )

    def uri(self) -> str:
        """The picture as an image address: an untrusted notebook would drop an inline SVG."""
        return "data:image/svg+xml;base64," + b64encode(self.svg().encode()).decode()
