"""The warm process: an interpreter that has started once, and forks a child for each run.

It runs from a copy in the scratch folder and imports nothing of the kit. It never sees a job:
each child takes its own from the grader, so no run can find another's input in its memory.

Arguments: the descriptors of the control socket, the job socket and the Landlock ruleset
(-1 for none), then 1 to run programs as `nobody`.
"""

# ruff: noqa: E402 (what Python loads by itself must be noted before anything else is imported)
import os
import sys

_AT_START = {*sys.modules, "atexit", "faulthandler", "gc"}

import _signal  # type: ignore[import-not-found]
import _socket
import atexit
import gc
import marshal
import select
from _frozen_importlib_external import spec_from_file_location
from importlib.machinery import ModuleSpec
from types import GeneratorType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ladderkit.running import launch, refusals
    from ladderkit.sandbox.linux import lockdown
else:
    import launch
    import lockdown
    import refusals

# What most submissions import. Loading these once is most of the saving.
_PRELOADED = "__future__ _sitebuiltins collections.abc enum io pathlib re string typing"
_STREAMS = 3
_INT_BYTES = 4


class UnlistedFolder:
    """Imports from a folder that may not be listed, because site-packages lies inside it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        for path in (f"{self._folder}/{name}/__init__.py", f"{self._folder}/{name}.py"):
            if os.path.isfile(path):
                return spec_from_file_location(name, path)
        return None


def serve(control: _socket.socket) -> bool:
    """Fork a child for each run. Returns True in a child, and False when the grader has gone.

    For each run the grader sends one byte, meaning "stop it if it is still running", and this
    process sends the child's id, then its status and CPU time.
    """
    woken, wake = os.pipe2(os.O_NONBLOCK)
    _signal.set_wakeup_fd(wake)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    while child := os.fork():
        try:
            control.send(marshal.dumps(child))
            while select.select([control.fileno(), woken], [], [])[0] == [woken]:
                os.read(woken, 64)
                if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                    break
        finally:
            os.kill(child, _signal.SIGKILL)  # not yet reaped, so the id is still its own
            _, status, usage = os.wait4(child, 0)
        ending = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
        control.send(marshal.dumps(ending))
        if not control.recv(1):
            return False
    _signal.set_wakeup_fd(-1)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    return True


def take_job(jobs: _socket.socket, ruleset: int, change_user: bool, calls: bytes) -> list[str]:
    """In the child: receive a job and its streams, lock down, and return its command line."""
    message, extras, _, _ = jobs.recvmsg(65536, _socket.CMSG_SPACE(_STREAMS * _INT_BYTES))
    if not message:
        os._exit(0)
    command, seconds, memory_mb = marshal.loads(message)
    try:
        for standard, received in enumerate(memoryview(extras[0][2]).cast("i")):
            os.dup2(received, standard)
        lockdown.drop_privileges(change_user)
        if ruleset >= 0:
            lockdown.restrict_files(ruleset)
        forget_shadowed_modules()
        os.closerange(_STREAMS, jobs.fileno())
        os.closerange(jobs.fileno() + 1, max(jobs.fileno(), ruleset) + lockdown.MAX_DESCRIPTORS)
        lockdown.set_limits(seconds, memory_mb)
        if calls:
            lockdown.restrict_calls(calls)
    except OSError as error:
        os.write(jobs.fileno(), str(error).encode())
        os._exit(1)
    # Sent before any of the student's code runs, so a failure above is never a verdict.
    os.write(jobs.fileno(), b"ready")
    jobs.close()
    return list(command)


def forget_shadowed_modules() -> None:
    """A student's `string.py` must win over a preloaded module, as in a fresh interpreter."""
    own = {name.removesuffix(".py") for name in os.listdir()}
    if own.intersection(sys.modules) - _AT_START:
        for name in sys.modules.keys() - _AT_START:
            del sys.modules[name]


def leave_early_if_nothing_is_left() -> None:
    """Taking the interpreter apart costs as much as a small case, so do it only if it can show."""
    kinds = set(map(type, gc.get_objects())) - {GeneratorType}  # the program's; the rest are frozen
    has_finalisers = any(hasattr(kind, "__del__") for kind in kinds)
    is_plain = sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__
    if is_plain and not (has_finalisers or atexit._ncallbacks() or "threading" in sys.modules):
        for stream in (sys.stdout, sys.stderr):
            if not stream.closed:
                stream.flush()
        os._exit(0)


def warm_up() -> None:
    del sys.path[0], sys.modules["launch"], sys.modules["lockdown"], sys.modules["refusals"]
    for name in _PRELOADED.split():
        __import__(name)
    library = os.path.dirname(os.__file__)
    sys.path_importer_cache[library] = UnlistedFolder(library)
    os.environ.clear()
    if os.geteuid() == 0:
        lockdown.empty_bounding_set()
    compile("pass", "", "exec")  # the first call builds the compiler's own classes
    gc.freeze()  # or each child's collector would copy every page


def main() -> None:
    control_fd, jobs_fd, ruleset, change_user = map(int, sys.argv[1:])
    control, jobs = _socket.socket(fileno=control_fd), _socket.socket(fileno=jobs_fd)
    scratch = sys.path[0]
    with open(f"{scratch}/filter.bpf", "rb") as program:
        calls = program.read()
    warm_up()
    try:
        is_child = serve(control)
    except ConnectionError:
        is_child = False
    if not is_child:
        # The grader may have been killed, and so be unable to tidy up.
        __import__("shutil").rmtree(scratch, ignore_errors=True)
        os._exit(0)
    control.close()
    command = take_job(jobs, ruleset, bool(change_user), calls)
    refusals.watch(enforce=False)
    launch.run_program(command[0], command[1:])
    leave_early_if_nothing_is_left()


if __name__ == "__main__":
    _warm = sys.modules["__main__"]  # kept alive once the program takes its name
    main()
