"""The process that holds a runner's WebAssembly machine: `host INTERPRETER FOLDER`.

It takes pickled jobs on standard input, and answers each with a run or an error. It is a process
because nothing else can stop a program that is waiting inside a call to the system.
"""

import os
import pickle
import queue
import shutil
import signal
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NoReturn

from ladderkit.errors import GraderError
from ladderkit.running.idle import IdleTimer
from ladderkit.running.runner import Run
from ladderkit.sandbox.wasm.machine import STACK_BYTES, GuestJob, Machine

TICK_SECONDS = 0.1
LEAST_IDLE_SECONDS = 2  # so that a slow disk is not taken for a program that waits
SLOWEST = 50  # times its limit, in real CPU time


def _outcome(running: "Future[Run]", job: GuestJob) -> Run | GraderError:
    """Wait for a run, unless it is stuck in some way that burns no fuel."""

    def clock() -> float:
        return time.process_time() - time.thread_time()

    began = clock()
    idle = IdleTimer(began, LEAST_IDLE_SECONDS)
    while not wait([running], TICK_SECONDS).done:
        used = clock()
        idle.tick(TICK_SECONDS, used)
        if idle.seconds > max(job.seconds, LEAST_IDLE_SECONDS):
            return Run(b"", b"", 1, "blocked")
        if used - began > SLOWEST * max(job.seconds, 1):
            return GraderError("a run kept the computer busy far beyond what its fuel should last")
    if error := running.exception():
        return GraderError(f"could not run WebAssembly: {error}")
    return running.result()


def _listen(jobs: "queue.SimpleQueue[GuestJob]", folder: Path) -> NoReturn:
    """Queue each job from standard input. When that ends, delete the scratch folder and exit."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:  # the grader may have been killed, and so be unable to tidy up
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def main() -> None:
    """Run each job, and answer with its outcome and whether this process can take another."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader
    interpreter, folder = map(Path, sys.argv[1:])
    machine = Machine(interpreter, folder)
    jobs: queue.SimpleQueue[GuestJob] = queue.SimpleQueue()
    listener = threading.Thread(target=_listen, args=(jobs, folder))
    listener.start()
    threading.stack_size(STACK_BYTES + 8 * 2**20)
    pool = ThreadPoolExecutor(1)
    while True:
        job = jobs.get()
        running = pool.submit(machine.run, job)
        outcome = _outcome(running, job)
        try:
            pickle.dump((outcome, running.done()), sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except OSError:
            listener.join()


if __name__ == "__main__":
    main()
