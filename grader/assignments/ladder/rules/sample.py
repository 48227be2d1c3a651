"""The sample executable: doladder.py's output, from the independent solver."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator

from ladderkit.rules import KitError, LadderGraph, Order, ladder_answer, read_words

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
    parser = argparse.ArgumentParser("python sample.py", USAGE.removeprefix("usage: "))
    parser.add_argument("file", nargs="?", metavar="WORDFILE")
    for flag in ("--stack", "--fast", "--steps"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args(arguments)
    echo = not sys.stdin.isatty()
    if (path := given.file) is None:
        write("Enter the name of a word file: ")
        path = sys.stdin.readline().strip()
        write(f"{path}\n" if echo else "")
    if not path:
        raise KitError("no word file was given")
    graph = LadderGraph(word for word in read_words(path) if len(word) == WORD_LENGTH)
    if not graph.words:
        raise KitError(f"{path} holds no {WORD_LENGTH}-letter words")
    for piece in dialogue(graph, sys.stdin, echo, "stack" if given.stack else "queue", given.steps):
        write(piece)
