"""One word-melt puzzle: the words that may be used, the start and the goal."""

from typing import TextIO

from location import Location


class Maze:
    """Knows which locations are valid, and where the search starts and ends."""

    def __init__(self) -> None:
        """Start with no words.

        Cost: constant.
        Example: Maze().is_valid_location(Location("and")) is False.
        """
        raise NotImplementedError("Maze.__init__")

    def read(self, stream: TextIO) -> None:
        """Read one puzzle from the stream, and keep its words in a set.

        A puzzle has an item a line: a count n, n words, the start, the goal. The
        last line may lack its newline.

        Only well-formed puzzles are graded.
        Cost: one step a word.
        Example: maze.read(sys.stdin)
        """
        raise NotImplementedError("Maze.read")

    def get_start_location(self) -> Location:
        """Return a Location for the start word.

        Call read first.
        Cost: constant.
        Example: for the puzzle but -> yearn, it equals Location("but").
        """
        raise NotImplementedError("Maze.get_start_location")

    def is_valid_location(self, location: Location) -> bool:
        """Say whether the location's word is one of the puzzle's words.

        Cost: one look-up in a set, however many words there are.
        Example: with the words but and bat, True for "bat" and False for "bit".
        """
        raise NotImplementedError("Maze.is_valid_location")

    def is_end_location(self, location: Location) -> bool:
        """Say whether the location's word is the goal.

        Call read first.
        Cost: about the length of the word.
        Example: for the puzzle but -> yearn, True only for Location("yearn").
        """
        raise NotImplementedError("Maze.is_end_location")
