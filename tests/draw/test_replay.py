"""Pictures are drawn from moments, so the moments must be what the real search did."""

from itertools import accumulate

import pytest

from ladderkit import draw
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.runs import TITLES
from ladderkit.words.graph import LadderGraph
from ladderkit.words.trace import trace_search

WORDS = "cold bold colt cord bolt core word care wore worm ware warm"
GRAPH = LadderGraph(WORDS.split())


@pytest.mark.parametrize("order", TITLES)
def test_a_run_ends_with_the_links_and_path_of_the_real_search(order):
    run = draw.search(GRAPH, "cold", "warm", order)
    trace = trace_search("cold", "warm", GRAPH.neighbours, order)
    assert (run.path, run.links) == (trace.path(), trace.links())
    sizes = accumulate(1 if step.action == "add" else -1 for step in trace.steps)
    assert [len(moment.frontier) for moment in run.moments[:-1]] == list(sizes)


def test_the_depth_first_frontier_is_always_the_path_to_the_current_word():
    for moment in draw.search(GRAPH, "cold", order="dfs").moments:
        assert list(moment.frontier) == (moment.route_to(moment.current) if moment.current else [])


def test_a_goal_out_of_reach_is_drawn_apart_and_said_to_be_missed():
    graph = LadderGraph(["cat", "cot", "emu"])
    run = draw.search(graph, "cat", "emu")
    assert Layout(graph, "cat").rows == [["cat"], ["cot"], ["emu"]]
    assert run.path == []
    assert repr(draw.play(run)).endswith("reached 2 words, and emu is not one of them.")


def test_reading_back_grows_the_path_from_the_goal():
    reading = draw.read_back(draw.search(GRAPH, "cold"), "word")
    whole = ("cold", "cord", "word")
    assert [moment.path for moment in reading.moments] == [(), whole[1:], whole, whole]


def test_a_graph_too_large_to_draw_gets_a_message():
    graph = LadderGraph(f"{letter}at" for letter in "abcdefghijklmnopqrstuvwxyz")
    assert "room for 24 words" in repr(draw.play(draw.search(graph, "bat")))
