"""Try one submission on several cores at once."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ladderkit.judge.workbench import Workbench
from ladderkit.running.calibrate import cores
from ladderkit.running.runner import Runner

MOST_THREADS = 4

T = TypeVar("T")


class WorkbenchPool:
    """Up to MOST_THREADS threads, each of which works on a runner and a workbench of its own.

    Without `open_another` there is only one thread, which uses the given runner.
    """

    def __init__(
        self,
        bench_in: Callable[[Runner], Workbench],
        runner: Runner,
        open_another: Callable[[], Runner] | None,
    ) -> None:
        self.is_stopped = False  # if so, no more cases are wanted
        self._bench_in, self._open_another = bench_in, open_another
        self._idle = [bench_in(runner)]
        self._opened: list[Runner] = []
        self._threads = ThreadPoolExecutor(min(cores(), MOST_THREADS) if open_another else 1)

    def submit(self, work: Callable[[Workbench], T]) -> Future[T]:
        """Call `work` with an idle workbench, as soon as a thread is free."""

        def on_a_bench() -> T:
            bench = self._take()
            try:
                return work(bench)
            finally:
                self._idle.append(bench)

        return self._threads.submit(on_a_bench)

    def close(self) -> None:
        """Cancel work that has not begun, wait for the rest, and close the runners opened here."""
        self.is_stopped = True
        self._threads.shutdown(cancel_futures=True)
        for runner in self._opened:
            runner.close()

    def _take(self) -> Workbench:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        assert self._open_another  # with one thread, the one bench is always idle by now
        runner = self._open_another()
        self._opened.append(runner)
        return self._bench_in(runner)
