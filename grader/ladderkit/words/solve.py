"""Solve whole puzzles, and give their answers as they are printed."""

from ladderkit.errors import KitError
from ladderkit.words.graph import LadderGraph, MeltGraph
from ladderkit.words.puzzle import Puzzle, answer_text
from ladderkit.words.shortest import shortest_path
from ladderkit.words.trace import Order, trace_search


def ladder_path(graph: LadderGraph, start: str, goal: str) -> list[str] | None:
    """Return the shortest ladder that a scan in list order finds. The ends need not be listed."""
    return shortest_path(start, goal, graph.neighbours_with(start, goal))


def ladder_answer(
    graph: LadderGraph, start: str, goal: str, order: Order = "queue", steps: bool = False
) -> str:
    """Return a ladder as text, a word a line. With `steps`, its search's steps come first."""
    if len(start) != len(goal):
        raise KitError(f"{start!r} and {goal!r} differ in length, so no ladder can join them")
    shown = ""
    if steps or order != "queue":
        trace = trace_search(start, goal, graph.neighbours_with(start, goal), order)
        path = trace.path()
        if steps:
            shown = trace.text()
    else:
        path = ladder_path(graph, start, goal)
    return shown + "\n".join(path or [f"There is no path from {start} to {goal}"]) + "\n"


def melt_path(puzzle: Puzzle) -> list[str] | None:
    """Return the one right path of a melt puzzle, or None if it has no solution."""
    return shortest_path(puzzle.start, puzzle.goal, MeltGraph(puzzle.words).neighbours)


def melt_answer(puzzle: Puzzle, steps: bool = False) -> str:
    """Return the driver's output for a puzzle. With `steps`, its search's steps come first."""
    if not steps:
        return answer_text(melt_path(puzzle))
    trace = trace_search(puzzle.start, puzzle.goal, MeltGraph(puzzle.words).neighbours)
    return trace.text() + answer_text(trace.path())
