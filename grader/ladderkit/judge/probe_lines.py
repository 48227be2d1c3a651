"""Read a probe's output. Each line of it is `QUESTION -> ANSWER`."""

from dataclasses import dataclass

from ladderkit.judge.causes import Attempt, Finding, stray_line
from ladderkit.judge.text import first_difference, visible

ARROW = " ->"


@dataclass(frozen=True)
class Mismatch:
    at: int  # the index of the line
    question: str
    due: str
    got: str

    def __str__(self) -> str:
        got, due = (visible(answer, 70) or "nothing" for answer in (self.got, self.due))
        return f"`{visible(self.question, 70)}` gave {got}, where {due} is due."


def split(line: str) -> tuple[str, str]:
    question, _, answer = line.partition(ARROW)
    return question, answer.strip()


def stray(attempt: Attempt) -> Finding | None:
    """The first line that the student's code printed, rather than the probe."""
    lines = attempt.lines
    return next((stray_line(lines, at) for at, line in enumerate(lines) if ARROW not in line), None)


def first_mismatch(attempt: Attempt) -> Mismatch | None:
    """The first question that has another answer; None if the questions themselves differ."""
    expected = attempt.expected
    at = first_difference(expected, attempt.lines)
    if at >= min(len(expected), len(attempt.lines)):
        return None
    (question, due), (asked, got) = split(expected[at]), split(attempt.lines[at])
    return Mismatch(at, question, due, got) if question == asked else None
