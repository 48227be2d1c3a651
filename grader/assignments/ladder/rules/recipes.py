"""Recipes for the hidden cases. This file never goes to students.

A recipe that returns None is tried again. Any change in the order or number of its random draws
changes the case that a seed gives.
"""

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

MOST_SCANS = 100  # of Knuth's list that a required case needs, in any direction and scan order
FAST_QUERIES = 200
FAST_WORDS = 20_000
DETOURS = 8  # pairs in the case that tells a stack from a queue
WIDE_SEARCH = 1000  # words that the wide case takes from the queue, at the least
TAIL = 60  # words in each of the wide case's two tails


def _case(words: Sequence[str], *pairs: Pair) -> CaseFiles:
    """Return the files of a case that asks doladder.py about these pairs, on this word list."""
    return {".in": queries_text(pairs), ".words": as_lines(words)}


def _one_chain(length: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a list that is a single chain, and ask for the ladder between its ends."""
    chain = random_chain(rng, length)
    return _case(chain_list(rng, chain) if length > 3 else chain, (chain[0], chain[-1]))


def _no_final_newline(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a chain whose word file has no newline after its last word."""
    files = _one_chain(6, rng, lists)
    return files | {".words": files[".words"].rstrip()}


def _knuth_format(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a list with a comment, marks, and a long word that is a short cut if cut down."""
    a, b, c, d, e = rng.sample(ascii_lowercase, WORD_LENGTH)
    chain = [f"{head}{c}{d}{e}" for head in (a + a, a + c, d + c, d + b, b + b)]
    short_cut = f"{a}{b}{c}{d}{e}"
    marked = [
        word + mark for word, mark in zip(chain, ("", "*2,2,3", "+1", " 4", "*"), strict=True)
    ]
    return _case([f"* {short_cut}", *marked, f"{short_cut}s"], (chain[0], chain[-1]))


def _real(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw English words with a ladder of five or more that is not in alphabetical order."""
    words = real_words(rng, lists, 80)
    pair = random_pair(rng, words)
    path = walk(words, pair, "queue")
    return _case(words, pair) if len(path) >= 5 and path != sorted(path) else None


def _ties(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a pair that has several shortest ladders, and for which a stack finds a longer one."""
    words = dense_words(rng, lists) if rng.between(0, 1) else real_words(rng, lists, 90)
    pair = random_pair(rng, words)
    has_ties = walk(words, pair, "queue") != walk(words[::-1], pair, "queue")
    return _case(words, pair) if has_ties and fools_a_stack(words, pair) else None


def _detour(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a pair whose every shortest ladder spoils a letter that matches the goal.

    A greedy depth-first search must find a longer ladder, too.
    """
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
    """Draw a pair for which going on from the word most like the goal gives a longer ladder.

    With `backward` the ends are swapped, to catch a search that begins at the goal.
    """
    words = dense_words(rng, lists)
    start, goal = pair = random_pair(rng, words)
    shortest = len(walk(words, pair, "queue"))
    if all(greedy_length(scan, pair) > shortest for scan in (words, words[::-1])):
        return _case(words, (goal, start) if backward else pair)
    return None


def _familiar(pair: Pair, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a new list for a well-known pair, so that a remembered answer is wrong."""
    word, goal = pair
    words = [word]
    for at in rng.shuffled(range(WORD_LENGTH)):
        word = word[:at] + goal[at] + word[at + 1 :]
        words.append(word)
    return _case(rng.shuffled(dict.fromkeys(words)), pair)


def _broken_chain(gap: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a chain without its word at index `gap`, so that no ladder joins its ends."""
    chain = random_chain(rng, 7)
    return _case(rng.shuffled(chain[:gap] + chain[gap + 1 :]), (chain[0], chain[-1]))


def _islands(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw two groups of English words, and a pair that no ladder joins."""
    ours, theirs = real_words(rng, lists, 40), real_words(rng, lists, 40)
    words, pair = rng.shuffled(dict.fromkeys(ours + theirs)), (ours[0], theirs[0])
    return None if walk(words, pair, "queue") else _case(words, pair)


def _unlisted(kept: slice, length: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Ask for the ends of a chain, of which only the `kept` part is in the list."""
    chain = random_chain(rng, length)
    return _case(rng.shuffled([*chain[kept], *random_chain(rng, 2)]), (chain[0], chain[-1]))


def _same(place: int, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Ask for a ladder from a word to itself.

    The word has neighbours if `place` is 1, is listed but has none if 3, and is unlisted if 4.
    """
    words = [*random_chain(rng, 3), *random_chain(rng, 1), *random_chain(rng, 1)]
    return _case(words[:-1], (words[place], words[place]))


def _there_and_back(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Ask many queries of one chain, so that anything left over from an earlier one shows."""
    chain = random_chain(rng, 8)
    there, back = (chain[0], chain[-1]), (chain[-1], chain[0])
    lost = (chain[0], random_chain(rng, 1)[0])
    inner = (chain[3], chain[5]), (chain[4], chain[4]), (chain[5], chain[1])
    return _case(chain_list(rng, chain), there, there, back, lost, there, *inner)


def _passing_visitor(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw queries with an unlisted end, which would bridge a gap if its node stayed."""
    chain = random_chain(rng, 7)
    first, bridge, last = chain[0], chain[3], chain[-1]
    pairs = [(first, bridge), (first, last), (bridge, last), (last, first), (first, bridge)]
    return _case(rng.shuffled(chain[:3] + chain[4:]), *pairs)


def _mixed(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw 25 queries on a dense list, from which a few of the possible ends are left out."""
    words = dense_words(rng, lists)
    return _case(words[:-8], *(random_pair(rng, words) for _ in range(25)))


def _finds(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a script of finds, each on a new object so that no later milestone is needed."""
    chain = random_chain(rng, 9)
    words = rng.shuffled(chain[:4] + chain[5:]) + real_words(rng, lists, 12)
    pairs = [(chain[a], chain[b]) for a, b in ((0, 1), (0, 3), (8, 5), (3, 5), (0, 8))]
    drawn = [random_pair(rng, words[8:]) for _ in range(5)]
    pairs += [(start, goal) for start, goal in drawn if start != goal]
    script = (f"new l{n}\nload words\nfind {a} {b}" for n, (a, b) in enumerate(pairs))
    return {".in": as_lines(script), ".words": as_lines(words)}


def _one_apart(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw pairs that differ at each position and at each two, and some that only look close."""
    places = range(WORD_LENGTH)
    pairs = []
    for changed in (*itertools.combinations(places, 1), *itertools.combinations(places, 2)):
        letters = rng.sample(ascii_lowercase, 2 * WORD_LENGTH)
        old, new = letters[:WORD_LENGTH], letters[WORD_LENGTH:]
        other = (new[at] if at in changed else old[at] for at in places)
        pairs.append(("".join(old), "".join(other)))
    # In these patterns, each digit stands for a drawn letter.
    for alike in ("01234 10234", "01234 12345", "00111 01111", "00000 00100", "01100 00011"):
        letters = rng.sample(ascii_lowercase, 6)
        first, second = ("".join(letters[int(n)] for n in word) for word in alike.split())
        pairs.append((first, second))
    script = (f"new l{n}\nload words\nfind {a} {b}" for n, (a, b) in enumerate(pairs))
    return {".in": as_lines(script), ".words": as_lines(rng.shuffled(itertools.chain(*pairs)))}


def _wide(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a block of words with two long tails, and ask for the ladder between their ends.

    The tails are on opposite corners, so a search from either end must exhaust the block.
    """
    letters = rng.sample("bcdfghjklmnpqrvwxz", 4)
    words = dict.fromkeys(map("".join, itertools.product(letters, repeat=WORD_LENGTH)))
    others = [letter for letter in ascii_lowercase if letter not in letters]
    ends = []
    for corner in letters[:2]:
        # A tail's first word touches the block. Each later word touches only the one before it.
        end = rng.pick(others) + corner * (WORD_LENGTH - 1)
        words[end] = None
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
    """Draw a script that loads two lists in turn.

    Each list joins the ends of one chain only, so anything kept from the other list shows.
    """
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


# Scripts for the probe. {0} to {3} are a chain of words, and {4} is joined to none of them.
# words2 lacks {2}, so that it has no ladder from {0} to {3}.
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
    """Fill in one of the scripts above with drawn words."""
    chain = random_chain(rng, 6)
    words = [*chain[:4], chain[5]]
    return {
        ".in": as_lines(script.format(*words).split("; ")),
        ".words": as_lines(rng.shuffled(words)),
        ".words2": as_lines(words[:2] + words[3:]),
    }


def _on_knuth(connected: bool, rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a pair from Knuth's list, joined or not, that needs at most MOST_SCANS scans."""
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
    """Draw pairs for `check_wandering`: each has a direct ladder, which a stack misses."""
    words = dense_words(rng, lists) + lists.made_up(rng, "az", [WORD_LENGTH], 20)
    words = list(dict.fromkeys(words))
    drawn = dict.fromkeys(random_pair(rng, words) for _ in range(60))
    direct = [p for p in drawn if len(walk(words, p, "queue")) == differences(p) + 1]
    pairs = [pair for pair in direct if fools_a_stack(words, pair)]
    return _case(words, *pairs[:DETOURS]) if len(pairs) >= DETOURS else None


def _many_on_knuth(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw many pairs from Knuth's list, avoiding those whose ladders show a blocked word."""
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
    """Draw so many words that no way of comparing all pairs can finish within the limit."""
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
