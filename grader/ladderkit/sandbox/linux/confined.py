"""The grader's side of a confined run: start the warm process, feed it jobs, watch them."""

import contextlib
import marshal
import os
import select
import shutil
import socket
import stat
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ladderkit.errors import GraderError
from ladderkit.running import notes
from ladderkit.running.runner import (
    CHUNK,
    FROM_OUTSIDE,
    LAUNCHER,
    Capture,
    Job,
    Run,
    Runner,
    Stop,
    clean_environment,
    killed_from_outside,
    python_command,
)
from ladderkit.sandbox import Unavailable
from ladderkit.sandbox.linux.files import descriptor_with, python_only, standard_library
from ladderkit.sandbox.linux.syscalls import build_filter

TICK_SECONDS = 0.05
REPLY_SECONDS = 120
STARVED_FACTOR = 100  # a run this many times over its limit was never given the CPU
SIGPROF = 27


class ConfinedRunner(Runner):
    """Runs each job in a child of the warm process, confined by the Linux kernel."""

    isolated = True

    def __init__(self, secrets: Sequence[Path], fall_back_to_user: bool = False) -> None:
        self._warm: subprocess.Popen[bytes] | None = None
        # The slow steps come before the scratch folder is made. If the grader is killed, only the
        # warm process can delete that folder, so it must start soon afterwards.
        change_user = _nobody_can_run()
        excused = (Unavailable,) if fall_back_to_user and change_user else ()
        rules, calls = None, b""
        with contextlib.suppress(*excused):
            rules = python_only(secrets)
        with contextlib.suppress(*excused):
            calls = build_filter(has_landlock=rules is not None)
        super().__init__()
        try:
            self.scratch.chmod(0o711 if change_user else 0o700)
            with descriptor_with(rules, self.folder) as ruleset:
                self._start_warm_process(ruleset, calls, change_user)
        except BaseException:
            self.close()
            raise
        means = {"landlock": rules is not None, "seccomp": calls, "nobody": change_user}
        self.confinement = "+".join(name for name, used in means.items() if used)

    def _start_warm_process(self, ruleset: int, calls: bytes, change_user: bool) -> None:
        """Start warm.py from the scratch folder, with a Landlock ruleset and a seccomp filter."""
        # Copies, so that no path of the kit appears in the student's process.
        own = [Path(__file__).with_name(name) for name in ("warm.py", "lockdown.py")]
        for source in (*own, *(Path(notes.__file__).with_name(f"{n}.py") for n in LAUNCHER)):
            shutil.copyfile(source, self.scratch / source.name)
        (self.scratch / "filter.bpf").write_bytes(calls)
        self._control, control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._jobs, jobs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(REPLY_SECONDS)
        with control, jobs, self._input_file(b"") as stdin:
            passed = [control.fileno(), jobs.fileno(), ruleset]
            script = [str(self.scratch / "warm.py"), *map(str, passed), str(int(change_user))]
            # Its streams are of the same kinds as a run's, since Python looks at them once.
            self._warm = subprocess.Popen(
                [*python_command(), *script],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.folder,
                env=clean_environment(),
                pass_fds=[fd for fd in passed if fd >= 0],
                start_new_session=True,  # Ctrl-C is for the grader; this tidies up after it
            )

    def _run(self, job: Job) -> Run:
        child = self._reply()
        capture = Capture(job.output_bytes)
        with contextlib.ExitStack() as ours:
            pipes = self._hand_over(job, capture, ours)
            stop = self._watch(child, job, pipes, capture)
            self._control.send(b"x")  # "stop the child, if it is still running"
            status, seconds = self._reply()
            if not stop and (seconds > job.seconds or status == -SIGPROF):
                stop = "timeout"
            if not stop and status in FROM_OUTSIDE:
                self.close()  # a child that was killed early leaves its job for the next one
                raise killed_from_outside(status)
            for pipe, add in pipes.items():
                while chunk := os.read(pipe, CHUNK):
                    add(chunk)
        self._check_it_was_confined()
        return capture.as_run(status, stop, seconds)

    def _hand_over(
        self, job: Job, capture: Capture, ours: contextlib.ExitStack
    ) -> dict[int, Callable[[bytes], None]]:
        """Send the job and its streams. Return each output pipe, with the function it feeds."""
        pipes: dict[int, Callable[[bytes], None]] = {}
        with contextlib.ExitStack() as theirs:
            streams = [theirs.enter_context(self._input_file(job.stdin)).fileno()]
            for add in (capture.add_stdout, capture.add_stderr):
                reading, writing = os.pipe()
                ours.callback(os.close, reading)
                theirs.callback(os.close, writing)
                pipes[reading] = add
                streams.append(writing)
            order = marshal.dumps(([job.program, *job.args], job.seconds, job.memory_mb))
            socket.send_fds(self._jobs, [order], streams)
        return pipes

    def _watch(
        self, child: int, job: Job, pipes: dict[int, Callable[[bytes], None]], capture: Capture
    ) -> Stop:
        """Collect output until the run ends or must be stopped.

        Only time spent asleep counts against the wall clock, so load changes no verdict.
        """
        poll = select.poll()
        for descriptor in (*pipes, self._control.fileno()):
            poll.register(descriptor, select.POLLIN)
        next_tick, ticks, idle_ticks = time.monotonic() + TICK_SECONDS, 0, 0
        while not capture.flooded:
            for descriptor, _ in poll.poll(TICK_SECONDS * 1000):
                if descriptor not in pipes:  # the warm process reports that the child has ended
                    return ""
                if chunk := os.read(descriptor, CHUNK):
                    pipes[descriptor](chunk)
                else:
                    poll.unregister(descriptor)
            if time.monotonic() >= next_tick:
                next_tick, ticks = time.monotonic() + TICK_SECONDS, ticks + 1
                # The grace lets the run's own timer say where it was.
                if _cpu_seconds(child) > job.seconds + notes.LOOK_SECONDS + TICK_SECONDS:
                    return "timeout"
                idle_ticks += _is_asleep(child)
                if idle_ticks * TICK_SECONDS > job.seconds:
                    return "blocked"
                if ticks * TICK_SECONDS > job.seconds * STARVED_FACTOR:
                    raise GraderError("this machine is too busy to time a run")
        return "flood"

    def _check_it_was_confined(self) -> None:
        """Raise GraderError unless the child said that it had locked itself down."""
        said = b"it ended before it was set up"
        with contextlib.suppress(BlockingIOError):
            said = self._jobs.recv(CHUNK, socket.MSG_DONTWAIT)
        if said != b"ready":
            raise GraderError(f"could not confine a run: {said.decode()}")

    def _reply(self) -> Any:
        """Return the warm process's next message: a child's id, or its status and CPU time."""
        if reply := self._control.recv(CHUNK):
            return marshal.loads(reply)
        said = self._warm.communicate()[1].decode(errors="replace") if self._warm else ""
        raise GraderError(f"the process that starts runs has died. {said[-500:]}".strip())

    def close(self) -> None:
        if self._warm:
            self._control.close()
            self._jobs.close()
            self._warm.communicate()
            self._warm = None
        super().close()


