"""What other graders get wrong, on both confined runners and on the students' portable one."""

import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.settings import Void
from ladderkit.errors import GraderError
from ladderkit.judge.grader import Effort, Grader
from ladderkit.running import calibrate, plain
from ladderkit.running.plain import PlainRunner
from ladderkit.running.runner import Job, clean_environment
from support import (
    KIT,
    WAITS_TO_BE_KILLED,
    cases_of,
    copy_kit,
    kill_the_run_in,
    reference,
    write_files,
)

MELT = KIT.assignment("melt")
PUZZLES = [case for case in cases_of("melt") if case.group.name == "puzzles"]
NO_PATH = next(case for case in PUZZLES if case.name == "puzzles/input.3")
RIGHT = "print('No solution found')\n"
# tests/sandbox/test_wasm.py has the counterparts of these.
on_the_machine_itself = pytest.mark.parametrize("either_runner", ["kernel", "none"], indirect=True)


def try_driver(runner, driver, seconds=None, extra=None):
    submission = reference("melt", extra={"driver.py": driver, **(extra or {})})
    return Grader(MELT, [], runner, 1).workbench(submission).try_case(NO_PATH, seconds)


@pytest.mark.parametrize(
    "driver",
    [
        RIGHT + "exit()",
        RIGHT + "quit(0)",
        "import atexit\natexit.register(print, 'No solution found')",
        "out = open(1, 'w')\nout.write('No solution found')",
        "class Last:\n  def __del__(self): print('No solution found')\nlast = Last()",
        "def held():\n  try: yield\n  finally: print('No solution found')\nit = held()\nnext(it)",
        "import threading\nthreading.Timer(0.05, print, ['No solution found']).start()",
        "assert open('/dev/stdin').read()\n" + RIGHT,
        "import os\nprint('No solution found', flush=True)\nos._exit(0)",
        r"print('No solution found  \r\n\r\n')",
        "print('No solution found', end='')",
        "import sys\nsys.stderr.write('x' * 5_000_000)\n" + RIGHT,
        "import os\nprint('aside', file=open(os.devnull, 'w'))\n" + RIGHT,
        "import os\nkept = os.dup(1)\nos.dup2(2, 1)\nprint('aside', flush=True)\n"
        "print('No solution found', file=os.fdopen(kept, 'w'))",
        "import sys\nassert sys.stdin.read()\nsys.stdin.seek(0)\nassert input()\n" + RIGHT,
        "import os\nos.system('')\nassert 'é' in open(__file__).read()\n" + RIGHT,
        "import doctest, encodings.cp1252, fractions, pprint, statistics, timeit\n" + RIGHT,
        "import asyncio, decimal, hashlib, json, logging, random, sqlite3, unittest, zlib\n"
        + RIGHT,
    ],
)
def test_harmless_differences_pass(either_runner, driver):
    if either_runner.confinement == "wasm" and "threading" in driver:
        with pytest.raises(GraderError, match="needs threads"):
            try_driver(either_runner, driver)
        return
    result = try_driver(either_runner, driver, seconds=20)
    assert result.verdict == "pass", result.message


@pytest.mark.parametrize(
    ("driver", "verdict", "cause", "shown"),
    [
        (
            "print('here')\n" + RIGHT,
            "wrong",
            "stray-output",
            'Line 1 of the output is extra: "here"',
        ),
        (RIGHT + "print('done')", "wrong", "stray-output", "sys.stderr"),
        (r"open(1, 'wb').write(b'No \xff')", "wrong", "not-text", r"+No \xff"),
        (r"print('No\xa0solution found')", "wrong", "invisible-characters", r"No\xa0solution"),
        (r"print('\ufeffNo solution found')", "wrong", "invisible-characters", r"\ufeff"),
        (r"print('N\u043e solution \x1b[2J')", "wrong", "wrong-format", r"N\u043e solution \x1b"),
        ("open('cases/puzzles/input.1.in')", "crash", "no-such-file", "without data/"),
        ("while True: input()", "crash", "end-of-input", "EOFError"),
        ("pass", "wrong", "no-output", "without printing"),
        (RIGHT + "exit(3)", "crash", "exit-status", "status 3"),
        ("exit(123)", "crash", "exit-status", "status 123"),
        ("exit(124)", "crash", "exit-status", "status 124"),
        ("import os\nos._exit(125)", "crash", "exit-status", "status 125"),
        ("import pytest", "crash", "import-error", "No module named 'pytest'"),
        ("import ladderkit", "crash", "import-error", "No module named 'ladderkit'"),
        ("def f(): f()\nf()", "crash", "crash", "RecursionError"),
        ("while True: print('again')", "flood", "flood", "again\nagain"),
        ("x = []\nwhile True: x.append(b'x' * 10**7)", "memory", "out-of-memory", "512 MB"),
    ],
)
def test_a_failure_is_named_and_made_visible(either_runner, driver, verdict, cause, shown):
    result = try_driver(either_runner, driver, seconds=20)
    assert (result.verdict, result.told.cause) == (verdict, cause)
    assert shown in result.message + result.diff + result.hint


