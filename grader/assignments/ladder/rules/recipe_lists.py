"""Make word lists for the recipes, and try wrong searches on them. Never goes to students."""

import operator
from collections.abc import Sequence
from string import ascii_lowercase

from ladderkit.rules import (
    LadderGraph,
    Order,
    StableRandom,
    WordLists,
    changes,
    distances,
    trace_search,
)

from .transcript import WORD_LENGTH

Pair = tuple[str, str]


def random_chain(rng: StableRandom, length: int) -> list[str]:
    """Return made-up words, each one letter from those beside it in the chain and no other."""
    chain = [rng.word(ascii_lowercase, WORD_LENGTH)]
    positions = rng.shuffled(range(WORD_LENGTH))
    while len(chain) < length:
        at = positions[len(chain) % WORD_LENGTH]
        word = chain[-1][:at] + rng.pick(ascii_lowercase) + chain[-1][at + 1 :]
        if word not in chain and set(chain[:-1]).isdisjoint(changes(word)):
            chain.append(word)
    return chain


def chain_list(rng: StableRandom, chain: list[str]) -> list[str]:
    """Return a chain's words shuffled, so that its ladder needs the first and the last listed."""
    first, last, *others = rng.shuffled(chain[1:-1])
    return [first, *rng.shuffled([*others, chain[0], chain[-1]]), last]


def real_words(rng: StableRandom, lists: WordLists, count: int) -> list[str]:
    """Return `count` common words, all joined to each other by ladders."""
    while True:
        near = distances(rng.pick(list(lists.common.words)), lists.common.neighbours)
        if len(near) >= count:
            return rng.shuffled(list(near)[:count])


def dense_words(rng: StableRandom, lists: WordLists) -> list[str]:
    """Return made-up words of only three different letters, so that many are neighbours."""
    return lists.made_up(rng, ["a", "z", rng.pick("bcdefgh")], [WORD_LENGTH], 70)


def random_pair(rng: StableRandom, words: Sequence[str]) -> Pair:
    """Return two of the words, which may be the same one twice."""
    return rng.pick(words), rng.pick(words)


def differences(pair: Pair) -> int:
    """Count the places at which the two words differ."""
    return sum(map(operator.ne, *pair))


def walk(words: Sequence[str], pair: Pair, order: Order) -> list[str]:
    """Return the ladder that a search in this order finds, or an empty list."""
    return trace_search(*pair, LadderGraph(words).neighbours, order).path() or []


def fools_a_stack(words: Sequence[str], pair: Pair) -> bool:
    """Say whether a stack's ladder is longer than a queue's, in any scan order and direction."""
    ways = [(scan, ends) for scan in (words, words[::-1]) for ends in (pair, (pair[1], pair[0]))]
    shortest = len(walk(words, pair, "queue"))
    orders: tuple[Order, ...] = ("stack", "dfs")
    return all(len(walk(scan, ends, order)) > shortest for scan, ends in ways for order in orders)


def greedy_length(words: Sequence[str], pair: Pair) -> int:
    """Return the number of words in a best-first search's ladder, or 0 if it finds none."""
    start, goal = pair
    graph, lengths, waiting = LadderGraph(words), {start: 1}, [start]
    while waiting and goal not in lengths:
        word = min(waiting, key=lambda other: differences((other, goal)))
        waiting.remove(word)
        new = [other for other in graph.neighbours(word) if other not in lengths]
        lengths |= dict.fromkeys(new, lengths[word] + 1)
        waiting += new
    return lengths.get(goal, 0)
