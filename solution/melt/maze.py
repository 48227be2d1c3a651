"""One word-melt puzzle: the words that may be used, the start and the goal."""

import io
import json
import sys
from typing import TextIO, cast

from location import Location


class Maze:
    """Knows which locations are valid, and where the search starts and ends."""

    def __init__(self) -> None:
        """Start with no words.

        Cost: constant.
        Example: Maze().is_valid_location(Location("and")) is False.
        """
        self._words: set[str] = set()
        self._start = ""
        self._goal = ""

    def read(self, stream: TextIO) -> None:
        """Read one puzzle from the stream, and keep its words in a set.

        A puzzle has an item a line: a count n, n words, the start, the goal. The
        last line may lack its newline.

        Only well-formed puzzles are graded.
        Cost: one step a word.
        Example: maze.read(sys.stdin)
        """
        if stream is sys.stdin:
            _accept_windows_files(stream)
        count = _next_item(stream, "the count of words")
        if not count.isdecimal():
            raise ValueError(f"a puzzle starts with its count of words, not {count!r}")
        wanted = f"all {count} words, the start and the goal"
        self._words = {_next_item(stream, wanted) for _ in range(int(count))}
        self._start = _next_item(stream, wanted)
        self._goal = _next_item(stream, wanted)
        for end in (self._start, self._goal):
            if end not in self._words:
                raise ValueError(f"{end!r} is not among the puzzle's {count} words")

    def get_start_location(self) -> Location:
        """Return a Location for the start word.

        Call read first.
        Cost: constant.
        Example: for the puzzle but -> yearn, it equals Location("but").
        """
        return Location(self._start)

    def is_valid_location(self, location: Location) -> bool:
        """Say whether the location's word is one of the puzzle's words.

        Cost: one look-up in a set, however many words there are.
        Example: with the words but and bat, True for "bat" and False for "bit".
        """
        return str(location) in self._words

    def is_end_location(self, location: Location) -> bool:
        """Say whether the location's word is the goal.

        Call read first.
        Cost: about the length of the word.
        Example: for the puzzle but -> yearn, True only for Location("yearn").
        """
        return str(location) == self._goal


def _next_item(stream: TextIO, wanted: str) -> str:
    """Return the next line that is not blank."""
    while line := stream.readline():
        if item := line.lstrip("\ufeff").strip():
            return item
    raise ValueError(f"the puzzle ends before giving {wanted}")


def _accept_windows_files(stream: TextIO) -> None:
    """Let standard input be a file that PowerShell saved. Students need not do this."""
    if isinstance(stream, io.TextIOWrapper):
        first_bytes = cast(io.BufferedReader, stream.buffer).peek()
        stream.reconfigure(encoding=json.detect_encoding(first_bytes))
