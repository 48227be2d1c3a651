"""Taking a class from a replica of Canvas, and what can go wrong on the way."""

import itertools
import time

import pytest

from ladderkit.course.canvas import client
from ladderkit.errors import KitError
from made_up_canvas import TOKEN, Learner
from made_up_course import Course
from tiny_course import named, work

DUE, EARLY, LATE = "2026-03-15T04:59:59Z", "2026-03-10T10:00:00Z", "2026-03-16T10:00:00Z"


@pytest.fixture
def two(canvas):
    canvas.learners = {1: Learner("Up, Ann", due=DUE), 2: Learner("Up, Bo", due=DUE)}
    canvas.hand_in(1, EARLY, work("c", "ann"))
    canvas.hand_in(2, LATE, work("c", "bo"))
    return canvas


def all_files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_times_deadlines_and_people_come_from_canvas(term, two):
    two.page_size = 1
    two.learners |= {
        3: Learner("Student, Test", kind="StudentViewEnrollment"),
        4: Learner("Up, Di"),
    }
    two.hand_in(3, EARLY, work("a"))
    assert term.grade(two.address + "/submissions/1?x=1") == {
        "upann_1": 4,
        "upbo_2": 2,
        "updi_4": "missing",
    }
    assert "Due 2026-03-14 23:59:59-05:00." in term.page("upbo_2")
    two.learners[2].due = "2026-03-20T04:59:59Z"
    assert term.grade(two.address)["upbo_2"] == 4


def test_a_time_in_the_roster_is_on_the_courses_clock(term, two):
    term.put("roster.csv", "student,due\nlogin2,2026-03-16 05:30\n")  # 10:30 in UTC
    assert term.grade(two.address)["upbo_2"] == 4


def test_every_attempt_comes_with_its_time(term, two):
    two.hand_in(1, LATE, {"prog-1.py": work("ac")["prog.py"]})
    term.grade(two.address)
    assert term.choices("upann_1") == {"attempt-2": 2.5, "attempt-1": 4}


@pytest.mark.parametrize(
    ("user", "status", "seconds", "score"),
    [
        (2, "none", 0, 4),
        (2, "extended", 0, 4),
        (2, "late", 60, 2),
        (1, "late", 90_000, 0),
        (1, "missing", 0, "held"),
    ],
)
def test_a_teachers_late_status_overrides_the_time(term, two, user, status, seconds, score):
    term.settings("late.per_day = true")
    two.learners[user].status, two.learners[user].seconds_late = status, seconds
    assert list(term.grade(two.address).values())[user - 1] == score


def test_a_waiver_stays_with_its_attempt_when_the_same_files_come_again(term, two):
    two.learners[2].status = "none"
    term.grade(two.address)
    two.hand_in(2, "2026-03-17T10:00:00Z", work("c", "bo"))
    assert term.grade(two.address)["upbo_2"] == 4


def test_a_bulk_download_and_the_api_are_one_class(term, two):
    term.settings("late.per_day = true")
    assert term.grade(term.download(named("upbo_LATE_2_9001_", work("c", "bo")))) == {
        "upbo_2": "held"
    }
    assert term.grade(two.address) == {"upann_1": 4, "upbo_2": 0}


def test_only_files_that_the_folder_lacks_are_fetched_and_a_later_run_needs_no_network(term, two):
    term.grade(two.address)
    next(p for p in term.out.glob(".ladderkit/kept/*") if b"CODE_bo" in p.read_bytes()).unlink()
    two.hand_in(1, EARLY.replace("10T", "11T"), work("abc"))
    two.log.clear()
    standing = term.grade(two.address)
    assert [path for _, path in two.log if "download" in path] == [
        "/files/9002/download",
        "/files/9001/download",
    ]
    two.log.clear()
    assert term.grade() == standing == {"upann_1": 7, "upbo_2": 2} and two.log == []


def test_work_past_the_limit_or_without_files_is_refused_and_is_not_fetched(term, two):
    two.learners[1].attempts[0]["attachments"][0]["size"] = 10**9
    two.learners[2].attempts.clear()
    two.hand_in(2, EARLY, {})
    assert term.grade(two.address) == {"upann_1": "refused", "upbo_2": "refused"}
    assert "50 MB" in term.of("upann_1").reason and not any("download" in p for _, p in two.log)


def test_a_file_that_canvas_has_lost_costs_only_its_student_until_it_is_back(term, two):
    two.before = lambda _, path: (404, {}, b"") if path == "/files/9000/download" else None
    assert term.grade(two.address) == {"upann_1": "refused", "upbo_2": 2}
    two.before = lambda *_: None
    assert term.grade(two.address) == {"upann_1": 4, "upbo_2": 2}


