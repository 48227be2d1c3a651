"""The search that notebook 1 defines, edited as a reader might, and what is then drawn."""

import ast
import linecache
import queue
import sys
from collections import deque

import nbformat
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ladderkit import draw
from ladderkit.draw.experiments.sealed import WordMaze
from ladderkit.draw.primitives import recording
from ladderkit.draw.primitives.watch import SearchStopped
from ladderkit.draw.wordlists import blocked
from ladderkit.words.graph import LadderGraph, MeltGraph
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


SWALLOWS_ALL = f"\n{' ' * 16}".join(
    ["while True:", " try:", "  while True: here = here", " except: pass"]
)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(recording, "SMALL_SECONDS", 0.2)
    monkeypatch.setattr(recording, "LARGE_SECONDS", 0.2)


def defined(old="", new="", name="search"):
    assert old in SEARCH
    source, names = f"{SEARCH.replace(old, new)}\n{DEPTH_FIRST}\n", {"deque": deque, "queue": queue}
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
    assume(order != "dfs" or graph.neighbors(start))  # or nothing shows that it would recurse
    seen = draw.record(search, start, None, graph.neighbors)
    known = draw.search(graph, start, None, order)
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
        ("if there not in links", "if True", "may loop for ever"),
        ("frontier.popleft()", "frontier[0]", "may loop for ever"),
        ("links[there] = here", "pass", "may loop for ever"),
        ("frontier.append(there)", "while True: pass", "line 9 of its cell, “while True: pass”"),
        ("frontier.append(there)", "while [frontier.extend([there, *frontier])]: pass", "100 MB"),
        ("frontier.append(there)", "search(start, goal, neighbors)", "search "),
        ("frontier.append(there)", "queue.Queue().get()", "waits for ever on a queue"),
        ("frontier.append(there)", SWALLOWS_ALL, "may loop for ever"),
        ("frontier.append(there)", "raise SystemExit", "with SystemExit"),
        ("frontier.append(there)", "frontier.apend(there)", "“frontier.apend(there)”, with Attr"),
    ],
)
def test_an_edit_that_goes_wrong_gets_a_message_and_a_short_picture(old, new, said, impatient):
    before = sys.gettrace()
    player = draw.play(recorded(old, new), check=in_order)
    assert said in player.warning and len(player.frames) <= 41 and player.html()
    assert "holds at all" not in player.note and sys.gettrace() is before


def test_the_answer_is_what_the_function_returned():
    assert recorded("return path_to(goal, links)", "return [start, goal]").path == ["cold", "warm"]
    assert "returned no path" in repr(draw.play(recorded("return path_to(goal, links)", "pass")))


def test_on_a_large_graph_a_right_search_ends_and_an_endless_one_is_stopped(request):
    near = draw.knuth().neighbors
    assert draw.answer(defined(), "stone", "aloof", near) is None
    request.getfixturevalue("impatient")
    with pytest.raises(SearchStopped, match="may loop for ever"):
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
    assert recorded(old, new).moments == recorded().moments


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


def test_no_cell_calls_a_readers_search_unwatched():
    trees = [ast.parse(cell) for cell in CELLS]
    functions = [n for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef)]
    searches = {f.name for f in functions if "neighbors" in [arg.arg for arg in f.args.args]}
    assert {"search", "stack_search", "depth_first"} <= searches
    for tree in trees:
        # A loop's variable may stand for a search too.
        loops = [n.target for n in ast.walk(tree) if isinstance(n, ast.For | ast.comprehension)]
        names = {n.id for loop in loops for n in ast.walk(loop) if isinstance(n, ast.Name)}
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            called = ast.unparse(call.func)
            assert called not in searches, ast.unparse(call)
            assert called not in names or "neighbors" not in ast.unparse(call), ast.unparse(call)


def test_a_search_that_fills_the_memory_is_stopped_before_its_time_is_up():
    unmarked = SEEN.replace("popleft", "pop").replace("there not in seen", "True")
    search = defined("def path_to", f"{unmarked}\ndef path_to")
    with pytest.raises(SearchStopped, match="took more than 100 MB"):
        draw.answer(search, "stone", "money", draw.knuth().neighbors)


def test_a_search_that_returns_early_is_not_said_to_have_run_out():
    run = recorded("frontier.append(there)", "frontier.append(there)\n        return None")
    assert run.moments[-1].frontier == ("bold", "colt", "cord")
    assert run.moments[-1].note.startswith("It ends with 3 words still waiting.")


