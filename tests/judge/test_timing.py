"""Noise in timing is scripted here, so that no test depends on the clock."""

import pytest

from ladderkit.errors import GraderError
from ladderkit.judge.grader import Effort, Grader
from ladderkit.running import calibrate
from ladderkit.running.runner import Run, Runner
from support import KIT, cases_of, reference

MELT = KIT.assignment("melt")
CASES = [case for case in cases_of("melt") if case.group.name == "puzzles"][:3]
LIMIT = CASES[0].seconds(MELT.settings)
LOOPING = b"\nladderkit looping:  @ driver.py line 1 @ driver.py line 2\n"


class Scripted(Runner):
    """Gives right answers. Each run needs the next of these shares of the time limit."""

    def __init__(self, shares):
        super().__init__()
        self.shares = list(shares)

    def _run(self, job):
        needed = LIMIT * self.shares.pop(0)
        if needed > job.seconds:
            return Run(b"", LOOPING, 1, "timeout", job.seconds)
        return Run(next(c.expected for c in CASES if c.input == job.stdin), b"", 0, "", needed)


@pytest.fixture(autouse=True)
def steady_computer(monkeypatch):
    monkeypatch.setattr(calibrate, "time_scale_now", lambda: 1)


def verdicts(shares, cases=CASES[:1], submission=None):
    with Scripted(shares) as runner:
        grader = Grader(MELT, cases, runner, time_scale=1)
        result = grader.grade(submission or reference("melt"), effort=Effort(explain=False))
        assert not runner.shares, "it was run fewer times than expected"
    return [case.verdict for case in result.cases], result


@pytest.mark.parametrize(
    ("shares", "verdict"),
    [
        ([0.9], "pass"),
        ([1.2, 0.9], "pass"),
        ([1.4, 1.1, 0.9], "pass"),
        ([1.2, 1.2, 1.2], "timeout"),
        ([1.6], "timeout"),
    ],
)
def test_a_near_timeout_is_checked_again_and_a_far_one_is_not(shares, verdict):
    assert verdicts(shares)[0] == [verdict]


def test_the_message_names_the_real_limit():
    assert f"more than {LIMIT} seconds" in verdicts([9])[1].cases[0].message


def test_a_computer_that_has_slowed_down_gives_no_grade_rather_than_a_timeout(monkeypatch):
    monkeypatch.setattr(calibrate, "time_scale_now", lambda: 2.5)
    with pytest.raises(GraderError, match=r"2\.5 times slower"):
        verdicts([2, 2])
    assert verdicts([9, 9])[0] == ["timeout"]


def test_a_slow_loop_is_not_cut_short_because_another_case_timed_out_in_it():
    loops = reference("melt", extra={"driver.py": "while input():\n    pass\n"})
    found, result = verdicts([9, 0.3, 0.3], CASES, loops)
    assert found == ["timeout", "pass", "pass"] and result.cases[0].summary == "a loop never ends"
