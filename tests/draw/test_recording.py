"""The search that notebook 1 defines, edited as a reader might, and what is then drawn."""

import linecache
import sys
from collections import deque

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderkit import draw
from ladderkit.draw.experiments.sealed import WordMaze
from ladderkit.draw.primitives.watch import SearchStopped
from ladderkit.words.graph import LadderGraph
from support import ROOT

CELLS = [
    cell.source
    for path in sorted(ROOT.glob("notebooks/*.ipynb"))
    for cell in nbformat.read(path, as_version=4).cells
    if cell.cell_type == "code"
]
SEARCH = next(cell for cell in CELLS if cell.startswith("def search")).split("\n\n\nrun =")[0]
DEPTH_FIRST = next(cell for cell in CELLS if cell.startswith("def depth_first"))
WORDS = "cold bold colt cord bolt core word care wore worm ware warm"
SMALL = LadderGraph(WORDS.split())
graphs = st.lists(st.text("abc", min_size=3, max_size=3), min_size=1, unique=True).map(LadderGraph)


def defined(old="", new="", name="search"):
    assert old in SEARCH
    source, names = f"{SEARCH.replace(old, new)}\n{DEPTH_FIRST}\n", {"deque": deque}
    linecache.cache["<cell>"] = (0, None, source.splitlines(True), "<cell>")
    exec(compile(source, "<cell>", "exec"), names)
    return names[name]


def recorded(old="", new=""):
    return draw.record(defined(old, new), "cold", "warm", SMALL.neighbors)


def in_order(queue):
    labels = list(queue.values())
    return labels == sorted(labels) and (not labels or labels[-1] - labels[0] <= 1)


def test_every_notebook_shows_the_same_two_searches():
    for source in (SEARCH.split("\n\n\n")[0], DEPTH_FIRST):
        copies = [cell for cell in CELLS if source.splitlines()[0] in cell]
        assert len(copies) > 1 and all(source in cell for cell in copies)


@given(graphs, st.sampled_from(["queue", "stack", "dfs"]))
def test_what_is_recorded_is_what_the_kits_own_search_does(graph, order):
    search = defined("popleft", "pop" if order == "stack" else "popleft")
    search = defined(name="depth_first") if order == "dfs" else search
    start = next(iter(graph.words))
    seen, known = (
        draw.record(search, start, None, graph.neighbors),
        draw.search(graph, start, None, order),
    )
    assert [(m.frontier, m.links, m.current, m.action) for m in seen.moments] == [
        (m.frontier, m.links, m.current, m.action) for m in known.moments
    ]


def test_pop_makes_a_stack_and_the_player_opens_where_the_invariant_fails():
    assert "✓ in_order holds" in repr(draw.play(recorded(), check=in_order))
    run = recorded("popleft", "pop")
    player = draw.play(run, check=in_order)
    assert (run.title, run.path) == ("Stack", ["cold", "cord", "word", "worm", "warm"])
    assert list(run.moments[player.opening].labelled().values()) == [1, 1, 2, 3]
    assert "✗ FAILS" in player.frames[player.opening].panels[1].svg()


def test_adding_a_word_before_linking_it_is_still_one_step():
    link, add = "links[there] = here", "frontier.append(there)"
    swapped = recorded(f"{link}\n{' ' * 16}{add}", f"{add}\n{' ' * 16}{link}")
    assert swapped.moments == recorded().moments


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("if there not in links", "if True", "seems to loop for ever"),
        ("frontier.popleft()", "frontier[0]", "seems to loop for ever"),
        ("links[there] = here", "pass", "seems to loop for ever"),
        ("frontier.append(there)", "while True: pass", "line 9 of its cell, “while True: pass”"),
        ("frontier.append(there)", "while [frontier.extend([there, *frontier])]: pass", "for ever"),
        ("frontier.append(there)", "search(start, goal, neighbors)", "search "),
        ("frontier.append(there)", "frontier.apend(there)", "“frontier.apend(there)”, with Attr"),
    ],
)
def test_an_edit_that_goes_wrong_gets_a_message_and_a_short_picture(old, new, said):
    before = sys.gettrace()
    player = draw.play(recorded(old, new), check=in_order)
    assert said in player.warning and len(player.frames) <= 41 and player.html()
    assert "holds at all" not in player.note and sys.gettrace() is before


def test_the_answer_is_what_the_function_returned():
    assert recorded("return path_to(goal, links)", "return [start, goal]").path == ["cold", "warm"]
    assert "returned no path" in repr(draw.play(recorded("return path_to(goal, links)", "pass")))


def test_on_a_large_graph_a_right_search_ends_and_an_endless_one_is_stopped():
    near = draw.knuth().neighbors
    assert draw.answer(defined(), "stone", "aloof", near) is None
    with pytest.raises(SearchStopped, match="seems to loop for ever"):
        draw.answer(defined("links[there] = here", "pass"), "stone", "money", near)
    with pytest.raises(SearchStopped, match="at most 64 places"):
        draw.record(defined(), "stone", "money", near)


def test_any_graph_will_do_and_its_names_stay_text():
    run = draw.record(defined(), 1, "<b>", {1: [2, 3], 2: ["<b>"], 3: [], "<b>": []}.get)
    player = draw.play(run)
    assert run.path == ["1", "2", "<b>"]
    assert "<b>" not in player.html() + player.frames[-1].panels[0].svg()
    assert "is not a square" in repr(draw.play_grid([".."], run))


@pytest.mark.parametrize(("old", "new"), [("links", "parents"), ("frontier", "queue")])
def test_the_names_of_the_frontier_and_the_links_do_not_matter(old, new):
    assert recorded(old, new) == recorded()


PAIRS = """
def search(start, goal, neighbors):
    waiting, links = deque([(start, start)]), {}
    while waiting and goal not in links:
        here, parent = waiting.popleft()
        if here not in links:
            links[here] = parent
            waiting.extend((there, here) for there in neighbors(here))
    return path_to(goal, links)
"""
SEEN = """
def search(start, goal, neighbors):
    waiting, seen = deque([[start]]), set()
    while waiting:
        path = waiting.popleft()
        seen.add(path[-1])
        if path[-1] == goal:
            return path
        for there in neighbors(path[-1]):
            if there not in seen:
                waiting.append([*path, there])
"""


@pytest.mark.parametrize("source", [PAIRS, SEEN], ids=["pairs", "seen"])
def test_a_right_search_that_marks_on_removal_keeps_the_invariant(source):
    search = defined("def path_to", f"{source}\ndef path_to")
    run = draw.record(search, "cold", "warm", SMALL.neighbors)
    said = repr(draw.play(run, check=in_order))
    assert "✓ in_order holds" in said and "not at the front" not in said
    assert (len(run.path), run.problem, run.title) == (5, "", "Queue")
    assert next(m.labelled()["warm"] for m in run.moments if "warm" in m.frontier) == 4
    assert len(draw.answer(search, "tears", "smile", draw.knuth().neighbors)) == 7


def test_a_maze_takes_capitals_and_says_which_word_is_not_listed():
    maze = WordMaze(["Cat", "COT"])
    assert maze.is_valid_location(maze.location("CAT")) and str(maze.location("Cot")) == "cot"
    with pytest.raises(SearchStopped, match="“dog” is not one of the maze's words"):
        maze.location("dog")
