"""Defines a job, its result, and the base class of everything that runs one."""

import atexit
import contextlib
import errno
import os
import re
import shutil
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal, TypeVar, cast

from ladderkit.errors import GraderError
from ladderkit.running import bytecode
from ladderkit.running.file_names import can_be_written

STDERR_KEPT = 32 * 1024  # from the end, where the traceback is
CHUNK = 65536
LAUNCHER = ("launch", "notes", "refusals")  # the modules that a confined run starts with
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
# What a system says of a name that is too long or is not allowed. A full disk is not among them.
_BAD_NAME_ERRORS = (
    errno.EEXIST,
    errno.EILSEQ,
    errno.EINVAL,
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.ENOTDIR,
)

Stop = Literal["", "timeout", "blocked", "memory", "flood"]
_STOP_NOTE = re.compile(rb"ladderkit stopped: (timeout|blocked|memory)")
FROM_OUTSIDE = {-1: "SIGHUP", -9: "SIGKILL", -15: "SIGTERM"}  # no mistake in Python sends these
R = TypeVar("R", bound="Runner")


@dataclass(frozen=True)
class Job:
    """A program to run, with its input and its limits."""

    program: str
    args: tuple[str, ...]
    stdin: bytes
    files: Mapping[str, bytes]  # there for this run only
    seconds: float
    memory_mb: int
    output_bytes: int


@dataclass(frozen=True)
class Run:
    """What a program printed, and how it ended."""

    stdout: bytes
    stderr: bytes
    status: int  # negative for a signal
    stop: Stop = ""  # the limit that ended it
    seconds: float = 0  # CPU time, where the runner can measure it
    lacked: str = ""  # what it asked for that this runner does not have, though others do
    real_seconds: float = field(default=0, compare=False)  # CPU time, if `seconds` counts fuel


class Capture:
    """Collects a program's output, up to a limit.

    Too much standard output is a flood. Standard error is only trimmed, and is never a flood.
    """

    def __init__(self, output_bytes: int) -> None:
        self._limit = output_bytes
        self._stdout = bytearray()
        self._stderr = b""

    @property
    def flooded(self) -> bool:
        """Whether standard output has passed its limit."""
        return len(self._stdout) > self._limit

    def add_stdout(self, chunk: bytes) -> None:
        """Keep a chunk of standard output, unless the limit has already been passed."""
        if not self.flooded:
            self._stdout += chunk

    def add_stderr(self, chunk: bytes) -> None:
        """Add a chunk of standard error, of which only the end is kept."""
        self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]

    def as_run(self, status: int, stop: Stop, seconds: float = 0) -> Run:
        """Return the finished run. Raises GraderError if it was killed from outside."""
        note = _STOP_NOTE.search(self._stderr)
        if self.flooded:
            stop = "flood"
        elif note and not stop:
            stop = cast(Stop, note[1].decode())
        if not stop and status in FROM_OUTSIDE:
            raise killed_from_outside(status)
        return Run(bytes(self._stdout), self._stderr, status, stop, seconds)


def killed_from_outside(status: int) -> GraderError:
    """Return the error for a run that was ended by one of the signals in FROM_OUTSIDE."""
    return GraderError(
        f"a run was killed from outside ({FROM_OUTSIDE[status]}), "
        "as happens when the computer runs out of memory"
    )


# The process that made each scratch folder, since a forked worker must leave its parent's alone.
_scratch_owners: dict[Path, int] = {}


@atexit.register
def remove_scratch_folders() -> None:
    """Delete this process's scratch folders as it ends, even that of a half-opened runner."""
    for folder, owner in list(_scratch_owners.items()):
        if owner == os.getpid():
            shutil.rmtree(folder, ignore_errors=True)


