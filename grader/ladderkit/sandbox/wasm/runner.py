"""The grader's side of a run under WebAssembly."""

import contextlib
import functools
import json
import pickle
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace

from ladderkit.errors import GraderError
from ladderkit.running import calibrate
from ladderkit.running.runner import FROM_OUTSIDE, Job, Run, Runner, killed_from_outside
from ladderkit.sandbox.wasm import cache
from ladderkit.sandbox.wasm.machine import GuestJob

LOOK_AT_SECONDS = 0.5
LOOK_SECONDS = 0.5
SLOWER_THAN_NATIVE = 2.5  # how many times as long ordinary work really takes here
MOST_EXTRA_FUEL = 10  # times the limit
LEAST_TIMED_SECONDS = 1  # shorter limits are for small examples, on which no grade rests
COMPILING = GuestJob("", seconds=2, memory_mb=256, output_bytes=2**22)
_LOOK = re.compile(rb"^ladderkit (?:running|looping): .*\n", re.MULTILINE)


class WasmRunner(Runner):
    """Runs each job in WebAssembly, inside a host process that it keeps.

    The scratch folder is a run's whole file system: `/work`, and its input as `/dev/stdin`.
    """

    isolated = True
    confinement = "wasm"
    counts_work = True
    has_short_hashes = True
    cache_tag = "cpython-314"
    python = (3, 14)

    def __init__(self) -> None:
        self._host: subprocess.Popen[bytes] | None = None
        self._interpreter = cache.interpreter()
        self._names: list[str] = []
        self._compiled = functools.lru_cache(maxsize=32)(self._compile)
        super().__init__()
        self.folder_as_seen = "/work/"
        (self.scratch / "dev").mkdir()
        (self.scratch / "dev/null").touch()

    def stage(self, files: Mapping[str, bytes]) -> None:
        super().stage(files)
        self._names = sorted(name for name in files if not name.endswith(".pyc"))

    def compiled(self, name: str, source: bytes) -> bytes:
        return self._compiled(name, source)

    def _compile(self, name: str, source: bytes) -> bytes:
        run = self._ask(replace(COMPILING, task=json.dumps({"compile": name})), source)
        return b"" if run.status or run.stop else run.stdout

    def _run(self, job: Job) -> Run:
        run = self._start(job, job.seconds, look_at=None)
        if run.stop == "timeout" and self._may_be_in_time_natively(job, run):
            return replace(run, lacked="faster copying of long lists and strings")
        if run.stop == "timeout":
            # Nothing can be read from a run whose fuel is gone, so it is run again and watched.
            due = min(job.seconds, LOOK_AT_SECONDS)
            watched = self._start(job, 2 * due + LOOK_SECONDS, look_at=due)
            run = replace(run, stderr=b"\n".join([run.stderr, *_LOOK.findall(watched.stderr)]))
        return run

    def _may_be_in_time_natively(self, job: Job, run: Run) -> bool:
        """Say whether a run that ran out of fuel might be within its limit outside WebAssembly.

        Copying memory burns far more fuel than it takes time, as in a loop of `pop(0)`. So a run
        that was quick by the clock is tried again with more fuel.
        """
        limit = job.seconds * calibrate.slowness()
        if job.seconds < LEAST_TIMED_SECONDS or run.real_seconds > limit:
            return False
        more = min(SLOWER_THAN_NATIVE * limit / max(run.real_seconds, 0.01), MOST_EXTRA_FUEL)
        return self._start(job, job.seconds * more, look_at=None).stop != "timeout"

    def _start(self, job: Job, fuel_seconds: float, look_at: float | None) -> Run:
        """Run the job once. With `look_at`, look for loops after that many seconds of fuel."""
        task = {
            "command": [job.program, *job.args],
            "names": self._names + sorted(job.files),
            "seconds": job.seconds,
            "look_at": look_at,
        }
        guest_job = GuestJob(json.dumps(task), fuel_seconds, job.memory_mb, job.output_bytes)
        return self._ask(guest_job, job.stdin)

    def _ask(self, guest_job: GuestJob, stdin: bytes) -> Run:
        """Have the host process run a job. A host that is stuck or dead is not used again."""
        (self.scratch / "dev/stdin").write_bytes(stdin)
        host = self._host = self._host or self._start_host()
        assert host.stdin and host.stdout
        is_reusable = False
        try:
            pickle.dump(guest_job, host.stdin)
            host.stdin.flush()
            outcome, is_reusable = pickle.load(host.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            said = host.communicate()[1].decode(errors="replace")[-500:]
            if host.returncode in FROM_OUTSIDE:
                raise killed_from_outside(host.returncode) from None
            raise GraderError(f"the process that runs WebAssembly has died. {said}") from None
        finally:
            if not is_reusable:
                self._stop_host()
        if isinstance(outcome, Run):
            return outcome
        raise outcome

    def _start_host(self) -> "subprocess.Popen[bytes]":
        script = ["-m", f"{__package__}.host", str(self._interpreter), str(self.scratch)]
        pipe = subprocess.PIPE
        # With -P, no file in the current folder, which may be a student's, is ever imported.
        command = [sys.executable, "-P", *script]
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)

    def _stop_host(self) -> None:
        if host := self._host:
            self._host = None
            with contextlib.suppress(OSError), host:
                host.kill()
                host.wait()  # before its input is closed, on which it would remove the folder

    def close(self) -> None:
        self._stop_host()
        super().close()
