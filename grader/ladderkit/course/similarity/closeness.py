"""Find the sets of fingerprints that are closer than the rest of a class would suggest."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

FEWEST_SHARED = 60  # a quarter of a short program; one helper that anyone might write has fewer
PLAINLY_ONE = 0.8  # of the smaller program's fingerprints
CLOSE = 0.4  # of the way from what is usual for the two, to being the same
USUAL_RANK = 0.8  # the quantile, of a program's likeness to others, that counts as usual for it
USUAL_GUESS = 0.3  # stands in for the classmates that a small class lacks
FEWEST_OTHERS, MOST_OTHERS = 4, 24
# These keep the work for each program fixed, so the time grows only as the class does.
RAREST, HOLDERS, CANDIDATES = 60, 30, 6

Fingerprints = frozenset[int]


class DisjointSets:
    """Groups of numbers that can be merged (union-find). Each number begins in one of its own."""

    def __init__(self) -> None:
        self._above: dict[int, int] = {}

    def of(self, member: int) -> int:
        """Return the number that stands for a member's group, which is its lowest."""
        while (above := self._above.get(member, member)) != member:
            self._above[member] = self._above.get(above, above)  # shortens the next walk
            member = above
        return member

    def join(self, one: int, other: int) -> bool:
        """Merge the groups of two numbers, and say whether they were apart until now."""
        low, high = sorted((self.of(one), self.of(other)))
        self._above[high] = low
        return low != high


def share(one: Fingerprints, other: Fingerprints) -> float:
    """Return the fraction of the smaller set that is shared, or 0 if too few fingerprints are."""
    shared = len(one & other)
    return shared / min(len(one), len(other)) if shared >= FEWEST_SHARED else 0


def close_pairs(programs: Sequence[Fingerprints]) -> list[tuple[float, int, int]]:
    """Return each close pair as its closeness and its two places in `programs`, closest first.

    Closeness is 0 for two programs that are only as alike as each usually is to the rest of the
    class, and 1 if one holds all of the other. Rare fingerprints count for more than common ones.
    """
    pairs = {(a, b) for a, b in _candidates(programs) if share(programs[a], programs[b])}
    # A ring of near copies counts as one program, or what they share would seem to be common code.
    rings = DisjointSets()
    for a, b in pairs:
        if share(programs[a], programs[b]) >= PLAINLY_ONE:
            rings.join(a, b)
    by_ring: dict[int, set[int]] = defaultdict(set)
    for number, prints in enumerate(programs):
        by_ring[rings.of(number)] |= prints
    rarity = _rarities(by_ring.values())
    sizes = [sum(map(rarity.__getitem__, prints)) for prints in programs]

    def likeness(a: int, b: int) -> float:
        """Return the shared fraction of the smaller program, with prints weighted by rarity."""
        return sum(map(rarity.__getitem__, programs[a] & programs[b])) / min(sizes[a], sizes[b])

    others = [ring for ring in by_ring if len(programs[ring]) >= FEWEST_SHARED]
    stride = max(math.ceil(len(others) / MOST_OTHERS), 1)
    others = others[::stride]
    involved = {number for pair in pairs for number in pair}
    to_others = {a: [(likeness(a, ring), ring) for ring in others] for a in involved}

    def usual(a: int, apart_from: tuple[int, int]) -> float:
        """Return how alike a program usually is to those outside the two given rings."""
        found = [value for value, ring in to_others[a] if ring not in apart_from]
        found += [USUAL_GUESS] * (FEWEST_OTHERS - len(found))
        return min(sorted(found)[int(USUAL_RANK * (len(found) - 1))], PLAINLY_ONE)

    close = []
    for a, b in sorted(pairs):
        their_rings = rings.of(a), rings.of(b)
        floor = (usual(a, their_rings) + usual(b, their_rings)) / 2
        closeness = round((likeness(a, b) - floor) / (1 - floor), 6)
        if closeness >= CLOSE:
            close.append((closeness, a, b))
    return sorted(close, key=lambda pair: -pair[0])


def _rarities(programs: Collection[set[int]]) -> dict[int, float]:
    """Return each fingerprint's weight, which is greater the fewer programs have it."""
    holders = Counter(value for prints in programs for value in prints)
    return {value: math.log((len(programs) + 2) / max(n, 2)) for value, n in holders.items()}


def _candidates(programs: Sequence[Fingerprints]) -> Iterator[tuple[int, int]]:
    """Yield pairs worth comparing: each program with the few that share most of its rare prints."""
    holders = defaultdict(list)
    for number, prints in enumerate(programs):
        for value in prints:
            holders[value].append(number)
    for number, prints in enumerate(programs):
        held = sorted((len(holders[value]), value) for value in prints if len(holders[value]) > 1)
        # Take a sample of the rest too, in case the rarest are all shared with just one program.
        chosen = held[:RAREST] + held[RAREST :: len(held) // RAREST + 1]
        counts = Counter(o for _, value in chosen for o in holders[value][:HOLDERS] if o != number)
        yield from ((min(number, o), max(number, o)) for o, _ in counts.most_common(CANDIDATES))
