"""Make small random melt puzzles, among which a counterexample is sought."""

from string import ascii_lowercase

from ladderkit.rules import (
    Case,
    FollowedSearch,
    Group,
    MeltGraph,
    Puzzle,
    Recording,
    StableRandom,
    Trial,
    distances,
    melt_answer,
    melt_path,
)

from .protocol import QUEUE_CALLS
from .steps import follow_search

FOLLOWED = QUEUE_CALLS
MOST_WORDS = 22
_WORDS = """
    am an as at ad ant and any art arm are ate bad bag ban bar bat bed beg bet big bit bog but buzz
    bun can cap car cat cod cot cut cart care ear eat fan far fat fit fizz fuzz fun had hat her hit
    hot hut head hear heat in is it nap nip no not oat on or rad ran rat red rid rod sat see set sit
    tan tap tar tea ten tin tip to toe ton too top zap zip zoo zone one tone bead bear beat boat
"""
ENGLISH = _WORDS.split()
_ENGLISH_GRAPH = MeltGraph(ENGLISH)
WORD_COUNTS = range(1, 20_001)
WORD_LENGTHS = range(2, 301)

# What probes/watch_driver.py prints for any right driver, on a puzzle that suits it.
WATCHED_RIGHT = """\
Maze.read -> used
Maze.is_valid_location -> used
Location.next_neighbor -> used
ArrayQueue.add -> used
ArrayQueue.get_front -> used
ArrayQueue.remove -> used
adds beyond one a word -> 0
words that bypassed the queue -> 0
"""


def search_output(puzzle: Puzzle, group: Group) -> str | None:
    """Return the right output of the group's program, or None if the puzzle is not a fair one."""
    if len(puzzle.words) not in WORD_COUNTS:
        return None
    if any(len(word) not in WORD_LENGTHS for word in puzzle.words):
        return None
    if group.program == "driver.py":
        return melt_answer(puzzle)
    has_neighbour = MeltGraph(puzzle.words).neighbours(puzzle.start)
    return WATCHED_RIGHT if has_neighbour and not melt_path(puzzle) else None


def random_trial(rng: StableRandom, number: int) -> Trial:
    """Return a list in which many words are neighbours, and one pair to join.

    The goal is often the word farthest from the start. The trial tends to grow with `number`.
    """
    count = min(2 + number, rng.between(6, MOST_WORDS))
    is_english = number % 4 != 3  # made-up words are denser, and have more of a and z
    if is_english:
        near = list(distances(rng.pick(ENGLISH), _ENGLISH_GRAPH.neighbours))
        words = tuple(rng.sample(near[: count + count // 2], count))
    else:
        letters = ["a", "z", *rng.sample(ascii_lowercase[1:-1], 2)][: rng.between(2, 4)]
        lengths = rng.pick([[2], [3], [3], [2, 3], [2, 3, 4]])
        words = tuple(dict.fromkeys(rng.word(letters, rng.pick(lengths)) for _ in range(count)))
    start = rng.pick(words)
    farthest = list(distances(start, MeltGraph(words).neighbours))[-1]
    goal = rng.pick([farthest, farthest, farthest, rng.pick(words), start, "island"])
    return Trial(tuple(dict.fromkeys([*words, goal])), ((start, goal),), is_english)


def as_case(trial: Trial, group: Group) -> Case | None:
    """Return the trial as a case of the group, or None if it is not a fair puzzle for it."""
    puzzle = Puzzle(trial.words, *trial.pairs[0])
    output = search_output(puzzle, group)
    if output is None:
        return None
    # No newline at the end, since a reader that needs one is wrong.
    return Case(f"{group.name}/fresh", group, puzzle.text().rstrip().encode(), output.encode())


def command(group: Group) -> str:
    """Return what the student types to run the counterexample."""
    return f"python check.py --case {group.name}/counterexample"


def follow(trial: Trial, recording: Recording) -> FollowedSearch:
    """Return the moves and the first wrong step of a driver that was recorded on the trial."""
    return follow_search(Puzzle(trial.words, *trial.pairs[0]), recording)
