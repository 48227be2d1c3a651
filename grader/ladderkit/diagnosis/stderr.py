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
    file: str
    line: int
    function: str = ""
    source: str = ""

    def __str__(self) -> str:
        inside = f", in {self.function}" if self.function not in ("", "<module>") else ""
        return visible(f"{self.file} line {self.line}{inside}")


class Note(NamedTuple):
    text: str
    places: list[StackFrame]  # innermost first


def frames_in(text: str) -> list[StackFrame]:
    return [
        StackFrame(file.replace("\\", "/"), int(line), function, source.strip())
        for file, line, function, source in _FRAME.findall(text)
    ]


def last_traceback(stderr: str) -> tuple[list[StackFrame], str]:
    """Its frames, outermost first, and its error. There are no frames if there is none."""
    traceback = stderr.rpartition("Traceback (most recent call last):")[2]
    after = traceback.rpartition('  File "')[2].split("\n")[1:]
    return frames_in(traceback), next((line for line in after if line[:1].strip()), "an error")


def notes_of(kind: str, stderr: str) -> list[Note]:
    notes = []
    for found, rest in _NOTE.findall(stderr):
        text, *places = rest.split(" @ ")
        matches = filter(None, map(_PLACE.fullmatch, places)) if found == kind else ()
        frames = [StackFrame(match[1].replace("\\", "/"), int(match[2])) for match in matches]
        notes += [Note(text, frames)] if found == kind else []
    return notes


def without_notes(stderr: str) -> str:
    return _NOTE.sub("", stderr)
