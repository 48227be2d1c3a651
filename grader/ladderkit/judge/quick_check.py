"""Run the cases for a student's own check, which is no grade and must answer soon."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.loops import SMALL_BYTES
from ladderkit.judge.explain.first_failure import FirstFailure, lead_order, look_closer, spot_check
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench, case_result
from ladderkit.judge.workbench_pool import WorkbenchPool

# A right program is not in one loop for so long, on so little input.
GLIMPSE_SECONDS = 0.15
GLIMPSE_SECONDS_A_BYTE = 0.001


class QuickCheck:
    """Tries small cases first, and explains the first failure before it runs anything else."""

    def __init__(self, pool: WorkbenchPool, on_case: Callable[[Case], None]) -> None:
        self._pool, self._on_case = pool, on_case
        self._results: dict[str, CaseResult] = {}
        self._endless_loops: set[str] = set()  # their places
        self._first_failed = float("inf")  # its place in the order
        self._begun: list[Future[CaseResult | None]] = []

    def first_failure(
        self, cases: Sequence[Case], settings: Settings, spot_checks: int
    ) -> FirstFailure:
        """Run the cases, the simplest first, until one fails, and return that with a closer look.

        If the required cases all pass, a fresh puzzle that fails is returned, when one is found.
        """
        ordered = sorted(cases, key=lambda case: lead_order(case, settings))
        required = sum(not case.group.extra_credit for case in ordered)
        fresh = None
        for at, case in enumerate(ordered):
            # A large case may run for long, so it first sees whether a small one makes it needless.
            earlier = zip(ordered, self._begun, strict=False)
            awaited = [attempt for other, attempt in earlier if case.is_large > other.is_large]
            attempt = self._pool.submit(functools.partial(self._try_in_turn, at, case, awaited))
            self._begun.append(attempt)
            if spot_checks and at + 1 == required:
                fresh = self._pool.submit(functools.partial(self._spot_check, at, spot_checks))
        first = FirstFailure()
        for case, attempt in zip(ordered, self._begun, strict=True):
            if (result := attempt.result()) and result.is_to_fix:
                look = functools.partial(look_closer, case, result, True)
                first = self._pool.submit(look).result()
                break
        if fresh and (first.case is None or first.case.extra_credit) and fresh.result().example:
            return fresh.result()
        if first.case:
            self._results[first.case.name] = first.case
        return first

    def wait(self) -> None:
        """Let the cases end that were under way when the first failure was found."""
        for attempt in self._begun:
            attempt.result()

    def has_result(self, case: Case) -> bool:
        return case.name in self._results

    def result(self, case: Case, bench: Workbench) -> CaseResult:
        """Return the result of a case, and run it only if it has not been run."""
        if case.name not in self._results:
            self._on_case(case)
            self._results[case.name] = self._try(case, bench)
        return self._results[case.name]

    def _try_in_turn(
        self, at: int, case: Case, awaited: list[Future[CaseResult | None]], bench: Workbench
    ) -> CaseResult | None:
        """Return a case's result, or None if an earlier case has failed or the pool is stopped."""
        wait(awaited)
        if at > self._first_failed or self._pool.is_stopped:
            return None
        if (result := self.result(case, bench)).is_to_fix:
            self._first_failed = min(at, self._first_failed)
        return result

    def _spot_check(self, after: int, count: int, bench: Workbench) -> FirstFailure:
        return spot_check(count, bench) if self._first_failed > after else FirstFailure()

    def _try(self, case: Case, bench: Workbench) -> CaseResult:
        """Run a case, first under a very short limit where that may show an endless loop."""
        size = len(case.input) + sum(map(len, case.files.values()))
        if size < SMALL_BYTES or self._endless_loops:
            seconds = GLIMPSE_SECONDS
            if size < SMALL_BYTES:
                seconds += GLIMPSE_SECONDS_A_BYTE * size
            glimpse = bench.try_case(case, min(seconds, case.seconds(bench.assignment.settings)))
            if glimpse.verdict != "timeout":
                return glimpse
            if glimpse.has("endless"):
                self._endless_loops.add(glimpse.where)
                return glimpse
            if glimpse.where in self._endless_loops:
                reason = "Not run to its end: it met a loop that held up another case."
                return case_result(
                    case, "skipped", causes.SKIPPED.found(f"{reason} {glimpse.where}")
                )
        result = bench.try_case(case)
        if result.verdict == "timeout" and result.has("endless"):
            self._endless_loops.add(result.where)
        return result
