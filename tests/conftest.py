import signal

import pytest
from hypothesis import settings

from browser import one_browser_a_module  # noqa: F401 (a fixture)
from ladderkit.judge.grader import Effort, Grader
from ladderkit.sandbox import open_runner, trusted_runner
from made_up_course import course, tiny_kit  # noqa: F401 (fixtures)
from support import KIT, ROOT, WHY_UNCONFINED, cases_of, copy_kit
from tiny_course import term  # noqa: F401 (a fixture)

# A background job starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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


@pytest.fixture
def grade(runner):
    """Grade a submission on the cases whose names begin with any of the given prefixes."""

    def grade(name, submission, *prefixes, counterexample=False):
        cases = [case for case in cases_of(name) if case.name.startswith(prefixes or "")]
        grader = Grader(KIT.assignment(name), cases, runner)
        return grader.grade(submission, effort=Effort(counterexample=counterexample))

    return grade
