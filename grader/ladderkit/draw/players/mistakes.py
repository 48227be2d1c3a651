"""Plays a right search beside one that was seen to go wrong, for a class to step through."""

from dataclasses import replace
from typing import Any

from ladderkit.draw.players.searches import play
from ladderkit.draw.primitives.outputs import Output
from ladderkit.draw.primitives.runs import right_search
from ladderkit.judge.results import SeenSearch
from ladderkit.recording.searches import Drawable, Move


def right_beside_wrong(graph: Drawable, seen: SeenSearch) -> Output:
    """Return a player of a right search beside the seen one."""
    stored: Any = seen.moves
    right = replace(right_search(graph, seen.start, seen.goal), name="A right search")
    moves = [Move(at, *move) for at, move in enumerate(stored)]
    problem = "" if seen.has_ended else "It does not end normally."
    wrong = replace(right, name="With the mistake", moves=moves, path=seen.printed, problem=problem)
    return play(right, wrong)
