"""Explain a run that ended badly, at a line of the student's own."""

import builtins
import itertools
import re
import signal
from collections.abc import Sequence

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.crash_kinds import ErrorKind, kind_of
from ladderkit.diagnosis.not_logic import not_code
from ladderkit.diagnosis.stderr import StackFrame, last_traceback, notes_of, without_notes
from ladderkit.text import visible

FRAMES_SHOWN = 4

_AN_IMPORT = re.compile(r"\b(import|__import__)\b")
_AFTER_A_REFUSAL = re.compile(
    r"^(OSError|socket|urllib|sqlite3)|not permitted|not allowed|denied|No usable temporary"
)
_TELLING_ERRORS = {
    "MemoryError": causes.OUT_OF_MEMORY,
    "No such file or directory": causes.NO_SUCH_FILE,
    "EOFError": causes.END_OF_INPUT,
}
# What Python calls, unseen, on behalf of a line that holds one of these.
_SPECIAL = {"hash": "__hash__", "str": "__str__", "<": "__lt__", "==": "__eq__", "bool": "__eq__"}


def explain_crash(
    stderr: str, status: int, code: OwnCode, kinds: Sequence[ErrorKind] = ()
) -> Finding:
    """Return the finding for a run that ended with an error status or by a signal.

    `kinds` are the assignment's own wordings for errors.
    """
    frames, error = last_traceback(stderr)
    if not frames:
        return _explain_status(stderr, status, code)
    error = visible(error)
    own = list(dict.fromkeys(code.own(frames)))
    if error.startswith("NotImplementedError") and own:
        return causes.NOT_WRITTEN.found(f"The stub is still there: {own[-1]}.", safe=_safe(own, ""))
    is_a_syntax_error = not frames[-1].function
    if is_a_syntax_error and own and (pasted := not_code(own[-1], code)):
        return pasted
    unloaded = _failed_import(frames, code)
    own = own or _what_was_called(error, frames[-1], code)
    said = error + "".join(map(code.quoted, own[-FRAMES_SHOWN:]))
    safe = _safe(own, error)
    refused = refusal(stderr, code)
    if error.startswith("PermissionError") or (refused and _AFTER_A_REFUSAL.search(error)):
        message = said.replace(error, refused.message, 1) if refused else said
        return causes.REFUSED.found(message, safe=safe)
    general = next((cause for sign, cause in _TELLING_ERRORS.items() if sign in error), None)
    if general:
        return general.found(said, safe=safe)
    if unloaded:
        said = f"{visible(unloaded)} does not import. {said}"
    if unloaded or is_a_syntax_error or error.startswith(("ImportError", "ModuleNotFoundError")):
        return kind_of(error, causes.IMPORT_ERROR).found(said, safe=safe)
    return kind_of(error, causes.CRASH, kinds).found(said, safe=safe)


def _failed_import(frames: Sequence[StackFrame], code: OwnCode) -> str:
    """Return the student's file that was being imported when the error arose, or ""."""
    for caller, frame in reversed(list(itertools.pairwise(frames))):
        is_importing = "importlib" in caller.file or _AN_IMPORT.search(caller.source)
        # The place of a syntax error is in no function, and not even in <module>.
        if is_importing and frame.function in ("<module>", "") and code.own([frame]):
            return frame.file
    return ""


def _what_was_called(error: str, caller: StackFrame, code: OwnCode) -> list[StackFrame]:
    """Return the student's definition that an error just outside their code is about, if any."""
    words = re.findall(r"\w+|<|==", f"{error} {caller.source}")
    methods = re.findall(r"__\w+__|\w+(?=\(\))", error) + re.findall(r"\.(\w+)\(", caller.source)
    place = code.definition([*methods, *filter(None, map(_SPECIAL.get, words)), *words])
    return [place] if place else []


def _safe(own: Sequence[StackFrame], error: str) -> str:
    """Return a sentence on where a crash was that may be shown for a hidden case.

    It holds only what a program cannot fill with its input: a built-in error's name, and a real
    line. It is empty if no line is the student's.
    """
    name = error.partition(":")[0]
    is_built_in = isinstance(getattr(builtins, name, None), type) and name.endswith("Error")
    kind = name if is_built_in else "It stopped"
    return f"{kind} at {own[-1].file} line {own[-1].line}." if own else ""


def _explain_status(stderr: str, status: int, code: OwnCode) -> Finding:
    """Return the finding for a run that ended badly but left no traceback."""
    if status < 0:
        name = next((s.name for s in signal.Signals if s == -status), str(-status))
        return causes.CRASH.found(f"Python itself was stopped by signal {name}.")
    said = visible(without_notes(stderr).strip().rpartition("\n")[2])
    place = exit_place(stderr, code)
    where, safe = (code.quoted(place), _safe([place], "")) if place else ("", "")
    if causes.NO_SUCH_FILE is _TELLING_ERRORS.get(said.rpartition(": ")[2]):
        return causes.NO_SUCH_FILE.found(said + where, safe=safe)
    if _AFTER_A_REFUSAL.search(said) and (refused := refusal(stderr, code)):
        return refused
    last_words = f' Its last message was "{said}"' if said else ""
    message = f"The program exited with status {status}, not 0.{last_words}{where}"
    return causes.EXIT_STATUS.found(message, safe=safe)


def exit_place(stderr: str, code: OwnCode) -> StackFrame | None:
    """Return the student's line that led to a call of exit, if there was one."""
    return next((p for note in notes_of("exit", stderr) for p in code.own(note.places)), None)


def refusal(stderr: str, code: OwnCode) -> Finding | None:
    """Return a finding on the last thing that was refused, if any, and the line that asked."""
    notes = notes_of("refused", stderr)
    if not notes:
        return None
    attempt, places = notes[-1]
    own = code.own(places)[:1]
    where = f", at {own[0]}" if own else ""
    message = f"The grader refused its attempt to {visible(attempt)}{where}."
    return causes.REFUSED.found(message, safe=_safe(own, ""))


def explain_lack(lacked: str, stderr: str, code: OwnCode) -> str:
    """Return the reason why a program that may be right cannot be graded under WebAssembly."""
    notes = notes_of("lacks", stderr)
    own = code.own(notes[-1].places) if notes else []
    where = f"at {own[0]}, " if own else ""
    return (
        f"{where}the program needs {lacked}, which WebAssembly lacks. Grade it on Linux with "
        "--isolation kernel, or read it and then use --no-isolation"
    )
