import pytest

from ladderkit.running.idle import IdleTimer


@pytest.mark.parametrize(
    ("share_of_a_core", "least_seconds", "idle_seconds"),
    [(0, 0, 4), (0.01, 0, 4), (0.05, 0, 0), (0.05, 4, 0), (0.05, 20, 4)],
)
def test_only_a_program_that_gets_next_to_no_time_is_idle(
    share_of_a_core, least_seconds, idle_seconds
):
    timer = IdleTimer(7, least_seconds)
    for second in (1, 2, 3, 4):
        timer.tick(1, 7 + second * share_of_a_core)
    assert timer.seconds == idle_seconds
