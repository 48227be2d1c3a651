"""How late work is, and what slip days do. The work is worth 7, and half of that if it is late."""

from dataclasses import replace
from datetime import timedelta

import pytest

from ladderkit.assignment.settings import Late
from ladderkit.course.derive.deadlines import TimeRules
from ladderkit.course.derive.slip_days import slip_days_spent
from ladderkit.course.store.record import EarlierFolder, Standing
from made_up_plans import CLOCK, DUE_ON_THE_14TH, account, attempt, graded, march, matched, plan

A_TENTH_A_DAY = Late(percent=10, per_day=True, max_days=3)


@pytest.mark.parametrize(
    ("time", "score"),
    [(march(14), 7), (march(14, "12:01"), 6.3), (march(15), 6.3), (march(17), 4.9), (march(18), 0)],
)
def test_each_day_begun_costs_until_the_cut_off(time, score):
    assert graded(plan(attempt("abc", time)), late=A_TENTH_A_DAY) == score


@pytest.mark.parametrize(("time", "score"), [("12:15", 7), ("12:16", 3.5)])
def test_grace_is_added_to_the_deadline(time, score):
    rules = replace(DUE_ON_THE_14TH, grace=timedelta(minutes=15))
    assert graded(plan(attempt("abc", march(14, time)), rules=rules)) == score


def test_an_extension_moves_the_deadline_and_one_before_it_is_a_question():
    assert graded(plan(attempt("abc", march(16)), due=march(16))) == 7
    assert graded(plan(attempt("abc", march(13)), due=march(12))) == {
        "class-deadline": 7,
        "own": 3.5,
    }
    assert graded(plan(attempt("abc", march(11)), due=march(12))) == 7


@pytest.mark.parametrize(
    ("section", "score"), [("Mon", 3.5), ("Fri", 7), ("", {"mon": 3.5, "fri": 7})]
)
def test_a_section_gives_the_deadline(section, score):
    rules = TimeRules(CLOCK, sections={"Mon": march(9), "Fri": march(13)})
    assert graded(plan(attempt("abc", march(11)), rules=rules, section=section)) == score


def test_work_with_no_time_is_a_question_only_if_lateness_can_cost():
    untimed = attempt("abc")
    assert graded(plan(untimed)) == {"on-time": 7, "1-day": 3.5}
    assert graded(plan(untimed), "2-days", late=A_TENTH_A_DAY) == 5.6
    assert graded(plan(untimed), late=Late()) == 7
    assert graded(plan(untimed, rules=TimeRules())) == 7


def test_a_late_label_settles_a_flat_penalty_unless_the_student_has_extra_time():
    assert graded(plan(attempt("abc", late=False))) == 7
    assert graded(plan(attempt("abc", late=True))) == 3.5
    assert graded(plan(attempt("abc", late=True), due=march(16))) == {"on-time": 7, "1-day": 3.5}


def test_the_same_files_again_are_not_late():
    assert graded(plan(attempt("abc", march(13)), attempt("abc", march(20)))) == 7


@pytest.mark.parametrize(
    ("spent", "left", "score"),
    [(1, None, 3.5), (2, None, 7), (2, 2, 7), (2, 1, {"all": 7, "within-budget": 3.5}), (3, 2, 7)],
)
def test_slip_days_move_the_deadline_and_overspending_is_asked_about_if_it_matters(
    spent, left, score
):
    assert graded(plan(attempt("abc", march(16)), slip_days=spent, slip_days_left=left)) == score


def spent_by(accounts, *spenders):
    """Each spender's name, ids and days come from a folder of their own."""
    folders = [
        EarlierFolder("hw1", (Standing(name, "graded", name=name, ids=ids, slip_days=days),))
        for name, ids, days in spenders
    ]
    spent, warnings = slip_days_spent(folders, matched(accounts)[0])
    return {person.id: days for person, days in spent.items()}, warnings


def test_slip_days_add_up_by_a_systems_id_whatever_the_name():
    accounts = [account("ann", "Canvas", "1"), account("bo", "Canvas", "2")]
    earlier = ("bo", {"Canvas": "1"}, 1), ("ann", {"Canvas": "1"}, 2)
    assert spent_by(accounts, *earlier) == ({"ann_1": 3}, [])


def test_slip_days_go_by_name_where_ids_change_with_each_assignment():
    accounts = [account("Ann Up", "Moodle", "1"), account("Bo Up", "Moodle", "2")]
    assert spent_by(accounts, ("Bo Up", {"Moodle": "1"}, 2)) == ({"Bo Up_2": 2}, [])


def test_a_strangers_slip_days_are_charged_to_all_who_might_be_them():
    accounts = [account("ann", "Canvas", "1"), account("bo")]
    assert spent_by(accounts, ("cy", {"Canvas": "3"}, 2)) == (
        {"bo": 2},
        ["hw1 has slip days of nobody known here: cy"],
    )
