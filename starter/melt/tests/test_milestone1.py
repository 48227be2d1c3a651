"""Milestone 1: Location and Maze.

A test is a function whose name starts with test_. It passes if every assert holds.
To write your own, copy one, rename it, and change the words.
"""

import bisect
import io

from location import Location
from maze import Maze


def neighbors_of(word):
    location, found = Location(word), []
    location.start()
    while not location.is_done():
        found.append(str(location.next_neighbor()))
    return found


def test_changes_come_first_and_deletions_last():
    found = neighbors_of("and")
    assert found[:2] == ["bnd", "cnd"]
    assert found[-3:] == ["nd", "ad", "an"]


def test_duplicates_stay_but_the_word_itself_never_appears():
    found = neighbors_of("and")
    assert len(found) == 182
    assert found.count("aand") == 2
    assert "and" not in found


def test_equal_words_are_the_same_key_wherever_their_cursors_are():
    moved = Location("and")
    moved.start()
    moved.next_neighbor()
    assert moved in {Location("and"): "a back-link"}
    assert moved != Location("ant")


def test_less_than_is_all_that_sorted_and_bisect_need():
    shelf = sorted(map(Location, ["yarn", "bar", "but", "barn"]))
    assert list(map(str, shelf)) == ["bar", "barn", "but", "yarn"]
    assert bisect.bisect_left(shelf, Location("bat")) == 2  # binary search


def test_a_maze_knows_its_puzzle():
    maze = Maze()
    maze.read(io.StringIO("2\nbut\nbat\nbut\nbat\n"))  # a string that acts as a file
    assert maze.get_start_location() == Location("but")
    assert maze.is_valid_location(Location("bat"))
    assert not maze.is_valid_location(Location("bit"))
    assert maze.is_end_location(Location("bat"))
    assert not maze.is_end_location(Location("but"))
