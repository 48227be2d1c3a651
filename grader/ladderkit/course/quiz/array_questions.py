"""Draw and word a practice sheet's questions about a circular queue."""

from collections.abc import Iterator
from string import ascii_lowercase

from ladderkit.course.quiz.questions import QuizQuestion
from ladderkit.draw.experiments.ring import Ring, doubled
from ladderkit.stable_random import StableRandom

CAPACITIES = (4, 5, 6)
CALLS = (3, 5)  # the fewest and the most in one question
_WRITE = "Write the array and the front."


def ask_about_an_array(rng: StableRandom) -> list[QuizQuestion]:
    """Return two questions: in the first the queue wraps, and in the second it doubles."""
    capacity = rng.pick(CAPACITIES)
    while True:
        letters = iter(ascii_lowercase[rng.between(0, 10) :])  # at least 16 are left
        first = Ring([""] * capacity, front=rng.between(0, capacity - 1))
        for _ in range(rng.between(2, capacity - 1)):
            first.put(next(letters))
        wrapping, second, early_growths = _after_random_calls(first, letters, rng)
        doubling, third, growths = _after_random_calls(second, letters, rng)
        # Only growth while wrapped tells copying in the queue's order from copying slot for slot.
        wraps = second.wrapped and second.front != first.front and not early_growths
        if wraps and not first.wrapped and growths == [True] and "remove" in doubling:
            break
    return [
        QuizQuestion(
            f"The array is `{_array(first)}` and the front is slot {first.front}. "
            f"Then: `{', '.join(wrapping)}`. {_WRITE}",
            "wrapped",
            _state(second),
        ),
        QuizQuestion(
            f"Go on from there: `{', '.join(doubling)}`. {_WRITE}", "doubled", _state(third)
        ),
    ]


def _after_random_calls(
    before: Ring, letters: Iterator[str], rng: StableRandom
) -> tuple[list[str], Ring, list[bool]]:
    """Return some calls, the queue after them, and whether it was wrapped at each doubling.

    The queue is never emptied, since right queues differ on where the front goes then.
    """
    ring = before.copied()
    calls, growths = [], []
    for _ in range(rng.between(*CALLS)):
        if ring.length > 1 and rng.between(0, 2) == 0:
            ring.drop()
            calls.append("remove")
            continue
        if ring.full:
            growths.append(ring.wrapped)
            ring = ring.grown(doubled(len(ring.slots)))
        ring.put(letter := next(letters))
        calls.append(f"add {letter}")
    return calls, ring, growths


def _array(ring: Ring) -> str:
    live = ring.live()
    return f"[{' '.join(item if slot in live else '_' for slot, item in enumerate(ring.slots))}]"


def _state(ring: Ring) -> str:
    return f"`{_array(ring)}`, front {ring.front}"
