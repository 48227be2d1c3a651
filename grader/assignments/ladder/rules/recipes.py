"""Recipes for the hidden cases. This file never goes to students."""

import functools
import itertools
from collections.abc import Sequence
from string import ascii_lowercase

from ladderkit.rules import (
    CaseFiles,
    LadderGraph,
    Recipe,
    StableRandom,
    WordLists,
    as_lines,
    changes,
    distances,
    first_difference,
    numbered,
    shortest_path,
    trace_search,
)

from .recipe_lists import (
    Pair,
    chain_list,
    dense_words,
    differences,
    fools_a_stack,
    greedy_length,
    random_chain,
    random_pair,
    real_words,
    walk,
)
from .transcript import WORD_LENGTH, queries_text

MOST_SCANS = 100  # of Knuth's list in a required case, in any direction and scan order
FAST_QUERIES = 200
FAST_WORDS = 20_000
DETOURS = 8
WIDE_SEARCH = 1000  # words that the wide case takes from the queue, at the least
TAIL = 60


def _case(words: Sequence[str], *pairs: Pair) -> CaseFiles:
    return {".in": queries_text(pairs), ".words": as_lines(words)}


def _one_chain(length: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    chain = random_chain(rng, length)
    return _case(chain_list(rng, chain) if length > 3 else chain, (chain[0], chain[-1]))


def _no_final_newline(rng: StableRandom, lists: WordLists) -> CaseFiles:
    files = _one_chain(6, rng, lists)
    return files | {".words": files[".words"].rstrip()}


def _knuth_format(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Comments and marks, and a longer word that would be a short cut if it were cut down."""
    a, b, c, d, e = rng.sample(ascii_lowercase, WORD_LENGTH)
    chain = [f"{head}{c}{d}{e}" for head in (a + a, a + c, d + c, d + b, b + b)]
    short_cut = f"{a}{b}{c}{d}{e}"
    marked = [
        word + mark for word, mark in zip(chain, ("", "*2,2,3", "+1", " 4", "*"), strict=True)
    ]
    return _case([f"* {short_cut}", *marked, f"{short_cut}s"], (chain[0], chain[-1]))


def _real(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    words = real_words(rng, lists, 80)
    pair = random_pair(rng, words)
    path = walk(words, pair, "queue")
    return _case(words, pair) if len(path) >= 5 and path != sorted(path) else None


def _ties(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    words = dense_words(rng, lists) if rng.between(0, 1) else real_words(rng, lists, 90)
    pair = random_pair(rng, words)
    has_ties = walk(words, pair, "queue") != walk(words[::-1], pair, "queue")
    return _case(words, pair) if has_ties and fools_a_stack(words, pair) else None


def _detour(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Every shortest ladder spoils a letter that matches the goal, and greed goes astray."""
    words = dense_words(rng, lists)
    start, goal = pair = random_pair(rng, words)
    graph, shortest = LadderGraph(words), len(walk(words, pair, "queue"))

    def never_spoiling(word: str) -> list[str]:
        away = differences((word, goal))
        return [w for w in graph.neighbours(word) if differences((w, goal)) <= away]

    def greedily(word: str) -> list[str]:
        return sorted(graph.neighbours(word), key=lambda w: differences((w, goal)))

    if not shortest or len(trace_search(start, goal, never_spoiling).path() or []) == shortest:
        return None
    greedy = trace_search(start, goal, greedily, "dfs").path() or []
    return _case(words, pair) if len(greedy) > shortest else None


def _lure(backward: bool, rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Always going on from the word most like the far end gives a longer ladder."""
    words = dense_words(rng, lists)
    start, goal = pair = random_pair(rng, words)
    shortest = len(walk(words, pair, "queue"))
    if all(greedy_length(scan, pair) > shortest for scan in (words, words[::-1])):
        return _case(words, (goal, start) if backward else pair)
    return None


def _familiar(pair: Pair, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """A well-known pair on another list, so that a remembered answer is wrong."""
    word, goal = pair
    words = [word]
    for at in rng.shuffled(range(WORD_LENGTH)):
        words.append(word := word[:at] + goal[at] + word[at + 1 :])
    return _case(rng.shuffled(dict.fromkeys(words)), pair)


def _broken_chain(gap: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    chain = random_chain(rng, 7)
    return _case(rng.shuffled(chain[:gap] + chain[gap + 1 :]), (chain[0], chain[-1]))


def _islands(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    ours, theirs = real_words(rng, lists, 40), real_words(rng, lists, 40)
    words, pair = rng.shuffled(dict.fromkeys(ours + theirs)), (ours[0], theirs[0])
    return None if walk(words, pair, "queue") else _case(words, pair)


def _unlisted(kept: slice, length: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    chain = random_chain(rng, length)
    return _case(rng.shuffled([*chain[kept], *random_chain(rng, 2)]), (chain[0], chain[-1]))


def _same(place: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """The same word twice: with neighbours, alone in the list, or unlisted."""
    words = [*random_chain(rng, 3), *random_chain(rng, 1), *random_chain(rng, 1)]
    return _case(words[:-1], (words[place], words[place]))


def _there_and_back(rng: StableRandom, lists: WordLists) -> CaseFiles:
    chain = random_chain(rng, 8)
    there, back, lost = (
        (chain[0], chain[-1]),
        (chain[-1], chain[0]),
        (chain[0], random_chain(rng, 1)[0]),
    )
    inner = (chain[3], chain[5]), (chain[4], chain[4]), (chain[5], chain[1])
    return _case(chain_list(rng, chain), there, there, back, lost, there, *inner)


def _passing_visitor(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """An unlisted end that would bridge a gap if its node stayed."""
    chain = random_chain(rng, 7)
    first, bridge, last = chain[0], chain[3], chain[-1]
    pairs = [(first, bridge), (first, last), (bridge, last), (last, first), (first, bridge)]
    return _case(rng.shuffled(chain[:3] + chain[4:]), *pairs)


def _mixed(rng: StableRandom, lists: WordLists) -> CaseFiles:
    words = dense_words(rng, lists)
    return _case(words[:-8], *(random_pair(rng, words) for _ in range(25)))


def _finds(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """A new object for each find, so that this group does not depend on later milestones."""
    chain = random_chain(rng, 9)
    words = rng.shuffled(chain[:4] + chain[5:]) + real_words(rng, lists, 12)
    pairs = [(chain[a], chain[b]) for a, b in ((0, 1), (0, 3), (8, 5), (3, 5), (0, 8))]
    pairs += [
        pair for pair in (random_pair(rng, words[8:]) for _ in range(5)) if pair[0] != pair[1]
    ]
    script = (f"new l{n}\nload words\nfind {a} {b}" for n, (a, b) in enumerate(pairs))
    return {".in": as_lines(script), ".words": as_lines(words)}


def _one_apart(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Pairs that differ at each position and at each two, and others that only look close."""
    places = range(WORD_LENGTH)
    pairs = []
    for changed in (*itertools.combinations(places, 1), *itertools.combinations(places, 2)):
        letters = rng.sample(ascii_lowercase, 2 * WORD_LENGTH)
        other = (letters[at + WORD_LENGTH * (at in changed)] for at in places)
        pairs.append(("".join(letters[:WORD_LENGTH]), "".join(other)))
    for alike in ("01234 10234", "01234 12345", "00111 01111", "00000 00100", "01100 00011"):
        letters = rng.sample(ascii_lowercase, 6)
        first, second = ("".join(letters[int(n)] for n in word) for word in alike.split())
        pairs.append((first, second))
    script = (f"new l{n}\nload words\nfind {a} {b}" for n, (a, b) in enumerate(pairs))
    return {".in": as_lines(script), ".words": as_lines(rng.shuffled(itertools.chain(*pairs)))}


def _wide(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Two long tails, on opposite corners of a block that a search from either must exhaust."""
    letters = rng.sample("bcdfghjklmnpqrvwxz", 4)
    words = dict.fromkeys(map("".join, itertools.product(letters, repeat=WORD_LENGTH)))
    others = [letter for letter in ascii_lowercase if letter not in letters]
    ends = []
    for corner in letters[:2]:
        # The first step stays beside the corner's column; the rest touch only the one before.
        words[end := rng.pick(others) + corner * (WORD_LENGTH - 1)] = None
        for at in range(1, TAIL):
            place = at % WORD_LENGTH
            steps = (end[:place] + new + end[place + 1 :] for new in rng.shuffled(others))
            end = next(w for w in steps if w not in words and words.keys() & changes(w) == {end})
            words[end] = None
        ends.append(end)
    near = LadderGraph(words).neighbours
    for start, goal in (ends, ends[::-1]):
        steps_to = distances(start, near)
        if sum(n < steps_to[goal] - 1 for n in steps_to.values()) <= WIDE_SEARCH:
            return None
    return _case(rng.shuffled(words), (ends[0], ends[1]))


def _reloaded(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Each list joins the ends of one chain only, so anything kept from the other shows."""
    one, two = random_chain(rng, 5), random_chain(rng, 5)
    both = f"find {one[0]} {one[-1]}; print; find {two[0]} {two[-1]}; print"
    script = (
        f"load words; load words2; {both}; load words; {both}; load words2; {both}; "
        f"new a; load words; new b; load words2; use a; {both}; use b; {both}; print"
    )
    return {
        ".in": as_lines(script.split("; ")),
        ".words": as_lines(rng.shuffled(one + two[:2] + two[3:])),
        ".words2": as_lines(rng.shuffled(one[:2] + one[3:] + two)),
    }


_SCRIPTS = {
    "print": "print; load words; print; find {0} {3}; print; print; find {0} {4}; print; "
    "find {2} {1}; find {3} {0}; print; find {1} {1}; print",
    "spellings": "Load words; Find {0} {3}; Print; find {3} {1}; Print; Find {0} {4}; print",
    "two-objects": "new a; load words; new b; load words2; find {0} {3}; print; use a; print; "
    "find {0} {3}; use b; print; find {0} {1}; use a; print; use b; print",
    "second-list": "load words; find {0} {3}; print; load words2; find {0} {3}; print; "
    "load words; find {3} {0}; print",
}


def _methods(script: str, rng: StableRandom, lists: WordLists) -> CaseFiles:
    chain = random_chain(rng, 6)
    words = [*chain[:4], chain[5]]
    return {
        ".in": as_lines(script.format(*words).split("; ")),
        ".words": as_lines(rng.shuffled(words)),
        ".words2": as_lines(words[:2] + words[3:]),
    }


def _on_knuth(connected: bool, rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    graph = lists.knuth
    start = rng.pick(list(graph.words))
    near = distances(start, graph.neighbours)
    goal = rng.pick(list(near)[:MOST_SCANS] if connected else list(graph.words))
    steps = near.get(goal, len(graph.words))
    if steps < 4 or connected != (goal in near) or len(near) < 3:
        return None
    for side in (near, distances(goal, graph.neighbours)):
        if sum(distance <= steps for distance in side.values()) > MOST_SCANS:
            return None
    return {".in": queries_text([(start, goal)])}


def _detours(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    words = dense_words(rng, lists) + lists.made_up(rng, "az", [WORD_LENGTH], 20)
    words = list(dict.fromkeys(words))
    drawn = dict.fromkeys(random_pair(rng, words) for _ in range(60))
    direct = [p for p in drawn if len(walk(words, p, "queue")) == differences(p) + 1]
    pairs = [pair for pair in direct if fools_a_stack(words, pair)]
    return _case(words, *pairs[:DETOURS]) if len(pairs) >= DETOURS else None


def _many_on_knuth(rng: StableRandom, lists: WordLists) -> CaseFiles:
    words = list(lists.knuth.words)
    pairs: list[Pair] = []

    def by_position(word: str) -> list[str]:  # the order of the reference's FastLadder
        return sorted(lists.knuth.neighbours(word), key=lambda other: first_difference(word, other))

    while len(pairs) < FAST_QUERIES:
        pair = random_pair(rng, words)
        ladders = (shortest_path(*pair, near) for near in (lists.knuth.neighbours, by_position))
        if all(lists.blocked.isdisjoint(ladder or pair) for ladder in ladders):
            pairs.append(pair)
    return {".in": queries_text(pairs)}


def _many_words(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """So many words that no way of comparing all pairs comes near the limit."""
    letters = rng.sample(ascii_lowercase, 14)
    words = lists.made_up(rng, letters, [WORD_LENGTH], 2 * FAST_WORDS)[:FAST_WORDS]
    return _case(words, *(random_pair(rng, words) for _ in range(6)))


_with = functools.partial
RECIPES: dict[str, Recipe] = {
    **numbered("find/answers", 2, _finds),
    "find/one-apart": _one_apart,
    **{f"ladders/chain-{n:02}": _with(_one_chain, n) for n in (2, 3, 7, 40)},
    **numbered("ladders/english", 2, _real),
    "ladders/last-word": _no_final_newline,
    "ladders/marked-list": _knuth_format,
    "ladders/wide-search": _wide,
    **numbered("shortest/ties", 4, _ties),
    **numbered("shortest/detour", 3, _detour),
    "shortest/lure-forward": _with(_lure, False),
    "shortest/lure-backward": _with(_lure, True),
    "shortest/familiar-01": _with(_familiar, ("stone", "money")),
    "shortest/familiar-02": _with(_familiar, ("smart", "brain")),
    **{f"no-path/gap-{gap:02}": _with(_broken_chain, gap) for gap in range(1, 6)},
    "no-path/islands": _islands,
    "no-path/only-way": _with(_one_chain, 12),
    "no-path/familiar": _with(_familiar, ("angel", "devil")),
    "ends/start-unlisted": _with(_unlisted, slice(1, None), 5),
    "ends/goal-unlisted": _with(_unlisted, slice(-1), 5),
    "ends/both-unlisted": _with(_unlisted, slice(1, -1), 5),
    "ends/unlisted-neighbours": _with(_unlisted, slice(0), 2),
    "ends/unlisted-apart": _with(_unlisted, slice(0), 3),
    "ends/same-listed": _with(_same, 1),
    "ends/same-alone": _with(_same, 3),
    "ends/same-unlisted": _with(_same, 4),
    "queries/there-and-back": _there_and_back,
    "queries/passing-visitor": _passing_visitor,
    **numbered("queries/mixed", 2, _mixed),
    **{f"methods/{name}": _with(_methods, script) for name, script in _SCRIPTS.items()},
    "methods/reloaded": _reloaded,
    **numbered("knuth/ladder", 3, _with(_on_knuth, True)),
    "knuth/none": _with(_on_knuth, False),
    "stack/there-and-back": _there_and_back,
    "stack/passing-visitor": _passing_visitor,
    "stack/mixed": _mixed,
    "stack/detours": _detours,
    "stack/methods-reloaded": _reloaded,
    "fast/methods-reloaded": _reloaded,
    "fast/there-and-back": _there_and_back,
    "fast/passing-visitor": _passing_visitor,
    "fast/unlisted-neighbours": _with(_unlisted, slice(0), 2),
    "fast/mixed": _mixed,
    "fast/many-queries": _many_on_knuth,
    "fast/many-words": _many_words,
}
