"""Clocks that run on fuel, and the calls that WASI lacks but the kernel would refuse anyway."""

import os
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

EPOCH = 1_767_225_600  # every run begins as 2026 does
_CLOCKS = {"time": EPOCH, "monotonic": 1, "perf_counter": 1}
_CPU_CLOCKS = ("process_time", "thread_time")
# Each raises the audit event by which `refusals` knows it.
_REFUSED = {
    "os.fork": "fork forkpty",
    "os.exec": "execv execve",
    "os.posix_spawn": "posix_spawn posix_spawnp",
    "os.kill": "kill killpg",
    "os.chown": "chown lchown",
}
_NOBODY = 65534
_TRUE_MAXSIZE = sys.maxsize

_slept = 0.0


def _refusal(event: str) -> Callable[..., None]:
    """Return a function that only raises this audit event, which `refusals` then refuses."""
    return lambda *_, **__: sys.audit(event)


def _is_asked_by_the_library() -> bool:
    """Say whether the caller was itself called from the standard library."""
    return sys._getframe(2).f_code.co_filename.startswith(("/python/", "<frozen"))


def _largest_size(name: str) -> int:
    """Serve `sys.maxsize`, as the `__getattr__` of `sys`.

    A program may take it for infinity, so it gets the value of a 64-bit computer. The library gets
    the true one.
    """
    if name != "maxsize":
        raise AttributeError(f"module 'sys' has no attribute {name!r}", name=name, obj=sys)
    return _TRUE_MAXSIZE if _is_asked_by_the_library() else 2**63 - 1


def _refused_call(name: str) -> Callable[..., None]:
    """Serve a refusing stand-in for a call that WASI lacks, as the `__getattr__` of `os`.

    The library is told that there is none, or it would count on all that goes with `fork`.
    """
    if not _is_asked_by_the_library():
        for event, names in _REFUSED.items():
            if name in names.split():
                return _refusal(event)
    raise AttributeError(f"module 'os' has no attribute {name!r}", name=name, obj=os)


def _refuse_processes(subprocess: ModuleType) -> None:
    subprocess.Popen.__init__ = _refusal("subprocess.Popen")


def _refuse_workers(process: ModuleType) -> None:
    process.BaseProcess.start = _refusal("os.fork")


AFTER_IMPORT = {"subprocess": _refuse_processes, "multiprocessing.process": _refuse_workers}


def install(spent: Callable[[], float], leave: Callable[[int], Any]) -> None:
    """Put the stand-ins into `sys`, `os` and `time`. `spent` reads the fuel; `leave` ends a run."""
    del vars(sys)["maxsize"]
    vars(sys)["__getattr__"] = _largest_size
    vars(os)["__getattr__"] = _refused_call
    vars(os).update(dict.fromkeys(("getuid", "geteuid", "getgid", "getegid"), lambda: _NOBODY))
    vars(os).update(_exit=leave, abort=lambda: leave(134), getppid=lambda: 1)
    vars(sys.modules["posix"])["_exit"] = leave
    for name, start in _CLOCKS.items():
        _set_clock(name, lambda start=start: start + _slept + spent())  # type: ignore[misc]
    for name in _CPU_CLOCKS:
        _set_clock(name, lambda: spent())


def _set_clock(name: str, read: Callable[[], float]) -> None:
    # As static methods, since a class may keep one, as it may a built-in function.
    vars(time)[name] = staticmethod(read)
    vars(time)[f"{name}_ns"] = staticmethod(lambda: int(read() * 1e9))


def allow_sleep(seconds: float, stop: Callable[[], None]) -> None:
    """Make `time.sleep` count time without waiting, and call `stop` once it passes `seconds`."""

    def sleep(span: float) -> None:
        global _slept
        if span < 0:
            raise ValueError("sleep length must be non-negative")
        _slept += span
        if _slept > seconds:
            stop()

    vars(time)["sleep"] = staticmethod(sleep)
