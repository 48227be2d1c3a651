"""A Python that was built in another way gives the same verdicts."""

import json
import os
import site
import subprocess

import pytest

from ladderkit.export.manifest import assignment_files
from support import ROOT, needs_confinement, write_files
from tiny_course import write_tiny_kit

FREE_THREADED = os.environ.get("LADDERKIT_FREE_THREADED")
IN_A_THREAD = """import threading
threading.stack_size(64 * 2**20)
thread = threading.Thread(target=lambda: print("ok" if [(n, n) for n in range(10**5)] else ""))
thread.start()
thread.join()
"""
TOO_LARGE = "blocks = [bytes(10**6) for _ in range(800)]\nprint('ok')"


@needs_confinement
@pytest.mark.skipif(not FREE_THREADED, reason="LADDERKIT_FREE_THREADED names no interpreter")
@pytest.mark.parametrize(("program", "verdict"), [(IN_A_THREAD, "pass"), (TOO_LARGE, "memory")])
def test_a_free_threaded_python_has_the_same_room(tmp_path, program, verdict):
    # An exported kit needs none of the compiled packages, which are for this Python alone.
    tiny = write_tiny_kit(tmp_path / "whole").assignment("tiny")
    write_files(tmp_path / "kit", assignment_files(tiny, hidden=True))
    write_files(tmp_path, {"work/prog.py": program})
    places = os.pathsep.join([str(ROOT / "grader"), *site.getsitepackages()])
    command = [
        FREE_THREADED,
        "-B",
        "-m",
        "ladderkit",
        "--kit=kit",
        "check",
        "tiny",
        "work",
        "--json",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": places}, capture_output=True
    )
    assert {case["verdict"] for case in json.loads(done.stdout)["cases"]} == {verdict}
