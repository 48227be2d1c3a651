"""Read a probe's output. Each line of it is `QUESTION -> ANSWER`."""

from collections.abc import Callable
from dataclasses import dataclass

from ladderkit.diagnosis.causes import STRAY_OUTPUT, Finding, WrongOutput
from ladderkit.diagnosis.stderr import notes_of
from ladderkit.text import first_difference, visible

ARROW = " ->"


@dataclass(frozen=True)
class Mismatch:
    """A question of a probe's that got the wrong answer."""

    at: int  # the index of the line
    question: str
    due: str  # the expected answer
    got: str
    tag: str = ""  # from an answer of the form `!TAG text`

    def __str__(self) -> str:
        got, due = (visible(answer, 70) or "nothing" for answer in (self.got, self.due))
        return f"`{visible(self.question, 70)}` gave {got}, but {due} was expected."


def also_seen(output: WrongOutput, question: str) -> str:
    """Return a space and the sentence that the probe noted for this question, or "" if none.

    The probe writes it to standard error as `ladderkit saw: QUESTION -> SENTENCE`.
    """
    notes = (split(note.text) for note in notes_of("saw", output.stderr))
    return next((f" {visible(text, 200)}" for asked, text in notes if asked == question), "")


def split(line: str) -> tuple[str, str]:
    """Return the question and the answer of a probe's line."""
    question, _, answer = line.partition(ARROW)
    return question, answer.strip()


def stray(output: WrongOutput, as_call: Callable[[str], str] = str) -> Finding | None:
    """Return a finding on the first line that the student's code printed, and not the probe."""
    at = next((at for at, line in enumerate(output.lines) if ARROW not in line), None)
    if at is None:
        return None
    question = split(output.expected[min(at, len(output.expected) - 1)])[0]
    when = f"during or before `{visible(as_call(question), 70)}`, which should print nothing"
    message = f'Your code printed "{visible(output.lines[at])}" {when}.'
    return Finding(STRAY_OUTPUT, message, diff="", quoted=output.lines[at])


def first_mismatch(output: WrongOutput) -> Mismatch | None:
    """Return the first line that differs, or None if it is missing, extra or another question."""
    expected = output.expected
    at = first_difference(expected, output.lines)
    if at >= min(len(expected), len(output.lines)):
        return None
    (question, due), (asked, got) = split(expected[at]), split(output.lines[at])
    if question != asked:
        return None
    if got.startswith("!"):
        tag, _, text = got[1:].partition(" ")
        return Mismatch(at, question, due, text, tag)
    return Mismatch(at, question, due, got)
