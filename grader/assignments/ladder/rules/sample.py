"""Run the student's sample.py, which gives doladder.py's output by the independent solver."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ladderkit.rules import (
    KitError,
    LadderGraph,
    Order,
    ladder_answer,
    read_text,
    read_words,
    typed_lines,
)

from .transcript import PROMPT, WORD_LENGTH, is_query

USAGE = "usage: python sample.py [--stack | --fast] [--steps] [WORDFILE [PAIRS]]"


def dialogue(
    graph: LadderGraph,
    lines: Iterable[str],
    echo: bool,
    order: Order = "queue",
    steps: bool = False,
) -> Iterator[str]:
    """Yield the output piece by piece, so that a prompt comes before its line is read.

    With `echo`, each pair is shown after its prompt, as if it had been typed there.
    """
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
    """Run sample.py with these arguments, and pass its output to `write`."""
    parser = argparse.ArgumentParser("python sample.py", USAGE.removeprefix("usage: "))
    parser.add_argument("file", nargs="?", metavar="WORDFILE")
    parser.add_argument("pairs", nargs="?", type=Path, metavar="PAIRS")
    for flag in ("--stack", "--fast", "--steps"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_intermixed_args(arguments)
    echo = given.pairs is not None or not sys.stdin.isatty()
    lines = typed_lines()
    if given.pairs:
        with given.pairs.open("rb") as stream:
            lines = iter(read_text(stream, str(given.pairs)).splitlines(keepends=True))
    if (path := given.file) is None:
        write("Enter the name of a word file: ")
        path = next(lines, "").strip()
        write(f"{path}\n" if echo else "")
    if not path:
        raise KitError("no word file was given")
    graph = LadderGraph(word for word in read_words(path) if len(word) == WORD_LENGTH)
    if not graph.words:
        raise KitError(f"{path} holds no {WORD_LENGTH}-letter words")
    for piece in dialogue(graph, lines, echo, "stack" if given.stack else "queue", given.steps):
        write(piece)
