"""Stops when the goal reaches the front, and removes a word after searching it."""

import sys

from array_queue import ArrayQueue
from location import Location
from maze import Maze


def _show(links: dict[Location, Location], word: Location) -> None:
    if links[word] != word:
        _show(links, links[word])
    print(word)


def main() -> None:
    """Search."""
    maze = Maze()
    maze.read(sys.stdin)
    queue: ArrayQueue[Location] = ArrayQueue()
    queue.add(maze.get_start_location())
    links = {queue.get_front(): queue.get_front()}
    while queue.get_length() and not maze.is_end_location(queue.get_front()):
        queue.get_front().start()
        while not queue.get_front().is_done():
            other = queue.get_front().next_neighbor()
            if other not in links and maze.is_valid_location(other):
                links[other] = queue.get_front()
                queue.add(other)
        queue.remove()
    print("Solution found:" if queue.get_length() else "No solution found")
    if queue.get_length():
        _show(links, queue.get_front())


main()
