"""Run someone's own melt driver and record its queue, for the notebooks."""

from pathlib import Path

from ladderkit.errors import KitError
from ladderkit.judge.calibrate import time_scale
from ladderkit.judge.submission import read_submission
from ladderkit.judge.watched import Watched
from ladderkit.judge.workbench import Workbench
from ladderkit.kit.locate import find_kit
from ladderkit.sandbox import trusted_runner
from ladderkit.words.puzzle import Puzzle


def watch_driver(folder: Path, puzzle: Puzzle) -> Watched:
    """What the driver in a folder queues and prints. Any failure is put in `problem`."""
    try:
        assignment = find_kit().assignment("melt")
        submission = read_submission(folder, assignment.settings)
        for name in assignment.settings.files.required:
            if name not in submission.files:
                raise KitError(f"there is no {name} in {folder}")
        with trusted_runner([assignment.kit.root]) as runner:
            bench = Workbench(assignment, runner, submission, time_scale())
            watched: Watched = assignment.rules("steps").watch(puzzle, bench)
            return watched
    except KitError as error:
        return Watched(problem=str(error))
