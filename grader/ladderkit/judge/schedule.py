"""Decide which cases to run and in what order, and run them."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis import causes
from ladderkit.judge.explain.first_failure import FirstFailure, lead_order, look_closer
from ladderkit.judge.fairness.timing import try_fairly
from ladderkit.judge.quick_check import QuickCheck
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench, case_result
from ladderkit.judge.workbench_pool import WorkbenchPool


@dataclass(frozen=True)
class Effort:
    """How one grading is run: what it leaves out, and what it adds for the feedback."""

    counterexample: bool = True  # look for a small puzzle that shows the first failure
    spot_checks: int = 0  # with `stop_at_timeout`: fresh puzzles to try when every case passes
    # The next three save time, and are not for a real grade.
    # Run as a student's own check: through QuickCheck, and a group stops at its first timeout.
    stop_at_timeout: bool = False
    stop_at_failure: bool = False  # a group stops at its first failure, which is not rechecked
    stop_at_group: bool = False  # once a group has a failure to mend, no other group is run
    is_own_python: bool = False  # it runs on the student's Python, so no version is to blame
    explain: bool = True  # look for a better explanation of each failure than its cause


class Schedule:
    """Runs one submission on the cases. Groups run side by side, and a group's cases in turn."""

    def __init__(
        self, cases: Sequence[Case], settings: Settings, effort: Effort, pool: WorkbenchPool
    ) -> None:
        self._cases, self._settings, self._effort, self._pool = cases, settings, effort, pool
        self._voided = {void.case: void.reason for void in settings.void}
        self._counted = [case for case in cases if case.name not in self._voided]
        self._quick: QuickCheck | None = None
        # Under the by-case scoring rule, a skipped case would cost points, and which cases are
        # skipped depends on the machine.
        self._runs_all = settings.scoring.rule == "by-case" and not effort.stop_at_timeout

    def run(self, on_case: Callable[[Case], None]) -> tuple[tuple[CaseResult, ...], FirstFailure]:
        """Return each case's result, and the failure that the feedback begins with.

        In a student's own check, `on_case` is told of each case as it begins.
        """
        if self._effort.stop_at_timeout:
            first = self._find_first_failure_quickly(on_case)
            results = self._run_groups()
        else:
            results = self._run_groups()
            first = self._explain_first_failure(results)
        if first.case:
            results[first.case.name] = first.case
        return tuple(results[case.name] for case in self._cases), first

    def _find_first_failure_quickly(self, on_case: Callable[[Case], None]) -> FirstFailure:
        self._quick = QuickCheck(self._pool, on_case)
        first = self._quick.first_failure(self._counted, self._settings, self._effort.spot_checks)
        self._pool.is_stopped = self._effort.stop_at_group and first != FirstFailure()
        self._quick.wait()
        return first

    def _explain_first_failure(self, results: dict[str, CaseResult]) -> FirstFailure:
        failed = [case for case in self._counted if results[case.name].is_to_fix]
        if not failed or not self._effort.explain:
            return FirstFailure()
        lead = min(failed, key=lambda case: lead_order(case, self._settings))
        look = functools.partial(look_closer, lead, results[lead.name], self._effort.counterexample)
        return self._pool.submit(look).result()

    def _run_groups(self) -> dict[str, CaseResult]:
        groups = [list(g) for _, g in itertools.groupby(self._cases, lambda c: c.group.name)]
        groups.sort(key=lambda cases: (cases[0].group.extra_credit, cases[0].group.milestone))
        if not (self._effort.stop_at_group or self._quick):
            # The groups that may take longest start first, so that all threads end together.
            groups.sort(key=lambda cases: -max(case.seconds(self._settings) for case in cases))
        running = [self._pool.submit(functools.partial(self._run_group, g)) for g in groups]
        return {result.name: result for group in running for result in group.result()}

    def _run_group(self, cases: Sequence[Case], bench: Workbench) -> list[CaseResult]:
        results: list[CaseResult] = []
        why_skipped = ""
        for case in sorted(cases, key=self._place_in_group):
            if case.name in self._voided:
                finding = causes.VOIDED.found(f"Voided: {self._voided[case.name]}")
                results.append(replace(case_result(case, "skipped", finding), voided=True))
            elif (why_skipped or self._pool.is_stopped) and not self._has_run(case):
                results.append(case_result(case, "skipped", causes.SKIPPED.found(why_skipped)))
            else:
                results.append(self._run_case(case, bench, results))
                why_skipped = why_skipped or self._why_skip_the_rest(results)
        if self._effort.stop_at_group and any(result.is_to_fix for result in results):
            self._pool.is_stopped = True
        return results

    def _has_run(self, case: Case) -> bool:
        return self._quick is not None and self._quick.has_result(case)

    def _place_in_group(self, case: Case) -> tuple[bool, float]:
        """Return a key that puts short time limits first, so an endless loop wastes least.

        With `stop_at_failure`, public cases also come before hidden ones.
        """
        return self._effort.stop_at_failure and case.hidden, case.seconds(self._settings)

    def _run_case(self, case: Case, bench: Workbench, earlier: Sequence[CaseResult]) -> CaseResult:
        if self._quick:
            return self._quick.result(case, bench)
        is_group_lost = any(result.failed for result in earlier) and not self._runs_all
        if is_group_lost or self._effort.stop_at_failure:
            return bench.try_case(case)  # no points rest on it, so a near timeout is not rechecked
        return try_fairly(case, bench)

    def _why_skip_the_rest(self, results: Sequence[CaseResult]) -> str:
        """Return the reason to run no more of a group with these results, or "" to go on."""
        patience = 1 if self._quick else self._settings.limits.timeouts_before_skip
        # QuickCheck gives "skipped" to a case that it stopped in a loop known to be endless.
        stopped = [r for r in results if r.failed and r.verdict in ("timeout", "memory", "skipped")]
        if len(stopped) >= patience and not self._runs_all:
            return "Not run: other cases of this group ran out of time or memory."
        if results[-1].failed and self._effort.stop_at_failure:
            return "Not run: another case of this group failed."
        return ""
