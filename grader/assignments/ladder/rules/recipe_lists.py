"""Word lists for the recipes, and how wrong searches fare on them. Never goes to students."""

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
    """Made-up words in which each is one letter from the next, and from no other."""
    chain = [rng.word(ascii_lowercase, WORD_LENGTH)]
    positions = rng.shuffled(range(WORD_LENGTH))
    while len(chain) < length:
        at = positions[len(chain) % WORD_LENGTH]
        word = chain[-1][:at] + rng.pick(ascii_lowercase) + chain[-1][at + 1 :]
        if word not in chain and set(chain[:-1]).isdisjoint(changes(word)):
            chain.append(word)
    return chain


def chain_list(rng: StableRandom, chain: list[str]) -> list[str]:
    """A chain in an order that makes the first and the last listed word necessary."""
    first, last, *others = rng.shuffled(chain[1:-1])
    return [first, *rng.shuffled([*others, chain[0], chain[-1]]), last]


def real_words(rng: StableRandom, lists: WordLists, count: int) -> list[str]:
    """Common words that ladders join."""
    while True:
        near = distances(rng.pick(list(lists.common.words)), lists.common.neighbours)
        if len(near) >= count:
            return rng.shuffled(list(near)[:count])


def dense_words(rng: StableRandom, lists: WordLists) -> list[str]:
    return lists.made_up(rng, ["a", "z", rng.pick("bcdefgh")], [WORD_LENGTH], 70)


def random_pair(rng: StableRandom, words: Sequence[str]) -> Pair:
    return rng.pick(words), rng.pick(words)


def differences(pair: Pair) -> int:
    return sum(map(operator.ne, *pair))


def walk(words: Sequence[str], pair: Pair, order: Order) -> list[str]:
    return trace_search(*pair, LadderGraph(words).neighbours, order).path() or []


def fools_a_stack(words: Sequence[str], pair: Pair) -> bool:
    """Is a stack's ladder longer than a queue's, in either scan order and direction?"""
    ways = [(scan, ends) for scan in (words, words[::-1]) for ends in (pair, (pair[1], pair[0]))]
    shortest = len(walk(words, pair, "queue"))
    orders: tuple[Order, ...] = ("stack", "dfs")
    return all(len(walk(scan, ends, order)) > shortest for scan, ends in ways for order in orders)


def greedy_length(words: Sequence[str], pair: Pair) -> int:
    """The words in a best-first search's ladder, or 0 if it finds none."""
    start, goal = pair
    graph, lengths, waiting = LadderGraph(words), {start: 1}, [start]
    while waiting and goal not in lengths:
        waiting.remove(word := min(waiting, key=lambda other: differences((other, goal))))
        new = [other for other in graph.neighbours(word) if other not in lengths]
        lengths |= dict.fromkeys(new, lengths[word] + 1)
        waiting += new
    return lengths.get(goal, 0)
