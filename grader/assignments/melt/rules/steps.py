"""Record what a driver queues, and show where it first leaves the right order."""

from dataclasses import replace

from ladderkit.rules import (
    Job,
    MeltGraph,
    Puzzle,
    Step,
    Trace,
    Watched,
    Workbench,
    as_lines,
    first_wrong_step,
    output_lines,
    probe_lines,
    trace_search,
    visible,
)

from .protocol import watching

ROWS_BEFORE = 5
COLUMN = 24


def watch(puzzle: Puzzle, bench: Workbench) -> Watched:
    """The probe's lines mingle with the driver's, so the output is that of a run without it."""
    watched = _probed(puzzle, bench)
    if watched.problem:
        return watched
    lines, problem = _run(replace(watching(puzzle, bench), program="driver.py"), bench)
    return Watched(watched.steps, as_lines(lines), problem)


def _run(job: Job, bench: Workbench) -> tuple[list[str], str]:
    """What it printed, and why it did not end well."""
    run = bench.run(job)
    ending = bench.ending(job, run)
    problem = f"{ending[1].cause.summary}: {ending[1].message}" if ending else ""
    return output_lines(run.stdout), problem


def _probed(puzzle: Puzzle, bench: Workbench) -> Watched:
    lines, problem = _run(watching(puzzle, bench), bench)
    steps: list[Step] = []
    parents: dict[str, str] = {}
    printed, current = [], puzzle.start
    for line in filter(None, lines):
        action, word = probe_lines.split(line)
        if action == "step cut":
            problem = f"it was still going after {len(steps)} steps"
        elif action == "step add":
            steps.append(Step("add", word, current))
            parents.setdefault(word, current)
        elif action == "step look":
            steps.append(Step("look", current := word, parents.get(word, word)))
        elif action != "step drop":
            printed.append(f"{line}\n")
        elif steps and steps[-1][:2] == ("look", word):
            steps[-1] = steps[-1]._replace(action="take")
        else:
            steps.append(Step("drop", word, parents.get(word, word)))
    return Watched(tuple(steps), "".join(printed), problem)


def first_wrong_table(puzzle: Puzzle, bench: Workbench) -> str:
    watched, near = _probed(puzzle, bench), MeltGraph(puzzle.words).neighbours
    if not (seen := watched.steps_from(puzzle.start)):
        return ""
    if not (wrong := first_wrong_step(seen, puzzle.start, puzzle.goal, near, watched.saw_goal)):
        return _after_the_right_steps(trace_search(puzzle.start, puzzle.goal, near), watched)
    rows = [("expected", "yours")] + [
        (_text(s), _text(s)) for s in seen[2 : wrong.at][-ROWS_BEFORE:]
    ]
    rows.append((_text(wrong.expected), _text((*seen, None)[wrong.at])))
    table = [f"  {expected:<{COLUMN}}{yours}" for expected, yours in rows]
    title = f"The first wrong step, searching from {puzzle.start}:"
    return "\n".join([title, *table]) + "   <-- here"


def _text(step: Step | None) -> str:
    action = {"look": "get_front", "drop": "remove"}.get(step.action, step.action) if step else ""
    return f"{action} {visible(step.word, COLUMN // 2)}" if step else "(stop)"


def _after_the_right_steps(right: Trace, watched: Watched) -> str:
    """No step was out of order, so say no more than is known."""
    is_queued = any(step.word == right.goal for step in watched.steps)
    if not right.path() or not (is_queued or (watched.has_answer and not watched.problem)):
        return ""
    return (
        "Your queue keeps the right order up to the goal. So look at what comes after:\n"
        "how the goal is recognised, the back-links, and the printing."
    )
