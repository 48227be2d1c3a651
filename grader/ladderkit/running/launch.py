"""Runs inside the student's process, and starts a program as `python PROGRAM` would.

It imports nothing of the kit but `refusals`. As a script:
launch.py SECONDS MEMORY_MB refuse|allow PROGRAM [ARG ...]
"""

import builtins
import faulthandler
import os
import sys
import time
from _frozen_importlib_external import SourceFileLoader  # importlib itself is slower to load

TYPE_CHECKING = False  # and so is typing
if TYPE_CHECKING:
    from collections.abc import Callable

STOP_STATUS = 124
STOP_MARK = b"ladderkit stopped: "  # with that status, so that exit(124) is only a crash
WATCH_SECONDS = 0.05
IDLE_SHARE = 0.02  # of a core; a program that is merely kept waiting by others gets more


def run_program(program: str, args: list[str]) -> None:
    """Run a file as `__main__`, with the current folder first on the import path."""
    _offer_site_builtins()
    path = os.path.abspath(program)
    sys.argv = [program, *args]
    sys.path.insert(0, os.getcwd())
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    sys.setrecursionlimit(sys.getrecursionlimit() + _depth() + 1)
    try:
        exec(SourceFileLoader("__main__", path).get_code("__main__") or "", vars(main))
    except MemoryError:
        _stop(b"memory\n")  # printing a traceback would need memory
    except Exception as error:
        _hide_own_frames(error)
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def _stop(limit: bytes, leave: "Callable[[int], object]" = os._exit) -> None:
    try:
        os.write(2, STOP_MARK + limit)
    finally:
        leave(STOP_STATUS)


def _hide_own_frames(error: BaseException | None) -> None:
    here, seen = os.path.dirname(__file__), set()
    while error and id(error) not in seen:
        seen.add(id(error))
        entry, kept = error.__traceback__, []
        while entry:
            if os.path.dirname(entry.tb_frame.f_code.co_filename) != here:
                kept.append(entry)
            entry = entry.tb_next
        for earlier in reversed(kept):
            earlier.tb_next, entry = entry, earlier
        error.__traceback__ = entry
        error = error.__context__


def _offer_site_builtins() -> None:
    """`python -S` hides site-packages, but also takes `exit()` and `quit()` away."""
    import _sitebuiltins

    for name in ("exit", "quit"):
        setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D"))


def _depth() -> int:
    frame, depth = sys._getframe(1), 1
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    return depth


def _watch(seconds: float, memory_mb: int) -> None:
    """Hold the limits from a thread, which works on every system."""
    try:
        import resource
    except ImportError:  # Windows, where only time is limited
        memory_mb = 0
    else:  # for one long call, during which no thread runs
        most = int(seconds) + 2
        if not 0 <= resource.getrlimit(resource.RLIMIT_CPU)[1] <= most:
            resource.setrlimit(resource.RLIMIT_CPU, (most, most + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    clock, sleep = time.process_time, time.sleep
    slept = 0.0

    def peak_mb() -> float:
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit if memory_mb else 0

    def counted_sleep(span: float) -> None:
        nonlocal slept
        sleep(span)
        slept += span

    def watch(inherited_mb: float) -> None:
        idle, mark = 0.0, clock()
        while (used := clock()) <= seconds:
            if peak_mb() > inherited_mb + memory_mb:
                _stop(b"memory\n")
            # Judged over the whole wait, since Windows counts CPU time only every 16 ms.
            if used - mark > idle * IDLE_SHARE:
                idle, mark = 0, used
            if max(idle, slept) > seconds:
                _stop(b"blocked\n")
            sleep(WATCH_SECONDS)
            idle += WATCH_SECONDS
        faulthandler.dump_traceback()
        _stop(b"timeout\n")

    import _thread

    vars(time)["sleep"] = counted_sleep
    # Linux starts the count at the peak of the process that launched this one.
    _thread.start_new_thread(watch, (peak_mb(),))


if __name__ == "__main__":
    _refusals = __import__("refusals")
    del sys.path[0], sys.modules["refusals"]  # this file's folder, and its neighbour
    _launcher = sys.modules["__main__"]  # kept alive once the program takes its name
    _watch(float(sys.argv[1]), int(sys.argv[2]))
    if sys.argv[3] == "refuse":
        _refusals.watch(enforce=True)
    run_program(sys.argv[4], sys.argv[5:])
