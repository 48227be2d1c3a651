"""Explain melt's failures. Exactly one output is right, so no check here accepts another."""

from ladderkit.rules import (
    FOUND,
    NOT_FOUND,
    Cause,
    Check,
    ErrorKind,
    Finding,
    Puzzle,
    WrongOutput,
    first_difference,
    parse_puzzle,
    path_faults,
    probe_lines,
    stray_line,
    visible,
)

from . import class_checks
from .protocol import observe as observe
from .repeats import repeat as repeat
from .tasks import TASKS as TASKS

TIE_ORDER = Cause("tie-order", "the path is shortest, but another of the same length was expected")
CLASS_NOT_USED = Cause(
    "class-not-used",
    "the driver does not search with your three classes",
    "Maze reads the puzzle and judges words, Location lists neighbors, and every word that is "
    "searched passes through an ArrayQueue.",
)
QUEUED_TWICE = Cause(
    "queued-twice",
    "a word is queued more than once",
    "A word can be met again while it is still waiting. When does it begin to count as reached?",
)


def _one_edit(a: str, b: str) -> bool:
    """Say whether two words are one change, insertion or deletion apart."""
    shared = first_difference(a, b)
    a, b = a[shared:], b[shared:]
    return a != b and (a[1:] == b[1:] or a[1:] == b or a == b[1:])


def check_puzzle(output: WrongOutput) -> Finding | None:
    """Say what is wrong with driver.py's answer to a puzzle, if it printed anything."""
    lines = output.lines
    puzzle = parse_puzzle(output.case.input.decode())
    best = output.expected[1:]
    question = path_faults.Question(puzzle.start, puzzle.goal, set(puzzle.words), _one_edit, best)
    if not lines:
        return None
    if FOUND not in lines and NOT_FOUND not in lines:
        message = f'The output begins "{visible(lines[0])}", not "{output.expected[0]}".'
        return path_faults.WRONG_FORMAT.found(message)
    if lines[0] not in (FOUND, NOT_FOUND):
        return stray_line(lines, 0)
    if lines[0] == NOT_FOUND:
        return stray_line(lines, 1) if lines[1:] else path_faults.invalid_path(question, [])
    return _judge_path(question, puzzle, lines, best)


def _judge_path(
    question: path_faults.Question, puzzle: Puzzle, lines: list[str], best: list[str]
) -> Finding:
    """Return what is wrong with output that claims a path, where `best` is the right path."""
    path = lines[1:]
    if not path:
        return path_faults.WRONG_ENDS.found(f"{question}, no words follow the first line.")
    not_words = [at for at, line in enumerate(path, 1) if not (line.isascii() and line.isalpha())]
    if not_words and {puzzle.start, puzzle.goal} <= set(path):
        return stray_line(lines, not_words[0])
    if not_words:
        return path_faults.WRONG_FORMAT.found(f'"{visible(lines[not_words[0]])}" is not one word.')
    if flaw := path_faults.invalid_path(question, path) or path_faults.longer_path(question, path):
        return flaw
    at = first_difference(best, path)
    return TIE_ORDER.found(
        f"{question}, after {visible(path[at - 1])} yours goes to {visible(path[at])}, "
        f"but {visible(best[at])} was expected."
    )


def check_driver(output: WrongOutput) -> Finding | None:
    """Say what is wrong with how the driver used the three classes, from the probe's report."""
    mismatch = probe_lines.first_mismatch(output)
    if stray := probe_lines.stray(output):
        return stray
    if mismatch is None:
        return None
    if mismatch.tag == "unused":
        return CLASS_NOT_USED.found(f"The driver never called {mismatch.question}.", "")
    if mismatch.tag == "twice":
        return QUEUED_TWICE.found(
            f"It called add {visible(mismatch.got)} more times than it reached words.", ""
        )
    return CLASS_NOT_USED.found(f"Words searched but never queued: {visible(mismatch.got)}.", "")


CHECKS: dict[str, Check] = {
    "puzzle": check_puzzle,
    "driver": check_driver,
    "location": class_checks.check_location,
    "maze": class_checks.check_maze,
    "queue": class_checks.check_queue,
    "queue-cost": class_checks.check_queue_cost,
}

ERROR_KINDS = (
    ErrorKind(
        "^(Type|Attribute)Error.*'FixedArray' object",
        "a FixedArray is used as if it were a list",
        "It offers a[i], a[i] = x and len(a), with a whole number i, and nothing else.",
    ),
    ErrorKind("FixedArray index must be", "an index of a FixedArray is not a whole number"),
    ErrorKind("^IndexError: no slot", "an index is outside the FixedArray"),
)
