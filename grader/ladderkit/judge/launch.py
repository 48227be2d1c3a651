"""Runs inside the student's process, and starts a program as `python PROGRAM` would.

It imports nothing of the kit. As a script: launch.py SECONDS MEMORY_MB PROGRAM [ARG ...]
"""

import builtins
import faulthandler
import os
import sys
import time
from _frozen_importlib_external import SourceFileLoader  # importlib itself is slower to load

OUT_OF_TIME = 124  # exit statuses; a program that imitates one fails all the same
OUT_OF_MEMORY = 125
IDLE = 123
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
        os._exit(OUT_OF_MEMORY)  # printing a traceback would need memory
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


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
        from resource import RUSAGE_SELF, getrusage
    except ImportError:  # Windows, where only time is limited
        memory_mb = 0
    unit = 2**20 if sys.platform == "darwin" else 2**10
    # Linux starts the count at the peak of the process that launched this one.
    inherited = getrusage(RUSAGE_SELF).ru_maxrss / unit if memory_mb else 0
    clock, sleep, leave = time.process_time, time.sleep, os._exit

    def watch() -> None:
        idle = 0.0
        while (used := clock()) <= seconds:
            if memory_mb and getrusage(RUSAGE_SELF).ru_maxrss / unit > inherited + memory_mb:
                leave(OUT_OF_MEMORY)
            sleep(WATCH_SECONDS)
            idle += WATCH_SECONDS if clock() - used < WATCH_SECONDS * IDLE_SHARE else 0
            if idle > seconds:
                leave(IDLE)
        faulthandler.dump_traceback()
        leave(OUT_OF_TIME)

    import _thread

    _thread.start_new_thread(watch, ())


if __name__ == "__main__":
    del sys.path[0]  # this file's folder
    _launcher = sys.modules["__main__"]  # kept alive once the program takes its name
    _watch(float(sys.argv[1]), int(sys.argv[2]))
    run_program(sys.argv[3], sys.argv[4:])
