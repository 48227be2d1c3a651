"""Word ladders: change one letter at a time to get from one word to another."""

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
        # Add whatever else find and print need to share.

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
        raise NotImplementedError("Ladder.find")

    def print(self) -> None:
        """Print the latest find's ladder from start to goal, one word a line.

        Printing changes nothing, so a second call prints the same ladder.

        Before any find, or after one that failed, it prints nothing.
        Cost: one step for each word of the ladder.
        Example: after find("stone", "shone") it prints stone, then shone.
        """
        raise NotImplementedError("Ladder.print")


def one_letter_apart(first: str, second: str) -> bool:
    """Return whether two words of the same length differ in exactly one position.

    Cost: one step a letter.
    Example: "stone" and "shone" do; "stone" and "shore" do not, nor equal words.
    """
    raise NotImplementedError("one_letter_apart")
