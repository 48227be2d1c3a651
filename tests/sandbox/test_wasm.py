"""What is particular to WebAssembly. tests/running holds it to what the other runners do."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from ladderkit.authoring.faults import load_faults
from ladderkit.errors import GraderError
from ladderkit.judge.grader import Grader
from ladderkit.running import calibrate
from ladderkit.running.runner import Job
from ladderkit.sandbox import Unavailable, choose, identity, open_runner
from support import KIT, ROOT, cases_of, ladderkit, reference, write_files

MELT = KIT.assignment("melt")
NO_PATH = next(case for case in cases_of("melt") if case.name == "puzzles/input.3")
RIGHT = "print('No solution found')\n"


@pytest.fixture(scope="module")
def runner():
    with open_runner([ROOT], "wasm") as runner:
        yield runner


def run(runner, code, stdin=b"", files=None, seconds=5, beside=None):
    runner.stage({"main.py": code.encode(), **(beside or {})})
    return runner.run(Job("main.py", ("a b",), stdin, files or {}, seconds, 512, 10**6))


def try_driver(runner, driver, seconds=None, scale=1):
    submission = reference("melt", extra={"driver.py": driver})
    return Grader(MELT, [], runner, scale).workbench(submission).try_case(NO_PATH, seconds)


def test_every_hostile_submission_gets_its_verdict_and_leaves_nothing(runner):
    command = [sys.executable, Path(__file__).with_name("hostile.py"), "wasm"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "confinement: wasm" in done.stdout and "behave: pass" in done.stdout


CHANCY = """
import os, random, time
things = {object() for _ in range(random.randrange(50_000))}
while time.perf_counter() < 1.02: pass
print(hash('and'), len(things), time.time(), os.urandom(4), random.Random().random())
"""


def test_a_run_repeats_exactly_whatever_ran_before_and_wherever(runner):
    first = run(runner, CHANCY)
    with open_runner([], "wasm") as other:
        run(other, "print(1)")
        assert run(other, CHANCY) == first
    assert 0.02 < first.seconds < 0.03
    assert first.stdout.startswith(b"-1588925568 ")  # under seed 0, so in every build


def test_the_machines_speed_stretches_no_limit(runner):
    driver = "import time\nwhile time.process_time() < 0.06: sum(range(9999))\n" + RIGHT
    assert try_driver(runner, driver, 0.07).verdict == "pass"
    assert try_driver(runner, driver, 0.05, scale=4).verdict == "timeout"


@pytest.mark.parametrize(
    ("code", "lacked"),
    [
        ("import ctypes", "the module ctypes"),
        ("import imp", "the module imp"),
        ("import threading; threading.Thread(target=int).start()", "threads"),
        ("from concurrent.futures import *; ThreadPoolExecutor().submit(int)", "threads"),
        ("import signal; signal.alarm(9)", "a part of the module signal"),
        ("from os import pipe", "a part of the module os"),
        ("import os; os.dup(0)", "a call to the system"),
        ("import collections; collections.deque(maxlen=10**10)", r"sizes of 2\*\*31"),
        ("bool(NotImplemented)", "a Python before 3.14"),
        (
            "import functools, sys; sys.setrecursionlimit(10**6); "
            "f = functools.cache(lambda n: n and f(n - 1)); f(9000)",
            "a deeper stack",
        ),
    ],
)
def test_what_it_lacks_is_an_error_even_if_the_program_hides_it(runner, code, lacked):
    for driver in (f"\n{code}\n{RIGHT}", f"try:\n  {code}\nexcept Exception: print('oops')"):
        said = f"line 2, the program needs {lacked}.*--isolation kernel"
        with pytest.raises(GraderError, match=said):
            try_driver(runner, driver)


def test_a_program_that_does_without_is_graded(runner):
    careful = "import shutil, subprocess\ntry: import resource\nexcept ImportError: pass\n"
    assert try_driver(runner, careful + RIGHT).verdict == "pass"
    assert try_driver(runner, "import shutil, subprocess\nimport msvcrt").verdict == "crash"


def test_the_reason_cannot_carry_a_hidden_input(runner):
    driver = "import os\nos._exit.__globals__['host'].lacks('smuggled ' + input())"
    with pytest.raises(GraderError, match=r"^the program needs a module, which"):
        try_driver(runner, driver)


def test_a_program_starts_and_ends_as_under_plain_python(runner):
    code = """
import atexit, sys, string, random, entry.streams
class Late:
    def __del__(self): print('finalised', sys.argv)
late = Late()
atexit.register(print, 'at exit')
def depth(n=0):
    try: return depth(n + 1)
    except RecursionError: return n
