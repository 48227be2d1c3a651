"""Read a probe's output. Each line of it is `QUESTION -> ANSWER`."""

from collections.abc import Callable
from dataclasses import dataclass

from ladderkit.diagnosis.causes import STRAY_OUTPUT, Finding, WrongOutput
from ladderkit.diagnosis.stderr import notes_of
from ladderkit.text import first_difference, visible

ARROW = " ->"


@dataclass(frozen=True)
class Mismatch:
    at: int  # the index of the line
    question: str
    due: str
    got: str
    tag: str = ""  # from an answer of the form `!TAG text`

    def __str__(self) -> str:
        got, due = (visible(answer, 70) or "nothing" for answer in (self.got, self.due))
        return f"`{visible(self.question, 70)}` gave {got}, but {due} was expected."


def also_seen(output: WrongOutput, question: str) -> str:
    """What the probe noted while it asked, as `ladderkit saw: QUESTION -> SENTENCE`."""
    notes = (split(note.text) for note in notes_of("saw", output.stderr))
    return next((f" {visible(text, 200)}" for asked, text in notes if asked == question), "")


def split(line: str) -> tuple[str, str]:
    question, _, answer = line.partition(ARROW)
    return question, answer.strip()


def stray(output: WrongOutput, as_call: Callable[[str], str] = str) -> Finding | None:
    """The first line that the student's code printed, rather than the probe."""
    at = next((at for at, line in enumerate(output.lines) if ARROW not in line), None)
    if at is None:
        return None
    question = split(output.expected[min(at, len(output.expected) - 1)])[0]
    when = f"during or before `{visible(as_call(question), 70)}`, which should print nothing"
    message = f'Your code printed "{visible(output.lines[at])}" {when}.'
    return Finding(STRAY_OUTPUT, message, diff="", quoted=output.lines[at])


def first_mismatch(output: WrongOutput) -> Mismatch | None:
    """The first question that has another answer; None if the questions themselves differ."""
    expected = output.expected
    at = first_difference(expected, output.lines)
    if at >= min(len(expected), len(output.lines)):
        return None
    (question, due), (asked, got) = split(expected[at]), split(output.lines[at])
    tag, _, text = got[1:].partition(" ") if got.startswith("!") else ("", "", got)
    return Mismatch(at, question, due, text, tag) if question == asked else None
