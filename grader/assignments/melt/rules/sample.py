"""Run the student's sample.py, which gives driver.py's output by the independent solver."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from ladderkit.rules import melt_answer, parse_puzzle, read_text, typed_lines

USAGE = "usage: python sample.py [--steps] [PUZZLE]"


def main(arguments: list[str], write: Callable[[str], None]) -> None:
    """Run sample.py with these arguments, and pass its output to `write`."""
    parser = argparse.ArgumentParser("python sample.py", USAGE.removeprefix("usage: "))
    parser.add_argument("file", nargs="?", type=Path, metavar="PUZZLE")
    parser.add_argument("--steps", action="store_true")
    given = parser.parse_args(arguments)
    if given.file:
        with given.file.open("rb") as stream:
            text = read_text(stream, str(given.file))
    else:
        text = _typed()
    write(melt_answer(parse_puzzle(text), given.steps))


def _typed() -> str:
    """Read a puzzle from standard input.

    At a keyboard, reading stops after the goal, so that no end of input need be typed.
    """
    if is_typed := sys.stdin.isatty():
        print("Type the count, the words, the start and the goal, one a line:", file=sys.stderr)
    items: list[str] = []
    for line in typed_lines():
        items += line.split()
        if is_typed and items and not _needs_more(items):
            break
    return "\n".join(items)


def _needs_more(items: list[str]) -> bool:
    """Say whether the items begin with a count, and lack some of the words, start and goal."""
    count = items[0]
    return count.isdecimal() and len(items) < int(count[:9]) + 3
