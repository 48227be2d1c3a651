"""Take a closer look at the failure that the feedback leads with."""

import contextlib
import re
from dataclasses import dataclass, replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.clues import Clue, short
from ladderkit.diagnosis.loops import where_time_went
from ladderkit.errors import PlatformGap
from ladderkit.judge.counterexample import MAX_TRIALS, QUICK_SECONDS, CounterexampleSearch
from ladderkit.judge.explain.repeat import repeated
from ladderkit.judge.explain.scene import search_group, watch_failure
from ladderkit.judge.explain.tasks import with_task
from ladderkit.judge.for_the_class import with_drawing, with_search
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import Workbench
from ladderkit.text import output_lines

FEW_TRIALS = 40  # where the case itself is small, or is no puzzle
_AN_OBJECT = re.compile(r"(?<=^KeyError: )<[\w.]+ object at 0x[0-9a-fA-F]+>")


@dataclass(frozen=True)
class FirstFailure:
    """What the feedback leads with. There is no case if only a fresh puzzle fails."""

    case: CaseResult | None = None
    example: Counterexample | None = None
    odd_lines: tuple[Clue, ...] = ()
    trail: tuple[Clue, ...] = ()


def lead_order(case: Case, settings: Settings) -> tuple[bool, int, bool, bool, float]:
    """Return a key that sorts first the cases whose failure is the best one to begin with."""
    group = case.group
    return group.extra_credit, group.milestone, case.hidden, case.is_large, case.seconds(settings)


def look_closer(
    case: Case, result: CaseResult, wants_example: bool, bench: Workbench
) -> FirstFailure:
    """Return the failure with all that further runs can add to its explanation."""
    result = replace(result, is_lead=True)
    first, told = FirstFailure(result), result.told
    can_be_run = told.has("surroundings") or told.cause == causes.NOT_WRITTEN.name
    if told.has("never-searched") and not can_be_run:
        return first
    # The verdicts are in, so what these runs cannot do must not take the grade away.
    with contextlib.suppress(PlatformGap):
        if task := with_task(case, result, bench):
            return _with_recording(case, task, None, bench) if task.calls else FirstFailure(task)
        example = _small_example(case, told, bench) if wants_example else None
        if example:
            result = _with_earlier_query(case, result, example, bench)
        else:
            result = _with_calls(case, result, bench)
        if result.verdict == "timeout" and not (result.where or result.has("waiting")):
            result = _with_timing(case, result, bench)
        first = FirstFailure(result, example)
        is_slow = result.verdict in ("timeout", "memory") and not told.has("endless")
        if not is_slow or bench.code.definition(["__hash__"]):
            first = _with_recording(case, result, example, bench)
        first = _with_breach(case, first, bench)
        first = replace(first, case=first.case and with_drawing(case, first.case, bench))
    return first


def spot_check(count: int, bench: Workbench) -> FirstFailure:
    """Try up to `count` fresh puzzles on a submission that passes, and return any failure."""
    search = search_group(None, bench.assignment.settings)
    trials = load_rules(bench.assignment).trials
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
    search = search_group(case, settings)
    # A group that needs only some of the files tests a part, which a whole puzzle would not show.
    needs = set(settings.needed_by(case.group))
    is_whole = not case.group.extra_credit and needs >= set(settings.files.required)
    if not (search and trials and is_whole) or told.has("plain") or told.has("never-searched"):
        return None
    has_other_evidence = not case.hidden and (told.verdict == "crash" or not case.group.search)
    count = FEW_TRIALS if has_other_evidence and not case.is_large else MAX_TRIALS
    return CounterexampleSearch(bench, trials, search, told).find(count)


def _with_earlier_query(
    case: Case, result: CaseResult, example: Counterexample, bench: Workbench
) -> CaseResult:
    """Put a failure down to an earlier query, if the puzzle's last query is right by itself."""
    trials = load_rules(bench.assignment).trials
    if trials and case.group.search and len(example.pairs) > 1:
        alone = trials.as_case(Trial(example.listed, example.pairs[-1:]), case.group)
        if alone and not bench.try_case(alone, QUICK_SECONDS).failed:
            told = result.told
            cause = replace(causes.STALE_STATE, traits=told.traits)
            return result.explained_by(cause.found(told.message, safe=told.where))
    return result


def _with_calls(case: Case, result: CaseResult, bench: Workbench) -> CaseResult:
    """Put a few lines of Python that repeat the failure of a class in place of its case."""
    told = result.told
    is_shown = result.verdict in ("wrong", "crash") and not told.has("never-searched")
    if case.hidden or case.group.search or not is_shown:
        return result
    lines = output_lines(bench.run(bench.job(case)).stdout)
    try:
        tried = repeated(case, told, load_rules(bench.assignment).repeat(case, lines), bench)
    except (LookupError, ValueError):  # a script that the rules cannot follow still has its diff
        return result
    if not tried:
        return result
    # What was said of the case may not be so of the calls, which can hold other values.
    message = tried.ending.message if tried.ending else tried.calls.about
    return replace(result.telling(told.message if told.quoted else message), calls=tried.text())


def _with_recording(
    case: Case, result: CaseResult, example: Counterexample | None, bench: Workbench
) -> FirstFailure:
    """Add what a recording shows: of the small example if there is one, or else of the case."""
    if not (scene := watch_failure(case, result.told, example, bench)):
        return FirstFailure(result, example)
    # Python gives a key of the student's own class only as an address.
    key = short(scene.recording.events[-1].value) if scene.recording.events else ""
    if example:
        message = _AN_OBJECT.sub(lambda _: key, example.message)
        example = with_search(replace(example, message=message, steps=scene.step), scene)
    elif _AN_OBJECT.search(result.told.message):
        result = result.telling(_AN_OBJECT.sub(lambda _: key, result.told.message))
    odd_lines = tuple(clue.stored() for clue in scene.odd_lines)
    return FirstFailure(result, example, odd_lines, tuple(clue.stored() for clue in scene.trail))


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
    if not result or not case.group.search or result.told.has("surroundings") or first.odd_lines:
        return first
    if not (breach := load_rules(bench.assignment).observe(bench)):
        return first
    told = result.told
    opening = f"{breach.message}\nIn this case, {told.summary}."
    finding = replace(breach, message=opening, diff=None, safe=breach.message)
    if example:
        example = replace(example, message=opening)
    return FirstFailure(result.explained_by(finding), example)
