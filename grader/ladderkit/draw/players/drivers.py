"""Play a reader's own melt driver beside the right search, and say where they part."""

from collections.abc import Sequence
from pathlib import Path

from ladderkit.assignment.kit import Kit
from ladderkit.assignment.locate import find_kit
from ladderkit.draw.experiments.edits import reordered
from ladderkit.draw.players.comparison import compare
from ladderkit.draw.players.searches import play
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.outputs import Message, Output, Several, plainly
from ladderkit.draw.primitives.runs import right_search
from ladderkit.draw.wordlists import typed_word
from ladderkit.errors import KitError
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from ladderkit.running.calibrate import time_scale
from ladderkit.sandbox import trusted_runner
from ladderkit.submission.select import read_submission
from ladderkit.words.graph import MeltGraph
from ladderkit.words.puzzle import Puzzle, answer_text, checked_puzzle
from ladderkit.words.trace import trace_search
from ladderkit.words.watched import Watched


@plainly
def play_driver(folder: str | Path, words: str, start: str, goal: str) -> Output:
    """Run `driver.py` from a folder, and play it beside the right search.

    The puzzle's words are given with spaces between. With no folder, only the right search plays.
    """
    puzzle = _small_puzzle(words, start, goal)
    if not str(folder).strip():
        right = right_search(MeltGraph(puzzle.words), puzzle.start, puzzle.goal)
        return Several(Message("No folder is named, so here is the right search."), play(right))
    return compare(watch_folder(find_kit(), Path(folder).expanduser(), puzzle), puzzle)


@plainly
def play_reordered(kinds: Sequence[str], words: str, start: str, goal: str) -> Output:
    """Show what `play_driver` would for a driver that tries the kinds of edit in this order."""
    puzzle = _small_puzzle(words, start, goal)
    trace = trace_search(puzzle.start, puzzle.goal, reordered(puzzle.words, kinds).neighbours)
    return compare(Watched(trace.steps, answer_text(trace.path())), puzzle, "This driver")


def _small_puzzle(words: str, start: str, goal: str) -> Puzzle:
    """Return the puzzle that was typed. Raises KitError if it is invalid or too large to draw."""
    listed = list(dict.fromkeys(map(typed_word, words.split())))
    puzzle = checked_puzzle(listed, typed_word(start), typed_word(goal))
    Layout(MeltGraph(puzzle.words), puzzle.start)  # refuses a puzzle too large to draw
    return puzzle


def watch_folder(kit: Kit, folder: Path, puzzle: Puzzle) -> Watched:
    """Run the program in a folder on a puzzle, and return what its search was seen to do.

    It is run as work for the kit's first assignment that has a rules/steps.py. A KitError is not
    raised: its message is put in the result's `problem`.
    """
    try:
        watchable = (a for a in map(kit.assignment, kit.names()) if a.has_rules("steps"))
        if (assignment := next(watchable, None)) is None:
            raise KitError("no assignment of this kit has a rules/steps.py to watch a search with")
        submission = read_submission(folder, assignment.settings)
        for name in assignment.settings.files.required:
            if name not in submission.files:
                raise KitError(f"there is no {name} in {folder}")
        with trusted_runner([kit.root]) as runner:
            bench = Workbench(assignment, runner, submission, time_scale())
            return load_rules(assignment).watch(puzzle, bench)
    except KitError as error:
        return Watched(problem=str(error))
