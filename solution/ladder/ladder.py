"""Word ladders: change one letter at a time to get from one word to another."""

from collections import deque
from pathlib import Path

from spellings import EitherSpelling
from wordfile import read_words


class LadderNode:
    """Provided: one word, and what the search knows about it."""

    def __init__(self, word: str) -> None:
        self.word = word
        self.ancestor: LadderNode | None = None  # the node this one was reached from
        self.visited = False  # has this node been queued?


class Ladder(EitherSpelling):
    """Finds shortest ladders through a list of five-letter words."""

    def __init__(self) -> None:
        """Start with no words and no ladder."""
        self.nodes: list[LadderNode] = []
        self._last_rung: LadderNode | None = None  # the goal, if find reached it

    def load(self, path: str | Path) -> None:
        """Provided: make one node a word, in file order, in place of any before."""
        self.nodes = [LadderNode(word) for word in read_words(path)]

    def find(self, start: str, goal: str) -> bool:
        """Search for a shortest ladder, keep it for print, and say if there is one.

        The start and the goal need not be in the list; the words between them must
        be. Nothing from one call may affect the next.

        With no ladder, the answer is False.
        Cost: one scan of the list for each word taken from the queue.
        Example: with tiny5.dat loaded, find("stone", "share") is True and
        find("angel", "devil") is False.
        """
        for node in self.nodes:
            node.visited = node.word == start
            node.ancestor = None
        first = LadderNode(start)
        self._last_rung = first if start == goal else self._search(first, goal)
        return self._last_rung is not None

    def print(self) -> None:
        """Print the latest find's ladder from start to goal, one word a line.

        Printing changes nothing, so a second call prints the same ladder.

        Before any find, or after one that failed, it prints nothing.
        Cost: one step for each word of the ladder.
        Example: after find("stone", "shone") it prints stone, then shone.
        """
        words = []
        node = self._last_rung
        while node is not None:
            words.append(node.word)
            node = node.ancestor
        for word in reversed(words):
            print(word)

    def _search(self, first: LadderNode, goal: str) -> LadderNode | None:
        """Return a node for the goal whose ancestors lead to first, or None."""
        frontier = deque([first])
        while frontier:
            node = self._take_from(frontier)
            if one_letter_apart(node.word, goal):
                last = LadderNode(goal)
                last.ancestor = node
                return last
            for other in self._unvisited_beside(node):
                other.visited = True
                other.ancestor = node
                frontier.append(other)
        return None

    def _take_from(self, frontier: deque[LadderNode]) -> LadderNode:
        """Take the oldest node: this is what makes the search breadth first."""
        return frontier.popleft()

    def _unvisited_beside(self, node: LadderNode) -> list[LadderNode]:
        """Scan the list for nodes one letter away that have not been queued."""
        return [
            other
            for other in self.nodes
            if not other.visited and one_letter_apart(node.word, other.word)
        ]


def one_letter_apart(first: str, second: str) -> bool:
    """Return whether two words of the same length differ in exactly one position.

    Cost: one step a letter.
    Example: "stone" and "shone" do; "stone" and "shore" do not, nor equal words.
    """
    differences = 0
    for position, letter in enumerate(first):
        if letter != second[position]:
            differences += 1
            if differences > 1:
                return False
    return differences == 1
