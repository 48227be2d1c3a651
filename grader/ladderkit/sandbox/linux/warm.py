"""The warm process: an interpreter that has started once, and forks a child for each run.

It runs from a copy in the scratch folder and imports nothing of the kit. It never sees a job:
each child takes its own from the grader, so no run can find another's input in its memory.

Arguments: the descriptors of the control socket, the job socket and the Landlock ruleset
(-1 for none), then 1 to run programs as `nobody`.
"""

# ruff: noqa: E402 (launch must see what Python loads by itself)
TYPE_CHECKING = False  # typing is slow to load
if TYPE_CHECKING or __package__:
    from ladderkit.running import launch, notes, refusals
    from ladderkit.sandbox.linux import lockdown
else:  # run as a script, away from the package
    import launch
    import lockdown
    import notes
    import refusals

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import select
import sys
from _frozen_importlib_external import spec_from_file_location
from importlib.machinery import ModuleSpec

_STREAMS = 3
_INT_BYTES = 4


class UnlistedFolder:
    """Imports from a folder that may not be listed, because site-packages lies inside it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        """Find a package or module by trying its file's name, without listing the folder."""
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


def take_job(
    jobs: _socket.socket, ruleset: int, change_user: bool, calls: bytes, start_mb: int
) -> list[str]:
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
        launch.forget_shadowed_modules()
        os.closerange(_STREAMS, jobs.fileno())
        os.closerange(jobs.fileno() + 1, max(jobs.fileno(), ruleset) + lockdown.MAX_DESCRIPTORS)
        _signal.signal(_signal.SIGPROF, notes.look_for_loops)
        lockdown.set_limits(seconds, start_mb + memory_mb)
        if calls:
            lockdown.restrict_calls(calls)
    except OSError as error:
        os.write(jobs.fileno(), str(error).encode())
        os._exit(1)
    # Sent before any of the student's code runs, so a failure above is never a verdict.
    os.write(jobs.fileno(), b"ready")
    jobs.close()
    return list(command)


def warm_up() -> None:
    """Do, once, the setting up that every child inherits."""
    launch.forget_own_modules()
    launch.preload()
    library = os.path.dirname(os.__file__)
    sys.path_importer_cache[library] = UnlistedFolder(library)
    os.environ.clear()
    if os.geteuid() == 0:
        lockdown.empty_bounding_set()


def main() -> None:
    """Serve the grader until it has gone. In each child, run one confined program."""
    control_fd, jobs_fd, ruleset, change_user = map(int, sys.argv[1:])
    control, jobs = _socket.socket(fileno=control_fd), _socket.socket(fileno=jobs_fd)
    scratch = sys.path[0]
    with open(f"{scratch}/filter.bpf", "rb") as program:
        calls = program.read()
    warm_up()
    start_mb = lockdown.address_space_mb()
    try:
        is_child = serve(control)
    except ConnectionError:
        is_child = False
    if not is_child:
        # The grader may have been killed, and so be unable to tidy up.
        __import__("shutil").rmtree(scratch, ignore_errors=True)
        os._exit(0)
    control.close()
    command = take_job(jobs, ruleset, bool(change_user), calls, start_mb)
    refusals.watch(notes.note_here, enforce=False)
    launch.run_program(command[0], command[1:])
    launch.leave_early_if_nothing_is_left()


if __name__ == "__main__":
    _warm = sys.modules["__main__"]  # kept alive once the program takes its name
    main()
