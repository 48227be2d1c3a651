"""Runs programs on any system, with limits but no confinement."""

import signal
import subprocess
import sys
import threading
from typing import IO

from ladderkit.errors import GraderError
from ladderkit.running import launch
from ladderkit.running.runner import (
    CHUNK,
    Capture,
    Job,
    Run,
    Runner,
    clean_environment,
    python_command,
)


class PlainRunner(Runner):
    """A fresh process for each job."""

    # The launcher holds the limits. This is for a program that keeps its thread from running.
    WALL_FACTOR = 10
    START_SECONDS = 2

    def __init__(self, refuse: bool = False) -> None:
        """With `refuse`, what confinement would refuse fails here too."""
        super().__init__()
        self._refuse = refuse

    def _run(self, job: Job) -> Run:
        limits = [str(job.seconds), str(job.memory_mb), "refuse" if self._refuse else "allow"]
        with self._input_file(job.stdin) as stdin:
            process = subprocess.Popen(
                [*python_command(), launch.__file__, *limits, job.program, *job.args],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.folder,
                env=clean_environment(),
                bufsize=0,
            )
            try:
                return self._collect(process, job)
            finally:
                process.kill()
                process.wait()

    def _collect(self, process: "subprocess.Popen[bytes]", job: Job) -> Run:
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
            is_over = -process.wait(patience) == getattr(signal, "SIGXCPU", None)
        except subprocess.TimeoutExpired:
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


def _windows_cpu_seconds(process: "subprocess.Popen[bytes]") -> float:
    """0 elsewhere, since there the system itself stops a program that is far past its limit."""
    if sys.platform != "win32":
        return 0
    import ctypes

    times = [ctypes.c_uint64() for _ in ("created", "exited", "kernel", "user")]
    handle = ctypes.c_void_p(process._handle)
    ctypes.windll.kernel32.GetProcessTimes(handle, *map(ctypes.byref, times))
    return (times[2].value + times[3].value) / 1e7
