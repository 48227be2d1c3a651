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

MOST_MOVES = 200
UNKNOWN = "?"  # stands for a queued item whose word cannot be told


def watch(puzzle: Puzzle, bench: Workbench) -> Watched:
    """Run the driver on a puzzle and return its steps, for the notebooks."""
    recording = record(puzzle, bench)
    moves = [move for move in follow_search(puzzle, recording).moves if move.action != "link"]
    return _watched(moves, puzzle, recording)


def follow_search(puzzle: Puzzle, recording: Recording) -> FollowedSearch:
    """Return the moves of a recorded driver, with the first that a right one would not make.

    A queued pair or path can be read from either end. The reading that stays right longest counts.
    """
    all_moves = (_queue_moves(recording, puzzle, word_in) for word_in in searches.WAYS_TO_READ)
    readings = [_judged(moves, puzzle, recording) for moves in dict.fromkeys(map(tuple, all_moves))]
    return max(readings, key=lambda search: search.wrong.at if search.wrong else math.inf)


def _judged(moves: Sequence[Move], puzzle: Puzzle, recording: Recording) -> FollowedSearch:
    """Return the search that these queue moves make up, with its links and first wrong step."""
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
        # `steps` may begin with two for the start, which the driver did not really make.
        among_moves = step.at - (len(steps) - len(moves))
        at = moves[among_moves].at if 0 <= among_moves < len(moves) else len(recording.events) - 1
        # A search that crashed or was stopped did not choose to end there.
        if step.at < len(steps) or not recording.problem:
            made = steps[step.at] if step.at < len(steps) else None
            wrong.append(_wrong_move(at, made, step.expected, recording))
    remark = _after_the_right_steps(puzzle, watched)
    return replace(search, wrong=min(wrong, default=None), remark=remark)


def _queue_moves(
    recording: Recording, puzzle: Puzzle, word_in: searches.WordReader
) -> Iterator[Move]:
    """Yield the moves that the driver's calls of add, get_front and remove make.

    A get_front with a remove straight after it is one move, a take. Otherwise they are a look and a
    drop. A remove with no get_front before it is left out, as its word is unknown.
    """
    calls = [call for call in drivers_calls(recording) if call.begun.function in QUEUE_CALLS]
    ever_removes = any(call.begun.function == "remove" for call in calls)
    front: Move | None = None  # a look that is held back, since a remove next would make it a take
    looked = UNKNOWN  # the word that get_front gave, until it is removed
    for call, ended, _ in calls:
        if call.function == "remove" and front:
            yield front._replace(action="take")
            front, looked = None, UNKNOWN
            continue
        # Asking for the same front again is no step, unless the search never moves on from it.
        if call.function == "get_front" and looked != UNKNOWN and (ever_removes or front):
            continue
        if front:
            yield front
        front = None
        arguments = list(call.variables.values())[1:]  # without self
        item = arguments[0] if arguments else None
        if call.function == "add" and item is not None:  # None may mark the end of a level
            yield Move(call.at, "add", _queued_word(item, puzzle, word_in))
        elif call.function == "get_front" and ended and ended.value is not None:
            looked = _queued_word(ended.value, puzzle, word_in)
            front = Move(ended.at, "look", looked)
        elif call.function == "remove" and looked != UNKNOWN:
            yield Move(call.at, "drop", looked)
            looked = UNKNOWN
    if front:
        yield front


def _queued_word(item: Thing | str | float, puzzle: Puzzle, word_in: searches.WordReader) -> str:
    """Return the word that a queued item stands for, or UNKNOWN."""
    word = word_in(item)
    # A pair or a path may hold other text too, so only a word of the puzzle is sure.
    is_sure = not (isinstance(item, Thing) and item.items) or word in puzzle.words
    return word if word is not None and is_sure else UNKNOWN


def _watched(moves: Sequence[Move], puzzle: Puzzle, recording: Recording) -> Watched:
    """Return the first MOST_MOVES moves as steps, each with the word that it was reached from."""
    steps = []
    parents: dict[str, str] = {}
    current = puzzle.start  # the word whose neighbors are being added
    for _, action, word, _ in moves[:MOST_MOVES]:
        if action == "add":
            parents.setdefault(word, current)
            steps.append(Step(action, word, current))
        elif action != "link":
            if action != "drop":
                current = word
            steps.append(Step(action, word, parents.get(word, word)))
    return Watched(tuple(steps), recording.output, recording.problem)


def _wrong_move(at: int, made: Step | None, due: Step | None, recording: Recording) -> WrongMove:
    """Return the wrong move of making one step, at an event, where another or none is due."""
    begins = "The first wrong step:"
    if due and due.action == "add" and not (made and made.action == "add"):
        text = f"{begins} after taking {due.parent!a}, its neighbor {due.word!a} is not queued."
        return WrongMove(at, text, words=(due.word, due.parent))
    if made is None:
        return WrongMove(at, f"{begins} the search stops before it takes {due and due.word!a}.")
    verb = "queued" if made.action == "add" else "taken"
    instead = f"but {due.word!a} should be next" if due else "though every word has been already"
    text = f"{begins} '{visible(made.word, 40)}' is {verb}, {instead}."
    # The move is seen in the queue's method, and it was the driver's line that called that.
    line = recording.caller_of(recording.events[at])
    return WrongMove(line.at if line else at, text, bool(line), (made.word,))


def _after_the_right_steps(puzzle: Puzzle, watched: Watched) -> str:
    """Return the remark for a search whose steps were all in order.

    It is empty unless there is a path and the search seems to have reached the goal.
    """
    right = trace_search(puzzle.start, puzzle.goal, MeltGraph(puzzle.words).neighbours)
    is_queued = any(step.word == right.goal for step in watched.steps)
    if not right.path() or not (is_queued or (watched.has_answer and not watched.problem)):
        return ""
    return "Your queue keeps the right order up to the goal."
