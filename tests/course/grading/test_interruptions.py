"""Runs that are killed, stopped, or started together."""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from ladderkit.course.store.folder import OutFolder

KILLS = 10
STUDENTS = 24


@pytest.fixture
def start(course):
    """Starts the command on a class, in a process group of its own."""
    kinds = (course.right, course.right, course.wrong)
    course.hand_in(**{f"s{n:02}": kinds[n % 3](mark=n) for n in range(STUDENTS)})
    started = []

    def begin(*flags):
        command = [sys.executable, "-m", "ladderkit", *course.arguments("--jobs", 2, *flags)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield begin
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def wait_for_runs(course, process, count):
    while len(course.runs()) < count and process.poll() is None:
        time.sleep(0.005)


def expected_scores():
    return {f"s{n:02}": "0" if n % 3 == 2 else "22" for n in range(STUDENTS)}


def test_a_run_killed_at_ten_random_moments_ends_as_an_unbroken_one(course, start):
    course.grade(jobs=2)
    unbroken = (course.out / "grades.csv").read_bytes()
    course.out = course.folder / "broken"
    dice = random.Random(5)
    # Moments are drawn along the work rather than the clock, so a slow machine meets them all.
    for number, count in enumerate([0, *sorted(dice.sample(range(STUDENTS), KILLS - 2)), STUDENTS]):
        before = course.runs()
        process = start()
        wait_for_runs(course, process, count)
        time.sleep(dice.uniform(0, 0.05 if count else 0.5))
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if number % 2 else os.kill)(process.pid, signal.SIGKILL)
        process.communicate()  # which returns only when no worker is left to hold the pipes
        assert before.items() <= course.runs().items()
        for path in course.out.glob("results/*"):
            assert json.loads(path.read_text())["student"] == path.stem
    assert course.command().returncode == 0
    assert (course.out / "grades.csv").read_bytes() == unbroken
    assert course.column() == expected_scores()


def test_ctrl_c_stops_cleanly_and_is_never_a_students_crash(course, start):
    # One program outlasts the test, so the class cannot be finished before the signal comes.
    course.edit_settings("seconds = 2", "seconds = 200")
    course.hand_in(s11={"driver.py": "import time\ntime.sleep(600)\n"})
    process = start("--no-isolation")
    wait_for_runs(course, process, 2)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate()[1]
    assert (process.returncode, said.count("\n")) == (130, 1)
    assert "carry on" in said
    assert 2 <= len(course.runs()) < STUDENTS
    for path in course.out.glob(".ladderkit/cache/runs/*"):
        assert '"crash"' not in path.read_text()


def test_a_second_run_waits_its_turn_and_repeats_nothing(course, start):
    with OutFolder(course.out).held("melt", lambda: None):
        both = [start(), start()]
        assert all("Waiting" in process.stderr.readline() for process in both)
        assert not course.runs()
    said = sorted(process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert "  0 graded or rescored now" in said[0]
    assert course.column() == expected_scores()
