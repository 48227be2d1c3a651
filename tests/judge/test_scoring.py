from dataclasses import replace

import pytest

from ladderkit.assignment.settings import Late, Limits, Scoring
from ladderkit.errors import KitError
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.results import CaseResult, Result
from ladderkit.judge.scoring import Circumstances, score
from ladderkit.submission.select import Submission
from ladderkit.submission.style import StyleFinding
from ladderkit.submission.writeup import Writeup, read_writeup
from support import KIT, cases_of, reference

LADDER, MELT = (KIT.assignment(name).settings for name in ("ladder", "melt"))
MAGIC = StyleFinding("magic-value", "a.py", 1, "")
LONG = StyleFinding("function-length", "a.py", 1, "", count=2)


def result_for(settings, failing=(), style=()):
    cases = tuple(
        CaseResult(g.name, g.name, True, g.extra_credit, "wrong" if g.name in failing else "pass")
        for g in settings.groups
    )
    writeup = Writeup(True) if settings.writeup else None
    return Result(
        assignment="a", student="s", isolated=True, cases=cases, style=style, writeup=writeup
    )


@pytest.mark.parametrize(
    ("settings", "failing", "style", "marks", "due"),
    [
        (MELT, (), (), Circumstances(), 50),
        (MELT, ("maze",), (), Circumstances(), 0),
        (MELT, (), (MAGIC,), Circumstances(), 0),
        (MELT, (), (), Circumstances(days_late=3), 37.5),
        (MELT, ("maze",), (), Circumstances(days_late=1, adjust=10), 10),
        (replace(MELT, late=Late(30, per_day=True)), (), (), Circumstances(days_late=2), 20),
        (replace(MELT, late=Late(30, per_day=True)), (), (), Circumstances(days_late=4), 0),
        (replace(MELT, scoring=Scoring("by-group")), ("maze",), (MAGIC,), Circumstances(), 44.5),
        (LADDER, ("fast", "ends"), (MAGIC, LONG), Circumstances(), 17.5),
        (LADDER, (), (), Circumstances(days_late=9, writeup=3), 29),
        (LADDER, (), (LONG,) * 20, Circumstances(), 0),
        (LADDER, (), (), Circumstances(adjust=-99), 0),
    ],
)
def test_score_is_passed_groups_plus_adjustments(settings, failing, style, marks, due):
    result = score(result_for(settings, failing, style), settings, marks)
    parts = [g.points for g in result.groups if g.passed] + [a.points for a in result.adjustments]
    assert result.score == sum(parts) == due


def test_a_writeup_is_pending_until_it_is_marked_even_with_zero():
    assert score(result_for(LADDER), LADDER).pending == 4
    assert score(result_for(LADDER), LADDER, Circumstances(writeup=0)).pending == 0
    with pytest.raises(KitError, match="from 0 to 4"):
        score(result_for(LADDER), LADDER, Circumstances(writeup=5))


def test_a_result_survives_json():
    result = score(result_for(LADDER, ("ends",), (MAGIC,)), LADDER)
    assert Result.from_json(result.to_json()) == result


@pytest.mark.parametrize(
    ("text", "present", "unfilled"),
    [
        (None, False, 5),
        ("{template}", False, 5),
        ("My queue keeps its order.", True, 5),
        ("**Name:** A\n- date: today\nHours spent: 3\nCollaborators:\nnone\n", True, 1),
        ("Name:\nDate: today\n## Why my ladder is shortest\nBecause.", True, 3),
        ("%PDF\0", True, 0),
        ("Name:" + "\n" * 40_000 + "Date:\n" + "<!--" * 2000, True, 5),
    ],
    ids=lambda value: str(value)[:20],
)
def test_anything_beyond_the_template_is_there_to_be_marked(text, present, unfilled):
    template = (KIT.root / "starter/ladder/README.md").read_text()
    content = text and text.format(template=template.replace("\n", "\r\n")).encode()
    submission = Submission({"README.md": content} if content else {})
    writeup = read_writeup(submission, template.encode(), LADDER.writeup)
    assert (writeup.present, len(writeup.unfilled)) == (present, unfilled)


BY_CASE = replace(MELT, scoring=Scoring("by-case"))


def test_by_case_a_group_is_shared_among_the_cases_that_count():
    result = result_for(MELT)
    maze = next(case for case in result.cases if case.group == "maze")
    wrong = replace(maze, verdict="wrong")
    more = (maze, maze, wrong, replace(wrong, verdict="skipped", voided=True))
    result = score(replace(result, cases=result.cases + more, style=(MAGIC,)), BY_CASE)
    assert (result.groups[1].passed, result.groups[1].earned) == (False, 3.75)
    assert result.score == 50 - 1.25 - 0.5


def test_by_case_saying_no_path_to_everything_earns_nothing_for_the_search(grade):
    lazy = {"driver.py": '"""No."""\nprint("No solution found")\n'}
    result = grade("melt", reference("melt", extra=lazy), "puzzles", "driver")
    assert sum(case.verdict == "pass" for case in result.cases) > 5
    assert score(result, BY_CASE).score == 0


@pytest.mark.parametrize(("rule", "skipped"), [("by-group", 2), ("by-case", 0)])
def test_by_case_nothing_is_skipped(runner, rule, skipped):
    melt = KIT.assignment("melt")
    melt.settings = replace(MELT, scoring=Scoring(rule), limits=Limits(0.05, 512, 1024, 2))
    cases = [case for case in cases_of("melt") if case.group.name == "maze"][:4]
    endless = reference("melt", extra={"maze.py": "while True: pass"})
    result = Grader(melt, cases, runner).grade(endless, effort=Effort(counterexample=False))
    assert [case.verdict for case in result.cases].count("skipped") == skipped


def test_style_costs_no_more_than_its_cap():
    capped = replace(LADDER, style=replace(LADDER.style, max_penalty=3))
    assert score(result_for(LADDER, style=(LONG,) * 20), capped).score == 23
    assert score(result_for(LADDER, style=(LONG,)), capped).score == 24


@pytest.mark.parametrize(("days", "points", "pending"), [(2, 13, 4), (3, 0, 0)])
def test_work_past_the_cut_off_scores_nothing_and_awaits_no_mark(days, points, pending):
    result = score(
        result_for(LADDER), replace(LADDER, late=Late(50, max_days=2)), Circumstances(days)
    )
    assert (result.score, result.pending) == (points, pending)


def test_lateness_costs_no_more_than_its_cap_but_the_cut_off_still_applies():
    capped = replace(MELT, late=Late(10, per_day=True, max_percent=30, max_days=9))
    assert [score(result_for(MELT), capped, Circumstances(days)).score for days in (2, 9, 10)] == [
        40,
        35,
        0,
    ]
