"""Runs inside the student's process, and puts what grading refuses into words.

It imports nothing of the kit. Under confinement the kernel or WebAssembly does the refusing.
In the student's own check this does, as a warning: a program that tries can get round it.
"""

import os
import sys

TYPE_CHECKING = False  # typing is slow to load
if TYPE_CHECKING:
    from collections.abc import Callable

_ATTEMPTS = {
    event: attempt
    for attempt, events in {
        "start a program": "os.fork os.forkpty os.exec os.posix_spawn os.spawn os.startfile "
        "os.system subprocess.Popen _winapi.CreateProcess",
        "signal a process": "os.kill os.killpg signal.pthread_kill",
        "use the network": "socket.__new__ socket.getaddrinfo socket.gethostbyname",
        "change a file": "os.chmod os.chown os.utime os.truncate",
        "create a file": "os.mkdir os.link os.symlink os.rename _winapi.CopyFile2",
        "delete a file": "os.remove os.rmdir",
        "change its limits": "resource.setrlimit",
    }.items()
    for event in events.split()
}
# O_RDONLY is taken out because in WASI it is not 0, and is a part of O_RDWR.
_WRITING = (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC) & ~os.O_RDONLY
_DEVICES = (os.devnull, "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/urandom")
_NOT_PERMITTED = 1, "Operation not permitted"
_NO_SHELL = 127 << 8  # what os.system returns under confinement, where it raises nothing


def watch(note: "Callable[[str, str], None]", enforce: bool) -> None:
    """Note each attempt on standard error and, with `enforce`, make it fail as in grading."""
    readable = tuple(_folded(path) for path in (os.getcwd(), *sys.path))

    def hook(event: str, args: tuple[object, ...]) -> None:
        if attempt := _ATTEMPTS.get(event) or _file_attempt(event, args, readable):
            note("refused", attempt)
            if enforce:
                kind = ValueError if event == "resource.setrlimit" else PermissionError
                raise kind(*_NOT_PERMITTED)

    def system(command: object) -> int:
        note("refused", _ATTEMPTS["os.system"])
        return _NO_SHELL

    if enforce:
        os.system = system
        if os.name == "posix" and sys.platform != "wasi":
            # multiprocessing calls this, which no hook is told of.
            vars(__import__("_posixsubprocess"))["fork_exec"] = lambda *_: hook("os.fork", ())
    sys.addaudithook(hook)


def _file_attempt(event: str, args: tuple[object, ...], readable: tuple[str, ...]) -> str:
    """Describe the forbidden read or write that an audit event stands for, or return ""."""
    if event not in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
        return ""
    if not isinstance(args[0], (str, bytes, os.PathLike)):
        return ""
    name = os.fsdecode(args[0])
    if name in _DEVICES or name.startswith((":memory:", "file:")) or not name:
        return ""
    flags = args[-1] if event == "open" else 0
    exists = os.access(name, os.F_OK)  # reading its times too would make the fuel vary
    if (isinstance(flags, int) and flags & _WRITING) or (event == "sqlite3.connect" and not exists):
        return f"write the file {name}"
    path = _folded(name)
    is_open = path.startswith(readable) and f"{os.sep}site-packages{os.sep}" not in path
    return f"read {name}" if exists and not is_open else ""


def _folded(path: str) -> str:
    """Return a path in a form for comparing: absolute, in the system's case, ending in a slash."""
    return os.path.join(os.path.normcase(os.path.abspath(path)), "")
