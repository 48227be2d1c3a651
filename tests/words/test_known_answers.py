import hashlib

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderkit.assignment.word_lists import WordLists
from ladderkit.words.graph import LadderGraph, MeltGraph, edits
from ladderkit.words.lists import read_words
from ladderkit.words.puzzle import Puzzle
from ladderkit.words.shortest import components, shortest_path
from ladderkit.words.solve import ladder_answer, ladder_path, melt_path
from ladderkit.words.trace import trace_search
from support import KIT

KNUTH = LadderGraph(read_words(KIT.data / "knuth.dat")).precompute()
FIVE = st.text("abz", min_size=5, max_size=5)


def test_knuths_file_is_unchanged():
    digest = hashlib.sha256((KIT.data / "knuth.dat").read_bytes()).hexdigest()
    assert digest == "2e6e1251cad0936c7b50fc8fee00b315db84b346f0289b628ca6437aed3a81fb"


def test_shape_of_knuths_graph():
    sizes = [len(part) for part in components(KNUTH.words, KNUTH.neighbours)]
    edges = sum(len(KNUTH.neighbours(word)) for word in KNUTH.words) // 2
    assert (sum(sizes), edges, len(sizes), sizes[0], sizes.count(1)) == (
        5757,
        14135,
        853,
        4493,
        671,
    )


@pytest.mark.parametrize(
    "ladder",
    [
        "stone shone shine chine chins coins corns cores cones coney money",
        "smart start stars sears bears beans brans brand braid brain",
    ],
)
def test_known_ladders(ladder):
    words = ladder.split()
    assert ladder_path(KNUTH, words[0], words[-1]) == words


def test_known_lengths():
    assert ladder_path(KNUTH, "angel", "devil") is None
    assert len(ladder_path(KNUTH, "amigo", "signs")) == 30
    assert len(ladder_answer(KNUTH, "smart", "brain", "stack").split()) == 750


def test_known_melts():
    words = ["but", "bat", "bar", "barn", "yarn", "yearn"]
    assert melt_path(Puzzle(words, "but", "yearn")) == words
    graph = MeltGraph(["red", "rad", "rod", "bed", "bad", "bod", "cod"])
    links = trace_search("red", None, graph.neighbours).links()
    assert " ".join(f"{a}>{b}" for a, b in links.items()) == (
        "red>red bed>red rad>red rod>red bad>bed bod>bed cod>rod"
    )


def test_neighbours_of_and():
    found = edits("and")
    assert (len(found), found[0], found.count("aand")) == (182, "bnd", 2)
    assert found[-3:] == ["nd", "ad", "an"]


def test_a_stack_is_not_depth_first():
    near = LadderGraph(["bat", "cat", "hat"]).neighbours
    assert trace_search("bat", None, near, "stack").links()["hat"] == "bat"
    assert trace_search("bat", None, near, "dfs").links()["hat"] == "cat"


def test_the_kits_own_lists_and_cases_hold_no_blocked_word():
    blocked = WordLists(KIT).blocked
    common = read_words(KIT.data / "words5.dat")
    starred = {
        line[:5] for line in (KIT.data / "knuth.dat").read_text().split() if "*" in line[5:6]
    }
    assert len(common) == 3200 and starred.issuperset(common)
    for path in [
        *KIT.data.glob("*.txt"),
        KIT.data / "words5.dat",
        *KIT.root.glob("grader/*/*/cases/*/*/*"),
    ]:
        assert blocked.isdisjoint(path.read_text().split()), path


@given(st.lists(FIVE, max_size=70), FIVE, FIVE)
def test_ladder_lengths_agree_with_networkx(words, start, goal):
    nodes = {*words, start, goal}
    graph = networkx.Graph((a, b) for a in nodes for b in nodes if sum(map(str.__ne__, a, b)) == 1)
    graph.add_nodes_from(nodes)
    steps = networkx.single_source_shortest_path_length(graph, start).get(goal, -1)
    assert len(ladder_path(LadderGraph(words), start, goal) or []) == steps + 1


@given(st.lists(st.text("abz", min_size=2, max_size=4), min_size=1, max_size=40))
def test_two_ended_search_gives_the_one_way_path_to_every_word(words):
    near = MeltGraph(words).neighbours
    for goal in words:
        assert shortest_path(words[0], goal, near) == trace_search(words[0], goal, near).path()


@given(st.lists(st.text("abz", min_size=1, max_size=4), max_size=40))
def test_listed_neighbours_keep_the_order_of_all_edits(words):
    for word in words:
        due = [other for other in dict.fromkeys(edits(word)) if other in words]
        assert MeltGraph(words).neighbours(word) == due


@given(st.lists(FIVE, max_size=70))
def test_precomputing_changes_no_neighbours(words):
    lazy, eager = LadderGraph(words), LadderGraph(words).precompute()
    assert [lazy.neighbours(w) for w in words] == [eager.neighbours(w) for w in words]
