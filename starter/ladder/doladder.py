"""Provided: asks for pairs of words and prints a ladder for each.

    python doladder.py [--stack | --fast] [WORDFILE]

Grading uses a clean copy of this file.
"""

import argparse
import functools
import importlib
import io
import json
import sys
from collections.abc import Iterator
from typing import Any, NoReturn, TextIO, cast

from spellings import link_spellings
from wordfile import WORD_LENGTH, WordFileError

USAGE = "python doladder.py [--stack | --fast] [WORDFILE]"
PROMPT = f"Enter two {WORD_LENGTH}-letter words (length != {WORD_LENGTH} to end): "
CLASSES = {
    "": ("ladder", "Ladder"),
    "--stack": ("stack_ladder", "StackLadder"),
    "--fast": ("fast_ladder", "FastLadder"),
}


def make_ladder(flag: str) -> Any:
    """Return a new object of the class that the flag stands for."""
    module, name = CLASSES[flag]
    cls = getattr(importlib.import_module(module), name)
    for ancestor in cls.__mro__[:-1]:
        link_spellings(ancestor)
    return cls()


def say(text: str, end: str = "\n") -> None:
    """Print something, and show it at once."""
    print(text, end=end, flush=True)


@functools.cache
def keyboard() -> TextIO:
    """Return standard input. Piped text may be in any Unicode encoding."""
    stream = sys.stdin
    if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
        head = cast(io.BufferedReader, stream.buffer).peek()
        stream.reconfigure(encoding=json.detect_encoding(head))
    return stream


def read_pair(waiting: list[str]) -> list[str]:
    """Take up to two words, reading more lines only while they are needed."""
    while len(waiting) < 2 and all(len(word) == WORD_LENGTH for word in waiting):
        line = keyboard().readline()
        if not line:
            break
        waiting += line.replace("\ufeff", "").lower().split()
    pair, waiting[:] = waiting[:2], waiting[2:]
    return pair


def pairs() -> Iterator[list[str]]:
    """Yield pairs of words, until one has the wrong length or the input ends."""
    waiting: list[str] = []
    while True:
        say(PROMPT, end="")
        pair = read_pair(waiting)
        if not sys.stdin.isatty():
            say(" ".join(pair))
        if [len(word) for word in pair] != [WORD_LENGTH, WORD_LENGTH]:
            return
        yield pair


def ask_for_file() -> str:
    """Return the name of a word file, as typed."""
    say("Enter the name of a word file: ", end="")
    path = keyboard().readline().strip()
    if not sys.stdin.isatty():
        say(path)
    return path or stop("no word file was given")


def stop(message: str) -> NoReturn:
    """Report bad input and exit."""
    print(f"doladder: {message}", file=sys.stderr)
    sys.exit(2)


def main(arguments: list[str]) -> None:
    """Load the word file, then answer each pair."""
    parser = argparse.ArgumentParser(usage=USAGE)
    parser.add_argument("file", nargs="?", metavar="WORDFILE")
    for flag in ("--stack", "--fast"):
        parser.add_argument(flag, dest="flag", action="append_const", const=flag)
    given, unknown = parser.parse_known_args(arguments)
    flag = "".join(given.flag or [])
    if unknown or flag not in CLASSES:
        stop(f"cannot use {' '.join(arguments)} (usage: {USAGE})")
    try:
        ladder = make_ladder(flag)
    except ModuleNotFoundError as error:
        if error.name != CLASSES[flag][0]:
            raise
        stop(f"there is no {error.name}.py in this folder")
    ladder.load(given.file or ask_for_file())
    for start, goal in pairs():
        if ladder.find(start, goal):
            ladder.print()
        else:
            say(f"There is no path from {start} to {goal}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except WordFileError as error:
        stop(str(error))
    except UnicodeDecodeError:
        stop("the input is not plain text")
