"""Notebook 6's GridMaze, with the name and the whole interface of melt's Maze."""

from typing import TextIO

from location import Location

WALL, START, GOAL = "#", "S", "G"


class Maze:
    """Knows which squares are open, and where the search starts and ends."""

    def __init__(self) -> None:
        """Start with no open square."""
        self._marks: dict[Location, str] = {}

    def read(self, stream: TextIO) -> None:
        """Read rows of . for an open square and # for a wall, with one S and one G."""
        # An editor or PowerShell may put a byte-order mark first, which is not ASCII.
        rows = stream.read().encode("ascii", "ignore").decode().split()
        self._marks = {}
        for row, line in enumerate(rows):
            for column, mark in enumerate(line):
                if mark != WALL:
                    self._marks[Location(f"{row},{column}")] = mark
        for mark in (START, GOAL):
            if list(self._marks.values()).count(mark) != 1:
                raise ValueError(f"a maze needs exactly one {mark}")

    def get_start_location(self) -> Location:
        """Return the square that is marked S."""
        (start,) = (square for square, mark in self._marks.items() if mark == START)
        return Location(str(start))

    def is_valid_location(self, location: Location) -> bool:
        """Say whether a square is on the grid and is not a wall."""
        return location in self._marks

    def is_end_location(self, location: Location) -> bool:
        """Say whether a square is the one that is marked G."""
        return self._marks.get(location) == GOAL