print(__name__, string.whose, entry.streams.whose, depth() >= 990, repr(input()), 'é')
sys.exit(7)
"""
    own = dict.fromkeys(("string.py", "entry/streams.py"), b"whose = 'mine'")
    ran = run(runner, code, b"one\r\ntwo", beside=own)
    said = "__main__ mine mine True 'one\\r' é\nat exit\nfinalised ['main.py', 'a b']\n"
    assert (ran.stdout.decode(), ran.status) == (said, 7)


def test_a_case_leaves_nothing_for_the_next(runner):
    first = "import string\nstring.note = open('case.words').read()\nprint(string.note)"
    assert run(runner, first, b"secret", {"case.words": b"x"}).stdout == b"x\n"
    after = "import os, string\nprint(hasattr(string, 'note'), os.listdir(), dict(os.environ))\n"
    after += "print(repr(open('/dev/stdin').read()))"
    assert run(runner, after).stdout == b"False ['main.py'] {}\n''\n"


def test_an_endless_loop_is_named_by_its_line(runner):
    driver = "def step(): return [n for n in range(9)]\nfor _ in range(99): step()\n"
    result = try_driver(runner, driver + "while step():\n  step()", 0.05)
    assert result.summary == "a loop never ends" and "line 3: while step():" in result.message


def test_a_wrong_search_gets_a_counterexample(grade):
    fault = next(fault for fault in load_faults(MELT) if fault.name == "search-prints-backward")
    result = grade("melt", fault.submission, "puzzles/input.1", counterexample=True)
    assert result.confinement == "wasm" and result.counterexample.words <= 3


def test_a_host_killed_from_outside_gives_no_verdict_and_is_replaced(runner):
    run(runner, "pass")
    threading.Timer(0.1, runner._host.kill).start()
    with pytest.raises(GraderError, match="killed from outside"):
        run(runner, "while True: pass", seconds=600)
    assert run(runner, "print(1)").stdout == b"1\n"


def test_killing_the_grader_leaves_no_process_and_no_file(runner, tmp_path):
    code = (
        "from ladderkit.sandbox import open_runner; from ladderkit.running.runner import Job\n"
        "runner = open_runner([], 'wasm'); runner.stage({'main.py': b'while True: pass'})\n"
        "runner.compiled('a.py', b''); print(runner._host.pid, flush=True)\n"
        "runner.run(Job('main.py', (), b'', {}, 6000, 512, 9))"
    )
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=env) as grader:
        program = Path(f"/proc/{int(grader.stdout.readline())}/exe")
        time.sleep(0.2)
        assert program.exists() and list(tmp_path.iterdir())
        grader.send_signal(signal.SIGKILL)
    while program.exists():  # the test's own timeout bounds this
        time.sleep(0.05)
    assert not list(tmp_path.iterdir())


def test_auto_falls_back_to_it_and_otherwise_names_both_ways_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "landlock", None)
    assert [choose(wish) for wish in ("auto", "none")] == ["wasm", "none"]
    assert len({identity(chosen) for chosen in ("kernel", "wasm", "none")}) == 3
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    with pytest.raises(Unavailable, match=r"Linux 5.13.*extra `wasm`.*--no-isolation"):
        choose("auto")


def test_the_two_flags_must_agree():
    done = ladderkit("check", "melt", "solution/melt", "--isolation", "wasm", "--no-isolation")
    assert done.returncode == 2 and "contradicts" in done.stderr


NOT_LINUX = """
import os, sys
del os.fork
sys.modules.update(resource=None, landlock=None, pyseccomp=None)
"""


def test_a_class_is_graded_without_fork_resource_or_landlock(runner, course, monkeypatch):
    stripped = write_files(course.folder / "stripped", {"sitecustomize.py": NOT_LINUX})
    monkeypatch.setenv("PYTHONPATH", str(stripped))
    threaded = course.right()
    threaded["driver.py"] += b"\nimport threading\nthreading.Thread(target=int).start()\n"
    course.hand_in(ann=course.right(), bob=course.wrong(), cy=threaded)
    places = ["melt", course.handed_in, "--out", course.out, "--kit", course.kit.root, "--jobs=2"]

    done = ladderkit("grade", *places)
    assert done.returncode == 1 and "needs threads, which WebAssembly lacks" in done.stdout
    assert course.column("status") == {"ann": "graded", "bob": "graded", "cy": "error"}
    assert course.result("ann")["confinement"] == "wasm" and course.result("ann")["isolated"]
    scores = course.column()

    assert ladderkit("grade", *places, "--isolation", "none").returncode == 0
    assert course.result("ann")["confinement"] == "none"
    assert course.column() == scores | {"cy": scores["ann"]} and scores["ann"] != scores["bob"]


def test_maxsize_is_that_of_a_64_bit_computer_and_the_library_still_works(runner):
    code = "import sys, reprlib\nfrom sys import maxsize\nprint(maxsize, 'abc'[:sys.maxsize])"
    assert run(runner, code).stdout == f"{2**63 - 1} abc\n".encode()
    assert run(runner, "import itertools, sys\nitertools.islice([], sys.maxsize)").lacked


def test_a_failure_that_short_hashes_could_explain_gets_no_grade(runner):
    def graded(driver):
        submission = reference("melt", extra={"driver.py": driver})
        return Grader(MELT, [NO_PATH], runner).grade(submission).cases[0].verdict

    with pytest.raises(GraderError, match=r"driver\.py line 1, the program calls hash"):
        graded("assert abs(hash('and')) > 2**32\n" + RIGHT)
    assert graded("hash('and')\n" + RIGHT) == "pass" and graded("print(1)") == "wrong"


def test_copying_that_burns_fuel_faster_than_time_gets_no_grade(runner, monkeypatch):
    monkeypatch.setattr(calibrate, "slowness", lambda: 100)  # so that no clock decides it
    with pytest.raises(GraderError, match="faster copying"):
        try_driver(runner, "q = list(range(110_000))\nwhile q: q.pop(0)\n" + RIGHT)
    monkeypatch.setattr(calibrate, "slowness", lambda: 0.001)
    assert try_driver(runner, "while True: pass").verdict == "timeout"
