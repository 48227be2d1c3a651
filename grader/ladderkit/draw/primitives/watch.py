"""Run a reader's own code under the recorder, and stop it if it fails or seems endless."""

import dis
import functools
import linecache
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any

from ladderkit.errors import KitError
from ladderkit.recording.events import Recording
from ladderkit.recording.recorder import Objects, Recorder

Near = Callable[[Any], Iterable[Any]]
SearchFunction = Callable[[Any, Any, Near], Any]
MAX_LINES = 60_000  # after so many, only the clock is watched
MAX_EVENTS = 10_000
MAX_WAITING = 1_000_000


class SearchStopped(KitError):
    """Raised when a reader's search fails, seems endless or cannot be run as asked."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that Jupyter shows in place of a traceback."""
        return [str(self)]


class _Endless(BaseException):
    """Raised inside a search to stop it.

    It is not an Exception, so that the search's own `except Exception` does not catch it.
    """


class Watch:
    """Runs work under the recorder, which follows the code in the search's own cells."""

    def __init__(self, search: SearchFunction, seconds: float, each_line: int = 24) -> None:
        self._title = getattr(search, "__name__", "search")
        self._own = getattr(getattr(search, "func", search), "__globals__", None)
        self._deadline, self._each_line = time.process_time() + seconds, each_line
        self.recording = Recording()

    def run(self, work: Callable[[], Any], objects: Objects | None = None) -> Any:
        """Return what `work` returns. Raises SearchStopped if it fails or seems endless."""
        recorder = Recorder(
            self._file_of,
            self._keep,
            self._when_full,
            objects=objects,
            each_line=self._each_line,
            most_lines=MAX_LINES,
            most_events=MAX_EVENTS,
        )
        before = sys.gettrace()
        sys.settrace(recorder.trace)
        try:
            return work()
        except (_Endless, Exception) as error:
            sys.settrace(before)
            raise SearchStopped(self._reason(error)) from None
        finally:
            sys.settrace(before)

    def _file_of(self, frame: FrameType) -> str:
        """Return the file of a frame that is to be recorded, and "" for any other frame."""
        if frame.f_globals is not self._own:
            return ""
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return frame.f_code.co_filename

    def _keep(self, event: dict[str, Any]) -> None:
        self.recording.add(event)
        if any(length > MAX_WAITING for *_, length in event["objects"].values()):
            raise _Endless

    def _when_full(self) -> None:
        self.recording.is_cut = True
        if time.process_time() > self._deadline:
            raise _Endless

    def _reason(self, error: BaseException) -> str:
        """Return a message that says why the search stopped, and at which of its lines."""
        frames = traceback.walk_tb(error.__traceback__)
        own = [(f.f_code.co_filename, line) for f, line in frames if f.f_globals is self._own]
        file, number = own[-1] if own else ("", 0)
        line = f"line {number} of its cell, “{linecache.getline(file, number).strip()}”"
        if isinstance(error, _Endless):
            return f"{self._title} seems to loop for ever. It was stopped at {line}."
        return f"{self._title} failed at {line}, with {type(error).__name__}: {str(error)[:200]}."


@functools.lru_cache(maxsize=64)
def _jumps_to_itself(code: CodeType) -> bool:
    """Say whether the code has an instruction that jumps to itself, as `while True: pass` does.

    Such a loop begins no new line, so tracing by lines alone would never stop it.
    """
    return any(
        i.opcode in dis.hasjrel + dis.hasjabs and i.argval == i.offset
        for i in dis.get_instructions(code)
    )
