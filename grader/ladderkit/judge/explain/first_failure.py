"""Take a closer look at the failure that the feedback leads with."""

import contextlib
from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Group, Settings
from ladderkit.errors import PlatformGap
from ladderkit.judge.counterexample import MAX_TRIALS, CounterexampleSearch
from ladderkit.judge.explain.repeat import shown_as_python
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import Workbench
from ladderkit.text import output_lines


def look_closer(
    case: Case, result: CaseResult, wants_example: bool, bench: Workbench
) -> tuple[CaseResult, Counterexample | None]:
    """The result with all that further runs can add to its explanation, and a small example."""
    example = None
    if result.told.has("never-searched"):
        return result, None
    # The verdicts are in, so what these runs cannot do must not take the grade away.
    with contextlib.suppress(PlatformGap):
        example = _small_example(case, result.told, bench) if wants_example else None
        result = _with_breach(case, _with_calls(case, result, bench), bench)
    return result, example


def _small_example(case: Case, told: CaseResult, bench: Workbench) -> Counterexample | None:
    settings, trials = bench.assignment.settings, load_rules(bench.assignment).trials
    search = case.group if case.group.search else _first_search(settings)
    # A group that needs only some of the files tests a part, which a whole puzzle would not show.
    needs = set(case.group.needs or settings.files.required)
    is_whole = not case.group.extra_credit and needs >= set(settings.files.required)
    is_plain = told.verdict == "crash" or told.has("plain")
    if search and trials and is_whole and not is_plain:
        return CounterexampleSearch(bench, trials, search, told).find(MAX_TRIALS)
    return None


def _with_calls(case: Case, result: CaseResult, bench: Workbench) -> CaseResult:
    """Add a few lines of Python that repeat the failure of a class."""
    if case.hidden or case.group.search or result.verdict not in ("wrong", "crash"):
        return result
    lines = output_lines(bench.run(bench.job(case)).stdout)
    try:
        guesses = load_rules(bench.assignment).repeat(case, lines)
        return replace(result, calls=shown_as_python(case, guesses, bench))
    except (LookupError, ValueError):  # a script that the rules cannot follow still has its diff
        return result


def _with_breach(case: Case, result: CaseResult, bench: Workbench) -> CaseResult:
    """Explain a failed search by a broken calling protocol, if the rules can see one."""
    if not case.group.search or not (breach := load_rules(bench.assignment).observe(bench)):
        return result
    told = result.told
    message = f"{breach.message}\nIn this case, {told.summary}. {told.message}"
    return result.explained_by(replace(breach, message=message, diff=None, safe=breach.message))


def spot_check(count: int, bench: Workbench) -> Counterexample | None:
    """Try fresh puzzles on a submission that passes its cases."""
    search, trials = _first_search(bench.assignment.settings), load_rules(bench.assignment).trials
    return CounterexampleSearch(bench, trials, search).find(count) if search and trials else None


def _first_search(settings: Settings) -> Group | None:
    return next((group for group in settings.groups if group.search), None)
