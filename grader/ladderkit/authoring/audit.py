"""Prove an assignment sound, by grading submissions whose results are known."""

import contextlib
import os
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from ladderkit.assignment.cases import Case, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.assignment.settings import Settings
from ladderkit.authoring.contracts import disagreements
from ladderkit.authoring.faults import Fault, Variant, load_faults, load_variants
from ladderkit.authoring.goldens import solver_objection
from ladderkit.diagnosis import causes
from ladderkit.judge.counterexample import SMALL_ENOUGH
from ladderkit.judge.feedback import feedback, first_to_fix
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.results import Result
from ladderkit.judge.workbench import Workbench
from ladderkit.running.calibrate import time_scale
from ladderkit.sandbox import Isolation, open_runner, trusted_runner
from ladderkit.student.check import students_runner
from ladderkit.submission.select import Submission, read_submission

RIGHT_CAUSES = 0.9
FASTER_LAPTOP = 2  # a slow program must still fail its public case on one this much faster
# True of any failure, so unhelpful but never misleading.
_VAGUE = (causes.WRONG_OUTPUT.name, causes.CRASH.name)


@dataclass(frozen=True)
class Claim:
    holds: bool
    text: str
    about: Result | None = None


def audit(assignment: Assignment, isolation: Isolation | None = None) -> Iterator[Claim]:
    """Each claim as it is settled. A broken kit raises KitError instead.

    With no `isolation`, the programs are trusted, as the kit's own.
    """
    cases = load_cases(assignment)
    faults, variants = load_faults(assignment), load_variants(assignment)
    yield from _all_clear(list(disagreements(assignment)), "starter and solution agree")
    objections = [solver_objection(assignment, case, case.expected) for case in cases]
    agreed = f"all {len(cases)} goldens agree with the independent solver"
    yield from _all_clear(list(filter(None, objections)), agreed)
    with _graders(assignment, cases, isolation) as (pool, grade):
        reference = read_submission(assignment.solution, assignment.settings)
        correct = [Variant("the reference", reference), *variants]
        results = pool.map(lambda v: grade(v.submission, Effort(counterexample=False)), correct)
        for variant, result in zip(correct, results, strict=True):
            yield replace(_full_marks(variant.name, result, assignment, cases), about=result)
        starter = grade(read_submission(assignment.starter, assignment.settings), Effort())
        yield Claim(starter.score + starter.pending == 0, f"the starter scores {starter.score:g}")

        def try_fault(fault: Fault) -> tuple[Result, bool]:
            result = grade(fault.submission, _effort_for(fault))
            return result, _students_check_fails(assignment, cases, fault, result)

        right = 0
        for fault, (result, is_warned) in zip(faults, pool.map(try_fault, faults), strict=True):
            yield replace(judge_fault(fault, result, is_warned, assignment.settings), about=result)
            right += _lead_cause(result) in fault.expected.causes
    yield Claim(
        bool(faults) and right >= RIGHT_CAUSES * len(faults),
        f"{right} of {len(faults)} faults get the right cause",
    )


@contextlib.contextmanager
def _graders(
    assignment: Assignment, cases: Sequence[Case], isolation: Isolation | None
) -> Iterator[tuple[ThreadPoolExecutor, Callable[[Submission, Effort], Result]]]:
    """A thread and a runner for each core. The threads mostly wait for programs."""
    cores = os.cpu_count() or 1
    idle: queue.SimpleQueue[Grader] = queue.SimpleQueue()

    def grade(submission: Submission, effort: Effort) -> Result:
        grader = idle.get()
        try:
            return grader.grade(submission, effort=effort)
        finally:
            idle.put(grader)

    with contextlib.ExitStack() as stack:
        for _ in range(cores):
            secrets = [assignment.kit.root]
            runner = open_runner(secrets, isolation) if isolation else trusted_runner(secrets)
            idle.put(Grader(assignment, cases, stack.enter_context(runner)))
        pool = ThreadPoolExecutor(cores)
        stack.callback(pool.shutdown, cancel_futures=True)
        yield pool, grade


def _all_clear(problems: list[str], otherwise: str) -> list[Claim]:
    return [Claim(False, problem) for problem in problems] or [Claim(True, otherwise)]


def _full_marks(name: str, result: Result, assignment: Assignment, cases: Sequence[Case]) -> Claim:
    if failures := result.failures():
        return Claim(False, f"{name} fails {failures[0].name}: {failures[0].message}")
    if result.style:
        finding = result.style[0]
        return Claim(False, f"{name}: {finding.file} line {finding.line}: {finding.message}")
    share, slowest = max(
        (ran.seconds / (case.seconds(assignment.settings) * result.time_scale), case.name)
        for case, ran in zip(cases, result.cases, strict=True)
    )
    timing = f"; at most {share:.0%} of a time limit ({slowest})" if share else ""
    return Claim(
        result.score + result.pending >= result.max_score, f"{name} has full marks{timing}"
    )


def _effort_for(fault: Fault) -> Effort:
    return Effort(counterexample=fault.expected.kind == "search", stop_at_failure=True)


def _lead_cause(result: Result) -> str:
    """The cause that the feedback leads with."""
    lead = first_to_fix(result)
    return lead.cause if lead else result.style[0].rule if result.style else ""


def _students_check_fails(
    assignment: Assignment, cases: Sequence[Case], fault: Fault, result: Result
) -> bool:
    """By a style rule or a public case, and so on every run: no fresh puzzle is counted on."""
    if result.style:
        return True
    ended = {case.name: case.verdict for case in result.cases if not case.hidden}
    unpassed = [case for case in cases if ended.get(case.name, "pass") != "pass"]
    unpassed.sort(key=lambda case: ended[case.name] == "skipped")
    with students_runner() as runner:
        bench = Workbench(assignment, runner, fault.submission, time_scale() * FASTER_LAPTOP)
        return any(bench.try_case(case).failed for case in unpassed)


def judge_fault(fault: Fault, result: Result, is_warned: bool, settings: Settings) -> Claim:
    failures, cause = result.failures(), _lead_cause(result)
    groups = list(dict.fromkeys(case.group for case in failures)) or ["style"]
    text = f"{fault.name}: {cause}; caught by {', '.join(groups)}"
    if not cause:
        return Claim(False, f"{fault.name} is not caught")
    if not is_warned:
        return Claim(False, f"{text}, but by no public case of check.py")
    if cause not in (*fault.expected.causes, *_VAGUE):
        return Claim(
            False, f"{text}. That misleads: {' or '.join(fault.expected.causes)} is expected"
        )
    first = " ".join(feedback(result, settings).partition("\nMilestone")[0].split())
    if unsaid := [words for words in fault.expected.says if words not in first]:
        return Claim(False, f"{text}, but its first message lacks {unsaid[0]!r}")
    if fault.expected.kind == "search" and failures[0].verdict != "crash":
        if result.counterexample is None:
            return Claim(False, f"{text}, but it gets no counterexample")
        words = result.counterexample.words
        return Claim(words <= SMALL_ENOUGH, f"{text}; counterexample of {words}")
    return Claim(True, text)
