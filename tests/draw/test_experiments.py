"""The notebooks' measurements, each against a slower and plainer way to the same number."""

from collections import Counter, deque
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from ladderkit.draw.experiments import edits, orders, ring, shape, work
from ladderkit.words.graph import LadderGraph, MeltGraph
from ladderkit.words.shortest import distances
from ladderkit.words.trace import trace_search

graphs = st.lists(st.text("abc", min_size=3, max_size=3), min_size=1, unique=True).map(LadderGraph)
strings = st.text("ab", max_size=4)
quick = settings(max_examples=40, deadline=None, derandomize=True)


@quick
@given(graphs)
def test_all_distances_agrees_with_a_search_from_each_word(graph):
    apart = {
        (word, other): steps
        for word in graph.words
        for other, steps in distances(word, graph.neighbours).items()
        if word < other
    }
    spread = shape.all_distances(graph)
    assert spread.pairs == Counter(apart.values())
    assert spread.farthest == sorted(pair for pair in apart if apart[pair] == max(apart.values()))


@quick
@given(graphs)
def test_counted_looks_are_those_that_a_real_scan_makes(graph):
    start, *_, goal = [*graph.words] * 2
    looks = []

    def scan(word):
        looks.extend(graph.words)
        return [other for other in graph.words if sum(map(str.__ne__, word, other)) == 1]

    trace_search(start, goal, scan)
    assert work.count_work(graph, start, goal).scan == len(looks)


@quick
@given(graphs)
def test_the_rounds_from_both_ends_meet_and_take_the_smaller_side(graph):
    start = next(iter(graph.words))
    goal, steps = list(distances(start, graph.neighbours).items())[-1]
    sizes = {
        side: Counter(distances(end, graph.neighbours).values())
        for side, end in ((True, start), (False, goal))
    }
    depths = Counter()
    for layer in work.rounds(graph, start, goal, both_ends=True):
        assert layer.words == min(sizes[side][depths[side]] for side in sizes)
        depths[layer.from_start] += 1
    assert depths.total() == steps


@quick
@given(graphs)
def test_words_share_a_pattern_exactly_when_they_are_neighbours(graph):
    paired = [pair for words in work.buckets(graph).values() for pair in combinations(words, 2)]
    assert sorted(paired) == sorted(
        (a, b) for a, b in combinations(graph.words, 2) if b in graph.neighbours(a)
    )
    assert work.setup_by_buckets(graph) == 3 * len(graph.words) + len(paired)


@quick
@given(st.integers(1, 5), st.lists(st.booleans(), min_size=10, max_size=60))
def test_the_ring_behaves_as_a_queue_through_wrapping_and_growth(capacity, adds):
    model, plain = ring.Ring([""] * capacity), deque()
    for number, add in enumerate(adds):
        if add or not plain:
            model = model.grown(2 * len(model.slots)) if model.full else model
            model.put(str(number))
            plain.append(str(number))
        else:
            model.drop()
            plain.popleft()
        assert model.items() == list(plain)


def test_an_add_to_a_full_ring_pays_for_every_item():
    assert ring.writes_per_add(9) == [1, 2, 3, 1, 5, 1, 1, 1, 9]


@quick
@given(strings, strings)
def test_levenshtein_is_melt_on_a_list_of_every_string(start, goal):
    every = MeltGraph(distances("", orders.tree("ab", depth=4)))
    steps = distances(start, every.neighbours)[goal]
    assert edits.levenshtein(start, goal) == steps
    assert len(edits.levenshtein_route(start, goal)) - 1 == steps


def test_a_levenshtein_route_goes_round_a_shunned_string():
    assert edits.levenshtein_route("hat", "cot") == ["hat", "cat", "cot"]
    assert edits.levenshtein_route("hat", "cot", avoid={"cat"}) == ["hat", "hot", "cot"]
