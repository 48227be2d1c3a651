"""Explain a failed run from its standard error, in terms of the student's own files."""

import re
import signal
from collections.abc import Collection
from dataclasses import dataclass

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding
from ladderkit.running import refusals
from ladderkit.text import visible

FRAMES_SHOWN = 4

_FRAME = re.compile(r'^  File "(.+)", line (\d+)(?:,? in (.+))?(?:\n    (.*))?', re.MULTILINE)
_IMPORT_ERRORS = ("SyntaxError", "IndentationError", "TabError", "ImportError", "ModuleNotFound")
_AFTER_A_REFUSAL = re.compile(
    r"^(OSError|socket|urllib|sqlite3)|not permitted|not allowed|denied|No usable temporary"
)
_TELLING_ERRORS = {
    "MemoryError": causes.OUT_OF_MEMORY,
    "No such file or directory": causes.NO_SUCH_FILE,
    "EOFError": causes.END_OF_INPUT,
}


@dataclass(frozen=True)
class StackFrame:
    file: str
    line: str
    function: str
    source: str

    def __str__(self) -> str:
        inside = f", in {self.function}" if self.function not in ("", "<module>") else ""
        return visible(f"{self.file} line {self.line}{inside}")

    @property
    def is_importing(self) -> bool:
        return self.source.startswith(("import ", "from ")) or self.function == "import_module"


def _frames(text: str) -> list[StackFrame]:
    return [
        StackFrame(file.replace("\\", "/"), line, function, source.strip())
        for file, line, function, source in _FRAME.findall(text)
    ]


def explain_crash(stderr: str, status: int, own_files: Collection[str]) -> Finding:
    traceback = stderr.rpartition("Traceback (most recent call last):")[2]
    frames = _frames(traceback)
    if not frames:
        return refusal(stderr, own_files) or _explain_status(stderr, status)
    after = traceback[traceback.rindex('  File "') :].split("\n")
    error = visible(next((line for line in after if line[:1].strip()), "an error"))
    own = list(dict.fromkeys(frame for frame in frames if frame.file in own_files))
    if error.startswith("NotImplementedError") and own:
        return causes.NOT_WRITTEN.found(f"The stub is still there: {own[-1]}.")
    trail = "".join(f"\n  {frame}: {visible(frame.source)}" for frame in own[-FRAMES_SHOWN:])
    refused = refusal(stderr, own_files)
    if error.startswith("PermissionError") or (refused and _AFTER_A_REFUSAL.search(error)):
        return causes.REFUSED.found((refused.message if refused else error) + trail)
    for sign, cause in _TELLING_ERRORS.items():
        if sign in error:
            return cause.found(error + trail)
    if error.startswith((*_IMPORT_ERRORS, "AttributeError: module")) and not own:
        return causes.IMPORT_ERROR.found(error)
    if own and (error.startswith(_IMPORT_ERRORS) or any(f.is_importing for f in frames)):
        return causes.IMPORT_ERROR.found(f"{own[-1].file} does not import. {error}{trail}")
    return causes.CRASH.found(error + trail)


def _explain_status(stderr: str, status: int) -> Finding:
    if status < 0:
        name = next((s.name for s in signal.Signals if s == -status), str(-status))
        return causes.CRASH.found(f"Python itself was stopped by signal {name}.")
    said = stderr.strip().rpartition("\n")[2]
    last_words = f' Its last message was "{visible(said)}"' if said else ""
    return causes.EXIT_STATUS.found(f"The program exited with status {status}, not 0.{last_words}")


def refusal(stderr: str, own_files: Collection[str]) -> Finding | None:
    """The last thing that was refused, if anything was, and the student's line that asked."""
    notes = re.findall(f"{refusals.MARK}(.*)", stderr)
    if not notes:
        return None
    attempt, *places = notes[-1].split(" @ ")
    own = (p for p in places if p.rpartition(" line ")[0].replace("\\", "/") in own_files)
    where = next((f", at {visible(place)}" for place in own), "")
    return causes.REFUSED.found(f"The grader refused its attempt to {visible(attempt)}{where}.")


def where_stopped(stderr: str, own_files: Collection[str]) -> str:
    """A sentence on where a program was when its time ran out, if that is known."""
    _, dumped, stacks = stderr.partition("(most recent call first):")
    own = [frame for frame in _frames(stacks) if frame.file in own_files]
    return f" It was at {own[0]}." if dumped and own else ""
