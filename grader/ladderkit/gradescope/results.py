"""Put a result into the form of Gradescope's results.json."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.gradescope.options import Visibility
from ladderkit.judge.feedback import feedback
from ladderkit.judge.results import GroupScore, Result
from ladderkit.text import counted, printable

Json = dict[str, Any]

_TIME_UNKNOWN = "Its time or its deadline is unknown, so it was taken as on time."


def graded(
    result: Result,
    settings: Settings,
    hidden_results: Visibility,
    timed: bool,
    early: Result | None,
) -> Json:
    """Return the contents of results.json for a graded submission.

    `timed` says whether lateness could be judged. `early` is the result of the public cases alone,
    which is shown while the hidden results are not.
    """
    safe = result.for_student()
    whole = feedback(safe, settings) + ("" if timed else f"\n{_TIME_UNKNOWN}")
    tests = [_group_test(g, safe, settings) | {"visibility": hidden_results} for g in safe.groups]
    if hidden_results != "visible":
        later = {"name": "Full feedback", "status": "passed" if result.passed else "failed"}
        tests.append(later | _text(whole) | {"visibility": hidden_results})
    shown = feedback(early, settings) if early else whole
    facts = {"graded": True, "pending": result.pending, "confinement": result.confinement}
    return _page(result.score, shown, tests, facts | {"version": result.version})


def not_graded(reason: str) -> Json:
    """Return the contents of results.json for a submission that could not be graded.

    The format demands a score, so the words must say that its 0 is not a grade.
    """
    text = f"NOT GRADED: {reason}\nThe 0 that Gradescope shows is a placeholder, not a grade."
    test = {"name": "Not graded", "status": "failed", "visibility": "visible"} | _text(text)
    return _page(0, text, [test], {"graded": False})


def _page(points: float, output: str, tests: list[Json], facts: Json) -> Json:
    return _text(output) | {
        "score": points,
        "visibility": "visible",
        "stdout_visibility": "hidden",  # the log shows hidden cases, for the staff
        "extra_data": facts,
        "tests": tests,
    }


def _text(output: str) -> Json:
    """Return the fields for plain text, as Gradescope's default would render a student's markup."""
    return {"output": printable(output), "output_format": "text"}


def _group_test(group: GroupScore, result: Result, settings: Settings) -> Json:
    """Return one group of cases as an entry of Gradescope's `tests`."""
    name = group.title + (" (extra credit)" if group.extra_credit else "")
    test: Json = {"name": name, "status": "passed" if group.passed else "failed"}
    if settings.scoring.rule != "all-or-nothing":
        test["score"] = group.earned
        test["max_score"] = 0 if group.extra_credit else group.points
    return test | _text("\n".join(_group_lines(group, result)))


def _group_lines(group: GroupScore, result: Result) -> Iterator[str]:
    """Yield how many of a group's public and hidden cases pass, and each cause of failure."""
    cases = [case for case in result.cases if case.group == group.name and not case.voided]
    for side, hidden in (("Public", False), ("Hidden", True)):
        if own := [case for case in cases if case.hidden == hidden]:
            yield f"{side} cases: {sum(not case.failed for case in own)} of {len(own)} pass"
    for summary, count in Counter(case.told.summary for case in cases if case.failed).items():
        yield f"{counted(count, 'case')}: {summary}"
