"""Describe what a student's methods return. Notes on standard error never change a verdict."""

import os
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


def word_of(location: object, kind: type) -> str:
    """Return a Location's word, in quotes unless it is all letters.

    `kind` is the Location class. For anything that is not one, return a `!type` answer.
    """
    if not isinstance(location, kind):
        return not_a(kind, location)
    return word if (word := str(location)).isalpha() else repr(word)


def not_a(kind: type, value: object) -> str:
    """Return the `!type` answer, which says that a value is not of the class that was due."""
    what = "None" if value is None else f"the {type(value).__name__} {value!r:.40}"
    return f"!type {what}, which is no {kind.__name__}"


def caller() -> str:
    """Return the file and line from which the watched method was called."""
    frame = sys._getframe(2)
    return f"{os.path.basename(frame.f_code.co_filename)} line {frame.f_lineno}"
