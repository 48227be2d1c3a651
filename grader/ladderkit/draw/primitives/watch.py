"""Run a reader's own code, and stop it if it fails, waits or takes too much time or memory."""

import contextlib
import dis
import functools
import linecache
import sys
import threading
import time
import traceback
import tracemalloc
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

from ladderkit.draw.primitives.outputs import sentence
from ladderkit.errors import KitError

Tracer = Callable[[FrameType, str, Any], Any]
MOST_MEGABYTES = 100
_LINES_A_CHECK = 100  # of the clock, which is slow to read


class SearchStopped(KitError):
    """Raised when a reader's search fails, seems endless or cannot be run as asked."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that Jupyter shows in place of a traceback."""
        return [str(self)]


@contextlib.contextmanager
def as_message() -> Iterator[None]:
    """Raise any KitError again as a SearchStopped, which Jupyter shows without a traceback."""
    try:
        yield
    except KitError as error:
        raise SearchStopped(sentence(str(error))) from None


class _Stop(BaseException):
    """Raised inside a search to stop it, with the reason and a function that watches it again."""

    def __del__(self) -> None:
        # Python stops tracing once a tracer raises, and a bare `except:` may have swallowed this.
        self.args[1](sys._getframe().f_back)


class Watch:
    """Runs work within limits, and follows the code in the cells that define a function."""

    def __init__(
        self, function: object, seconds: float, recorder: Tracer | None = None, title: str = ""
    ) -> None:
        """Prepare to watch. `recorder` is a tracer that is also told of each of those calls."""
        function = getattr(function, "func", function)
        self._title = title or getattr(function, "__name__", "The search")
        self._own = getattr(function, "__globals__", vars(sys.modules["__main__"]))
        self._seconds, self._recorder = seconds, recorder
        self._deadline = self._most_bytes = self._lines = 0.0
        self._is_running = False
        self.codes: set[CodeType] = set()  # of the functions that ran

    def run(self, work: Callable[[], Any]) -> Any:
        """Return what `work` returns. Raises SearchStopped if it fails or has to be stopped."""
        tracer, was_counting = sys.gettrace(), tracemalloc.is_tracing()
        tracemalloc.start()
        self._most_bytes = tracemalloc.get_traced_memory()[0] + MOST_MEGABYTES * 1e6
        self._deadline, self._is_running = time.process_time() + self._seconds, True
        try:
            sys.settrace(self._on_call)
            return work()
        except (_Stop, Exception, SystemExit) as error:
            self._is_running = False
            sys.settrace(tracer)
            reason = self._reason(error)
        finally:
            self._is_running = False
            sys.settrace(tracer)
            if not was_counting:
                tracemalloc.stop()
        raise SearchStopped(reason)

    def _on_call(self, frame: FrameType, event: str, value: object) -> Tracer | None:
        if frame.f_globals is not self._own:
            if frame.f_code is threading.Condition.wait.__code__ and _waits_on_a_queue(frame):
                raise _Stop("waits for ever on a queue that is empty or full", self._resume)
            return None
        self.codes.add(frame.f_code)
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        recorder = self._recorder(frame, event, value) if self._recorder else None
        return functools.partial(self._on_line, recorder)

    def _on_line(self, recorder: Tracer | None, frame: FrameType, event: str, value: Any) -> None:
        if tracemalloc.get_traced_memory()[0] > self._most_bytes:
            raise _Stop(f"took more than {MOST_MEGABYTES} MB, and may loop for ever", self._resume)
        self._lines += 1
        if self._lines >= _LINES_A_CHECK:
            if time.process_time() > self._deadline:
                raise _Stop("did not end in time, and may loop for ever", self._resume)
            self._lines = 0
        if recorder:
            recorder(frame, event, value)

    def _resume(self, frame: FrameType | None) -> None:
        if self._is_running and frame and frame.f_globals is self._own:
            frame.f_trace = functools.partial(self._on_line, None)
            sys.settrace(self._on_call)

    def _reason(self, error: BaseException) -> str:
        """Return a message that says why the search stopped, and at which of its lines."""
        if isinstance(error, RecursionError):
            return f"{self._title} failed with RecursionError: its calls went too deep."
        place = ""
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_globals is self._own and number:
                text = linecache.getline(frame.f_code.co_filename, number).strip()
                place = f" at line {number} of its cell, “{text}”"
        if isinstance(error, _Stop):
            return f"{self._title} {error.args[0]}. It was stopped{place}."
        return f"{self._title} failed{place}, with {type(error).__name__}: {str(error)[:200]}."


def _waits_on_a_queue(frame: FrameType) -> bool:
    """Say whether a wait is that of a `queue.Queue`, and has no timeout."""
    caller = frame.f_back.f_globals.get("__name__") if frame.f_back else ""
    return caller == "queue" and frame.f_locals.get("timeout") is None


@functools.lru_cache(maxsize=64)
def _jumps_to_itself(code: CodeType) -> bool:
    """Say whether the code has an instruction that jumps to itself, as `while True: pass` does.

    Such a loop begins no new line, so tracing by lines alone would never stop it.
    """
    return any(
        i.opcode in dis.hasjrel + dis.hasjabs and i.argval == i.offset
        for i in dis.get_instructions(code)
    )