def test_emailed_work_is_not_on_time_just_because_canvas_has_no_deadline(term, two):
    two.learners[3] = Learner("Up, Cy")
    term.grade(two.address, due="2026-03-14 23:59")
    assert term.grade(Course.zip(term.folder / "login3.zip", work("c")))["upcy_3"] == "held"


def test_a_submission_that_a_page_lost_is_asked_for_by_itself(term, two):
    short = 200, {}, [two.submission(1, ["submission_history", "group"])]
    two.before = lambda _, path: short if path.endswith("/submissions") else None
    assert term.grade(two.address) == {"upann_1": 4, "upbo_2": 2}


@pytest.mark.parametrize(
    "answer", [(429, {}, b""), (403, {}, b"403 Forbidden (Rate Limit Exceeded)")]
)
def test_throttling_is_waited_out(term, two, monkeypatch, answer):
    monkeypatch.setattr(client, "WAITS", (0, 0))
    turns = itertools.cycle([answer, answer, None])
    two.before = lambda *_: next(turns)
    assert term.grade(two.address) == {"upann_1": 4, "upbo_2": 2}


@pytest.mark.parametrize(
    ("at", "answer", "message"),
    [
        ("/assignments/2", (404, {}, b""), "check the address"),
        ("/enrollments", (401, {}, TOKEN.encode()), "lacks the right"),
        ("/late_policy", (403, {}, b""), "lacks the right"),
        ("/submissions", (500, {}, TOKEN.encode()), "error 500"),
        ("/submissions", (429, {}, b""), "fewer requests"),
        ("/submissions", "drop", "connection .* failed"),
        ("/submissions", (200, {"Content-Length": 99}, b"[{"), "connection .* failed"),
        ("/submissions", (200, {}, b'[{"user_id": 1}, {'), "cut short"),
        ("/submissions", (200, {}, [{"user_id": "x"}]), "not as its API describes"),
        ("/submissions", (200, {"Link": '<http://127.0.0.1:1/x>; rel="next"'}, []), "not Canvas's"),
        ("/courses/1", (200, {}, b"<html>Log in</html>"), "not Canvas's"),
        ("/sections", "slow", "did not answer"),
        ("/9003", (200, {}, b"short"), "wrong size"),
        ("/9003", (200, {}, bytes(10**6)), "wrong size"),
        ("/9003", (403, {}, b""), "store of files"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_failure_gets_one_line_and_leaves_the_folder_as_it_was(
    term, two, monkeypatch, at, answer, message
):
    term.grade(two.address)
    before = all_files(term.out)
    two.hand_in(1, LATE, work("a"))
    two.hand_in(2, "2026-03-17T10:00:00Z", work("b"))
    monkeypatch.setattr(client, "WAITS", (0,))
    if answer == "slow":
        monkeypatch.setattr(client, "SECONDS_TO_ANSWER", 1)
    two.before = lambda _, path: (
        (time.sleep(2) if answer == "slow" else answer) if path.endswith(at) else None
    )
    with pytest.raises(KitError, match=message) as caught:
        term.grade(two.address)
    assert "\n" not in str(caught.value) and TOKEN not in str(caught.value)
    assert all_files(term.out) == before


@pytest.mark.parametrize(
    ("token", "message"),
    [
        ("wrong~secret", "does not accept"),
        ("", "set CANVAS_TOKEN"),
        ("two\nsecret", "set CANVAS_TOKEN"),
    ],
)
def test_a_wrong_token_is_never_shown(term, two, monkeypatch, token, message):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    done = term.command(two.address)
    assert done.returncode == 2 and message in done.stderr and done.stderr.count("\n") == 1
    assert "secret" not in done.stdout + done.stderr and not term.out.exists()


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://canvas.invalid/courses/1/assignments/2", "without https"),
        ("https://canvas.invalid/courses/1", "not the address"),
        ("https://me:secret@canvas.invalid/courses/1/assignments/2", "not the address"),
    ],
)
def test_a_wrong_address_is_refused_before_anything_is_sent(address, message):
    with pytest.raises(KitError, match=message):
        client.Client(address)


def test_the_token_is_stored_nowhere_and_no_program_is_given_it(term, two):
    two.hand_in(
        1, LATE, {"prog.py": "import os\nprint(os.environ.get('CANVAS_TOKEN', 'no token'))"}
    )
    done = term.command(two.address, "--attempt", "latest")
    assert done.returncode == 0 and "no token" in term.page("upann_1")
    assert not any(TOKEN.encode() in content for content in all_files(term.out).values())


def test_a_folder_has_one_assignment_until_that_is_withdrawn(term, two):
    term.grade(two.address)
    with pytest.raises(KitError, match="has the class of"):
        term.grade(two.address.replace("/2", "/3"))
    assert term.grade(withdraw=["Canvas"]) == {}
