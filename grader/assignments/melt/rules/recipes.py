"""Recipes for the hidden cases. This file never goes to students.

A recipe that returns None is tried again. Any change in the order or number of its random draws
changes the case that a seed gives.
"""

import functools
import operator
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase

from ladderkit.rules import (
    CaseFiles,
    MeltGraph,
    Neighbours,
    Order,
    Puzzle,
    Recipe,
    StableRandom,
    WordLists,
    distances,
    edits,
    numbered,
    trace_search,
)

from .recipe_scripts import SCRIPT_RECIPES

LONGEST_WORD = 300
MOST_WORDS = 20_000
WIDE_SEARCH = 2100  # words that the large search reaches


def _case(rng: StableRandom, words: Sequence[str], start: str, goal: str) -> CaseFiles:
    """Return the files of a puzzle, with its words shuffled and none listed twice."""
    return {".in": Puzzle(rng.shuffled(dict.fromkeys(words)), start, goal).text()}


def _dense(rng: StableRandom, lists: WordLists, lengths: Sequence[int], count: int) -> Puzzle:
    """Draw a puzzle of words made of only four different letters, so that many are neighbours."""
    words = lists.made_up(rng, ["a", "z", *rng.sample("bcdefgh", 2)], lengths, count)
    return Puzzle(words, rng.pick(words), rng.pick(words))


def _walk(puzzle: Puzzle, neighbours: Neighbours, order: Order = "queue") -> list[str]:
    """Return the path that a search in this order finds, or an empty list."""
    return trace_search(puzzle.start, puzzle.goal, neighbours, order).path() or []