class Runner(ABC):
    """Runs one submission's jobs at a time, in a scratch folder of its own."""

    isolated = False
    confinement = "none"
    counts_work = False  # if so, its seconds are the same on every machine, and are never scaled
    has_short_hashes = False  # if so, hash() has 32 bits, unlike on a student's computer
    cache_tag = bytecode.TAG
    python = sys.version_info[:2]  # the version that runs programs
    left_out: Sequence[str] = ()  # the staged files whose names this system cannot hold

    def __init__(self) -> None:
        self.scratch = Path(tempfile.gettempdir()).resolve() / f"ladderkit-{os.urandom(6).hex()}"
        _scratch_owners[self.scratch] = os.getpid()
        self.scratch.mkdir(0o700)
        self.folder = self.scratch / "work"
        self.folder.mkdir()
        self.folder_as_seen = f"{self.folder}{os.sep}"  # the path as a program sees it

    def compiled(self, name: str, source: bytes) -> bytes:
        """Return a .pyc file for the Python that runs programs, or b"" if there can be none."""
        return bytecode.compiled(name, source)

    def without_folder(self, stderr: bytes) -> str:
        """Return standard error as text, with the folder where programs run cut from its paths."""
        text = stderr.decode("utf-8", "backslashreplace").replace("\r\n", "\n")
        # A stack dumped at a timeout spells its paths in ASCII.
        escaped = self.folder_as_seen.encode("ascii", "backslashreplace").decode()
        return text.replace(self.folder_as_seen, "").replace(escaped, "")

    def stage(self, files: Mapping[str, bytes]) -> None:
        """Make these the only files in the folder where programs run.

        Where the system takes two names for one, as in `a.py` and `A.py`, the first is written.
        """
        for path in self.folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        self.left_out = [name for name in files if not self._try_to_stage(name, files[name])]

    def _try_to_stage(self, name: str, content: bytes) -> bool:
        """Write a file and return True, or return False if its name is taken or not allowed."""
        try:
            if not can_be_written(name) or (self.folder / name).exists():
                return False
            self._write(name, content)
        except OSError as error:
            if error.errno in _BAD_NAME_ERRORS:
                return False
            raise
        return True

    def run(self, job: Job) -> Run:
        """Run a job among the staged files. Raises GraderError if the system cannot run it."""
        try:
            for name, content in job.files.items():
                self._write(name, content)
            return self._run(job)
        except OSError as error:
            raise GraderError(f"could not run {job.program}: {error}") from error
        finally:
            for name in filter(can_be_written, job.files):
                (self.folder / name).unlink(missing_ok=True)

    @abstractmethod
    def _run(self, job: Job) -> Run: ...

    @contextlib.contextmanager
    def _input_file(self, content: bytes) -> Iterator[IO[bytes]]:
        """Give a run's input as an open file, as `< NAME.in` would.

        It is placed so that a run may reopen it as /dev/stdin.
        """
        with tempfile.TemporaryFile(dir=self.folder) as file:
            if os.name == "posix":
                os.chmod(file.fileno(), 0o444)
            file.write(content)
            file.seek(0)
            yield file

    def _write(self, name: str, content: bytes) -> None:
        if not can_be_written(name):
            raise GraderError(f"{name!r} cannot be the name of a file here")
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        # Whatever the umask, a run as another user must be able to read it.
        path.chmod(0o644)
        for parent in Path(name).parents:
            (self.folder / parent).chmod(0o755)

    def close(self) -> None:
        """Stop any process that the runner keeps, and delete its scratch folder."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        _scratch_owners.pop(self.scratch, None)

    def __enter__(self: R) -> R:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def python_command() -> list[str]:
    """Return the command for this Python, outside any virtual environment and site-packages."""
    python = os.path.realpath(getattr(sys, "_base_executable", None) or sys.executable)
    return [python, "-S", "-B", "-X", "utf8"]


def clean_environment() -> dict[str, str]:
    """Return a run's environment: what Python needs to start, and settings that keep runs alike."""
    kept = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    # A free-threaded Python would reserve memory 1 GB at a time, and so escape the limit or hit it.
    allocators = {"MALLOC_ARENA_MAX": "1", "MIMALLOC_ARENA_RESERVE": "0"}
    return kept | allocators | {"PYTHONHASHSEED": "0"}
