"""Keep the noise of a computer's timing out of the verdicts that a score rests on."""

import time

from ladderkit.assignment.cases import Case
from ladderkit.errors import GraderError
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench
from ladderkit.running import calibrate

NOISE = 1.5  # the same work can take this many times as long from one run to the next
FURTHER_TRIES = 2


def try_fairly(case: Case, bench: Workbench) -> CaseResult:
    """Run a case so that it times out only if it is far over its limit, or over it every time.

    Raises GraderError if the computer, and not the program, seems to be what is slow.
    """
    if bench.counts_work:
        return bench.try_case(case)
    began = time.monotonic()
    result = bench.try_case(case, leeway=NOISE)
    taken = max(result.seconds, time.monotonic() - began)
    if result.verdict != "timeout" and taken > bench.job(case).seconds:
        for _ in range(FURTHER_TRIES):
            if (result := bench.try_case(case)).verdict != "timeout":
                break
    if result.verdict == "timeout" and not result.has("waiting"):
        _rule_out_a_slow_computer(case, bench)
    return result


def _rule_out_a_slow_computer(case: Case, bench: Workbench) -> None:
    slowdown = calibrate.time_scale_now() / max(bench.time_scale, 1)
    if slowdown >= NOISE and bench.try_case(case, leeway=slowdown).verdict != "timeout":
        raise GraderError(
            f"a case ran out of time while this computer was {slowdown:.1f} times slower than "
            "when its time limits were set. Grade again when it is less busy. For a class that "
            "has moved to a slower computer, add --forget time-scale"
        )
