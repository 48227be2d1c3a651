"""A model of a circular queue, open to view, that counts its own work."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ladderkit.words.trace import Step

Growth = Callable[[int], int]


def doubled(capacity: int) -> int:
    return 2 * capacity


@dataclass
class Ring:
    """An empty string is a slot that has never been used. Removing clears nothing."""

    slots: list[str]
    front: int = 0
    length: int = 0

    @property
    def full(self) -> bool:
        return self.length == len(self.slots)

    @property
    def back(self) -> int:
        """The slot that the next item goes in."""
        return (self.front + self.length) % len(self.slots)

    @property
    def wrapped(self) -> bool:
        return self.front + self.length > len(self.slots)

    def live(self) -> list[int]:
        """The slots that hold the queue, front first."""
        return [(self.front + place) % len(self.slots) for place in range(self.length)]

    def items(self) -> list[str]:
        return [self.slots[slot] for slot in self.live()]

    def put(self, item: str) -> None:
        """Add an item to a queue that has room for it."""
        self.slots[self.back] = item
        self.length += 1

    def drop(self) -> None:
        """Remove the front item of a queue that has one."""
        self.front = (self.front + 1) % len(self.slots)
        self.length -= 1

    def grown(self, capacity: int, unwrap: bool = True) -> "Ring":
        """The queue in a larger array. Without `unwrap`, slots keep their numbers: a bug."""
        spare = [""] * (capacity - len(self.slots))
        if unwrap:
            return Ring(self.items() + spare, 0, self.length)
        return replace(self, slots=self.slots + spare)

    def copied(self, shared: bool = False) -> "Ring":
        """A second queue. With `shared`, it uses the first one's array: a bug."""
        return replace(self, slots=self.slots if shared else list(self.slots))


@dataclass
class Costs:
    """What a run of operations cost."""

    writes: list[int] = field(default_factory=list)  # for each add, with any copying
    lengths: list[int] = field(default_factory=list)  # after each operation
    capacities: list[int] = field(default_factory=list)
    growths: int = 0
    wrapped_growths: int = 0


def account(steps: Iterable[Step], capacity: int, growth: Growth = doubled) -> Costs:
    """Put a search's steps through a ring."""
    ring, costs = Ring([""] * capacity), Costs()
    for step in steps:
        if step.action == "take":
            ring.drop()
        else:
            costs.writes.append(1 + (ring.length if ring.full else 0))
            if ring.full:
                costs.growths += 1
                costs.wrapped_growths += ring.wrapped
                ring = ring.grown(growth(len(ring.slots)))
            ring.put(step.word)
        costs.lengths.append(ring.length)
        costs.capacities.append(len(ring.slots))
    return costs


def writes_per_add(adds: int, growth: Growth = doubled, capacity: int = 1) -> list[int]:
    """The slots written by each of a run of adds, with no removes."""
    return account([Step("add", "item", "item")] * adds, capacity, growth).writes
