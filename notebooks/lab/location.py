"""Notebook 6's Square, with the name and the whole interface of melt's Location."""

MOVES = ((0, 1), (1, 0), (0, -1), (-1, 0))  # right, down, left, up


class Location:
    """A square of a grid, and a cursor over the squares that are one move away."""

    def __init__(self, name: str = "0,0") -> None:
        """Make the square that prints as this name, which is ROW,COLUMN."""
        row, column = name.split(",")
        self._place = (int(row), int(column))
        self._cursor = 0

    def start(self) -> None:
        """Begin going through the neighbors, or begin again."""
        self._cursor = 0

    def is_done(self) -> bool:
        """Say whether every neighbor has been returned."""
        return self._cursor == len(MOVES)

    def next_neighbor(self) -> "Location":
        """Return the next neighbor, which may be a wall or lie off the grid."""
        down, right = MOVES[self._cursor]
        self._cursor += 1
        return Location(f"{self._place[0] + down},{self._place[1] + right}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Location) and self._place == other._place

    def __lt__(self, other: "Location") -> bool:
        return self._place < other._place

    def __hash__(self) -> int:
        return hash(self._place)

    def __str__(self) -> str:
        return f"{self._place[0]},{self._place[1]}"