def _nobody_can_run() -> bool:
    """Say whether this is root, and can run programs as the user `nobody`.

    It cannot if Python or the temporary folder lies somewhere closed, like root's home.
    """
    if os.geteuid() != 0 or not _has_user_nobody():
        return False
    library = standard_library()
    scratch = Path(tempfile.gettempdir()).resolve()
    passable = (library, *library.parents, scratch, *scratch.parents)
    if not all(path.stat().st_mode & stat.S_IXOTH for path in passable):
        return False
    return bool((library / "os.py").stat().st_mode & stat.S_IROTH)


def _has_user_nobody() -> bool:
    """Say whether this process may become `nobody`. Where /proc does not tell, assume so.

    A container may map root alone, or withhold the right to change user.
    """
    with contextlib.suppress(OSError):
        mapped = sum(map(int, Path("/proc/self/uid_map").read_text().split()[2::3]))
        status = Path("/proc/self/status").read_text()
        set_ids = 0b11000000  # CAP_SETGID and CAP_SETUID
        if mapped <= 65534:  # the id of `nobody`
            return False
        capabilities = int(status.split("CapEff:")[1].split()[0], 16)
        return (capabilities & set_ids) == set_ids
    return True


def _cpu_seconds(pid: int) -> float:
    """Return the CPU time that a process has used, or 0 if /proc does not tell."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/stat", "rb") as status:
        user, system = status.read().rpartition(b")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return 0


def _is_asleep(pid: int) -> bool:
    """Say whether no thread of the process is running, or waiting for a core or a disk."""
    with contextlib.suppress(OSError):
        for task in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{task}/stat", "rb") as status:
                if status.read().rpartition(b")")[2].split()[0] in (b"R", b"D"):
                    return False
    return True
