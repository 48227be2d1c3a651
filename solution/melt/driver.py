"""Solves the word-melt puzzle on standard input: cat FILE | python driver.py"""

import io
import json
import sys
from collections.abc import Iterator
from typing import cast

from array_queue import ArrayQueue
from location import Location
from maze import Maze

BackLinks = dict[Location, Location]  # a word -> the word it was first reached from

SHOW_STEPS = len(sys.argv) > 1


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
    maze = read_maze()
    path = search(maze)
    if path:
        print("Solution found:", *path, sep="\n")
    else:
        print("No solution found")


def search(maze: Maze) -> list[Location]:
    """Return a shortest path from the start to the goal, or [] if there is none."""
    start = maze.get_start_location()
    links: BackLinks = {start: start}
    frontier: ArrayQueue[Location] = ArrayQueue()
    frontier.add(start)
    note_step(f"  add {start} (from {start})")
    if maze.is_end_location(start):
        return path_back_from(start, links)
    while frontier.get_length() > 0:
        here = frontier.get_front()
        frontier.remove()
        note_step(f"take {here}")
        for neighbor in listed_neighbors(here, maze):
            if neighbor not in links:
                links[neighbor] = here
                frontier.add(neighbor)
                note_step(f"  add {neighbor} (from {here})")
                if maze.is_end_location(neighbor):
                    return path_back_from(neighbor, links)
    return []


def read_maze() -> Maze:
    """Return the puzzle on standard input, or exit with the reason it is bad."""
    maze = Maze()
    if isinstance(sys.stdin, io.TextIOWrapper):  # PowerShell may send UTF-16
        head = cast(io.BufferedReader, sys.stdin.buffer).peek()
        sys.stdin.reconfigure(encoding=json.detect_encoding(head))
    try:
        maze.read(sys.stdin)
        if sys.stdin.read().strip():
            raise ValueError("the puzzle has more words than its count says")
    except ValueError as error:
        print(f"driver: {error}", file=sys.stderr)
        sys.exit(2)
    return maze


def listed_neighbors(location: Location, maze: Maze) -> Iterator[Location]:
    """Yield the neighbors that are words of the puzzle."""
    location.start()
    while not location.is_done():
        neighbor = location.next_neighbor()
        if maze.is_valid_location(neighbor):
            yield neighbor


def path_back_from(goal: Location, links: BackLinks) -> list[Location]:
    """Follow the links from the goal, and return the path from the start."""
    path = [goal]
    while links[path[-1]] != path[-1]:
        path.append(links[path[-1]])
    return path[::-1]


def note_step(step: str) -> None:
    """Print a step of the search, if the program was given any argument."""
    if SHOW_STEPS:
        print(step)


if __name__ == "__main__":
    main()
