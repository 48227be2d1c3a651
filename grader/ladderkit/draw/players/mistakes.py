"""Plays a right search beside one that was seen to go wrong, for a class to step through."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ladderkit.draw.players.followed import moments_of
from ladderkit.draw.players.searches import side_by_side
from ladderkit.draw.primitives.outputs import Player
from ladderkit.draw.primitives.replays import Drawable, Moment, Replay, finished, replay
from ladderkit.judge.results import SeenSearch
from ladderkit.recording.searches import FollowedSearch, Move
from ladderkit.text import counted
from ladderkit.words.trace import trace_search


def right_beside_wrong(graph: Drawable, seen: SeenSearch) -> Player:
    """Return a player of a right search beside the seen one, both starting from the same end.

    Raises KitError if the graph is too large to draw.
    """
    queued = [move[1] for move in seen.moves if move[0] == "add"]
    origin, target = seen.start, seen.goal
    if queued and queued[0] == seen.goal:
        origin, target = seen.goal, seen.start
    moments = finished(replay(trace_search(origin, target, graph.neighbours).steps), target)
    right = Replay("A right search", graph, origin, target, "queue", moments)
    wrong = replace(right, title="With the mistake", moments=tuple(_as_seen(graph, seen)))
    player = side_by_side(right, wrong)
    path = right.path if origin == seen.start else right.path[::-1]
    ending = _ending(seen, in_full=True)
    answers = f"Right: {' '.join(path) or 'no path'}. With the mistake, it {ending}."
    *earlier, last = player.frames
    return replace(player, frames=[*earlier, last._replace(caption=answers)])


def _as_seen(graph: Drawable, seen: SeenSearch) -> Iterator[Moment]:
    """Yield a moment for each use of the queue, with the links that follow it, and a last one."""
    stored: Any = seen.moves
    moves = [Move(at, *move) for at, move in enumerate(stored)]
    states = [moment for _, moment in moments_of(FollowedSearch(graph, "", "", moves))]
    uses = [move for move in moves if move.action != "link"]
    ends = [move.at for move in uses[1:]] + [len(moves)]
    for move, end in zip(uses, ends, strict=False):
        yield replace(states[end - 1], action=f"{move.action} {move.word}")
    last = states[-1] if states else Moment(taken=frozenset())
    yield replace(last, current="", path=seen.printed, action=_ending(seen, in_full=False))


def _ending(seen: SeenSearch, in_full: bool) -> str:
    """Describe how the program ended, with the path that it printed or only that path's length."""
    if not seen.has_ended:
        return "does not end normally"
    if not seen.printed:
        return "prints no path"
    return f"prints {' '.join(seen.printed) if in_full else counted(len(seen.printed), 'word')}"