def _ties(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a puzzle in which each likely wrong way of breaking ties gives another path."""
    puzzle = _dense(rng, lists, [2, 3, 3, 4, 4], 50)
    near = MeltGraph(puzzle.words).neighbours
    right = _walk(puzzle, near)
    if len(right) < 4 or right == sorted(right):
        return None
    others = (
        _walk(puzzle, lambda word: near(word)[::-1]),
        _walk(puzzle, lambda word: sorted(near(word))),
        _walk(puzzle, lambda word: sorted(near(word), key=puzzle.words.index)),
        _walk(Puzzle(puzzle.words, puzzle.goal, puzzle.start), near)[::-1],
        _walk(puzzle, near, "stack"),
    )
    return None if right in others else {".in": puzzle.text()}


def _detour(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a puzzle whose right path spoils a letter that matches the goal.

    A stack and a greedy depth-first search must both find longer paths, too.
    """
    puzzle = _dense(rng, lists, [3], 26)
    near = MeltGraph(puzzle.words).neighbours

    def away(word: str) -> int:
        return sum(map(operator.ne, word, puzzle.goal))

    right = _walk(puzzle, near)
    never_spoiling = _walk(puzzle, lambda word: [w for w in near(word) if away(w) <= away(word)])
    greedy = _walk(puzzle, lambda word: sorted(near(word), key=away), "dfs")
    is_longer = min(len(greedy), len(_walk(puzzle, near, "stack"))) > len(right)
    return {".in": puzzle.text()} if is_longer and len(never_spoiling) != len(right) else None


def _edit(kind: str, end: str, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a puzzle whose only path is one edit of this kind, at this end of the word."""
    old, new, *middle = rng.sample(ascii_lowercase, 5)
    stem = "".join(middle)
    start, goal = {"change": (old, new), "insert": ("", new), "delete": (old, "")}[kind]
    if end == "first":
        start, goal = start + stem, goal + stem
    else:
        start, goal = stem + start, stem + goal
    return _case(rng, [start, goal, stem[::-1] * 2], start, goal)


def _letters(template: str, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a puzzle of the template's words, from its first word to its last.

    In the template, 1, 2 and 3 stand for drawn letters.
    """
    drawn = str.maketrans("123", "".join(rng.sample(ascii_lowercase[1:-1], 3)))
    words = template.translate(drawn).split()
    return _case(rng, words, words[0], words[-1])


def _unended(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a puzzle that has no newline after its last line."""
    return {".in": _letters("12 32 323 3231", rng, lists)[".in"].rstrip()}


def _unsolvable(count: int, rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a puzzle with no path, whose start reaches at least half of `count` words."""
    puzzle = _dense(rng, lists, [2, 3, 3, 4], count)
    reached = distances(puzzle.start, MeltGraph(puzzle.words).neighbours)
    if len(reached) < count // 2:
        return None
    return _case(rng, [*puzzle.words, "xxxxxx", "xxxxxy"], puzzle.start, "xxxxxx")


def _winding(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a puzzle whose path has 60 words and no short cuts."""
    path = [rng.word(ascii_lowercase, 6)]
    while len(path) < 60:
        word = rng.pick(edits(path[-1]))
        if len(word) <= 9 and word not in path and set(path[:-1]).isdisjoint(edits(word)):
            path.append(word)
    return _case(rng, path, path[0], path[-1])


def _long_words(rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Draw a puzzle whose words are as long as is allowed, or one letter shorter."""
    stem = rng.word(ascii_lowercase[1:-1], LONGEST_WORD - 1)
    path = [stem + "a", stem + "z", stem[1:] + "z", "a" + stem[1:] + "z"]
    return _case(rng, path, path[0], path[-1])


def _english(count: int, rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a puzzle of the `count` English words nearest to the start, ending at the last."""
    graph = lists.short_english
    near = list(distances(rng.pick(sorted(graph.words)), graph.neighbours))
    return _case(rng, near[:count], near[0], near[count - 1]) if len(near) >= count else None


def _wide(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a puzzle whose goal is the last of thousands of words to be reached."""
    words = lists.made_up(rng, ascii_lowercase, [3], 2 * WIDE_SEARCH)[:WIDE_SEARCH]
    farthest = list(distances(words[0], MeltGraph(words).neighbours))[-1]
    return _case(rng, words, words[0], farthest)


def _long_list(rng: StableRandom, lists: WordLists) -> CaseFiles | None:
    """Draw a puzzle with as many words as is allowed, of which the start reaches only a few."""
    words = rng.sample(lists.english, MOST_WORDS)
    listed = set(words)
    measured: set[str] = set()  # words whose island's size is already known
    beside = _unordered_neighbours(lists)
    for start in words:
        if len(start) >= 6 and start not in measured:
            island = distances(start, lambda word: [w for w in beside[word] if w in listed])
            measured.update(island)
            if 40 <= len(island) < 150:
                farthest = list(distances(start, MeltGraph(words).neighbours))[-1]
                return {".in": Puzzle(words, start, farthest).text()}
    return None


@functools.lru_cache(maxsize=1)
def _unordered_neighbours(lists: WordLists) -> dict[str, list[str]]:
    """Return the neighbours of every English word, in no particular order.

    They are found once for the whole list, because `_long_list` tries many samples of it before one
    has an island of the right size.
    """
    beside: dict[str, list[str]] = {word: [] for word in lists.english}
    alike: dict[str, list[str]] = defaultdict(list)  # the words so far that fit a pattern like c_t
    for word in beside:
        for at in range(len(word)):
            head, tail = word[:at], word[at + 1 :]
            changed = alike[f"{head}_{tail}"]
            shorter = [head + tail] if head + tail in beside else []
            for other in changed + shorter:
                beside[word].append(other)
                beside[other].append(word)
            changed.append(word)
    return beside


_with = functools.partial
RECIPES: dict[str, Recipe] = {
    **SCRIPT_RECIPES,
    **numbered("puzzles/ties", 6, _ties),
    **numbered("puzzles/detour", 3, _detour),
    **{
        f"puzzles/{kind}-{end}": _with(_edit, kind, end)
        for kind in ("change", "insert", "delete")
        for end in ("first", "last")
    },
    "puzzles/a-and-z-01": _with(_letters, "z1 z2 a2 az zz zza azza"),
    "puzzles/a-and-z-02": _with(_letters, "1a 1az z1az z1a z1aa z1aaz z1azz"),
    "puzzles/same-alone": _with(_letters, "123"),
    "puzzles/same-listed": _with(_letters, "12 13 123 12"),
    "puzzles/none-apart": _with(_letters, "11 23"),
    "puzzles/none-swapped": _with(_letters, "123 213"),
    "puzzles/familiar": _with(_letters, "but bat bar barn yarn yut yurt yurn yearn"),
    "puzzles/last-line": _unended,
    **numbered("puzzles/none", 2, _with(_unsolvable, 40)),
    **numbered("puzzles/english", 2, _with(_english, 90)),
    "puzzles/winding": _winding,
    "puzzles/long-words": _long_words,
    "puzzles/large-list": _long_list,
    "puzzles/large-search": _wide,
    **numbered("driver/unsolvable", 2, _with(_unsolvable, 30)),
}
