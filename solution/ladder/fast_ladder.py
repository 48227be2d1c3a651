"""Extra credit: work out the neighbors once, so that a search never scans the list."""

from collections import defaultdict
from pathlib import Path

from ladder import Ladder, LadderNode


class FastLadder(Ladder):
    """Finds shortest ladders quickly, after more work in load."""

    def __init__(self) -> None:
        """Start with no words and no ladder."""
        super().__init__()
        self._fitting: dict[str, list[LadderNode]] = {}  # s_one -> shone, stone
        self._neighbors: dict[str, list[LadderNode]] = {}

    def load(self, path: str | Path) -> None:
        """Load the words in place of any before, and work out their neighbors.

        Errors: WordFileError if the file cannot be used, as in Ladder.load.
        Cost: close to one step a word. Comparing all pairs of words is too slow.
        Example: after load("knuth.dat"), 200 calls of find take about a second.
        """
        super().load(path)
        self._fitting = defaultdict(list)
        for node in self.nodes:
            for pattern in _patterns(node.word):
                self._fitting[pattern].append(node)
        self._neighbors = {node.word: self._look_up(node.word) for node in self.nodes}

    def _look_up(self, word: str) -> list[LadderNode]:
        """Return the nodes that fit one of the word's patterns."""
        groups = [self._fitting.get(pattern, []) for pattern in _patterns(word)]
        return [node for group in groups for node in group if node.word != word]

    def _unvisited_beside(self, node: LadderNode) -> list[LadderNode]:
        """Look the neighbors up. Only an unlisted start needs any work."""
        near = self._neighbors.get(node.word) or self._look_up(node.word)
        return [other for other in near if not other.visited]


def _patterns(word: str) -> list[str]:
    """Return the word with each letter blanked in turn."""
    return [word[:at] + "_" + word[at + 1 :] for at in range(len(word))]
