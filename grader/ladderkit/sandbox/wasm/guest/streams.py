"""Imitates Linux's standard streams. WASI has no devices, and cannot copy a descriptor."""

import builtins
import contextlib
import io
import os
import sys
from collections.abc import Callable
from typing import Any

NOWHERE, OUTPUT, ERRORS = 0, 1, 2
FIRST_COPY = 1000  # descriptors from here up are made up by this module
_DEVICES = {os.devnull: NOWHERE, "/dev/stdout": OUTPUT, "/dev/stderr": ERRORS}

_targets = {1: OUTPUT, 2: ERRORS}  # where each descriptor leads
_open, _os_open, _write, _close, _dup = open, os.open, os.write, os.close, os.dup
_point: Callable[[int, int], None]
_errors: Any


class _Copy(io.RawIOBase):
    """A raw file that writes to one of this module's made-up descriptors."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return write(self._descriptor, data)


def install(point: Callable[[int, int], None]) -> None:
    """Put this module's functions in place of Python's own. `point` redirects a real stream."""
    global _point
    _point = point
    vars(os).update(dup=dup, dup2=dup2, write=write, close=close, open=open_descriptor)
    vars(builtins)["open"] = vars(io)["open"] = _Opener()


def open_standard() -> None:
    """Open the three standard streams for a run.

    Input is a file, as with `< NAME.in`. Errors are buffered, since each write costs much fuel.
    """
    global _errors
    _close(0)
    assert _os_open("/dev/stdin", os.O_RDONLY) == 0
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        errors = "backslashreplace" if name == "stderr" else "surrogateescape"
        mode = "w" if descriptor else "r"
        stream: Any = _open(descriptor, mode, 8192, "utf-8", errors, "\n", closefd=False)
        stream.buffer.raw.name = f"<{name}>"
        vars(sys)[name] = vars(sys)[f"__{name}__"] = stream
    _errors = sys.stderr


def flush() -> None:
    """Flush the program's output streams, and ignore any failure."""
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        with contextlib.suppress(Exception):
            stream.flush()  # type: ignore[union-attr]


def flush_errors() -> None:
    """Flush the original standard error, and ignore any failure."""
    try:  # noqa: SIM105 (there may be no memory left)
        _errors.flush()
    except Exception:
        pass


def dup(descriptor: int) -> int:
    """Stand in for `os.dup`. A copy of an output stream is a made-up descriptor."""
    return _copy_to(_targets[descriptor]) if descriptor in _targets else _dup(descriptor)


def dup2(descriptor: int, onto: int, inheritable: bool = True) -> int:
    """Stand in for `os.dup2`, which works here only between output streams and their copies."""
    if descriptor not in _targets or onto not in _targets:
        return _dup(descriptor)  # which says that it is not supported
    flush_errors()
    _targets[onto] = _targets[descriptor]
    if onto < FIRST_COPY:
        _point(onto, _targets[onto])
    return onto


def write(descriptor: int, data: Any) -> int:
    """Stand in for `os.write`. A made-up descriptor borrows descriptor 2 for the write."""
    if descriptor < FIRST_COPY or descriptor not in _targets:
        return _write(descriptor, data)
    _point(2, _targets[descriptor])
    try:
        return _write(2, data)
    finally:
        _point(2, _targets[2])


def close(descriptor: int) -> None:
    """Stand in for `os.close`. Closing a made-up descriptor does nothing."""
    if descriptor < FIRST_COPY or descriptor not in _targets:
        _close(descriptor)


def open_descriptor(path: Any, flags: int, *rest: Any, **named: Any) -> int:
    """Stand in for `os.open`. Opening a device for writing gives a made-up descriptor."""
    if flags & os.O_WRONLY and path in _DEVICES:
        return _copy_to(_targets.get(_DEVICES[path], NOWHERE))
    return _os_open(path, flags, *rest, **named)


class _Opener:
    """Stands in for `open`. A function would become a method in a class that keeps it."""

    def __call__(self, file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
        path = os.fspath(file) if isinstance(file, os.PathLike) else file
        if isinstance(path, str) and path in _DEVICES and "r" not in mode:
            path = open_descriptor(path, os.O_WRONLY)
        if not isinstance(path, int) or path < FIRST_COPY or path not in _targets:
            return _open(file, mode, *rest, **named)
        binary = io.BufferedWriter(_Copy(path))
        return binary if "b" in mode else io.TextIOWrapper(binary, "utf-8")


def _copy_to(target: int) -> int:
    """Return a new made-up descriptor that leads to `target`."""
    _targets[descriptor := FIRST_COPY + len(_targets)] = target
    return descriptor
