"""`python sample.py`: the right output for any input."""

from pathlib import Path

from ladderkit.judge.assignment import Assignment


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    sample = assignment.rules("sample")
    if "--help" in arguments or "-h" in arguments:
        print(sample.USAGE)
    else:
        sample.main(arguments, lambda text: print(text, end="", flush=True))
    return 0
