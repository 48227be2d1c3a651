"""Solves the word-melt puzzle on standard input: cat FILE | python driver.py"""

import sys
from collections.abc import Iterator

from array_queue import ArrayQueue
from location import Location
from maze import Maze

BackLinks = dict[Location, Location]  # a word -> the word it was first reached from

SHOW_STEPS = len(sys.argv) > 1  # any argument asks for the steps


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
    links = search(maze)
    last = list(links)[-1]  # a search stops as soon as it reaches the goal
    if SHOW_STEPS:
        print_steps(links, maze.is_end_location(last))
    if maze.is_end_location(last):
        print("Solution found:", *path_back_from(last, links), sep="\n")
    else:
        print("No solution found")


def search(maze: Maze) -> BackLinks:
    """Search until the goal is reached or no word is left, and return the links."""
    start = maze.get_start_location()
    links: BackLinks = {start: start}
    frontier: ArrayQueue[Location] = ArrayQueue()
    frontier.add(start)
    if maze.is_end_location(start):
        return links
    while frontier.get_length() > 0:
        here = frontier.get_front()
        frontier.remove()
        for neighbor in listed_neighbors(here, maze):
            if neighbor not in links:
                links[neighbor] = here
                frontier.add(neighbor)
                if maze.is_end_location(neighbor):
                    return links
    return links


def read_maze() -> Maze:
    """Return the puzzle on standard input, or exit with the reason it is bad."""
    maze = Maze()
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


def print_steps(links: BackLinks, is_solved: bool) -> None:
    """Print each add and take of a search, which its links tell.

    A dict keeps its keys in the order that they were added, which is the order in
    which the words joined the queue, and so the order in which they left it.
    """
    leaving = iter(links)
    here = None
    for word, came_from in links.items():
        while word != came_from and (here is None or here != came_from):
            here = next(leaving)
            print(f"take {here}")
        print(f"  add {word} (from {came_from})")
    if not is_solved:
        for word in leaving:
            print(f"take {word}")


if __name__ == "__main__":
    main()
