"""Small random melt puzzles, for finding a counterexample."""

from string import ascii_lowercase

from ladderkit.rules import (
    Case,
    Group,
    MeltGraph,
    Puzzle,
    StableRandom,
    Trial,
    Workbench,
    distances,
    melt_answer,
    melt_path,
)

from .steps import first_wrong_table

MOST_WORDS = 22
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
    """The right output of the group's program, or None if the puzzle is not a fair one."""
    if len(puzzle.words) not in WORD_COUNTS or any(
        len(w) not in WORD_LENGTHS for w in puzzle.words
    ):
        return None
    if group.program == "driver.py":
        return melt_answer(puzzle)
    has_neighbour = MeltGraph(puzzle.words).neighbours(puzzle.start)
    return WATCHED_RIGHT if has_neighbour and not melt_path(puzzle) else None


def random_trial(rng: StableRandom, number: int) -> Trial:
    """Short words over a few letters, so that many are neighbours. Most goals are far away."""
    letters = ["a", "z", *rng.sample(ascii_lowercase[1:-1], 2)][: rng.between(2, 4)]
    lengths = rng.pick([[2], [3], [3], [2, 3], [2, 3, 4]])
    count = min(2 + number, rng.between(6, MOST_WORDS))
    words = tuple(dict.fromkeys(rng.word(letters, rng.pick(lengths)) for _ in range(count)))
    start = rng.pick(words)
    farthest = list(distances(start, MeltGraph(words).neighbours))[-1]
    goal = rng.pick([farthest, farthest, farthest, rng.pick(words), start, "xxxxxx"])
    return Trial(tuple(dict.fromkeys([*words, goal])), ((start, goal),))


def as_case(trial: Trial, group: Group) -> Case | None:
    puzzle = Puzzle(trial.words, *trial.pairs[0])
    output = search_output(puzzle, group)
    if output is None:
        return None
    # No newline at the end, since a reader that needs one is wrong.
    return Case(f"{group.name}/fresh", group, puzzle.text().rstrip().encode(), output.encode())


def command(group: Group) -> str:
    return "python driver.py < counterexample.in"


def steps(trial: Trial, bench: Workbench) -> str:
    return first_wrong_table(Puzzle(trial.words, *trial.pairs[0]), bench)
