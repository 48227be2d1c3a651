"""Which sets of fingerprints are closer than the rest of a class would lead one to expect."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

FEWEST_SHARED = 60  # a quarter of a short program; one helper that anyone might write has fewer
PLAINLY_ONE = 0.8  # of the smaller program's fingerprints
CLOSE = 0.4  # of the way from what is usual for the two, to being the same
USUAL_RANK = 0.8
USUAL_GUESS = 0.3  # stands in for the classmates that a small class lacks
FEWEST_OTHERS, MOST_OTHERS = 4, 24
# These keep the work for each program fixed, so the time grows only as the class does.
RAREST, HOLDERS, CANDIDATES = 60, 30, 6

Fingerprints = frozenset[int]


class Groups:
    """Numbers that have been joined, directly or through others."""

    def __init__(self) -> None:
        self._above: dict[int, int] = {}

    def of(self, member: int) -> int:
        while (above := self._above.get(member, member)) != member:
            self._above[member], member = self._above.get(above, above), above
        return member

    def join(self, one: int, other: int) -> bool:
        """False if they were together already."""
        low, high = sorted((self.of(one), self.of(other)))
        self._above[high] = low
        return low != high


def share(one: Fingerprints, other: Fingerprints) -> float:
    shared = len(one & other)
    return shared / min(len(one), len(other)) if shared >= FEWEST_SHARED else 0


def close_pairs(programs: Sequence[Fingerprints]) -> list[tuple[float, int, int]]:
    """Each pair's closeness and its two places in `programs`, the closest first."""
    pairs = {pair for pair in _candidates(programs) if share(*(programs[n] for n in pair))}
    # Near copies count as one program, or a ring would pass for the assignment's natural shape.
    rings = Groups()
    for a, b in pairs:
        if share(programs[a], programs[b]) >= PLAINLY_ONE:
            rings.join(a, b)
    by_ring: dict[int, set[int]] = defaultdict(set)
    for number, prints in enumerate(programs):
        by_ring[rings.of(number)] |= prints
    spread = Counter(value for prints in by_ring.values() for value in prints)
    rarity = {value: math.log((len(by_ring) + 2) / max(n, 2)) for value, n in spread.items()}
    sizes = [sum(map(rarity.__getitem__, prints)) for prints in programs]

    def likeness(a: int, b: int) -> float:
        return sum(map(rarity.__getitem__, programs[a] & programs[b])) / min(sizes[a], sizes[b])

    others = [ring for ring in by_ring if len(programs[ring]) >= FEWEST_SHARED]
    others = others[:: math.ceil(len(others) / MOST_OTHERS) or 1]
    involved = {number for pair in pairs for number in pair}
    to_others = {a: [(likeness(a, ring), ring) for ring in others] for a in involved}

    def usual(a: int, apart_from: tuple[int, int]) -> float:
        found = [value for value, ring in to_others[a] if ring not in apart_from]
        found += [USUAL_GUESS] * (FEWEST_OTHERS - len(found))
        return min(sorted(found)[int(USUAL_RANK * (len(found) - 1))], PLAINLY_ONE)

    scored = []
    for a, b in pairs:
        floor = sum(usual(each, (rings.of(a), rings.of(b))) for each in (a, b)) / 2
        scored.append((round((likeness(a, b) - floor) / (1 - floor), 6), a, b))
    return sorted((pair for pair in scored if pair[0] >= CLOSE), key=lambda p: (-p[0], p[1:]))


def _candidates(programs: Sequence[Fingerprints]) -> Iterator[tuple[int, int]]:
    """For each program, the few that have most of its rarest fingerprints."""
    holders = defaultdict(list)
    for number, prints in enumerate(programs):
        for value in prints:
            holders[value].append(number)
    for number, prints in enumerate(programs):
        held = sorted((len(holders[value]), value) for value in prints if holders[value][1:2])
        # The second half is spread over the rest, in case the rarest are all one other's.
        chosen = held[:RAREST] + held[RAREST :: len(held) // RAREST + 1]
        counts = Counter(o for _, value in chosen for o in holders[value][:HOLDERS] if o != number)
        yield from ((min(number, o), max(number, o)) for o, _ in counts.most_common(CANDIDATES))