LEVELS = """
def search(start, goal, neighbors):
    frontier, links = [start], {start: start}
    while frontier and goal not in links:
        following = []
        for here in frontier:
            for there in neighbors(here):
                if there not in links:
                    links[there] = here
                    following.append(there)
        frontier = following
    return path_to(goal, links)
"""
NO_FRONTIER = """
def search(start, goal, neighbors):
    links = {start: start}
    for _ in range(4):
        links |= {b: a for a in list(links) for b in neighbors(a) if b not in links}
    return path_to(goal, links)
"""


@pytest.mark.parametrize("source", [LEVELS, NO_FRONTIER], ids=["levels", "none"])
def test_with_no_frontier_to_see_none_is_drawn_and_no_verdict_is_given(source):
    search = defined("def path_to", f"{source}\ndef path_to")
    run = draw.record(search, "cold", "warm", SMALL.neighbors)
    player = draw.play(run, check=in_order)
    assert not any(moment.frontier for moment in run.moments) and len(run.path) == 5
    assert "No frontier was seen" in player.warning and "no verdict" in player.note
    assert not any("holds" in frame.panels[1].svg() for frame in player.frames)


def test_a_queue_is_a_queue_whichever_way_round_it_is_held():
    source = SEARCH.replace("popleft()", "pop()").replace("append(", "appendleft(")
    run = draw.record(defined(SEARCH, source), "cold", "warm", SMALL.neighbors)
    assert (run.title, run.moments) == ("Queue", recorded().moments)


def test_an_order_of_priority_is_neither_a_queue_nor_a_stack():
    by_letter = "frontier = deque(sorted(frontier, key=lambda w: w[3])); here = frontier.pop()"
    run = recorded("here = frontier.popleft()", by_letter)
    assert run.title == "Search" and "Take colt from the frontier," in repr(draw.play(run))


def test_the_verdict_counts_each_place_of_a_word_that_waits_twice():
    again = "frontier.append(there)\n            elif (here, there) == ('colt', 'cold'):"
    run = recorded("frontier.append(there)", f"{again} frontier.append('cord')")
    player = draw.play(run, check=in_order)
    twice = run.moments[player.opening].labelled()
    assert twice.items() == [("cord", 1), ("bolt", 2), ("cord", 1)] and "FAILS" in player.note


def test_a_link_that_is_removed_leaves_the_picture():
    run = recorded("return path_to(goal, links)", "del links['bolt']")
    assert "bolt" not in run.links and "The link of bolt is removed." in repr(draw.play(run))


@pytest.mark.parametrize(
    ("returned", "said"),
    [
        ("[start, goal]", "gave cold → warm, but warm is not a neighbor of cold."),
        ("path_to(goal, links)[::-1]", "but that does not begin at cold."),
        ("len(links)", "returned 12, which is not a list of places."),
    ],
)
def test_an_answer_that_is_no_path_is_not_captioned_as_one(returned, said):
    assert (
        recorded("return path_to(goal, links)", f"return {returned}")
        .moments[-1]
        .note.endswith(said)
    )


def test_a_check_that_fails_to_run_gets_a_message():
    assert "with KeyError" in repr(draw.play(recorded(), check=lambda queue: queue["emu"]))


def test_capitals_are_forgiven_wherever_a_word_is_typed():
    assert len(draw.answer(defined(), "STONE", " Money", draw.knuth().neighbors)) == 11
    assert draw.record(defined(), "COLD", "WARM", SMALL.neighbors).path == recorded().path
    assert draw.read_back(draw.search(SMALL, "Cold"), "WARM").path == recorded().path


@pytest.mark.parametrize(
    "use",
    [
        lambda word: draw.answer(defined(), word, "money", draw.knuth().neighbors),
        lambda word: draw.record(defined(), "cold", word, SMALL.neighbors),
        lambda word: draw.search(SMALL, word),
        lambda word: draw.listed(SMALL, "cold", word),
        lambda word: WordMaze(["cat"]).location(word),
    ],
)
def test_a_word_that_is_unlisted_blocked_or_no_word_is_refused_wherever_it_is_typed(use):
    reasons = {"zzzzz": "is not", "c4t": "is not a word", min(blocked()): "is left out"}
    for word, reason in reasons.items():
        with pytest.raises(SearchStopped, match=reason):
            use(word)


def test_a_typed_list_is_checked_too():
    with pytest.raises(SearchStopped, match="Write “Cot” in lower case"):
        draw.search(MeltGraph(["cat", "Cot"]), "cat")
    with pytest.raises(SearchStopped, match="is left out"):
        WordMaze(["cat", min(blocked())])
    assert "is left out" in repr(draw.play_driver("", f"cat {min(blocked())}", "cat", "cat"))
