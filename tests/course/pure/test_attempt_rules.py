"""Which attempt counts. The deadline is on the 14th, and late work loses half."""

from dataclasses import replace

import pytest

from ladderkit.course.derive.entries import Entry
from made_up_plans import attempt, graded, march, plan


def test_the_latest_counts_if_no_earlier_one_scores_more():
    assert graded(plan(attempt("abc", march(13)), attempt("a", march(12)))) == 7


@pytest.mark.parametrize(
    ("policy", "score"), [("", {"attempt-2": 3.5, "attempt-1": 6}), ("latest", 3.5), ("best", 6)]
)
def test_an_earlier_one_that_scores_more_is_a_question_unless_the_rule_is_given(policy, score):
    attempts = attempt("bc", march(13)), attempt("abc", march(15))
    assert graded(plan(*attempts, policy=policy)) == score


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        ({"order": 9}, {"order": 8}, 1),
        ({"download": 1}, {"download": 0}, 1),
        ({"order": 8, "download": 1}, {"order": 9, "download": 0}, 2),
        ({}, {}, {"attempt-2": 2, "attempt-1": 1}),
    ],
)
def test_without_times_the_order_comes_from_numbers_then_downloads_then_the_staff(
    first, second, score
):
    attempts = attempt("a", late=False, **first), attempt("b", late=False, **second)
    assert graded(plan(*attempts, policy="latest")) == score


def test_a_download_that_brings_back_earlier_work_is_a_question():
    first, second = attempt("a", late=False), attempt("b", download=1, late=False)
    again = attempt("a", download=2, late=False, is_a_return=True)
    assert graded(plan(first, second, again, policy="latest")) == {"current": 1, "old": 2}


def test_points_that_were_given_for_earlier_work_are_a_question():
    old, new = attempt("a", march(12)), attempt("abc", march(13), download=1)
    adjust = Entry("ann", "2", (old.key,), (old.work.key,), after=1, came_together=True)
    assert graded(replace(plan(old), adjust=adjust)) == 3
    assert graded(replace(plan(old, new), adjust=adjust)) == {"applies": 9, "outdated": 7}


def test_no_work_is_no_zero_unless_zeros_were_asked_for():
    assert graded(plan()) == "missing"
    assert graded(replace(plan(), doubts_of_zero=())) == 0


def test_an_excused_student_has_no_score_and_no_question():
    assert graded(plan(attempt("a"), attempt("b"), excused=True)) == "excused"
