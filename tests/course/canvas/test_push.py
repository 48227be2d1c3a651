"""Sending grades and feedback to a replica of Canvas."""

import copy
import shutil
import subprocess
import sys

import pytest

from ladderkit.errors import KitError
from made_up_canvas import Learner
from support import ladderkit
from tiny_course import WRITEUP, work

DUE, EARLY, LATE = "2026-03-15T04:59:59Z", "2026-03-10T10:00:00Z", "2026-03-16T10:00:00Z"


@pytest.fixture
def two(canvas, term):
    canvas.learners = {1: Learner("Up, Ann", due=DUE), 2: Learner("Up, Bo", due=DUE)}
    canvas.hand_in(1, EARLY, work("c", "ann"))
    canvas.hand_in(2, LATE, work("c", "bo"))
    term.grade(canvas.address)
    return canvas


def writes(canvas):
    return [call for call in canvas.log if call[0] != "GET"]


def test_a_class_of_180_goes_from_its_address_to_its_grades_and_then_nothing_is_done_again(
    term, canvas
):
    term.settings("late.per_day = true")
    canvas.sections = {0: "A", 1: "B", 2: "C"}
    canvas.assignment["group_category_id"] = 5
    for n in range(180):
        due = f"2026-03-{15 + n % 3}T04:59:59Z"
        canvas.learners[100 + n] = Learner(
            f"Up{n}, Made", n % 3, due, 1 if n in (177, 178) else None
        )
    for n in range(178):
        canvas.hand_in(100 + n, "2026-03-17T10:00:00Z" if n < 20 else EARLY, work("c"))
    canvas.learners[279].excused = True
    term.grade(canvas.address)
    assert term.sheet("questions.csv") == [] and term.of("up178made_278").who.team == "Team 1"
    assert term.push().left_out == {}
    late = {100 + n: 2 if n % 3 == 2 else 0 for n in range(20)}
    assert canvas.grades() == dict.fromkeys(range(100, 279), 4) | late | {279: "EX"}
    assert all(len(canvas.pages(user)) == 1 for user in canvas.learners)
    assert "2 / 7" in canvas.pages(102)[0] and "Up2, Made" in canvas.pages(102)[0]
    stored = {path: path.stat().st_mtime_ns for path in term.out.rglob("*.*") if path.is_file()}
    canvas.log.clear()
    term.grade(canvas.address)
    assert term.push().deliveries == [] and writes(canvas) == []
    assert not any("files" in path for _, path in canvas.log)
    assert stored == {path: path.stat().st_mtime_ns for path in stored}


def test_the_command_lists_what_would_change_and_sends_it_only_when_told_to(term, two):
    for answer in (b"n\n", b""):
        done = ladderkit("push", term.out, stdin=answer)
        assert "upbo_2: no grade to 2, and feedback" in done.stdout
        assert done.returncode == 1 and writes(two) == []
    assert ladderkit("push", term.out, stdin=b"y\n").returncode == 0 and two.grades() == {
        1: 4,
        2: 2,
    }
    assert "Nothing is new" in ladderkit("push", term.out).stdout


def test_a_second_push_sends_only_what_has_changed_even_if_it_changes_back(term, two):
    term.push()
    for adjust, score in (("1", 5), ("", 4)):
        term.put("roster.csv", f"student,adjust\n1,{adjust}\n")
        term.grade(two.address)
        assert [each.student for each in term.push().deliveries] == ["upann_1"]
        assert two.grades() == {1: score, 2: 2}
    assert [len(two.pages(user)) for user in (1, 2)] == [3, 1]


def test_our_own_excusal_can_be_taken_back(term, two):
    for excused, grade in (("yes", "EX"), ("", 4)):
        term.put("roster.csv", f"student,excused\n1,{excused}\n")
        term.grade(two.address)
        term.push()
        assert two.grades()[1] == grade


