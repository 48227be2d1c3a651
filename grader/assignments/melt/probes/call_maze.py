"""Calls Maze's methods. Commands, one a line:

new NAME              make a Maze and use it
use NAME              use an earlier one
read ITEM ...         read a puzzle that has these items, one a line
read-unended ITEM ... the same, with no newline after the last
read-many COUNT       read the first COUNT of aaaa, aaab, ...
valid-many COUNT      look up the first COUNT of those words
start
valid WORD
end WORD
"""

import io
import itertools
import sys
from string import ascii_lowercase

from location import Location
from maze import Maze

from probes.seen import truth, word_of


def many(count: str) -> list[str]:
    """Return the first `count` of the words aaaa, aaab, and so on."""
    words = map("".join, itertools.product(ascii_lowercase, repeat=4))
    return list(itertools.islice(words, int(count)))


def stream(items: list[str], ending: str = "\n") -> io.TextIOWrapper:
    """Return the items, one a line, in a stream of the same kind as standard input."""
    return io.TextIOWrapper(io.BytesIO(("\n".join(items) + ending).encode()), encoding="utf-8")


def main() -> None:
    """Carry out the commands on standard input, and print their answers."""
    mazes = {"": Maze()}
    maze = mazes[""]
    for line in filter(str.strip, sys.stdin.read().splitlines()):
        match line.split():
            case ["new", name]:
                maze = mazes[name] = Maze()
            case ["use", name]:
                maze = mazes[name]
            case ["read", *items]:
                maze.read(stream(items))
            case ["read-unended", *items]:
                maze.read(stream(items, ending=""))
            case ["read-many", count]:
                words = many(count)
                maze.read(stream([count, *words, words[0], words[-1]]))
            case ["valid-many", count]:
                valid = sum(bool(maze.is_valid_location(Location(word))) for word in many(count))
                print(line, "->", valid)
            case ["start"]:
                print(line, "->", word_of(maze.get_start_location(), Location))
            case ["valid", word]:
                print(line, "->", truth(line, maze.is_valid_location(Location(word))))
            case ["end", word]:
                print(line, "->", truth(line, maze.is_end_location(Location(word))))
            case _:
                sys.exit(f"unknown command: {line}")


main()
