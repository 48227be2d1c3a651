"""Take a closer look at the failure that the feedback leads with."""

import contextlib
from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Group, Settings
from ladderkit.diagnosis import causes
from ladderkit.judge.counterexample import MAX_TRIALS, CounterexampleSearch
from ladderkit.judge.explain.repeat import shown_as_python
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import Workbench, case_result
from ladderkit.text import output_lines

# These say all that there is to say, and no smaller puzzle would show them better.
_PLAIN_ENOUGH = {
    cause.summary
    for cause in (
        causes.TOO_SLOW,
        causes.OUT_OF_MEMORY,
        causes.BLOCKED,
        causes.NOT_TEXT,
        causes.INVISIBLE,
        causes.STRAY_OUTPUT,
        causes.ENDED_EARLY,
    )
}
_NEVER_RAN = {
    cause.name
    for cause in (
        causes.MISSING_FILE,
        causes.NOT_WRITTEN,
        causes.IMPORT_ERROR,
        causes.INTERFACE,
        causes.REFUSED,
        causes.NO_SUCH_FILE,
    )
}


def look_closer(
    case: Case, result: CaseResult, wants_example: bool, bench: Workbench
) -> tuple[CaseResult, Counterexample | None]:
    if result.cause in _NEVER_RAN:
        return result, None
    settings, rules = bench.assignment.settings, load_rules(bench.assignment)
    search = case.group if case.group.search else _first_search(settings)
    # A group that needs only some of the files tests a part, which a whole puzzle would not show.
    is_whole = not case.group.extra_credit and set(
        case.group.needs or settings.files.required
    ) >= set(settings.files.required)
    example = None
    is_plain = result.verdict == "crash" or result.summary in _PLAIN_ENOUGH
    is_plain |= result.cause == causes.PRINTS_AN_OBJECT.name  # or is in any other wrong form
    if wants_example and search and rules.trials and is_whole and not is_plain:
        example = CounterexampleSearch(bench, rules.trials, search, result).find(MAX_TRIALS)
    if not (case.hidden or case.group.search) and result.verdict in ("wrong", "crash"):
        lines = output_lines(bench.run(bench.job(case)).stdout)
        # A script that the rules cannot follow still has its diff.
        with contextlib.suppress(LookupError, ValueError):
            result = replace(result, calls=shown_as_python(case, rules.repeat(case, lines), bench))
    if case.group.search and (breach := rules.observe(bench)):
        message = f"{breach.message}\nIn this case, {result.summary}. {result.message}"
        told = case_result(
            case, result.verdict, replace(breach, message=message, safe=breach.message)
        )
        result = replace(told, diff=result.diff, stderr=result.stderr, seconds=result.seconds)
    return result, example


def spot_check(count: int, bench: Workbench) -> Counterexample | None:
    """Try fresh puzzles on a submission that passes its cases."""
    search, trials = _first_search(bench.assignment.settings), load_rules(bench.assignment).trials
    return CounterexampleSearch(bench, trials, search).find(count) if search and trials else None


def _first_search(settings: Settings) -> Group | None:
    return next((group for group in settings.groups if group.search), None)
