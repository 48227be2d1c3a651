"""A plain script: a queue for each level, and a great deal on standard error."""

import logging

from array_queue import ArrayQueue
from location import Location
from maze import Maze

logging.basicConfig(level=logging.DEBUG)
maze = Maze()
with open(0) as puzzle:
    maze.read(puzzle)
start = maze.get_start_location()
links = {start: start}
level: ArrayQueue[Location] = ArrayQueue()
level.add(start)
while level.get_length() and not any(map(maze.is_end_location, links)):
    following: ArrayQueue[Location] = ArrayQueue()
    while level.get_length():
        here = level.get_front()
        level.remove()
        logging.debug("searching from %s %s", here, "." * 1000)
        here.start()
        while not here.is_done():
            other = here.next_neighbor()
            if maze.is_valid_location(other) and other not in links:
                links[other] = here
                following.add(item=other)
    level.assign(following)
path = list(filter(maze.is_end_location, links))
while path and path[-1] != start:
    path.append(links[path[-1]])
print("Solution found:" if path else "No solution found", *reversed(path), sep="\n")