@pytest.mark.parametrize("ending", ["", r"\n\n", r"  \r\n"])
def test_watching_a_driver_forgives_what_running_it_forgives(either_runner, ending):
    edit = (
        "driver.py",
        '    print("No solution found")',
        f'    print("No solution found", end="{ending}")',
    )
    case = next(case for case in cases_of("melt") if case.name == "driver/first")
    bench = Grader(MELT, [], either_runner).workbench(reference("melt", [edit]))
    assert bench.try_case(case).verdict == "pass"


def test_a_loop_times_out_and_says_where(either_runner):
    result = try_driver(either_runner, "def spin():\n  while True: abs(0)\nspin()", seconds=0.3)
    assert result.verdict == "timeout" and "driver.py line 2, in spin" in result.message


# Past its limit, it gets about an eighth of a core.
STARVED_LOOP = """
import select, time
rest_at = time.process_time() + 0.19
while True:
    if time.process_time() > rest_at:
        select.select([], [], [], 0.035)
        rest_at += 0.005
"""


def test_a_loop_is_seen_though_the_program_gets_little_of_a_core():
    with PlainRunner() as runner:
        assert try_driver(runner, STARVED_LOOP, seconds=0.2).has("endless")


def test_a_sleeper_times_out(either_runner):
    result = try_driver(either_runner, "import time\ntime.sleep(600)", seconds=0.2)
    assert (result.verdict, result.cause) == ("timeout", "blocked")


def test_many_short_sleeps_add_up(either_runner):
    driver = "import time\nfor _ in range(300): time.sleep(0.005); sum(range(9000))\n" + RIGHT
    assert try_driver(either_runner, driver, seconds=0.4).cause == "blocked"


def test_one_endless_call_is_too_slow(either_runner, monkeypatch):
    monkeypatch.setattr(PlainRunner, "WALL_FACTOR", 500)  # wait for the limit on CPU time
    assert try_driver(either_runner, "sum(range(10**15))", seconds=0.3).cause == "too-slow"


def test_a_run_stopped_by_the_wall_clock_is_not_charged_cpu_time(monkeypatch):
    monkeypatch.setattr(PlainRunner, "WALL_FACTOR", 0)
    starved = "import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)"
    with PlainRunner() as runner, pytest.raises(GraderError, match="by the clock"):
        try_driver(runner, starved)


def test_a_busy_windows_machine_does_not_stretch_the_limits(monkeypatch):
    def scale_at(busy):
        cpu = time.process_time
        windows = SimpleNamespace(
            get_clock_info=lambda _: SimpleNamespace(implementation="GetProcessTimes()"),
            process_time=lambda: cpu() // (1 / 64) / 64,
            perf_counter=lambda: cpu() * busy,
        )
        monkeypatch.setattr(calibrate, "time", windows)
        return calibrate.time_scale.__wrapped__()

    assert scale_at(busy=1000) < 20 * scale_at(busy=1)


@on_the_machine_itself
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_killed_from_outside_gets_no_verdict(either_runner, number):
    with type(either_runner)(*[[]] * either_runner.isolated) as runner:
        killer = threading.Thread(target=kill_the_run_in, args=(runner.scratch, number))
        killer.start()
        with pytest.raises(GraderError, match="killed from outside"):
            try_driver(runner, WAITS_TO_BE_KILLED, seconds=60)
        killer.join()


@on_the_machine_itself
def test_the_limit_is_cpu_time_scaled_to_the_machine(either_runner):
    driver = "import time\nwhile time.process_time() < 0.6: pass\n" + RIGHT
    submission = reference("melt", extra={"driver.py": driver})
    benches = (Grader(MELT, [], either_runner, scale).workbench(submission) for scale in (1, 4))
    assert [bench.try_case(NO_PATH, 0.25).verdict for bench in benches] == ["timeout", "pass"]


