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
from typing import Any

from ladderkit.course.derive.plans import Plan
from ladderkit.course.grading.worker import Worker
from ladderkit.course.similarity.compare import Program
from ladderkit.course.store.grade import Grade
from ladderkit.running.calibrate import cores
from ladderkit.running.runner import remove_scratch_folders

# A team to grade, or other code to fingerprint. One worker takes a whole team, so that its
# members share one run of their work.
Task = list[Plan] | Program

MOST_ON_WINDOWS = 61  # it can wait for no more at once

_worker: Worker  # in a worker


def run_tasks(
    worker: Worker, tasks: Sequence[Task], jobs: int | None
) -> Generator[list[Grade], None, None]:
    """Yields once for each task, as it ends. A task that kills its worker fails alone."""
    waiting = dict(enumerate(tasks))
    while waiting:
        try:
            yield from _drain(worker, waiting, list(waiting), jobs or cores())
        except BrokenProcessPool:
            first = next(iter(waiting))
            try:
                yield from _drain(worker, waiting, [first], 1)
            except BrokenProcessPool:
                task = waiting.pop(first)
                reason = "the process that was grading it died"
                yield (
                    [worker.give_up(plan, reason) for plan in task]
                    if isinstance(task, list)
                    else []
                )


def _drain(
    worker: Worker, waiting: dict[int, Task], chosen: list[int], jobs: int
) -> Iterator[list[Grade]]:
    """Do the chosen tasks, taking each from `waiting` as it ends."""
    can_fork = sys.platform == "linux" and hasattr(os, "fork")
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    jobs = min(jobs, len(chosen), MOST_ON_WINDOWS if sys.platform == "win32" else jobs)
    # Workers are asked to stop, since on Windows one that is terminated cannot tidy up.
    told, tell = context.Pipe(duplex=False)
    with told, tell, ProcessPoolExecutor(jobs, context, _start, (worker, told)) as pool:
        try:
            futures = {pool.submit(_do, waiting[number]): number for number in chosen}
            for future in as_completed(futures):
                grades = future.result()
                del waiting[futures[future]]
                yield grades
        except BaseException:
            tell.send("stop")
            raise


def _start(worker: Worker, told: Any) -> None:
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


def _do(task: Task) -> list[Grade]:
    if isinstance(task, list):
        return [_worker.grade(plan) for plan in task]
    task.prints(_worker.version.settings, _worker.out)
    return []