def test_a_push_that_is_killed_at_any_moment_ends_as_one_that_is_not(term, two):
    learners, graded = (
        copy.deepcopy(two.learners),
        shutil.copytree(term.out, term.folder / "graded"),
    )
    two.log.clear()
    term.push()
    whole, calls = two.learners, len(two.log)
    for moment in range(calls - 9, calls + 1):
        two.learners, two.log = copy.deepcopy(learners), []
        shutil.rmtree(term.out)
        shutil.copytree(graded, term.out)
        command = [sys.executable, "-m", "ladderkit", "push", term.out, "--yes"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            two.after = lambda *_, run=run, moment=moment: (
                run.kill() if len(two.log) == moment else None
            )
        assert run.returncode != 0
        two.after = lambda *_: None
        term.grade(two.address)
        assert term.push().left_out == {} and two.learners == whole


@pytest.mark.parametrize("is_pulled", [False, True])
@pytest.mark.parametrize(("answer", "grade"), [("keep", 6), ("replace", 4)])
def test_somebody_elses_grade_is_a_question(term, two, is_pulled, answer, grade):
    term.push()
    two.learners[1].score = 6
    if is_pulled:
        term.grade(two.address)
    term.push()
    term.push()
    (row,) = term.sheet("questions.csv")
    assert two.grades()[1] == 6 and "entered 6 in Canvas" in row["asks"]
    assert term.grade(answers=[f"{row['question']}={answer}"])["upann_1"] == grade
    assert term.push().left_out == {} and two.grades()[1] == grade


@pytest.mark.parametrize("change", ["new work", "an adjustment"])
def test_a_kept_grade_is_asked_about_again_when_ours_changes(term, two, change):
    two.learners[1].score = 0
    term.grade(two.address)
    assert term.answer("upann_1", "keep")["upann_1"] == 0
    if change == "new work":
        two.hand_in(1, "2026-03-11T10:00:00Z", work("c", "again"))
    else:
        term.put("roster.csv", "student,adjust\n1,1\n")
    assert term.grade(two.address)["upann_1"] == "held"


def test_leave_to_replace_a_grade_is_used_up_by_replacing_it(term, two):
    two.learners[1].score = 6
    term.grade(two.address)
    term.answer("upann_1", "replace")
    term.push()
    two.learners[1].score = 6
    assert list(term.push().left_out) == ["upann_1"] and two.grades()[1] == 6
    assert term.grade(two.address)["upann_1"] == "held"


def test_a_grade_of_ours_that_is_no_longer_final_is_named(term, two):
    two.learners[3] = Learner("Up, Cy", due=DUE)
    term.grade(two.address, zero_missing=True)
    term.push()
    term.grade(forget=["zero-missing"])
    assert term.push().left_out == {"upcy_3": "the 0 that we sent is no longer final"}


def test_an_excusal_or_a_new_deadline_since_the_pull_is_left_alone(term, two):
    two.learners[1].excused, two.learners[2].due = True, "2026-03-20T04:59:59Z"
    assert list(term.push().left_out) == ["upann_1", "upbo_2"] and writes(two) == []
    assert term.grade() == {"upann_1": "excused", "upbo_2": 4}


def test_a_grade_that_is_entered_during_a_push_is_left_alone(term, two):
    two.before = lambda method, _: setattr(two.learners[2], "score", 6) if method == "PUT" else None
    assert list(term.push().left_out) == ["upbo_2"] and two.grades() == {1: 4, 2: 6}


def test_work_that_arrived_since_the_pull_is_a_question(term, two):
    two.hand_in(1, "2026-03-11T10:00:00Z", work("abc"))
    assert list(term.push().left_out) == ["upann_1"] and two.grades() == {2: 2}
    (row,) = term.sheet("questions.csv")
    assert (
        term.grade()["upann_1"] == "held" and term.of("upann_1").questions[0].id == row["question"]
    )
    assert term.grade(two.address)["upann_1"] == 7


def test_a_late_policy_of_canvass_is_a_question_for_those_whom_both_would_charge(term, two):
    two.late_policy = {"late_submission_deduction_enabled": True}
    assert len(term.push().questions) == 1 and two.grades() == {1: 4}
    assert term.grade(two.address) == {"upann_1": 4, "upbo_2": "held"}
    assert term.answer("upbo_2", "canvas")["upbo_2"] == 4


@pytest.mark.parametrize("row", ["1,1,,,", "1,,2026-03-20,,", "1,,,yes,", "1,,,,PRIVATE"])
def test_nothing_of_one_members_reaches_the_rest_of_a_group(term, canvas, row):
    canvas.assignment["group_category_id"] = 5
    canvas.learners = {
        n: Learner(f"Up, {name}", due=DUE, group=1) for n, name in ((1, "A"), (2, "B"))
    }
    canvas.hand_in(1, LATE, work("c"))
    term.put("roster.csv", f"student,adjust,due,excused,comment\n{row}\n")
    own = term.grade(canvas.address)["upa_1"]
    assert bool(term.push().left_out) == ("PRIVATE" not in row)
    assert canvas.grades().get(2) in (None, 2) and canvas.grades().get(1) in (None, own, "EX")
    canvas.assignment["grade_group_students_individually"] = True
    term.push()
    assert canvas.grades() == {1: "EX" if own == "excused" else own, 2: 2}
    (page,) = canvas.pages(2)
    assert not any(word in page for word in ("PRIVATE", "extension", "Excused", "Adjust"))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"anonymous_grading": True}, "anonymous grading"),
        ({"moderated_grading": True}, "moderated grading"),
        ({"grading_type": "letter_grade"}, "not shown as points"),
        ({"points_possible": 100}, "now out of 100"),
    ],
)
def test_what_cannot_be_done_rightly_is_refused(term, two, setting, message):
    two.assignment |= setting
    with pytest.raises(KitError, match=message):
        term.push()
    assert writes(two) == []


def test_a_page_that_is_not_the_last_runs_is_not_sent(term, two):
    term.put("feedback/upbo_2.html", term.page("upann_1"))
    with pytest.raises(KitError, match="grade again"):
        term.push()
    assert writes(two) == []


def test_early_feedback_is_on_the_newest_work_and_gives_no_grade_or_hidden_cause(term, two):
    term.settings(WRITEUP)
    two.assignment |= {"points_possible": 17, "post_manually": True}
    hidden = "kit/grader/assignments/tiny/cases/hidden/a/2"
    term.file(f"{hidden}.in", "SECRET\n")
    term.file(f"{hidden}.out", "ok\n")
    two.hand_in(1, "2026-03-11T10:00:00Z", work("ab", "newest", "Mine"))
    assert term.grade(two.address)["upann_1"] == "pending"
    said = ladderkit("push", term.out, "--feedback-only", "--yes").stdout
    assert "posted by hand" in said and two.grades() == {}
    (page,) = two.pages(1)
    body = page.partition("<body>")[2]
    assert "CODE_newest" in body and body.count("not passed") == 2
    assert "Case c/1 " in body and "a/2" not in body and "failed in other ways" not in body
    assert not any(word in body for word in ("SECRET", "(hidden)", " / 17", "Points"))
    term.grade(two.address)
    assert term.push(is_early=True).deliveries == []
    two.hand_in(1, "2026-03-12T10:00:00Z", work("b"))
    assert list(term.push(is_early=True).left_out) == ["upann_1"]
    term.grade(two.address)
    assert [each.student for each in term.push(is_early=True).deliveries] == ["upann_1"]
