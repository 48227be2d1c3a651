"""Runs programs on any system, with limits but no confinement."""

import contextlib
import functools
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from ladderkit.errors import GraderError
from ladderkit.running.runner import (
    CHUNK,
    Capture,
    Job,
    Run,
    Runner,
    clean_environment,
    python_command,
)

_SCRIPT = str(Path(__file__).with_name("unconfined.py"))


class _Forked:
    """A child of the forking process, with as much of Popen as is needed."""

    def __init__(self, server: socket.socket, request: list[str], stdin: IO[bytes]) -> None:
        self._server = server
        self._status: int | None = None
        (out, to_out), (err, to_err) = os.pipe(), os.pipe()
        self.stdout, self.stderr = os.fdopen(out, "rb", 0), os.fdopen(err, "rb", 0)
        socket.send_fds(server, ["\0".join(request).encode()], [stdin.fileno(), to_out, to_err])
        os.close(to_out)
        os.close(to_err)
        self._pid = self._receive_number(None)

    def wait(self, timeout: float | None = None) -> int:
        """Return the child's exit status. Raises TimeoutError if it has not ended in time."""
        if self._status is None:
            self._status = self._receive_number(timeout)
        return self._status

    def kill(self) -> None:
        """Kill the child, unless it is known to have ended."""
        if self._status is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)

    def _receive_number(self, timeout: float | None) -> int:
        """Return the forking process's next message, which is a child's id or its status."""
        self._server.settimeout(timeout)
        if not (said := self._server.recv(12)):
            raise GraderError("the process that starts runs has died")
        return int(said)


class PlainRunner(Runner):
    """Runs each job in a fresh, unconfined process.

    Where the system can fork, that process is forked from a Python that has already started.
    """

    # A thread in the program's process holds the limits. These give a last limit by the clock, for
    # a program that keeps that thread from running.
    WALL_FACTOR = 10
    START_SECONDS = 2

    def __init__(self, refuse: bool = False) -> None:
        """Open the runner. With `refuse`, what confinement would refuse fails here too."""
        self._refuse = refuse
        self._ours = contextlib.ExitStack()
        super().__init__()

    def close(self) -> None:
        self._ours.close()
        super().close()

    def warm_up(self) -> None:
        """Start the forking process now, so that it is ready by the time of the first run."""
        if hasattr(os, "fork"):
            _ = self._server

    def _run(self, job: Job) -> Run:
        policy = "refuse" if self._refuse else "allow"
        request = [str(job.seconds), str(job.memory_mb), policy, job.program, *job.args]
        with self._input_file(job.stdin) as stdin:
            process: subprocess.Popen[bytes] | _Forked
            if hasattr(os, "fork"):
                process = _Forked(self._server, request, stdin)
            else:
                process = self._start(request, stdin)
            try:
                return self._collect(process, job)
            finally:
                process.kill()
                process.wait()

    @functools.cached_property
    def _server(self) -> socket.socket:
        """The socket to the forking process, which is started on first use."""
        ours, theirs = socket.socketpair()
        # Its streams are of the same kinds as a run's, since Python looks at them once.
        with theirs, self._input_file(b"") as stdin:
            server = self._start([str(theirs.fileno())], stdin, [theirs.fileno()])
        self._ours.enter_context(server)
        self._ours.callback(server.kill)
        return self._ours.enter_context(ours)

    def _start(
        self, arguments: list[str], stdin: IO[bytes], passed: Sequence[int] = ()
    ) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [*python_command(), _SCRIPT, *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.folder,
            env=clean_environment(),
            bufsize=0,
            pass_fds=passed,
        )

    def _collect(self, process: "subprocess.Popen[bytes] | _Forked", job: Job) -> Run:
        """Read a process's output until it ends, and kill it if it floods or takes far too long."""
        capture = Capture(job.output_bytes)

        def drain(pipe: IO[bytes]) -> None:
            add = capture.add_stdout if pipe is process.stdout else capture.add_stderr
            with pipe:
                while chunk := pipe.read(CHUNK):
                    add(chunk)
                    if capture.flooded:
                        process.kill()

        pipes = (process.stdout, process.stderr)
        readers = [threading.Thread(target=drain, args=(pipe,), daemon=True) for pipe in pipes]
        for reader in readers:
            reader.start()
        patience = job.seconds * self.WALL_FACTOR + self.START_SECONDS
        try:
            # A negative status is a signal, and this one is the system's limit on CPU time.
            is_over = -process.wait(patience) == getattr(signal, "SIGXCPU", None)
        except (subprocess.TimeoutExpired, TimeoutError):
            is_over = _windows_cpu_seconds(process) > job.seconds
            process.kill()
            if not is_over:
                raise GraderError(
                    f"a run was stopped after {patience:.0f} seconds by the clock, though it was "
                    "within its limit. The computer may be too busy: close other programs"
                ) from None
        for reader in readers:
            reader.join(self.START_SECONDS)  # a child of the program may hold the pipe open
        return capture.as_run(process.wait(), "timeout" if is_over else "")


def _windows_cpu_seconds(process: Any) -> float:
    """Return the CPU time that a process has used on Windows.

    Elsewhere this is 0, since the system itself stops a program that is far past its limit.
    """
    if sys.platform != "win32":
        return 0
    import ctypes

    times = [ctypes.c_uint64() for _ in ("created", "exited", "kernel", "user")]
    handle = ctypes.c_void_p(process._handle)
    ctypes.windll.kernel32.GetProcessTimes(handle, *map(ctypes.byref, times))
    return (times[2].value + times[3].value) / 1e7
