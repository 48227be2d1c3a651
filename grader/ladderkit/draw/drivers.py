"""Play a reader's own melt driver beside the right search, and say where they part."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.draw.experiments.edits import reordered
from ladderkit.draw.layout import Layout
from ladderkit.draw.outputs import Message, Output, Several, counted, plainly
from ladderkit.draw.runs import Run, replay, search
from ladderkit.draw.searches import play
from ladderkit.judge.watched import Watched
from ladderkit.kit.watch import watch_driver
from ladderkit.words.graph import MeltGraph
from ladderkit.words.lists import checked_word
from ladderkit.words.puzzle import Puzzle, answer_text, checked_puzzle
from ladderkit.words.solve import melt_answer
from ladderkit.words.trace import Step, trace_search

MAX_STEPS = 60
_UNKNOWN = "?"  # stands for a queued item that holds no word
_MAX_WORD = 12
_MAX_QUOTED = 600


@plainly
def play_driver(folder: str | Path, words: str, start: str, goal: str) -> Output:
    """Run `driver.py` from a folder, on a puzzle whose words are given with spaces between."""
    puzzle = _small_puzzle(words, start, goal)
    return compare(watch_driver(Path(os.path.expanduser(folder)), puzzle), puzzle)


@plainly
def play_reordered(kinds: Sequence[str], words: str, start: str, goal: str) -> Output:
    """What `play_driver` shows for a driver that tries the kinds of edit in this order."""
    puzzle = _small_puzzle(words, start, goal)
    trace = trace_search(puzzle.start, puzzle.goal, reordered(puzzle.words, kinds).neighbours)
    return compare(Watched(trace.steps, answer_text(trace.path())), puzzle, "This driver")


def _small_puzzle(words: str, start: str, goal: str) -> Puzzle:
    listed = list(dict.fromkeys(map(checked_word, words.split())))
    puzzle = checked_puzzle(listed, checked_word(start), checked_word(goal))
    Layout(MeltGraph(puzzle.words), puzzle.start)  # refuses a puzzle too large to draw
    return puzzle


def compare(watched: Watched, puzzle: Puzzle, title: str = "Your driver") -> Output:
    """What was seen, beside what should have been."""
    right = search(MeltGraph(puzzle.words), puzzle.start, puzzle.goal, title="The right search")
    watched = replace(watched, steps=_from_the_start(watched.steps, puzzle.start))
    findings = _findings(watched, puzzle, title)
    if not watched.steps:
        return Several(*findings, Message("Here is the right search on its own."), play(right))
    return Several(*findings, play(right, _as_run(watched, right, title)))


def _from_the_start(steps: tuple[Step, ...], start: str) -> tuple[Step, ...]:
    """Steps that can be drawn. A right driver may try the start without queueing it."""
    if not steps or any(step.word == _UNKNOWN for step in steps):
        return ()
    if steps[0].word == start:
        return steps
    return (Step("add", start, start), Step("take", start, start), *steps)


def _as_run(watched: Watched, right: Run, title: str) -> Run:
    steps = [
        Step(action, word[:_MAX_WORD], parent[:_MAX_WORD])
        for action, word, parent in watched.steps[:MAX_STEPS]
    ]
    moments = list(replay(steps))
    ending = "stopped" if watched.problem else "finished"
    if len(watched.steps) > MAX_STEPS:
        ending = "and so on"
    end = replace(moments[-1], current="", changed="", action=ending)
    route = end.route_to(right.goal or right.start)
    if _lines(watched.output) == _lines(answer_text(route)):
        end = replace(end, path=tuple(route), action=counted(len(route) - 1, "step"))
    return replace(right, title=title, moments=(*moments, end))


def _findings(watched: Watched, puzzle: Puzzle, title: str) -> list[Output]:
    findings: list[Output] = []
    if parting := first_parting(watched.steps, puzzle):
        findings.append(Message(f"{title} {parting}."))
    if watched.problem:
        return [*findings, Message(f"{title} did not run to its end:", watched.problem)]
    if not watched.steps:
        findings.append(Message(f"{title} was not seen to put any word on an ArrayQueue."))
    answer = melt_answer(puzzle)
    if _lines(watched.output) == _lines(answer):
        return [*findings, Message(f"{title} printed the right answer.")]
    printed = watched.output[:_MAX_QUOTED] or "(nothing)"
    return [*findings, Message(f"{title} printed:", printed), Message("It should be:", answer)]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def first_parting(steps: Sequence[Step], puzzle: Puzzle) -> str:
    """The first add or take that the right search would not make; empty if there is none.

    Adds and takes are compared apart, and against a search that never stops, since a
    driver may remove a word before or after trying it, and stop at either sight of the goal.
    """
    whole = trace_search(puzzle.start, None, MeltGraph(puzzle.words).neighbours)
    order = list(whole.links())
    done: dict[str, list[str]] = {"add": [], "take": []}
    for action, word, _ in steps:
        count, shown = len(done[action]), word[:_MAX_WORD]
        if action == "add" and word in done["add"]:
            return f"adds “{shown}” a second time: no word is queued twice"
        if action == "add" and word not in puzzle.words:
            return f"adds “{shown}”, which is not a word of the puzzle"
        if count >= len(order):
            return f"{action}s “{shown}” when the right search has nothing left to {action}"
        if word != order[count]:
            return f"{action}s “{shown}” where the right search {action}s “{order[count]}”"
        done[action].append(word)
    return ""
