"""Read tracebacks, and the notes that a run leaves on standard error."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ladderkit.text import visible

_FRAME = re.compile(r'^  File "(.+)", line (\d{1,9})(?:,? in (.+))?(?:\n    (.*))?', re.MULTILINE)
_NOTE = re.compile(r"\n?^ladderkit (\w+): (.*)\n?", re.MULTILINE)
_PLACE = re.compile(r"(.+) line (\d{1,9})")


@dataclass(frozen=True)
class StackFrame:
    """A line of a file, with its function and its text where those are known."""

    file: str
    line: int
    function: str = ""
    source: str = ""

    def __str__(self) -> str:
        inside = f", in {self.function}" if self.function not in ("", "<module>") else ""
        return visible(f"{self.file} line {self.line}{inside}")


class Note(NamedTuple):
    """What a run told the grader on standard error, and the lines that it was at."""

    text: str
    places: list[StackFrame]  # innermost first


def frames_in(text: str) -> list[StackFrame]:
    """Return the frames that a traceback or a dump of the stack lists, in its order."""
    return [
        StackFrame(file.replace("\\", "/"), int(line), function, source.strip())
        for file, line, function, source in _FRAME.findall(text)
    ]


def last_traceback(stderr: str) -> tuple[list[StackFrame], str]:
    """Return the last traceback's frames, outermost first, and the line that names its error.

    There are no frames if there is no traceback.
    """
    traceback = stderr.rpartition("Traceback (most recent call last):")[2]
    after = traceback.rpartition('  File "')[2].split("\n")[1:]
    return frames_in(traceback), next((line for line in after if line[:1].strip()), "an error")


def notes_of(kind: str, stderr: str) -> list[Note]:
    """Return the notes of one kind. Each is a line `ladderkit KIND: TEXT @ FILE line N @ ...`."""
    notes = []
    for found, rest in _NOTE.findall(stderr):
        if found != kind:
            continue
        text, *places = rest.split(" @ ")
        matches = filter(None, map(_PLACE.fullmatch, places))
        frames = [StackFrame(match[1].replace("\\", "/"), int(match[2])) for match in matches]
        notes.append(Note(text, frames))
    return notes


def without_notes(stderr: str) -> str:
    """Return standard error with the notes to the grader taken out."""
    return _NOTE.sub("", stderr)
