"""Read a driver's search from its recording, and show where it first leaves the right order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.rules import (
    FollowedSearch,
    MeltGraph,
    Move,
    Puzzle,
    Recording,
    Step,
    Thing,
    Watched,
    Workbench,
    WrongMove,
    first_wrong_step,
    searches,
    trace_search,
    visible,
)

from .protocol import QUEUE_CALLS, drivers_calls, record

ROWS_BEFORE = 5
COLUMN = 24
MOST_MOVES = 200
UNKNOWN = "?"


def watch(puzzle: Puzzle, bench: Workbench) -> Watched:
    """What a driver does on a puzzle, for the notebooks."""
    recording = record(puzzle, bench)
    moves = [move for move in follow_search(puzzle, recording).moves if move.action != "link"]
    return _watched(moves, puzzle, recording)


def follow_search(puzzle: Puzzle, recording: Recording) -> FollowedSearch:
    """The moves of a recorded driver, and the first that a right one would not make.

    A queued pair or path can be read from either end. The reading that stays right longest counts.
    """
    all_moves = (_queue_moves(recording, puzzle, word_in) for word_in in searches.WAYS_TO_READ)
    readings = [_judged(moves, puzzle, recording) for moves in dict.fromkeys(map(tuple, all_moves))]
    return max(readings, key=lambda search: search.wrong.at if search.wrong else math.inf)


def _judged(moves: Sequence[Move], puzzle: Puzzle, recording: Recording) -> FollowedSearch:
    graph = MeltGraph(puzzle.words)
    links = searches.link_moves(recording, range(len(recording.events)), graph.words)
    search = FollowedSearch(graph, puzzle.start, puzzle.goal, searches.in_order(moves, links))
    queues = {
        call.owner.number for call in drivers_calls(recording) if call.begun.function == "add"
    }
    printed = [line for line in map(str.strip, recording.output.split("\n")) if line in graph.words]
    search = replace(search, has_one_queue=len(queues) < 2, path=printed)
    moves = moves[:MOST_MOVES]
    watched = _watched(moves, puzzle, recording)
    if not (steps := watched.steps_from(puzzle.start)):
        return replace(search, moves=links)
    wrong_links = searches.wrong_links(search.moves, graph, puzzle.start, any_tie=False)
    wrong = [
        link._replace(text=f"The first wrong step: {link.text}").on_its_line(recording)
        for link in wrong_links
    ]
    if step := first_wrong_step(
        steps, puzzle.start, puzzle.goal, graph.neighbours, watched.saw_goal
    ):
        among_moves = step.at - (len(steps) - len(moves))
        at = moves[among_moves].at if 0 <= among_moves < len(moves) else len(recording.events) - 1
        # A search that crashed or was stopped did not choose to end there.
        if step.at < len(steps) or not recording.problem:
            wrong.append(WrongMove(at, _table(steps, step.at, step.expected, puzzle)))
    remark = _after_the_right_steps(puzzle, watched)
    return replace(search, wrong=min(wrong, default=None), remark=remark)


def _queue_moves(recording: Recording, puzzle: Puzzle, word_in: searches.WordIn) -> Iterator[Move]:
    """Each add, get_front and remove. What remove drops is what get_front gave, if it was asked."""

    def word_of(item: Thing | str | float) -> str:
        word = word_in(item)
        # A pair or a path may hold other text too, so only a word of the puzzle is sure.
        is_sure = not (isinstance(item, Thing) and item.items) or word in puzzle.words
        return word if word is not None and is_sure else UNKNOWN

    calls = [call for call in drivers_calls(recording) if call.begun.function in QUEUE_CALLS]
    ever_removes = any(call.begun.function == "remove" for call in calls)
    front: Move | None = None  # not yet told, since a remove at once would make it a take
    looked = UNKNOWN
    for call, ended, _ in calls:
        if call.function == "remove" and front:
            yield front._replace(action="take")
            front, looked = None, UNKNOWN
            continue
        # Asking for the same front again is no step, unless the search never moves on from it.
        if call.function == "get_front" and looked != UNKNOWN and (ever_removes or front):
            continue
        yield from [front] if front else []
        front = None
        item = [*call.variables.values(), None][1]
        if call.function == "add" and item is not None:  # None may mark the end of a level
            yield Move(call.at, "add", word_of(item))
        elif call.function == "get_front" and ended and ended.value is not None:
            looked = word_of(ended.value)
            front = Move(ended.at, "look", looked)
        elif call.function == "remove" and looked != UNKNOWN:
            yield Move(call.at, "drop", looked)
            looked = UNKNOWN
    yield from [front] if front else []


def _watched(moves: Sequence[Move], puzzle: Puzzle, recording: Recording) -> Watched:
    steps, parents, current = [], dict[str, str](), puzzle.start
    for _, action, word, _ in moves[:MOST_MOVES]:
        if action == "add":
            parents.setdefault(word, current)
            steps.append(Step(action, word, current))
        elif action != "link":
            current = current if action == "drop" else word
            steps.append(Step(action, word, parents.get(word, word)))
    return Watched(tuple(steps), recording.output, recording.problem)


def _table(steps: Sequence[Step], wrong: int, expected: Step | None, puzzle: Puzzle) -> str:
    rows = [("expected", "yours"), *((_text(s), _text(s)) for s in steps[2:wrong][-ROWS_BEFORE:])]
    rows.append((_text(expected), _text((*steps, None)[wrong])))
    table = [f"  {due:<{COLUMN}}{yours}" for due, yours in rows]
    title = f"The first wrong step, searching from {puzzle.start}:"
    return "\n".join([title, *table]) + "   <-- here"


def _text(step: Step | None) -> str:
    action = {"look": "get_front", "drop": "remove"}.get(step.action, step.action) if step else ""
    return f"{action} {visible(step.word, COLUMN // 2)}" if step else "(stop)"


def _after_the_right_steps(puzzle: Puzzle, watched: Watched) -> str:
    """No step was out of order, so say no more than is known."""
    right = trace_search(puzzle.start, puzzle.goal, MeltGraph(puzzle.words).neighbours)
    is_queued = any(step.word == right.goal for step in watched.steps)
    if not right.path() or not (is_queued or (watched.has_answer and not watched.problem)):
        return ""
    return (
        "Your queue keeps the right order up to the goal. So look at what comes after:\n"
        "how the goal is recognised, the back-links, and the printing."
    )
