"""The rule by which `make quick` leaves tests out."""

import pytest

import conftest
from slow import is_slow
from support import ladderkit, reference


def reads_files():
    return reference("melt")


def runs_a_command():
    return [ladderkit(word) for word in ("audit", "init")]


def asks_for_a_runner(grade):
    return grade


@pytest.mark.parametrize(
    ("test", "expected"), [(reads_files, False), (runs_a_command, True), (asks_for_a_runner, True)]
)
def test_a_test_is_slow_if_a_helper_or_fixture_starts_a_process(test, expected):
    assert is_slow(test, vars(conftest)) is expected
