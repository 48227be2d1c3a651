"""Record what a driver queues, and show where it first leaves the right order."""

from dataclasses import replace

from ladderkit.rules import (
    FOUND,
    Case,
    MeltGraph,
    Puzzle,
    Step,
    Trace,
    Watched,
    Workbench,
    first_wrong_step,
    output_lines,
    trace_search,
    visible,
)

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


def first_wrong_table(puzzle: Puzzle, bench: Workbench) -> str:
    watched, near = watch(puzzle, bench), MeltGraph(puzzle.words).neighbours
    if not (seen := watched.steps_from(puzzle.start)):
        return ""
    if not (wrong := first_wrong_step(seen, puzzle.start, puzzle.goal, near)):
        return _after_the_right_steps(trace_search(puzzle.start, puzzle.goal, near), watched)
    rows = [("due", "yours")] + [(_text(s), _text(s)) for s in seen[2 : wrong.at][-ROWS_BEFORE:]]
    rows.append((_text(wrong.expected), _text((*seen, None)[wrong.at])))
    table = [f"  {expected:<{COLUMN}}{yours}" for expected, yours in rows]
    title = f"The first wrong step, searching from {puzzle.start}:"
    return "\n".join([title, *table]) + "   <-- here"


def _text(step: Step | None) -> str:
    return f"{step.action} {visible(step.word, COLUMN // 2)}" if step else "(stop)"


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
