"""Spread the work over processes that never outlive the run."""

import multiprocessing
import multiprocessing.connection
import multiprocessing.util
import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Protocol, TypeVar

from ladderkit.running.calibrate import cores
from ladderkit.running.runner import remove_scratch_folders

MOST_ON_WINDOWS = 61  # it can wait for no more at once

Task = TypeVar("Task", contravariant=True)
Done = TypeVar("Done", covariant=True)


class Doer(Protocol[Task, Done]):
    """Carries out tasks. Each process gets its own copy."""

    def do(self, task: Task, /) -> Done:
        """Carry out one task, and return its result."""

    def after_dying(self, task: Task, /) -> Done:
        """Return what stands in for the result of a task that killed its process."""

    def close(self) -> None:
        """Release whatever this copy has opened. It is called as its process ends."""


_worker: Doer[Any, Any]  # set only in a worker process


def run_tasks(
    worker: Doer[Task, Done], tasks: Sequence[Task], jobs: int | None
) -> Generator[Done, None, None]:
    """Run the tasks in up to `jobs` processes, and yield each one's result as it ends.

    A task that kills its process fails alone.
    """
    waiting = dict(enumerate(tasks))
    while waiting:
        try:
            yield from _drain(worker, waiting, list(waiting), jobs or cores())
        except BrokenProcessPool:
            first = next(iter(waiting))
            try:
                yield from _drain(worker, waiting, [first], 1)
            except BrokenProcessPool:
                yield worker.after_dying(waiting.pop(first))


def _drain(
    worker: Doer[Task, Done], waiting: dict[int, Task], chosen: list[int], jobs: int
) -> Iterator[Done]:
    """Do the chosen tasks, taking each from `waiting` as it ends."""
    can_fork = sys.platform == "linux" and hasattr(os, "fork")
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    jobs = min(jobs, len(chosen))
    if sys.platform == "win32":
        jobs = min(jobs, MOST_ON_WINDOWS)
    # Workers are asked to stop, since on Windows one that is terminated cannot tidy up.
    told, tell = context.Pipe(duplex=False)
    with told, tell, ProcessPoolExecutor(jobs, context, _start, (worker, told)) as pool:
        try:
            futures = {pool.submit(_do, waiting[number]): number for number in chosen}
            for future in as_completed(futures):
                done = future.result()
                del waiting[futures[future]]
                yield done
        except BaseException:
            tell.send("stop")
            raise


def _start(worker: Doer[Any, Any], told: Any) -> None:
    """Set up a new worker process. A message on the pipe `told` tells it to stop."""
    global _worker
    _worker = worker
    # Inherited by unconfined programs too, so Ctrl-C is never recorded as a student's crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _stop)
    multiprocessing.util.Finalize(None, worker.close, exitpriority=0)
    threading.Thread(target=_follow_parent, args=(told,), daemon=True).start()


def _stop(*_: object) -> None:
    remove_scratch_folders()
    os._exit(1)


def _follow_parent(told: Any) -> None:
    """Stop when told to, or when the parent has gone, as after `kill -9`."""
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel, told])
        if os.name == "posix":  # halts the main thread, which might otherwise write more
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(1)
        _stop()


def _do(task: object) -> Any:
    return _worker.do(task)
