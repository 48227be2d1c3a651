import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ladderkit.errors import GraderError
from ladderkit.running.runner import Job
from ladderkit.sandbox import Unavailable, open_runner
from support import ROOT, needs_confinement, reference

pytestmark = needs_confinement


def output_of(runner, code, stdin=b"", files=None):
    runner.stage({"main.py": code.encode()})
    run = runner.run(Job("main.py", (), stdin, files or {}, 10, 512, 10**6))
    return run.stdout.decode() + run.stderr.decode()


def test_every_hostile_submission_gets_its_verdict_and_leaves_nothing():
    script = Path(__file__).with_name("hostile.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "behave: pass" in done.stdout


def test_site_packages_inside_the_standard_library_is_closed(runner):
    packages = Path(os.__file__).with_name("site-packages")
    if not packages.exists():
        pytest.skip("this Python keeps site-packages elsewhere")
    code = f"import os\nprint(len(open(os.__file__).read(5)))\nos.listdir({str(packages)!r})"
    said = output_of(runner, code)
    assert said.startswith("5\n") and said.endswith(f"Permission denied: {str(packages)!r}\n")


def test_a_swallowed_refusal_still_shows(grade):
    driver = "import os\nos.system('true')\nprint('Solution found:')"
    case = grade("melt", reference("melt", extra={"driver.py": driver}), "puzzles/input.1").cases[0]
    assert case.verdict == "wrong" and "refused its attempt to start a program" in case.told.message


def test_a_loop_is_stopped_by_its_limit_and_not_by_the_backstop(runner):
    runner.stage({"main.py": b"while True: pass"})
    run = runner.run(Job("main.py", (), b"", {}, 0.1, 512, 100))
    assert run.stop == "timeout" and 0.1 < run.seconds < 1.5  # of CPU; the backstop is at 2


def test_a_case_leaves_nothing_for_the_next(runner):
    first = "import string\nstring.note = open('case.words').read()\nprint(string.note)"
    assert output_of(runner, first, files={"case.words": b"x"}) == "x\n"
    after = output_of(runner, "import os, string\nprint(hasattr(string, 'note'), os.listdir())")
    assert after == "False ['main.py']\n"


def test_a_run_holds_no_earlier_input_no_path_of_the_kit_and_none_of_its_code(runner):
    marker = b"an-earlier-hidden-input"
    assert output_of(runner, "print(input())", stdin=marker).encode() == marker + b"\n"
    warm = runner._warm.pid
    found = b""
    with open(f"/proc/{warm}/mem", "rb", 0) as memory:
        for line in Path(f"/proc/{warm}/maps").read_text().splitlines():
            span, rights, *_ = line.split()
            begin, end = (int(address, 16) for address in span.split("-"))
            if rights.startswith("rw"):
                memory.seek(begin)
                found += memory.read(end - begin)
    assert b"UnlistedFolder" in found  # so the search can find what is there
    for secret in (marker, b"shortest_path", b"cases/hidden", bytes(ROOT / "grader")):
        assert secret not in found


def test_as_root_no_capability_is_kept(runner, tmp_path):
    if os.geteuid() != 0:
        pytest.skip("not running as root")
    runner.stage({"main.py": b"open('closed')", "closed": b""})
    (runner.folder / "closed").chmod(0)
    assert b"PermissionError" in runner.run(Job("main.py", (), b"", {}, 10, 512, 100)).stderr


def test_a_failure_of_the_sandbox_is_not_a_verdict():
    with open_runner([ROOT]) as runner:
        assert output_of(runner, "print(1)") == "1\n"
        runner._warm.kill()
        runner._warm.wait()
        with pytest.raises(GraderError):
            output_of(runner, "print(1)")


def test_without_landlock_it_refuses_and_names_the_way_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "landlock", None)
    with pytest.raises(Unavailable, match="--no-isolation"):
        open_runner([ROOT], "kernel")


def test_a_kernel_whose_name_the_landlock_package_cannot_read_is_no_traceback(monkeypatch):
    import landlock

    def absent(*_):
        raise landlock.SyscallError(landlock.plumbing.find_generic_reason_from_platform())

    monkeypatch.setattr("platform.release", lambda: "6.1.85+")
    monkeypatch.setattr(landlock, "Ruleset", absent)
    with pytest.raises(Unavailable, match="does not offer Landlock"):
        open_runner([ROOT], "kernel")


def test_a_child_killed_before_its_job_never_lends_its_status_to_another_run():
    with open_runner([ROOT]) as runner:
        assert output_of(runner, "print(1)") == "1\n"
        children = Path(f"/proc/{runner._warm.pid}/task/{runner._warm.pid}/children")
        while not (waiting := children.read_text().split()):
            time.sleep(0.01)
        os.kill(int(waiting[0]), signal.SIGKILL)
        for _ in range(2):
            with pytest.raises(GraderError):
                runner.run(Job("main.py", (), b"", {}, 10, 512, 100))


def test_killing_the_grader_leaves_no_process_and_no_file(tmp_path):
    code = (
        "from ladderkit.sandbox import open_runner; from ladderkit.running.runner import Job\n"
        "runner = open_runner([]); runner.stage({'main.py': b'while True: pass'})\n"
        "runner.run(Job('main.py', ('x',), b'', {}, 0.1, 512, 9))\n"
        "print(runner._warm.pid, flush=True)\n"
        "runner.run(Job('main.py', (), b'', {}, 60, 512, 9))"
    )
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=env) as grader:
        warm = int(grader.stdout.readline())
        time.sleep(0.2)
        (child,) = Path(f"/proc/{warm}/task/{warm}/children").read_text().split()
        grader.send_signal(signal.SIGKILL)
    while list(tmp_path.iterdir()):  # the test's own timeout bounds this
        time.sleep(0.05)
    assert not Path(f"/proc/{child}").exists()
