"""Prove an assignment sound, by grading submissions whose results are known."""

import functools
from collections.abc import Iterator, Sequence

from ladderkit.assignment.cases import Case, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.authoring.audit.auditor import Auditor, open_auditor
from ladderkit.authoring.audit.claims import Claim, lead_cause
from ladderkit.authoring.audit.course_choices import choice_to_blame
from ladderkit.authoring.audit.run_cache import RunCache
from ladderkit.authoring.contracts import disagreements
from ladderkit.authoring.faults import Fault, Variant, load_faults, load_variants
from ladderkit.authoring.goldens import solver_objection
from ladderkit.errors import PlatformGap
from ladderkit.judge.grader import check_groups
from ladderkit.judge.schedule import Effort
from ladderkit.sandbox import Isolation
from ladderkit.submission.select import read_submission

RIGHT_CAUSES = 0.9  # the share of faults whose feedback must lead with an expected cause
CLAIMS_BESIDE_PROGRAMS = 5  # on the stubs, the goldens, the reference, the starter and the causes


def count_claims(assignment: Assignment) -> int:
    """Return how many claims the audit of a sound assignment makes. A broken one may make more."""
    return len(load_faults(assignment)) + len(load_variants(assignment)) + CLAIMS_BESIDE_PROGRAMS


def audit(
    assignment: Assignment,
    isolation: Isolation | None = None,
    cache: RunCache | None = None,
    every_group: bool = False,
) -> Iterator[Claim]:
    """Audit an assignment, and yield each claim as it is settled.

    A broken kit raises KitError instead. With no `isolation`, the programs are trusted, as the
    kit's own. A fault is run only as far as the first group that catches it, unless `every_group`
    asks for its whole score.
    """
    cases = load_cases(assignment)
    check_groups(assignment, cases)
    faults, variants = load_faults(assignment), load_variants(assignment)
    yield from _all_clear(list(disagreements(assignment)), "starter and solution agree")
    yield from _second_opinion(assignment, cases)
    with open_auditor(assignment.kit, isolation, cache or RunCache(), every_group) as auditor:
        reference = read_submission(assignment.solution, assignment.settings)
        starter = read_submission(assignment.starter, assignment.settings)
        own = Variant("the reference", reference)
        of_reference = auditor.pool.submit(auditor.try_correct, assignment, cases, own)
        of_starter = auditor.pool.submit(auditor.grade, assignment, cases, starter, Effort())
        settle = functools.partial(_settle, auditor, assignment, cases)
        of_variants = auditor.pool.map(settle, variants)
        of_faults = auditor.pool.map(settle, faults)
        yield of_reference.result()
        score = of_starter.result().score + of_starter.result().pending
        yield Claim(score == 0, f"the starter scores {score:g}")
        yield from of_variants
        right = []
        for fault, claim in zip(faults, of_faults, strict=True):
            yield claim
            if claim.about:
                right.append(lead_cause(claim.about) in fault.expected.causes)
    if right:
        text = f"{sum(right)} of {len(right)} faults get the right cause"
        yield Claim(sum(right) >= RIGHT_CAUSES * len(right), text)
    else:
        yield _skipped("no known fault applies, so nothing shows that the cases catch one")


def _settle(
    auditor: Auditor, assignment: Assignment, cases: Sequence[Case], program: Fault | Variant
) -> Claim:
    """Grade a fault or a variant, and return its claim, marked as skipped if it does not apply."""
    if isinstance(program, Fault) and program.why_skipped:
        return _skipped(f"{program.name}: {program.why_skipped}")
    try:
        if isinstance(program, Fault):
            claim = auditor.try_fault(assignment, cases, program)
        else:
            claim = auditor.try_correct(assignment, cases, program)
    except PlatformGap as gap:
        return _skipped(f"{program.name}: {gap}")
    why = "" if claim.holds else choice_to_blame(assignment, program, auditor)
    return _skipped(f"{program.name}: {why}") if why else claim


def _second_opinion(assignment: Assignment, cases: Sequence[Case]) -> list[Claim]:
    """Return claims on whether the independent solver agrees with the goldens."""
    if not assignment.has_rules("expected"):
        return [_skipped("there is no second solver, so the goldens rest on the reference alone")]
    objections = [solver_objection(assignment, case, case.expected) for case in cases]
    agreed = f"all {len(cases)} goldens agree with the independent solver"
    return _all_clear(list(filter(None, objections)), agreed)


def _all_clear(problems: list[str], otherwise: str) -> list[Claim]:
    """Return a failed claim for each problem, or else one that holds and says `otherwise`."""
    return [Claim(False, problem) for problem in problems] or [Claim(True, otherwise)]


def _skipped(text: str) -> Claim:
    return Claim(True, text, is_skipped=True)
