"""Keeps Locations, not strings, in its set."""

from typing import TextIO

from location import Location


class Maze:
    """One puzzle."""

    def __init__(self) -> None:
        self.valid: set[Location] = set()
        self.start = self.end = Location()

    def read(self, stream: TextIO) -> None:
        """Read line by line."""
        for _ in range(int(next(stream))):
            self.valid.add(Location(next(stream).strip()))
        self.start, self.end = (Location(line.strip()) for line in stream)

    def get_start_location(self) -> Location:
        """The start."""
        return self.start

    def is_valid_location(self, location: Location) -> bool:
        """Is it listed?"""
        return location in self.valid

    def is_end_location(self, location: Location) -> bool:
        """Is it the goal?"""
        return location == self.end
