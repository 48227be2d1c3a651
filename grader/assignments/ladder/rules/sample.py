"""The sample executable: doladder.py's output, from the independent solver."""

import sys
from collections.abc import Callable, Iterable, Iterator

from ladderkit.errors import KitError
from ladderkit.words.graph import LadderGraph
from ladderkit.words.lists import read_words
from ladderkit.words.solve import ladder_answer
from ladderkit.words.trace import Order

from .transcript import PROMPT, WORD_LENGTH, is_query

USAGE = "usage: python sample.py [--stack | --fast] [--steps] [WORDFILE]"


def dialogue(
    graph: LadderGraph,
    lines: Iterable[str],
    echo: bool,
    order: Order = "queue",
    steps: bool = False,
) -> Iterator[str]:
    """The output, piece by piece, so that a prompt comes before its line is read."""
    typed = iter(lines)
    waiting: list[str] = []
    while True:
        yield f"{PROMPT} "
        while len(waiting) < 2 and all(len(word) == WORD_LENGTH for word in waiting):
            if not (line := next(typed, "")):
                break
            waiting += line.replace("\ufeff", "").lower().split()
        pair, waiting = waiting[:2], waiting[2:]
        if echo:
            yield " ".join(pair) + "\n"
        if not is_query(pair):
            return
        yield ladder_answer(graph, pair[0], pair[1], order, steps)


def main(arguments: list[str], write: Callable[[str], None]) -> None:
    paths = [item for item in arguments if item not in ("--stack", "--fast", "--steps")]
    if len(paths) > 1 or any(path.startswith("-") for path in paths):
        raise KitError(USAGE)
    echo = not sys.stdin.isatty()
    if not paths:
        write("Enter the name of a word file: ")
        paths = [sys.stdin.readline().strip()]
        write(f"{paths[0]}\n" if echo else "")
    if not paths[0]:
        raise KitError("no word file was given")
    graph = LadderGraph(word for word in read_words(paths[0]) if len(word) == WORD_LENGTH)
    if not graph.words:
        raise KitError(f"{paths[0]} holds no {WORD_LENGTH}-letter words")
    order: Order = "stack" if "--stack" in arguments else "queue"
    for piece in dialogue(graph, sys.stdin, echo, order, "--steps" in arguments):
        write(piece)
