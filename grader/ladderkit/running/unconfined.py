"""The script that PlainRunner starts. It imports nothing of the kit but its neighbours.

unconfined.py SECONDS MEMORY_MB refuse|allow PROGRAM [ARG ...]   run one program
unconfined.py SOCKET                                             fork for each such request
"""

# ruff: noqa: E402 (launch must see what Python loads by itself)
TYPE_CHECKING = False  # typing is slow to load
if TYPE_CHECKING or __package__:
    from ladderkit.running import idle, launch, notes, refusals
else:  # run as a script, away from the package
    import idle
    import launch
    import notes
    import refusals

import _signal  # type: ignore[import-not-found]
import _thread
import faulthandler
import os
import sys
import time

WATCH_SECONDS = 0.02
SHORT_SECONDS = 1  # under this, the usual imports would take a real share of the limit
LOOK_WAIT_SECONDS = 0.5
MOST_LOOK_WAITS = 4


def _serve(descriptor: int) -> list[str]:
    """Fork a child for each request, and send the grader its id and then its exit status.

    This returns only in a child, with the arguments of that child's request.
    """
    import socket

    launch.preload()
    with socket.socket(fileno=descriptor) as grader:
        while True:
            request, streams, _, _ = socket.recv_fds(grader, 65536, 3)
            if not request:
                os._exit(0)
            child = os.fork()
            for standard, stream in enumerate(streams):
                if not child:
                    os.dup2(stream, standard)
                os.close(stream)
            if not child:
                launch.forget_shadowed_modules()
                return request.decode().split("\0")
            grader.sendall(b"%12d" % child)
            grader.sendall(b"%12d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _watch(seconds: float, memory_mb: int) -> None:
    """Start a thread that stops the program at its limits. A thread works on every system."""
    try:
        import resource
    except ImportError:  # Windows, where only time is limited
        memory_mb = 0
    else:  # the system's own limit stops one long call, during which no thread runs
        most = int(seconds) + 2
        if not 0 <= resource.getrlimit(resource.RLIMIT_CPU)[1] <= most:
            resource.setrlimit(resource.RLIMIT_CPU, (most, most + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    clock, sleep = time.process_time, time.sleep
    slept = 0.0
    began = clock()  # without fork, starting Python can cost more than a small puzzle's limit

    def peak_mb() -> float:
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit if memory_mb else 0

    def counted_sleep(span: float) -> None:
        nonlocal slept
        sleep(span)
        slept += span

    def watch(inherited_mb: float) -> None:
        timer, waited = idle.IdleTimer(clock()), 0.0
        while (used := clock()) - began <= seconds:
            if peak_mb() > inherited_mb + memory_mb:
                faulthandler.dump_traceback()
                notes.stop(b"memory")
            timer.tick(waited, used)
            # Short sleeps between bits of work would not count as idle, so they are added up.
            if max(timer.seconds, slept) > seconds:
                notes.stop(b"blocked")
            sleep(WATCH_SECONDS)
            waited = WATCH_SECONDS
        faulthandler.dump_traceback()
        os.write(2, b"\nladderkit stopped: timeout\n")  # in case it ends while it is looked at
        _thread.interrupt_main(_signal.SIGABRT)
        # The look stops the program itself, after some CPU time. On a busy computer that is slow.
        for _ in range(MOST_LOOK_WAITS):
            sleep(LOOK_WAIT_SECONDS)
            if clock() - used > 2 * (notes.LOOK_SECONDS + notes.TIMING_SECONDS):
                break
        notes.stop(b"timeout")

    _signal.signal(_signal.SIGABRT, notes.look_for_loops)  # a signal that Windows has too
    vars(time)["sleep"] = counted_sleep
    # Linux starts the count at the peak of the process that launched this one.
    _thread.start_new_thread(watch, (peak_mb(),))


def main() -> None:
    """Run the program that the arguments name, or each one that is asked for on the socket."""
    launch.forget_own_modules()
    is_forked = len(sys.argv) == 2
    request = _serve(int(sys.argv[1])) if is_forked else sys.argv[1:]
    seconds, memory_mb, policy, program, *args = request
    if not is_forked and float(seconds) < SHORT_SECONDS:
        launch.preload()
        launch.forget_shadowed_modules()
    _watch(float(seconds), int(memory_mb))
    if policy == "refuse":
        refusals.watch(notes.note_here, enforce=True)
    launch.run_program(program, args)
    if is_forked:
        launch.leave_early_if_nothing_is_left()


if __name__ == "__main__":
    _script = sys.modules["__main__"]  # kept alive once the program takes its name
    main()
