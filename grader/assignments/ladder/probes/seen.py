"""Write notes for the feedback on standard error. They never change a verdict."""

import sys


def note(question: str, sentence: str) -> None:
    """Write a sentence that the feedback adds if the answer to this question is wrong."""
    print(f"\nladderkit saw: {question} -> {sentence}", file=sys.__stderr__)


def truth(question: str, value: object) -> bool:
    """Return the answer as an `if` would take it. If it is no bool, note what it really was."""
    if not isinstance(value, bool):
        kind = "None" if value is None else f"the {type(value).__name__} {value!r:.40}"
        note(question, f"It really returned {kind}, which counts as {bool(value)}.")
    return bool(value)
