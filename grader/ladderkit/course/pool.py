"""Spread the work over processes that never outlive the run."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool

from ladderkit.course.cards import Card
from ladderkit.course.marking import Marker
from ladderkit.course.plans import Plan
from ladderkit.course.similarity import Work
from ladderkit.judge.runner import remove_scratch_folders

Task = Plan | Work  # a student to mark, or other code to fingerprint

_marker: Marker  # in a worker


def run_tasks(
    marker: Marker, tasks: Sequence[Task], jobs: int | None
) -> Generator[Card | None, None, None]:
    """Yields once for each task, as it ends. A task that kills its worker fails alone."""
    waiting = dict(enumerate(tasks))
    while waiting:
        try:
            yield from _drain(marker, waiting, list(waiting), jobs or _cores())
        except BrokenProcessPool:
            first = next(iter(waiting))
            try:
                yield from _drain(marker, waiting, [first], 1)
            except BrokenProcessPool:
                task = waiting.pop(first)
                reason = "the process that was grading it died"
                yield marker.give_up(task, reason) if isinstance(task, Plan) else None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _drain(
    marker: Marker, waiting: dict[int, Task], chosen: list[int], jobs: int
) -> Iterator[Card | None]:
    """Do the chosen tasks, taking each from `waiting` as it ends."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(min(jobs, len(chosen)), context, _start, (marker,)) as pool:
        try:
            futures = {pool.submit(_do, waiting[number]): number for number in chosen}
            for future in as_completed(futures):
                card = future.result()
                del waiting[futures[future]]
                yield card
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start(marker: Marker) -> None:
    global _marker
    _marker = marker
    # Inherited by unconfined programs too, so Ctrl-C is never recorded as a student's crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _stop)
    multiprocessing.util.Finalize(None, marker.close, exitpriority=0)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _stop(*_: object) -> None:
    remove_scratch_folders()
    os._exit(1)


def _follow_parent() -> None:
    """After `kill -9`, nothing else would tell a worker to stop."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(1)
        os._exit(1)


def _do(task: Task) -> Card | None:
    if isinstance(task, Plan):
        return _marker.mark(task)
    task.prints(_marker.suite.settings, _marker.out)
    return None
