"""The sample executable: driver.py's output, from the independent solver."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from ladderkit.rules import decode, melt_answer, parse_puzzle, typed_lines

USAGE = "usage: python sample.py [--steps] [PUZZLE]"


def main(arguments: list[str], write: Callable[[str], None]) -> None:
    parser = argparse.ArgumentParser("python sample.py", USAGE.removeprefix("usage: "))
    parser.add_argument("file", nargs="?", type=Path, metavar="PUZZLE")
    parser.add_argument("--steps", action="store_true")
    given = parser.parse_args(arguments)
    text = decode(given.file.read_bytes(), str(given.file)) if given.file else _typed()
    write(melt_answer(parse_puzzle(text), given.steps))


def _typed() -> str:
    """At a keyboard, the puzzle ends with its goal, so that no end of input need be typed."""
    if is_typed := sys.stdin.isatty():
        print("Type the count, the words, the start and the goal, one a line:", file=sys.stderr)
    items: list[str] = []
    for line in typed_lines():
        items += line.split()
        if is_typed and items and not (items[0].isdecimal() and len(items) < int(items[0][:9]) + 3):
            break
    return "\n".join(items)
