"""Play a reader's own melt driver beside the right search, and say where they part."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.locate import find_kit
from ladderkit.draw.experiments.edits import reordered
from ladderkit.draw.players.searches import play
from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.outputs import Message, Output, Several, plainly
from ladderkit.draw.primitives.replays import Replay, replay, search
from ladderkit.judge.watching import watch_folder
from ladderkit.text import counted
from ladderkit.words.graph import MeltGraph
from ladderkit.words.lists import checked_word
from ladderkit.words.puzzle import Puzzle, answer_text, checked_puzzle
from ladderkit.words.solve import melt_answer
from ladderkit.words.trace import Step, trace_search
from ladderkit.words.watched import Watched, first_wrong_step

MAX_STEPS = 60
_MAX_WORD = 12
_MAX_QUOTED = 600


@plainly
def play_driver(folder: str | Path, words: str, start: str, goal: str) -> Output:
    """Run `driver.py` from a folder, on a puzzle whose words are given with spaces between."""
    puzzle = _small_puzzle(words, start, goal)
    return compare(watch_folder(find_kit(), Path(folder).expanduser(), puzzle), puzzle)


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
    watched = replace(watched, steps=watched.steps_from(puzzle.start))
    findings = _findings(watched, puzzle, title)
    if not watched.steps:
        return Several(*findings, Message("Here is the right search on its own."), play(right))
    return Several(*findings, play(right, _as_run(watched, right, title)))


def _as_run(watched: Watched, right: Replay, title: str) -> Replay:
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
    """The first wrong step in words; empty if there is none."""
    near = MeltGraph(puzzle.words).neighbours
    if not steps or not (wrong := first_wrong_step(steps, puzzle.start, puzzle.goal, near)):
        return ""
    right = f"{wrong.expected.action}s “{wrong.expected.word}”" if wrong.expected else "stops"
    if wrong.at == len(steps):
        return f"stops where the right search {right}"
    action, word, _ = steps[wrong.at]
    if action == "add" and any(step[:2] == (action, word) for step in steps[: wrong.at]):
        return f"adds “{word[:_MAX_WORD]}” a second time: no word is queued twice"
    if word not in puzzle.words:
        return f"{action}s “{word[:_MAX_WORD]}”, which is not a word of the puzzle"
    return f"{action}s “{word}” where the right search {right}"
