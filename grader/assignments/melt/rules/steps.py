"""Record what a driver queues, and show where it first leaves the right order."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from ladderkit.judge.cases import Case
from ladderkit.judge.text import first_difference, output_lines, visible
from ladderkit.judge.watched import Watched
from ladderkit.judge.workbench import Workbench
from ladderkit.words.graph import MeltGraph
from ladderkit.words.puzzle import FOUND, Puzzle
from ladderkit.words.trace import Step, Trace, trace_search

ROWS_BEFORE = 5
COLUMN = 24


def watch(puzzle: Puzzle, bench: Workbench) -> Watched:
    case = Case("driver/watched", bench.assignment.settings.groups[0], puzzle.text().encode(), b"")
    job = replace(bench.job(case), program="probes/watch_driver.py", args=("--steps",))
    run = bench.run(job)
    steps, printed, taken = [], [], puzzle.start
    parents: dict[str, str] = {}
    for line in filter(None, output_lines(run.stdout)):
        action, _, word = line.partition(" -> ")
        if action == "step add":
            steps.append(Step("add", word, taken))
            parents.setdefault(word, taken)
        elif action == "step take":
            steps.append(Step("take", word, parents.get(word, word)))
            taken = word
        else:
            printed.append(f"{line}\n")
    ending = bench.ending(job, run)
    problem = f"{ending[1].cause.summary}: {ending[1].message}" if ending else ""
    return Watched(tuple(steps), "".join(printed), problem)


def first_wrong_step(puzzle: Puzzle, bench: Workbench) -> str:
    right = trace_search(puzzle.start, puzzle.goal, MeltGraph(puzzle.words).neighbours)
    watched = watch(puzzle, bench)
    seen = watched.steps
    if not seen or any(step.word == "?" for step in seen):
        return ""
    due, got = (_after_the_start(steps, puzzle.start) for steps in (right.steps, seen))
    if right.path():
        # A right driver may or may not queue the goal, and may go on until it takes it.
        due, got = due[:-1], got[: max(len(due) - 1, 0)]
    at = first_difference(due, got)
    if at == len(due) == len(got):
        return _after_the_right_steps(right, watched)
    rows = list(itertools.zip_longest(due[: at + 1], got[: at + 1], fillvalue="(stop)"))
    table = [f"  {a:<{COLUMN}}{b}" for a, b in [("due", "yours"), *rows[-ROWS_BEFORE - 1 :]]]
    title = f"The first wrong step, searching from {puzzle.start}:"
    return "\n".join([title, *table]) + "   <-- here"


def _after_the_right_steps(right: Trace, watched: Watched) -> str:
    """No step was out of order, so say no more than is known."""
    _, goal, parent = right.steps[-1]
    if FOUND in watched.output and right.path() and not watched.problem:
        return (
            "Your queue keeps the right order up to the goal, and the goal is found.\n"
            "So look at what comes after: the back-links, and the printing."
        )
    if not right.path() or right.start == right.goal:
        return ""
    return (
        f"Your queue keeps the right order until it searches from {parent}, which should reach\n"
        f"the goal, {goal}. Print what each of your calls returns at that step."
    )


def _after_the_start(steps: Sequence[Step], start: str) -> list[str]:
    """The steps as text. A driver may search from the start without queueing it."""
    lines = [f"{step.action} {visible(step.word, COLUMN // 2)}" for step in steps]
    for opening in ("add", "take"):
        if lines[:1] == [f"{opening} {start}"]:
            del lines[0]
    return lines
