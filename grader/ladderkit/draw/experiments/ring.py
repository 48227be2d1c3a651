"""Models a circular queue that is open to view, and counts its work."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ladderkit.words.trace import Step

Growth = Callable[[int], int]


def doubled(capacity: int) -> int:
    """Return twice the capacity, which is the usual way to grow."""
    return 2 * capacity


@dataclass
class Ring:
    """A circular queue of words, with its array on view.

    An empty string is a slot that has never been used. Removing an item clears nothing.
    """

    slots: list[str]
    front: int = 0
    length: int = 0

    @property
    def full(self) -> bool:
        return self.length == len(self.slots)

    @property
    def back(self) -> int:
        """Return the slot that the next item goes in."""
        return (self.front + self.length) % len(self.slots)

    @property
    def wrapped(self) -> bool:
        """Say whether the items run past the end of the array and on from its beginning."""
        return self.front + self.length > len(self.slots)

    def live(self) -> list[int]:
        """Return the numbers of the slots that hold the queue, front first."""
        return [(self.front + place) % len(self.slots) for place in range(self.length)]

    def items(self) -> list[str]:
        """Return the queue's items, front first."""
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
        """Return the queue in a larger array. Without `unwrap`, slots keep their numbers: a bug."""
        spare = [""] * (capacity - len(self.slots))
        if unwrap:
            return Ring(self.items() + spare, 0, self.length)
        return replace(self, slots=self.slots + spare)

    def copied(self, shared: bool = False) -> "Ring":
        """Return a second queue. With `shared`, it uses the first one's array: a bug."""
        return replace(self, slots=self.slots if shared else list(self.slots))


@dataclass
class Costs:
    """The work that a run of adds and removes took, and the queue's size along the way."""

    writes: list[int] = field(default_factory=list)  # for each add, with any copying
    lengths: list[int] = field(default_factory=list)  # after each operation
    capacities: list[int] = field(default_factory=list)  # after each operation
    growths: int = 0
    wrapped_growths: int = 0  # the growths that came while the queue was wrapped
    shifts: int = 0  # the items that removes would move, if the front had to stay at slot 0


def account(steps: Iterable[Step], capacity: int, growth: Growth = doubled) -> Costs:
    """Put a search's steps through a ring, and return what they cost."""
    ring, costs = Ring([""] * capacity), Costs()
    for step in steps:
        if step.action == "take":
            ring.drop()
            costs.shifts += ring.length
        else:
            costs.writes.append(1 + (ring.length if ring.full else 0))
            if ring.full:
                costs.growths += 1
                if ring.wrapped:
                    costs.wrapped_growths += 1
                ring = ring.grown(growth(len(ring.slots)))
            ring.put(step.word)
        costs.lengths.append(ring.length)
        costs.capacities.append(len(ring.slots))
    return costs


def writes_per_add(adds: int, growth: Growth = doubled, capacity: int = 1) -> list[int]:
    """Return how many slots each of a run of adds writes, with no removes."""
    return account([Step("add", "item", "item")] * adds, capacity, growth).writes
