"""The recorder, under every runner: it reports what it saw, within bounds."""

import pytest

from ladderkit.judge.workbench import MOST_EVENTS, Workbench
from ladderkit.recording.events import Recording
from ladderkit.recording.values import describe
from ladderkit.running.runner import Job
from ladderkit.submission.select import Submission
from support import KIT

OBJECTS = """
from collections import deque
class Place:
    def __init__(self, word):
        self.kind, self.text = "place", word
    def __repr__(self):
        print("repr was called")
    __str__ = __eq__ = __len__ = __repr__
def take(queue):
    return queue.popleft()
queue = deque([Place("cat"), {"a": (1, None)}])
print("before")
first = take(queue)
print("after")
"""


def record(runner, source, **options):
    work = Submission({"ladder.py": source.encode()})
    job = Job("ladder.py", (), b"", {}, 0.5, 512, 100_000)
    return Workbench(KIT.assignment("ladder"), runner, work, 1).record(job, **options)


def test_it_sees_lines_calls_and_values_and_calls_no_method(either_runner):
    recording = record(either_runner, OBJECTS)
    call, line, end = (event for event in recording.events if event.function == "take")
    assert (call.kind, call.from_line, line.line, end.kind) == ("call", 13, 10, "return")
    assert describe(line.variables["queue"]) == "deque([Place('cat'), {'a': (...)}])"
    assert describe(end.variables["queue"], 3) == "deque([{'a': (1, None)}])"
    assert describe(end.value) == "Place('cat')"
    assert (recording.output, line.printed, recording.problem) == ("before\nafter\n", 7, "")


@pytest.mark.parametrize(
    "loop", ["while True: pass", "x = []\nwhile True:\n x.append([x, 'a' * 999])"]
)
def test_an_endless_program_gives_a_bounded_recording(either_runner, loop):
    recording = record(either_runner, f"begun = 1\n{loop}", most_lines=5000)
    assert 1 < len(recording.events) < MOST_EVENTS and recording.problem
    assert recording.events[-1].variables["begun"] == 1


def test_a_crash_long_after_the_recorder_is_full_still_has_its_values(runner):
    source = "def f(n):\n for i in range(9000):\n  n += 1\n return 1 // (n - 9000)\nf(0)"
    recording = record(runner, source, to_the_end=True, most_lines=1000)
    last = recording.events[-1]
    assert recording.is_cut and (last.kind, last.line, last.error) == (
        "crash",
        4,
        "ZeroDivisionError",
    )
    assert last.variables == {"n": 9000, "i": 8999}


def test_a_long_run_leaves_out_repeats_and_says_so_but_keeps_a_rare_line(runner):
    source = "seen = 0\nfor i in range(9000):\n if i == 7000:\n  seen = i\ndone = True"
    recording = record(runner, source)
    rare = next(event for event in recording.events if event.line == 4)
    assert rare.follows_gap and len(recording.events) < 100
    assert recording.events[rare.at + 1].variables["seen"] == 7000


@pytest.mark.parametrize(
    "forged",
    [
        "[]",
        "{}",
        "[" * 5000,
        '{"kind":"line"}',
        '{"kind":"line","objects":{"1":[1,"pairs",0,[3],0,1]}}',
    ],
)
def test_a_forged_event_is_passed_over(forged):
    recording = Recording.parse(f"a\x1e{forged}\x1fb".encode())
    assert (recording.events, recording.output) == ([], "ab")


def test_a_program_that_only_the_recorder_makes_slow_is_not_called_slow(runner, monkeypatch):
    monkeypatch.setattr("ladderkit.judge.workbench.RECORDING_SECONDS", 0)
    source = "import sys\nif sys.gettrace():\n sum(range(10**15))"
    recording = record(runner, source)
    assert recording.is_cut
    assert recording.problem == "it was still going when the time for recording it ran out"


THREADS = """
import sys, threading
sys.setswitchinterval(1e-6)
def fill(items):
    for number in range(150):
        items.append(number)
for _ in range(3):
    threading.Thread(target=fill, args=([],)).start()
"""


def test_threads_that_outlast_the_main_one_are_recorded_whole(runner):
    recording = record(runner, THREADS)
    ends = [event for event in recording.returns.values() if event.function == "fill"]
    assert [end.variables["items"].items for end in ends] == [list(range(150))] * 3
    assert not any(event.follows_gap for event in recording.events)
    assert recording.lines_run == len(recording.events)
