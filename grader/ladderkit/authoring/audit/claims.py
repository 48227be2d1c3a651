"""Judges whether a correct program, or a faulty one, got the result that the audit asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Settings
from ladderkit.authoring.faults import Fault
from ladderkit.diagnosis import causes
from ladderkit.judge.counterexample import SMALL_ENOUGH
from ladderkit.judge.feedback import feedback
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import Result

# True of any failure, so unhelpful but never misleading.
_VAGUE = (causes.WRONG_OUTPUT.name, causes.CRASH.name)


@dataclass(frozen=True)
class Claim:
    """One line of the audit's report: a statement about the kit, and whether it holds."""

    holds: bool
    text: str
    about: Result | None = None  # the result of the program that the claim is about, if any
    is_skipped: bool = False  # it says nothing of this kit, and so is taken to hold


def judge_correct(name: str, result: Result, settings: Settings, cases: Sequence[Case]) -> Claim:
    """Return the claim that a correct program passes every case and style rule, for full marks."""
    if failures := result.failures():
        return Claim(False, f"{name} fails {failures[0].name}: {failures[0].message}")
    if result.style:
        finding = result.style[0]
        return Claim(False, f"{name}: {finding.file} line {finding.line}: {finding.message}")
    share, slowest = max(
        (ran.seconds / (case.seconds(settings) * result.time_scale), case.name)
        for case, ran in zip(cases, result.cases, strict=True)
    )
    timing = f"; at most {share:.0%} of a time limit ({slowest})" if share else ""
    return Claim(
        result.score + result.pending >= result.max_score, f"{name} has full marks{timing}"
    )


def lead_cause(result: Result) -> str:
    """Return the cause or the style rule that the feedback leads with, or "" if there is none."""
    if lead := first_to_fix(result):
        return lead.cause
    return result.style[0].rule if result.style else ""


def judge_fault(fault: Fault, result: Result, is_warned: bool, settings: Settings) -> Claim:
    """Return the claim that a fault is caught, and gets the feedback that its file expects.

    `is_warned` says whether the student's own check.py would have shown the fault.
    """
    failures, cause = result.failures(), lead_cause(result)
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
