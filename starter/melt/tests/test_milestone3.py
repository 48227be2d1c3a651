"""Milestone 3: the search. These run driver.py as a whole program."""

import subprocess
import sys
from pathlib import Path

DRIVER = Path(__file__).parent.parent / "driver.py"


def solve(words, start, goal):
    """Return the lines that the driver prints for a puzzle."""
    items = [str(len(words.split())), *words.split(), start, goal]
    done = subprocess.run(
        [sys.executable, DRIVER],
        input="\n".join(items) + "\n",
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        timeout=5,
    )
    return done.stdout.splitlines()


def test_a_path_with_each_kind_of_edit():
    path = ["but", "bat", "boat", "boa"]
    assert solve("boa boat bat but", "but", "boa") == ["Solution found:", *path]


def test_the_order_of_neighbors_breaks_a_tie():
    assert solve("red rad bed bad", "red", "bad")[1:] == ["red", "bed", "bad"]


def test_no_path():
    assert solve("aa bc", "aa", "bc") == ["No solution found"]


def test_the_start_is_the_goal():
    assert solve("and", "and", "and") == ["Solution found:", "and"]
