"""Queues strings, never queues the start or the goal, and leaves by exit()."""

import sys

from array_queue import ArrayQueue
from location import Location
from maze import Maze

maze = Maze()
maze.read(sys.stdin)
word = str(maze.get_start_location())
links = {word: word}
queue = ArrayQueue()


def finish_if_goal(last: str) -> None:
    """Print the path and leave."""
    if maze.is_end_location(Location(last)):
        path = [last]
        while links[path[0]] != path[0]:
            path.insert(0, links[path[0]])
        print("Solution found:  ", *path, "", sep="\r\n")
        exit()


finish_if_goal(word)
while True:
    here = Location(word)
    here.start()
    while not here.is_done():
        if maze.is_valid_location(n := here.next_neighbor()) and str(n) not in links:
            links[str(n)] = word
            finish_if_goal(str(n))
            queue.add(str(n))
    if not queue.get_length():
        break
    word = queue.get_front()
    queue.remove()
print("No solution found", end="")
quit(0)
