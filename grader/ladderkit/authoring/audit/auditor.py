"""Grade the audit's made-up programs, on every core."""

import contextlib
import queue
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.authoring.audit.claims import Claim, judge_correct, judge_fault
from ladderkit.authoring.audit.run_cache import CachingRunner, RunCache
from ladderkit.authoring.faults import Fault, Variant
from ladderkit.judge.grader import Grader
from ladderkit.judge.results import Result
from ladderkit.judge.schedule import Effort
from ladderkit.judge.workbench import Workbench
from ladderkit.running.calibrate import cores, time_scale
from ladderkit.running.runner import Runner
from ladderkit.sandbox import Isolation, choose, identity, open_runner, trusted_runner
from ladderkit.student.check import students_runner
from ladderkit.submission.select import Submission

FASTER_LAPTOP = 2  # a slow program must still fail its public case on one this much faster


class Auditor:
    """Grades several programs at once, each on a runner of its own.

    Call its methods from the threads of `pool`, which mostly wait for programs.
    """

    def __init__(self, runners: Sequence[Runner], cache: RunCache, every_group: bool) -> None:
        self._effort = Effort(stop_at_failure=True, stop_at_group=not every_group)
        self.pool = ThreadPoolExecutor(len(runners))
        self._cache = cache
        self._free: queue.SimpleQueue[Runner] = queue.SimpleQueue()
        for runner in runners:
            self._free.put(runner)

    def grade(
        self, assignment: Assignment, cases: Sequence[Case], work: Submission, effort: Effort
    ) -> Result:
        """Grade a submission on the next runner that is free."""
        runner = self._free.get()
        try:
            return Grader(assignment, cases, runner).grade(work, effort=effort)
        finally:
            self._free.put(runner)

    def try_correct(self, assignment: Assignment, cases: Sequence[Case], variant: Variant) -> Claim:
        """Grade a correct program, and return the claim that it gets full marks."""
        result = self.grade(assignment, cases, variant.submission, Effort(counterexample=False))
        claim = judge_correct(variant.name, result, assignment.settings, cases)
        return replace(claim, about=result)

    def try_fault(self, assignment: Assignment, cases: Sequence[Case], fault: Fault) -> Claim:
        """Grade a faulty program, and return the claim that it is caught and well explained."""
        effort = replace(self._effort, counterexample=fault.expected.kind == "search")
        result = self.grade(assignment, cases, fault.submission, effort)
        is_warned = bool(result.style) or self._check_fails(assignment, cases, fault, result)
        return replace(judge_fault(fault, result, is_warned, assignment.settings), about=result)

    def _check_fails(
        self, assignment: Assignment, cases: Sequence[Case], fault: Fault, result: Result
    ) -> bool:
        """Say whether the student's check.py would fail this fault on a public case.

        Its fresh puzzles are not counted, since the fault must be caught on every run.
        """
        verdicts = {case.name: case.verdict for case in result.cases if not case.hidden}
        unpassed = [case for case in cases if verdicts.get(case.name, "pass") != "pass"]
        # A case that has failed already is the likeliest to fail again, so skipped ones go last.
        unpassed.sort(key=lambda case: verdicts[case.name] == "skipped")
        with CachingRunner(students_runner(), "check.py", self._cache) as runner:
            bench = Workbench(assignment, runner, fault.submission, time_scale() * FASTER_LAPTOP)
            return any(bench.try_case(case).failed for case in unpassed)


@contextlib.contextmanager
def open_auditor(
    kit: Kit, isolation: Isolation | None, cache: RunCache, every_group: bool
) -> Iterator[Auditor]:
    """Open an auditor with a runner for each core, and close them all afterward."""

    def new_runner() -> Runner:
        real = open_runner([kit.root], isolation) if isolation else trusted_runner([kit.root])
        kind = identity(choose(isolation)) if isolation else real.confinement
        return CachingRunner(real, kind, cache)

    with contextlib.ExitStack() as stack:
        runners = [stack.enter_context(new_runner()) for _ in range(cores())]
        auditor = Auditor(runners, cache, every_group)
        stack.callback(auditor.pool.shutdown, cancel_futures=True)
        yield auditor
