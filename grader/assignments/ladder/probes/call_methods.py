"""Calls a Ladder's methods. Commands, one a line:

    new NAME          make a Ladder and use it
    use NAME          use an earlier one
    load words        load case.words (or words2, for case.words2)
    find START GOAL
    print

Load, Find and Print call the methods by those spellings. With --stack or --fast, the class is
StackLadder or FastLadder.
"""

import io
import sys
from typing import Any

from doladder import make_ladder

from probes.seen import truth


def printed_by(method: Any) -> str:
    """Call a method and return what it prints, with / for each line break."""
    real = sys.stdout
    sys.stdout = caught = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="replace")
    try:
        method()
    finally:
        sys.stdout = real
    caught.seek(0)
    return " / ".join(line.rstrip() for line in caught.read().rstrip().splitlines())


def main() -> None:
    """Carry out the commands on standard input, and print the answer to each find and print."""
    flag = "".join(sys.argv[1:])
    ladders = {"": make_ladder(flag)}
    ladder = ladders[""]
    for line in filter(str.strip, sys.stdin.read().splitlines()):
        command, *args = line.split()
        match command.lower():
            case "new":
                ladder = ladders[args[0]] = make_ladder(flag)
            case "use":
                ladder = ladders[args[0]]
            case "load":
                getattr(ladder, command)(f"case.{args[0]}")
            case "find":
                print(line, "->", truth(line, getattr(ladder, command)(*args)))
            case "print":
                print(line, "->", printed_by(getattr(ladder, command)))
            case _:
                sys.exit(f"unknown command: {line}")


main()
