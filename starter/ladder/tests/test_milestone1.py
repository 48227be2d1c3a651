"""Milestone 1: find says whether there is a ladder.

A test is a function whose name starts with test_. It passes if every assert holds.
To write your own, copy one, rename it, and change the words.
"""

from ladder import one_letter_apart


def test_the_helper_counts_exactly_one_difference():
    assert one_letter_apart("stone", "shone")
    assert one_letter_apart("stone", "stony")
    assert not one_letter_apart("stone", "shore")
    assert not one_letter_apart("stone", "stone")


def test_words_one_letter_apart(ladder_of):
    assert ladder_of("stone shone").find("stone", "shone")


def test_a_ladder_of_several_steps(ladder_of):
    assert ladder_of("share stone shore shone").find("stone", "share")


def test_two_letters_cannot_change_at_once(ladder_of):
    assert not ladder_of("stone shore").find("stone", "shore")
    assert not ladder_of("stone atony").find("stone", "atony")  # the first and the last


def test_a_loop_of_words_does_not_trap_the_search(ladder_of):
    assert not ladder_of("stone shone shore store angel").find("stone", "angel")