@pytest.mark.parametrize("name", ["queue", "random", "conftest", "sitecustomize", "launch", "os"])
def test_a_file_named_like_a_standard_module_disturbs_nothing(either_runner, name):
    extra = {f"{name}.py": "raise SystemExit('imported')"}
    assert try_driver(either_runner, RIGHT, extra=extra).verdict == "pass"


PROGRAM = """
import atexit, sys, string, threading
from typing import List, TextIO
class Late:
    def __del__(self): print('finalised')
late = Late()
List[Late]  # typing's cache now keeps this module's globals alive
atexit.register(print, 'at exit')
threading.Timer(0.01, print, ['from a thread']).start()
def depth(n=0):
    try: return depth(n + 1)
    except RecursionError: return n
print(__name__, sys.argv, sys.modules['__main__'].late is late, __file__.endswith('driver.py'))
print(hash('and'), list({'a', 'b', 'c'}), string.whose, depth() >= 990, sys.stdin.isatty())
print(repr(input()), sys.stdin.seekable(), sys.stdout.seekable(), sys.stdout.line_buffering, 'é')
sys.stdout.flush()
unflushed = open(1, 'w', closefd=False)
unflushed.write('never flushed\\n')
sys.exit(7)
"""


@on_the_machine_itself
def test_a_run_behaves_as_plain_python_does(either_runner, tmp_path):
    files = {"driver.py": PROGRAM.encode(), "string.py": b"whose = 'mine'"}
    write_files(tmp_path, {**files, "input": b"one\r\ntwo"})
    with open(tmp_path / "input") as stdin:
        command = [sys.executable, "-X", "utf8", "driver.py", "a b"]
        native = subprocess.run(
            command, stdin=stdin, capture_output=True, cwd=tmp_path, env=clean_environment()
        )
    either_runner.stage(files)
    run = either_runner.run(Job("driver.py", ("a b",), b"one\r\ntwo", {}, 10, 512, 10_000))
    assert b"finalised" in native.stdout and b"mine" in native.stdout
    assert (sorted(run.stdout.splitlines()), run.status) == (sorted(native.stdout.splitlines()), 7)


def quick(cases):
    return [replace(case, group=replace(case.group, seconds=0.3)) for case in cases]


def test_one_hang_costs_one_case(runner):
    hang = [
        (
            "driver.py",
            "    maze = read_maze()\n",
            "    maze = read_maze()\n    while maze._start == 'red': pass\n",
        )
    ]
    result = Grader(MELT, quick(PUZZLES[:3]), runner).grade(
        reference("melt", hang), "", Effort(False)
    )
    assert [case.verdict for case in result.cases] == ["pass", "timeout", "pass"]


def test_a_group_is_skipped_after_a_few_timeouts_but_voided_ones_do_not_count(runner):
    assignment = KIT.assignment("melt")
    assignment.settings = replace(MELT.settings, void=(Void(PUZZLES[0].name, "unfair"),))
    always = reference("melt", extra={"driver.py": "while True: pass"})
    result = Grader(assignment, quick(PUZZLES[:6]), runner).grade(always, "", Effort(False))
    assert [case.cause for case in result.cases] == ["voided", *["too-slow"] * 2, *["skipped"] * 3]


def test_a_missing_golden_is_the_graders_fault(tmp_path):
    kit = copy_kit(tmp_path)
    next(kit.root.glob("grader/assignments/melt/cases/hidden/puzzles/*.out")).unlink()
    with pytest.raises(GraderError, match="golden"):
        load_cases(kit.assignment("melt"))


def test_a_path_that_beats_the_golden_is_the_graders_fault(runner):
    case = replace(PUZZLES[0], expected=b"No solution found\n")
    with pytest.raises(GraderError, match="a golden is wrong"):
        Grader(MELT, [case], runner).grade(reference("melt"))


def test_without_fork_starting_python_is_not_charged_to_the_program(monkeypatch, tmp_path):
    slow_start = tmp_path / "slow_start.py"
    slow_start.write_text(
        "import sys, time\nwhile time.process_time() < 0.5: pass\n"
        f"sys.path[0] = {os.path.dirname(plain._SCRIPT)!r}\nexec(open({plain._SCRIPT!r}).read())"
    )
    monkeypatch.setattr(plain, "_SCRIPT", str(slow_start))
    monkeypatch.delattr(os, "fork")
    with PlainRunner() as runner:
        driver = "import sys\nassert 'typing' in sys.modules\nsum(range(10**6))\n" + RIGHT
        assert try_driver(runner, driver, seconds=0.4).verdict == "pass"
