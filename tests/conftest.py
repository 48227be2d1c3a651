import functools
import os
import signal

import pytest
from hypothesis import settings

from browser import one_browser_a_module  # noqa: F401 (a fixture)
from ladderkit.course.grading import pool, worker
from ladderkit.course.store import keys
from ladderkit.judge.grader import Effort, Grader
from ladderkit.running import calibrate
from ladderkit.sandbox import open_runner, trusted_runner
from made_up_canvas import canvas  # noqa: F401 (a fixture)
from made_up_course import course, tiny_kit  # noqa: F401 (fixtures)
from slow import is_slow
from support import KIT, ROOT, WHY_UNCONFINED, cases_of, copy_kit
from tiny_course import term  # noqa: F401 (a fixture)

# A background job starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# With this set, each command that a test runs would compile its zip or its kit's rules afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m chooses by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if not isinstance(item, pytest.Function) or is_slow(item.function, globals()):
            item.add_marker("slow")


@pytest.fixture(scope="module")
def runner():
    with trusted_runner([ROOT]) as runner:
        yield runner


@pytest.fixture(scope="module", params=["kernel", "wasm", "none"])
def either_runner(request):
    if request.param == "kernel" and WHY_UNCONFINED:
        pytest.skip(WHY_UNCONFINED)
    with open_runner([ROOT], request.param) as runner:
        yield runner


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A kit with one public and one hidden case a group. Tests must leave it as it is."""
    return copy_kit(tmp_path_factory.mktemp("small") / "kit")


_package_files = functools.cache(keys.package_files)


@pytest.fixture
def measured_once(monkeypatch):
    """A class that is graded in this process neither times the machine nor reads the package."""
    scale = calibrate.time_scale()
    monkeypatch.setattr(calibrate, "time_scale_now", lambda *_: scale)
    monkeypatch.setattr(keys, "package_files", _package_files)


@pytest.fixture
def without_workers(monkeypatch, runner, measured_once):
    """A class is graded in this process and in an open runner, with no wait for the disk."""

    def in_this_process(doer, tasks, jobs):
        yield from map(doer.do, tasks)

    monkeypatch.setattr(pool, "run_tasks", in_this_process)
    monkeypatch.setattr(worker, "open_runner", lambda *_: runner)
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.fixture
def grade(runner):
    """Grade a submission on the cases whose names begin with any of the given prefixes."""

    def grade(name, submission, *prefixes, counterexample=False):
        cases = [case for case in cases_of(name) if case.name.startswith(prefixes or "")]
        grader = Grader(KIT.assignment(name), cases, runner)
        return grader.grade(submission, effort=Effort(counterexample=counterexample))

    return grade
