"""Whatever a class calls out, the cell answers with a picture or a plain message."""

import re

import pytest

from ladderkit import draw
from ladderkit.draw import called
from ladderkit.draw.players import queues
from ladderkit.draw.primitives.outputs import Message
from ladderkit.draw.wordlists import blocked, classroom

LADDERS = [called.ladder, called.three_orders, called.queue_in_use, called.work]


@pytest.mark.parametrize("show", LADDERS)
@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ("zzzzz", "money", "“zzzzz” is not in the list: try another."),
        ("stone", "cat", "whose words all have 5 letters"),
        ("stone", "aloof", "“aloof” has no neighbor"),
        ("angel", "devil", "No path joins “angel” and “devil”"),
        ("", "money", "is not a word"),
        (12345, "money", "is not a word"),
    ],
)
def test_an_unlisted_or_unconnected_word_gets_a_message(show, start, goal, reason):
    answer = show(start, goal)
    assert isinstance(answer, Message)
    assert reason in answer.text


def test_melt_explains_an_unlisted_or_unconnected_word():
    assert repr(called.melt("qqq", "cat")) == "“qqq” is not in the list: try another."
    assert repr(called.melt("cat", "zucchini")).startswith("No path joins")


@pytest.mark.parametrize("show", [called.ladder, called.three_orders, called.melt])
def test_case_and_spaces_are_forgiven_and_a_word_is_no_steps_from_itself(show):
    assert "0 steps" in repr(show(" Stone ", "STONE"))


def test_a_search_with_nothing_to_do_is_still_accounted_for():
    assert "1 add and 0 doublings" in repr(called.queue_in_use("stone", "stone"))
    assert "nothing to search" in repr(called.work("stone", "stone"))


def test_typed_markup_stays_text():
    html = called.ladder("<b>hi</b>", "money").html()
    assert "<b>" not in html
    assert "&lt;b&gt;hi" in html


def test_a_blocked_word_is_not_repeated_or_routed_through_or_drawn():
    word = min(blocked() & draw.knuth().words.keys())
    assert word not in repr(called.ladder(word, "money"))
    assert blocked().isdisjoint(classroom().words)
    assert "•••••" in re.sub("<[^>]*>", "", draw.chain(["stone", word]).html())


def test_a_chart_is_the_same_every_time():
    first, second = (draw.dot_chart({"a": {"b": [1, 5, 9]}}, "y", "c").html() for _ in "12")
    assert first == second


def test_bars_are_as_tall_as_their_numbers():
    svg = draw.bar_chart({1: 10, 2: 40, 3: 20}, "x", "y", "c").frames[0].panels[0].svg()
    short, tall, middling = map(int, re.findall(r'class="bar"[^>]* height="(\d+)"', svg))
    assert (tall, middling) == (4 * short, 2 * short)


def test_the_table_and_the_player_are_reconciled_when_they_differ():
    said = repr(called.work("flour", "toast"))
    assert "expansions | 87 | 29" in said and "after 25 expansions" in said and "the 4 that" in said
    assert "The player stops" not in repr(called.work("stone", "shone"))


@pytest.mark.parametrize(
    ("script", "capacity", "reason"),
    [
        ("push ant", 4, "Write “add WORD” or “remove”, not “push ant”."),
        ("add elephant", 4, "at most 6 letters"),
        ("add <b>", 4, "is not a word"),
        ("add ant", 0, "from 1 to 16"),
        ("add ant," * 17, 4, "needs 32 slots"),
        ("remove," * 41, 4, "room for 40 operations"),
        ("remove", 4, "the queue is empty, so this raises IndexError"),
    ],
)
def test_a_queue_script_that_cannot_be_played_says_why(script, capacity, reason):
    assert reason in repr(draw.play_queue(script, capacity))


def test_a_queue_script_takes_commas_or_lines():
    assert queues.after("Add ant\nadd bee, remove,\n").items() == ["bee"]
