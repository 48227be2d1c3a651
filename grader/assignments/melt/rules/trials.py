"""Small random melt puzzles, for finding a counterexample."""

from string import ascii_lowercase

from ladderkit.judge.cases import Case
from ladderkit.judge.dice import Dice
from ladderkit.judge.hunt import Trial
from ladderkit.judge.settings import Group
from ladderkit.judge.workbench import Workbench
from ladderkit.words.graph import MeltGraph
from ladderkit.words.puzzle import Puzzle
from ladderkit.words.shortest import distances
from ladderkit.words.solve import melt_answer, melt_path

from .steps import first_wrong_step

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


def draw(dice: Dice, number: int) -> Trial:
    """Short words over a few letters, so that many are neighbours. Most goals are far away."""
    letters = ["a", "z", *dice.sample(ascii_lowercase[1:-1], 2)][: dice.between(2, 4)]
    lengths = dice.pick([[2], [3], [3], [2, 3], [2, 3, 4]])
    count = min(2 + number, dice.between(6, MOST_WORDS))
    words = tuple(dict.fromkeys(dice.word(letters, dice.pick(lengths)) for _ in range(count)))
    start = dice.pick(words)
    farthest = list(distances(start, MeltGraph(words).neighbours))[-1]
    goal = dice.pick([farthest, farthest, farthest, dice.pick(words), start, "xxxxxx"])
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
    return first_wrong_step(Puzzle(trial.words, *trial.pairs[0]), bench)
