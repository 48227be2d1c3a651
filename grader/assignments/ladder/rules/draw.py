"""Recipes for the hidden cases. This file never goes to students."""

import functools
import itertools
from collections.abc import Sequence
from string import ascii_lowercase

from ladderkit.judge.dice import Dice
from ladderkit.judge.text import first_difference
from ladderkit.kit.drawing import CaseFiles, Recipe, Supply, as_lines, numbered
from ladderkit.words.graph import LadderGraph, changes
from ladderkit.words.shortest import distances, shortest_path
from ladderkit.words.trace import trace_search

from .draw_lists import (
    Pair,
    chain_list,
    dense_words,
    differences,
    draw_chain,
    draw_pair,
    fools_a_stack,
    greedy_length,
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


def _one_chain(length: int, dice: Dice, supply: Supply) -> CaseFiles:
    chain = draw_chain(dice, length)
    return _case(chain_list(dice, chain) if length > 3 else chain, (chain[0], chain[-1]))


def _no_final_newline(dice: Dice, supply: Supply) -> CaseFiles:
    files = _one_chain(6, dice, supply)
    return files | {".words": files[".words"].rstrip()}


def _knuth_format(dice: Dice, supply: Supply) -> CaseFiles:
    """Comments and marks, and a longer word that would be a short cut if it were cut down."""
    a, b, c, d, e = dice.sample(ascii_lowercase, WORD_LENGTH)
    chain = [f"{head}{c}{d}{e}" for head in (a + a, a + c, d + c, d + b, b + b)]
    short_cut = f"{a}{b}{c}{d}{e}"
    marked = [
        word + mark for word, mark in zip(chain, ("", "*2,2,3", "+1", " 4", "*"), strict=True)
    ]
    return _case([f"* {short_cut}", *marked, f"{short_cut}s"], (chain[0], chain[-1]))


def _real(dice: Dice, supply: Supply) -> CaseFiles | None:
    words = real_words(dice, supply, 80)
    pair = draw_pair(dice, words)
    path = walk(words, pair, "queue")
    return _case(words, pair) if len(path) >= 5 and path != sorted(path) else None


def _ties(dice: Dice, supply: Supply) -> CaseFiles | None:
    words = dense_words(dice, supply) if dice.between(0, 1) else real_words(dice, supply, 90)
    pair = draw_pair(dice, words)
    has_ties = walk(words, pair, "queue") != walk(words[::-1], pair, "queue")
    return _case(words, pair) if has_ties and fools_a_stack(words, pair) else None


def _detour(dice: Dice, supply: Supply) -> CaseFiles | None:
    """Every shortest ladder spoils a letter that matches the goal, and greed goes astray."""
    words = dense_words(dice, supply)
    start, goal = pair = draw_pair(dice, words)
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


def _lure(backward: bool, dice: Dice, supply: Supply) -> CaseFiles | None:
    """Always going on from the word most like the far end gives a longer ladder."""
    words = dense_words(dice, supply)
    start, goal = pair = draw_pair(dice, words)
    shortest = len(walk(words, pair, "queue"))
    if all(greedy_length(scan, pair) > shortest for scan in (words, words[::-1])):
        return _case(words, (goal, start) if backward else pair)
    return None


def _familiar(pair: Pair, dice: Dice, supply: Supply) -> CaseFiles:
    """A well-known pair on another list, so that a remembered answer is wrong."""
    word, goal = pair
    words = [word]
    for at in dice.shuffled(range(WORD_LENGTH)):
        words.append(word := word[:at] + goal[at] + word[at + 1 :])
    return _case(dice.shuffled(dict.fromkeys(words)), pair)


def _broken_chain(gap: int, dice: Dice, supply: Supply) -> CaseFiles:
    chain = draw_chain(dice, 7)
    return _case(dice.shuffled(chain[:gap] + chain[gap + 1 :]), (chain[0], chain[-1]))


def _islands(dice: Dice, supply: Supply) -> CaseFiles | None:
    ours, theirs = real_words(dice, supply, 40), real_words(dice, supply, 40)
    words, pair = dice.shuffled(dict.fromkeys(ours + theirs)), (ours[0], theirs[0])
    return None if walk(words, pair, "queue") else _case(words, pair)


def _unlisted(kept: slice, length: int, dice: Dice, supply: Supply) -> CaseFiles:
    chain = draw_chain(dice, length)
    return _case(dice.shuffled([*chain[kept], *draw_chain(dice, 2)]), (chain[0], chain[-1]))


def _same(place: int, dice: Dice, supply: Supply) -> CaseFiles:
    """The same word twice: with neighbours, alone in the list, or unlisted."""
    words = [*draw_chain(dice, 3), *draw_chain(dice, 1), *draw_chain(dice, 1)]
    return _case(words[:-1], (words[place], words[place]))


def _there_and_back(dice: Dice, supply: Supply) -> CaseFiles:
    chain = draw_chain(dice, 8)
    there, back, lost = (
        (chain[0], chain[-1]),
        (chain[-1], chain[0]),
        (chain[0], draw_chain(dice, 1)[0]),
    )
    inner = (chain[3], chain[5]), (chain[4], chain[4]), (chain[5], chain[1])
    return _case(chain_list(dice, chain), there, there, back, lost, there, *inner)


def _passing_visitor(dice: Dice, supply: Supply) -> CaseFiles:
    """An unlisted end that would bridge a gap if its node stayed."""
    chain = draw_chain(dice, 7)
    first, bridge, last = chain[0], chain[3], chain[-1]
    pairs = [(first, bridge), (first, last), (bridge, last), (last, first), (first, bridge)]
    return _case(dice.shuffled(chain[:3] + chain[4:]), *pairs)


def _mixed(dice: Dice, supply: Supply) -> CaseFiles:
    words = dense_words(dice, supply)
    return _case(words[:-8], *(draw_pair(dice, words) for _ in range(25)))


def _finds(dice: Dice, supply: Supply) -> CaseFiles | None:
    """A new object for each find, so that this group does not depend on later milestones."""
    chain = draw_chain(dice, 9)
    words = dice.shuffled(chain[:4] + chain[5:]) + real_words(dice, supply, 12)
    pairs = [(chain[a], chain[b]) for a, b in ((0, 1), (0, 3), (8, 5), (3, 5), (0, 8))]
    pairs += [pair for pair in (draw_pair(dice, words[8:]) for _ in range(5)) if pair[0] != pair[1]]
    script = (f"new l{n}\nload words\nfind {a} {b}" for n, (a, b) in enumerate(pairs))
    return {".in": as_lines(script), ".words": as_lines(words)}


def _one_apart(dice: Dice, supply: Supply) -> CaseFiles:
    """Pairs that differ at each position and at each two, and others that only look close."""
    places = range(WORD_LENGTH)
    pairs = []
    for changed in (*itertools.combinations(places, 1), *itertools.combinations(places, 2)):
        letters = dice.sample(ascii_lowercase, 2 * WORD_LENGTH)
        other = (letters[at + WORD_LENGTH * (at in changed)] for at in places)
        pairs.append(("".join(letters[:WORD_LENGTH]), "".join(other)))
    for alike in ("01234 10234", "01234 12345", "00111 01111", "00000 00100", "01100 00011"):
        letters = dice.sample(ascii_lowercase, 6)
        first, second = ("".join(letters[int(n)] for n in word) for word in alike.split())
        pairs.append((first, second))
    script = (f"new l{n}\nload words\nfind {a} {b}" for n, (a, b) in enumerate(pairs))
    return {".in": as_lines(script), ".words": as_lines(dice.shuffled(itertools.chain(*pairs)))}


def _wide(dice: Dice, supply: Supply) -> CaseFiles | None:
    """Two long tails, on opposite corners of a block that a search from either must exhaust."""
    letters = dice.sample("bcdfghjklmnpqrvwxz", 4)
    words = dict.fromkeys(map("".join, itertools.product(letters, repeat=WORD_LENGTH)))
    others = [letter for letter in ascii_lowercase if letter not in letters]
    ends = []
    for corner in letters[:2]:
        # The first step stays beside the corner's column; the rest touch only the one before.
        words[end := dice.pick(others) + corner * (WORD_LENGTH - 1)] = None
        for at in range(1, TAIL):
            place = at % WORD_LENGTH
            steps = (end[:place] + new + end[place + 1 :] for new in dice.shuffled(others))
            end = next(w for w in steps if w not in words and words.keys() & changes(w) == {end})
            words[end] = None
        ends.append(end)
    near = LadderGraph(words).neighbours
    for start, goal in (ends, ends[::-1]):
        steps_to = distances(start, near)
        if sum(n < steps_to[goal] - 1 for n in steps_to.values()) <= WIDE_SEARCH:
            return None
    return _case(dice.shuffled(words), (ends[0], ends[1]))


def _reloaded(dice: Dice, supply: Supply) -> CaseFiles:
    """Each list joins the ends of one chain only, so anything kept from the other shows."""
    one, two = draw_chain(dice, 5), draw_chain(dice, 5)
    both = f"find {one[0]} {one[-1]}; print; find {two[0]} {two[-1]}; print"
    script = (
        f"load words; load words2; {both}; load words; {both}; load words2; {both}; "
        f"new a; load words; new b; load words2; use a; {both}; use b; {both}; print"
    )
    return {
        ".in": as_lines(script.split("; ")),
        ".words": as_lines(dice.shuffled(one + two[:2] + two[3:])),
        ".words2": as_lines(dice.shuffled(one[:2] + one[3:] + two)),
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


def _methods(script: str, dice: Dice, supply: Supply) -> CaseFiles:
    chain = draw_chain(dice, 6)
    words = [*chain[:4], chain[5]]
    return {
        ".in": as_lines(script.format(*words).split("; ")),
        ".words": as_lines(dice.shuffled(words)),
        ".words2": as_lines(words[:2] + words[3:]),
    }


def _on_knuth(connected: bool, dice: Dice, supply: Supply) -> CaseFiles | None:
    graph = supply.knuth
    start = dice.pick(list(graph.words))
    near = distances(start, graph.neighbours)
    goal = dice.pick(list(near)[:MOST_SCANS] if connected else list(graph.words))
    steps = near.get(goal, len(graph.words))
    if steps < 4 or connected != (goal in near) or len(near) < 3:
        return None
    for side in (near, distances(goal, graph.neighbours)):
        if sum(distance <= steps for distance in side.values()) > MOST_SCANS:
            return None
    return {".in": queries_text([(start, goal)])}


def _detours(dice: Dice, supply: Supply) -> CaseFiles | None:
    words = dense_words(dice, supply) + supply.made_up(dice, "az", [WORD_LENGTH], 20)
    words = list(dict.fromkeys(words))
    drawn = dict.fromkeys(draw_pair(dice, words) for _ in range(60))
    direct = [p for p in drawn if len(walk(words, p, "queue")) == differences(p) + 1]
    pairs = [pair for pair in direct if fools_a_stack(words, pair)]
    return _case(words, *pairs[:DETOURS]) if len(pairs) >= DETOURS else None


def _many_on_knuth(dice: Dice, supply: Supply) -> CaseFiles:
    words = list(supply.knuth.words)
    pairs: list[Pair] = []

    def by_position(word: str) -> list[str]:  # the order of the reference's FastLadder
        return sorted(
            supply.knuth.neighbours(word), key=lambda other: first_difference(word, other)
        )

    while len(pairs) < FAST_QUERIES:
        pair = draw_pair(dice, words)
        ladders = (shortest_path(*pair, near) for near in (supply.knuth.neighbours, by_position))
        if all(supply.blocked.isdisjoint(ladder or pair) for ladder in ladders):
            pairs.append(pair)
    return {".in": queries_text(pairs)}


def _many_words(dice: Dice, supply: Supply) -> CaseFiles:
    """So many words that no way of comparing all pairs comes near the limit."""
    letters = dice.sample(ascii_lowercase, 14)
    words = supply.made_up(dice, letters, [WORD_LENGTH], 2 * FAST_WORDS)[:FAST_WORDS]
    return _case(words, *(draw_pair(dice, words) for _ in range(6)))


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
