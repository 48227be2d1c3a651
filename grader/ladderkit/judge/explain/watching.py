"""Run the work in a folder on one puzzle, and record its search. This is for the notebooks."""

from pathlib import Path

from ladderkit.assignment.kit import Kit
from ladderkit.errors import KitError
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from ladderkit.running.calibrate import time_scale
from ladderkit.sandbox import trusted_runner
from ladderkit.submission.select import read_submission
from ladderkit.words.puzzle import Puzzle
from ladderkit.words.watched import Watched


def watch_folder(kit: Kit, folder: Path, puzzle: Puzzle) -> Watched:
    """By the first assignment whose rules can watch a search. A failure is put in `problem`."""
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
