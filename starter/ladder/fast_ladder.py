"""Extra credit: work out the neighbours once, so that a search never scans the list."""

from pathlib import Path

from ladder import Ladder


class FastLadder(Ladder):
    """Finds shortest ladders quickly, after more work in load."""

    def load(self, path: str | Path) -> None:
        """Load the words in place of any before, and work out their neighbours.

        Errors: WordFileError if the file cannot be used, as in Ladder.load.
        Cost: close to one step a word. Comparing all pairs of words is too slow.
        Example: after load("knuth.dat"), 200 calls of find take about a second.
        """
        raise NotImplementedError("FastLadder.load")

    def find(self, start: str, goal: str) -> bool:
        """Do what Ladder.find does, using the neighbours that load worked out.

        If you can reuse Ladder.find, you may delete this stub.

        With no ladder, the answer is False.
        Cost: about one step a word, not one scan a word.
        Example: with knuth.dat loaded, find("stone", "money") is True at once.
        """
        raise NotImplementedError("FastLadder.find")
