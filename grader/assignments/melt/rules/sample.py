"""The sample executable: driver.py's output, from the independent solver."""

import sys
from collections.abc import Callable

from ladderkit.rules import KitError, melt_answer, parse_puzzle, read_text

USAGE = "usage: python sample.py [--steps] < PUZZLE"


def main(arguments: list[str], write: Callable[[str], None]) -> None:
    text = "" if sys.stdin.isatty() else read_text(sys.stdin.buffer, "the puzzle")
    if not text.strip():
        raise KitError(f"there is no puzzle on standard input ({USAGE})")
    puzzle = parse_puzzle(text)
    write(melt_answer(puzzle, steps=bool(arguments)))
