"""The sample executable: driver.py's output, from the independent solver."""

import sys
from collections.abc import Callable

from ladderkit.errors import KitError
from ladderkit.words.lists import read_text
from ladderkit.words.puzzle import parse_puzzle
from ladderkit.words.solve import melt_answer

USAGE = "usage: python sample.py [--steps] < PUZZLE"


def main(arguments: list[str], write: Callable[[str], None]) -> None:
    if sys.stdin.isatty():
        raise KitError(USAGE)
    puzzle = parse_puzzle(read_text(sys.stdin.buffer, "the puzzle"))
    write(melt_answer(puzzle, steps=bool(arguments)))
