"""Shows somebody's search beside the right one."""

from collections.abc import Sequence
from dataclasses import replace

from ladderkit.draw.players.searches import play
from ladderkit.draw.primitives.moments import after_each_move
from ladderkit.draw.primitives.outputs import Message, Output, Player, Several
from ladderkit.draw.primitives.runs import Playable, moves_of, right_search
from ladderkit.text import output_lines, visible
from ladderkit.words.graph import MeltGraph
from ladderkit.words.puzzle import FOUND, Puzzle
from ladderkit.words.solve import melt_answer
from ladderkit.words.trace import Step
from ladderkit.words.watched import Watched, WrongStep, first_wrong_step

MAX_STEPS = 60
_MAX_WORD = 12
_MAX_QUOTED = 600
_UNSEEN = "Only the queue and the output are watched, so a driver’s own back-links are not drawn."


def compare(watched: Watched, puzzle: Puzzle, title: str = "Your driver") -> Output:
    """Say how a watched search differs from the right one, and play the two side by side."""
    right = right_search(MeltGraph(puzzle.words), puzzle.start, puzzle.goal)
    right = replace(right, name="The right search")
    watched = replace(watched, steps=watched.steps_from(puzzle.start))
    findings = _findings(watched, puzzle, title)
    if not watched.steps:
        return Several(*findings, Message("Here is the right search on its own."), play(right))
    player = play(right, _as_run(watched, right, title))
    wrong = _wrong_step(watched.steps, puzzle, watched.saw_goal)
    if isinstance(player, Player):
        opening = min(wrong.at, len(player.frames) - 1) if wrong else 0
        player = replace(player, opening=opening, note=_UNSEEN)
    return Several(*findings, player)


def _as_run(watched: Watched, right: Playable, title: str) -> Playable:
    """Return the first steps of a watched search, on the right search's graph."""
    steps = [step._replace(word=step.word[:_MAX_WORD]) for step in watched.steps[:MAX_STEPS]]
    printed = [word for word in watched.output.split() if word in right.graph.words]
    is_cut = watched.problem or len(watched.steps) > MAX_STEPS
    return replace(
        right,
        name=title,
        moves=moves_of(steps, with_links=False),
        path=printed if watched.output.startswith(FOUND) else [],
        problem="Only its first steps are drawn." if is_cut else "",
    )


def _findings(watched: Watched, puzzle: Puzzle, title: str) -> list[Output]:
    """Return messages on the first wrong step, on any failure to end, and on what was printed."""
    findings: list[Output] = []
    if parting := first_parting(watched.steps, puzzle, watched.saw_goal):
        findings.append(Message(f"{title} {parting}."))
    if watched.problem:
        return [*findings, Message(f"{title} did not run to its end:", watched.problem)]
    if not watched.steps:
        findings.append(Message(f"{title} was not seen to put any word on an ArrayQueue."))
    answer = melt_answer(puzzle)
    if _lines(watched.output) == _lines(answer):
        return [*findings, Message(f"{title} printed the right answer.")]
    lines = [visible(line) or "(a blank line)" for line in _lines(watched.output)]
    printed = "\n".join(lines)[:_MAX_QUOTED] or "(nothing)"
    return [*findings, Message(f"{title} printed:", printed), Message("It should be:", answer)]


def _lines(text: str) -> list[str]:
    """Split a text into lines as the grader does before it compares them."""
    return output_lines(text.encode(errors="replace"))


def _wrong_step(steps: Sequence[Step], puzzle: Puzzle, saw_goal: bool) -> WrongStep | None:
    near = MeltGraph(puzzle.words).neighbours
    return first_wrong_step(steps, puzzle.start, puzzle.goal, near, saw_goal) if steps else None


def _oldest(steps: Sequence[Step]) -> str:
    """Return the word that has waited longest after these steps, or "" if none waits."""
    moments = after_each_move(moves_of(steps), "queue")
    waiting = moments[-1].frontier if moments else ()
    return waiting[0] if waiting else ""


def first_parting(steps: Sequence[Step], puzzle: Puzzle, saw_goal: bool = True) -> str:
    """Describe the first wrong step, as a sentence without its subject, or return "" if none is."""
    if not (wrong := _wrong_step(steps, puzzle, saw_goal)):
        return ""
    right = f"{wrong.expected.action}s “{wrong.expected.word}”" if wrong.expected else "stops"
    if wrong.at == len(steps):
        return f"stops where the right search {right}"
    action, word, _ = steps[wrong.at]
    if action == "add" and any(step[:2] == (action, word) for step in steps[: wrong.at]):
        return f"adds “{word[:_MAX_WORD]}” a second time: no word is queued twice"
    if word not in puzzle.words:
        return f"{action}s “{word[:_MAX_WORD]}”, which is not a word of the puzzle"
    if action != "add" and (oldest := _oldest(steps[: wrong.at])) not in (word, ""):
        return (
            f"is given “{word}” by ArrayQueue.get_front, though “{oldest}” was added earlier "
            "and is still waiting. So the queue is at fault, and not the driver"
        )
    if action == "look":
        return f"gets “{word}” from the front where the right search {right}"
    return f"{action}s “{word}” where the right search {right}"
