"""Take a closer look at the failure that the feedback leads with."""

import contextlib
from dataclasses import dataclass, replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Group, Settings
from ladderkit.diagnosis.loops import where_time_went
from ladderkit.diagnosis.slips import Slip
from ladderkit.errors import PlatformGap
from ladderkit.judge.counterexample import MAX_TRIALS, CounterexampleSearch
from ladderkit.judge.explain.repeat import shown_as_python
from ladderkit.judge.explain.scene import outline_case, watch_failure
from ladderkit.judge.explain.slips import proven_slips
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import Workbench
from ladderkit.text import output_lines

LARGE_BYTES = 2000  # of a case's input and files; more is hard to read
FEW_TRIALS = 40  # where the case itself is small, or is no puzzle


@dataclass(frozen=True)
class FirstFailure:
    """What the feedback leads with. There is no case if only a fresh puzzle fails."""

    case: CaseResult | None = None
    example: Counterexample | None = None
    slips: tuple[Slip, ...] = ()


def lead_order(case: Case, settings: Settings) -> tuple[bool, int, bool, bool, float]:
    """Return a key that sorts first the cases whose failure is the best one to begin with."""
    group = case.group
    return group.extra_credit, group.milestone, case.hidden, _is_large(case), case.seconds(settings)


def _is_large(case: Case) -> bool:
    return len(case.input) + sum(map(len, case.files.values())) > LARGE_BYTES


def look_closer(
    case: Case, result: CaseResult, wants_example: bool, bench: Workbench
) -> FirstFailure:
    """Return the failure with all that further runs can add to its explanation."""
    result = replace(result, is_lead=True)
    first = FirstFailure(result)
    if result.told.has("never-searched") and not result.told.has("surroundings"):
        return first
    # The verdicts are in, so what these runs cannot do must not take the grade away.
    with contextlib.suppress(PlatformGap):
        example = _small_example(case, result.told, bench) if wants_example else None
        if example:
            first = FirstFailure(result, example)
        else:
            first = FirstFailure(_with_calls(case, result, bench))
        if result.verdict not in ("timeout", "memory") or result.told.has("endless"):
            first = _with_recording(case, first.case or result, example, bench)
        elif result.verdict == "timeout" and not (result.where or result.has("waiting")):
            first = replace(first, case=_with_timing(case, result, bench))
        first = _with_breach(case, first, bench)
    return first


def spot_check(count: int, bench: Workbench) -> FirstFailure:
    """Try up to `count` fresh puzzles on a submission that passes, and return any failure."""
    search, trials = _first_search(bench.assignment.settings), load_rules(bench.assignment).trials
    if not (search and trials):
        return FirstFailure()
    if not (example := CounterexampleSearch(bench, trials, search).find(count)):
        return FirstFailure()
    case = trials.as_case(Trial(example.listed, example.pairs), search)
    assert case  # it has just been run
    return replace(_with_recording(case, bench.try_case(case), example, bench), case=None)


def _small_example(case: Case, told: CaseResult, bench: Workbench) -> Counterexample | None:
    """Search for a small puzzle that fails as the case did, unless one would not help."""
    settings, trials = bench.assignment.settings, load_rules(bench.assignment).trials
    search = case.group if case.group.search else _first_search(settings)
    # A group that needs only some of the files tests a part, which a whole puzzle would not show.
    needs = set(case.group.needs or settings.files.required)
    is_whole = not case.group.extra_credit and needs >= set(settings.files.required)
    if not (search and trials and is_whole) or told.has("plain") or told.has("never-searched"):
        return None
    has_other_evidence = not case.hidden and (told.verdict == "crash" or not case.group.search)
    count = FEW_TRIALS if has_other_evidence and not _is_large(case) else MAX_TRIALS
    return CounterexampleSearch(bench, trials, search, told).find(count)


def _with_calls(case: Case, result: CaseResult, bench: Workbench) -> CaseResult:
    """Add a few lines of Python that repeat the failure of a class."""
    is_shown = result.verdict in ("wrong", "crash") and not result.told.has("never-searched")
    if case.hidden or case.group.search or not is_shown:
        return result
    lines = output_lines(bench.run(bench.job(case)).stdout)
    try:
        guesses = load_rules(bench.assignment).repeat(case, lines)
        return replace(result, calls=shown_as_python(case, result.told, guesses, bench))
    except (LookupError, ValueError):  # a script that the rules cannot follow still has its diff
        return result


def _with_recording(
    case: Case, result: CaseResult, example: Counterexample | None, bench: Workbench
) -> FirstFailure:
    """Add what a recording shows: to the small example if there is one, or else to the case."""
    if not (example or case.hidden) and _has_no_wrong_line(case, result.told):
        slips = proven_slips(outline_case(case, bench), result.told, bench)
        return FirstFailure(result, slips=slips)
    if not (scene := watch_failure(case, result.told, example, bench)):
        return FirstFailure(result, example)
    slips = proven_slips(scene, result.told, bench)
    if example:
        message = scene.completed(example.message)
        example = replace(example, message=message, steps=scene.step, search=scene.seen_search())
    elif (message := scene.completed(result.told.message)) != result.told.message:
        result = result.telling(message)
    return FirstFailure(result, example, slips)


def _has_no_wrong_line(case: Case, told: CaseResult) -> bool:
    """Say whether a wrong output is one that a recording cannot trace to a line.

    That is so of a judgement on a whole run, such as its cost, and of a search among many words.
    """
    if told.verdict != "wrong" or told.calls or told.has("plain"):
        return False
    return not told.diff or (case.group.search and _is_large(case))


def _with_timing(case: Case, result: CaseResult, bench: Workbench) -> CaseResult:
    """Add where a slow program's time goes, from a run with a quarter of the time limit.

    This is for a program that ended, over its limit, before it could be seen where its time went.
    """
    run = bench.run(bench.job(case, case.seconds(bench.assignment.settings) / 4))
    finding = where_time_went(result.told.message, bench.stderr(run), bench.code)
    return result.explained_by(finding)


def _with_breach(case: Case, first: FirstFailure, bench: Workbench) -> FirstFailure:
    """Explain a failed search by a broken calling protocol, if the rules can see one."""
    result, example = first.case, first.example
    if not result or not case.group.search or result.told.has("surroundings") or first.slips:
        return first
    if not (breach := load_rules(bench.assignment).observe(bench)):
        return first
    told = result.told
    opening = f"{breach.message}\nIn this case, {told.summary}."
    finding = replace(breach, message=f"{opening} {told.message}", diff=None, safe=breach.message)
    if example:
        example = replace(example, message=f"{opening} {example.message}")
    return replace(first, case=result.explained_by(finding), example=example)


def _first_search(settings: Settings) -> Group | None:
    return next((group for group in settings.groups if group.search), None)
