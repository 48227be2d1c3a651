"""Count this machine's cores, and measure how much time limits must be stretched on it."""

import functools
import os
import sys
import time

BASELINE_SECONDS = 0.0075  # one round on a 2.4 GHz AMD EPYC with Python 3.11
ROUNDS = 3
CAREFUL_ROUNDS = 12  # for a figure that a grade may rest on
COARSE_REPEATS = 8
_WORDS = [f"{number:05}" for number in range(0, 100_000, 22)]


@functools.cache
def time_scale() -> float:
    """Return the factor on every time limit. It is measured once in a process."""
    return time_scale_now(ROUNDS)


def time_scale_now(rounds: int = CAREFUL_ROUNDS) -> float:
    """Measure the factor on time limits afresh. A fast machine never shortens the limits."""
    return max(1.0, round(slowness(rounds) * 4) / 4)


def slowness(rounds: int = ROUNDS) -> float:
    """Return how many times as long work takes here as on the machine where limits were set."""
    return min(_timed_round() for _ in range(rounds)) / BASELINE_SECONDS


def _timed_round() -> float:
    """Time work like a student's: comparing, slicing and hashing short strings."""
    # By the wall clock a busy machine would seem slow. Windows counts CPU time in ticks of 16 ms.
    is_coarse = "GetProcessTimes" in time.get_clock_info("process_time").implementation
    repeats = COARSE_REPEATS if is_coarse else 1
    began = time.process_time()
    seen = {}
    for word in _WORDS * repeats:
        seen[word[:2] + "_" + word[3:]] = sum(a != b for a, b in zip(word, "31415", strict=True))
    return (time.process_time() - began) / repeats


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
