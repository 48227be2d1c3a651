"""Searches in a thread, queues each word with its path, and writes bytes."""

import sys
import threading

from array_queue import ArrayQueue
from location import Location
from maze import Maze

STACK_BYTES = 64 * 2**20


def search(maze: Maze) -> str:
    """Return the output."""
    start = maze.get_start_location()
    links = {start: start}
    queue: ArrayQueue[tuple[Location, str]] = ArrayQueue()
    queue.add((start, f"Solution found:\n{start}\n"))
    while queue.get_length():
        here, text = queue.get_front()
        queue.remove()
        if maze.is_end_location(here):
            return text
        here.start()
        while not here.is_done():
            other = here.next_neighbor()
            if maze.is_valid_location(other) and other not in links:
                links[other] = here
                queue.add((other, f"{text}{other}\n"))
    return "No solution found\n"


def main() -> None:
    """Read, search and write."""
    maze = Maze()
    with open("/dev/stdin" if sys.platform == "linux" else 0) as puzzle:
        maze.read(puzzle)
    sys.stdout.buffer.write(search(maze).encode())


if __name__ == "__main__":
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=main).start()
