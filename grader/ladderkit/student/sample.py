"""Print the right output for any input, for `python sample.py`."""

from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.judge.hooks import load_rules


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    """Run the assignment's sample program, or print its usage, and return the exit status."""
    sample = load_rules(assignment).sample
    if {"-h", "--help"} & set(arguments):
        print(getattr(sample, "USAGE", "usage: python sample.py < INPUT"))
    else:
        sample.main(arguments, lambda text: print(text, end="", flush=True))
    return 0
