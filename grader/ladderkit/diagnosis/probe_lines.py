"""Read a probe's output. Each line of it is `QUESTION -> ANSWER`."""

from dataclasses import dataclass

from ladderkit.diagnosis.causes import Finding, WrongOutput, stray_line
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
        return f"`{visible(self.question, 70)}` gave {got}, where {due} is due."


def split(line: str) -> tuple[str, str]:
    question, _, answer = line.partition(ARROW)
    return question, answer.strip()


def stray(output: WrongOutput) -> Finding | None:
    """The first line that the student's code printed, rather than the probe."""
    lines = output.lines
    return next((stray_line(lines, at) for at, line in enumerate(lines) if ARROW not in line), None)


def first_mismatch(output: WrongOutput) -> Mismatch | None:
    """The first question that has another answer; None if the questions themselves differ."""
    expected = output.expected
    at = first_difference(expected, output.lines)
    if at >= min(len(expected), len(output.lines)):
        return None
    (question, due), (asked, got) = split(expected[at]), split(output.lines[at])
    tag, _, text = got[1:].partition(" ") if got.startswith("!") else ("", "", got)
    return Mismatch(at, question, due, text, tag) if question == asked else None
