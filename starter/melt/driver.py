"""Solves the word-melt puzzle on standard input: cat FILE | python driver.py"""

import sys

from array_queue import ArrayQueue
from location import Location
from maze import Maze


def main() -> None:
    """Read a puzzle, search it breadth first, and print the answer.

    Use a Maze, an ArrayQueue of Locations and a dict of back-links in which the
    start links to itself. The first link to a word stands; no word is queued twice.
    Print "Solution found:" and then the words from start to goal, one a line; or
    print "No solution found".

    The exit status is 0 for both answers.
    Cost: one pass over the neighbors of each word that is reached.
    Example: with the words but and bat, from but to bat, it prints three lines.
    """
    raise NotImplementedError("main")


if __name__ == "__main__":
    main()
