"""Places the words of a small graph in rows, by their distance from the start."""

from itertools import combinations

from ladderkit.draw.primitives.sketch import CHIP_HEIGHT, Point, chip_width
from ladderkit.errors import KitError
from ladderkit.recording.searches import Drawable
from ladderkit.words.shortest import distances

MAX_WORDS = 24
MAX_LETTERS = 10
ROW_PITCH = 70
_GAP = 28
_BEND = 30
_CLEARANCE = 3  # between a box and the end of a line
_LEVEL_WEIGHT = 4  # an edge within a row bends if its ends are apart, so keep them together


class Layout:
    """The positions of a graph's words and edges, measured from its top left corner.

    Words that cannot be reached go in a last row. Raises KitError for a graph too large to draw.
    """

    def __init__(self, graph: Drawable, start: str, row_pitch: int = ROW_PITCH) -> None:
        self._row_pitch = row_pitch
        words = sorted({*graph.words, start})
        self.letters = max(map(len, words))
        if len(words) > MAX_WORDS or self.letters > MAX_LETTERS:
            raise KitError(f"a picture has room for {MAX_WORDS} words of {MAX_LETTERS} letters")
        steps = distances(start, graph.neighbours)
        self.edges = sorted({(min(a, b), max(a, b)) for a in words for b in graph.neighbours(a)})
        self.depth = max(steps.values())
        self.rows = [[word for word in steps if steps[word] == d] for d in range(self.depth + 1)]
        if apart := [word for word in words if word not in steps]:
            self.rows.append(apart)
        self.chip = chip_width(self.letters)
        self._pitch = self.chip + _GAP
        self.width = max(map(len, self.rows)) * self._pitch - _GAP
        self._untangle()
        self.places = self._places()
        # An edge within the last row may bend below it.
        lowest = max((y for edge in self.edges for _, y in self.line(*edge)), default=0)
        self.height = max((len(self.rows) - 1) * row_pitch + CHIP_HEIGHT, lowest - _BEND / 2)

    def _places(self) -> dict[str, Point]:
        """Return the centre of each word's box, with every row centred."""
        return {
            word: (
                (self.width + (2 * at + 1 - len(row)) * self._pitch) // 2,
                CHIP_HEIGHT // 2 + depth * self._row_pitch,
            )
            for depth, row in enumerate(self.rows)
            for at, word in enumerate(row)
        }

    def _tangle(self) -> float:
        """Return how untidy the rows are: a weighted sum of the edges' squared widths."""
        places = self._places()
        ends = [(places[a], places[b]) for a, b in self.edges]
        return sum((a[0] - b[0]) ** 2 * (_LEVEL_WEIGHT if a[1] == b[1] else 1) for a, b in ends)

    def _untangle(self) -> None:
        """Swap words within rows for as long as that shortens the edges."""
        best, before = self._tangle(), None
        while best != before:
            before = best
            for row in self.rows:
                for i, j in combinations(range(len(row)), 2):
                    row[i], row[j] = row[j], row[i]
                    if (tangle := self._tangle()) < best:
                        best = tangle
                    else:
                        row[i], row[j] = row[j], row[i]

    def line(self, source: str, target: str) -> list[Point]:
        """Return the points of a line from one word's box to another's, clear of those between."""
        (x1, y1), (x2, y2) = self.places[source], self.places[target]
        way = 1 if x2 > x1 else -1
        half, drop = self.chip / 2, CHIP_HEIGHT / 2 + _CLEARANCE
        if abs(y2 - y1) > self._row_pitch and abs(x2 - x1) < self._pitch:
            # Only a wrong step skips a row. It goes round, or it would seem to pass through a word.
            side = half + _CLEARANCE
            outside = min(x1, x2) - side - _BEND
            return [(x1 - side, y1), (outside, y1), (outside, y2), (x2 - side, y2)]
        if y1 != y2:
            slide = way * min(abs(x2 - x1) / 4, half - 6)
            drop *= 1 if y2 > y1 else -1
            return [(x1 + slide, y1 + drop), (x2 - slide, y2 - drop)]
        if abs(x2 - x1) <= self._pitch:
            return [(x1 + way * (half + _CLEARANCE), y1), (x2 - way * (half + _CLEARANCE), y2)]
        slide = way * (half - 4)
        bend = ((x1 + x2) / 2, y1 + drop + _BEND)
        return [(x1 + slide, y1 + drop), bend, (x2 - slide, y2 + drop)]
