"""Notes for the feedback, on standard error. They never change a verdict."""

import os
import sys


def note(question: str, sentence: str) -> None:
    print(f"\nladderkit saw: {question} -> {sentence}", file=sys.__stderr__)


def truth(question: str, value: object) -> bool:
    """The answer as an if would take it, with a note of what it really was."""
    if not isinstance(value, bool):
        kind = "None" if value is None else f"the {type(value).__name__} {value!r:.40}"
        note(question, f"It really returned {kind}, which counts as {bool(value)}.")
    return bool(value)


def word_of(location: object, kind: type) -> str:
    """A Location's word, in quotes if it has anything but letters; or what else this is."""
    if not isinstance(location, kind):
        return not_a(kind, location)
    return word if (word := str(location)).isalpha() else repr(word)


def not_a(kind: type, value: object) -> str:
    what = "None" if value is None else f"the {type(value).__name__} {value!r:.40}"
    return f"!type {what}, which is no {kind.__name__}"


def caller() -> str:
    """The line that called the watched method."""
    frame = sys._getframe(2)
    return f"{os.path.basename(frame.f_code.co_filename)} line {frame.f_lineno}"
