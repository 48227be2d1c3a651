"""Keep what the lecture page needs to draw a mistake. None of it is a student's code or text."""

from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.judge.explain.repeat import calls_job
from ladderkit.judge.explain.scene import Scene
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.events import Recording

MOVES_KEPT = 60


def with_search(example: Counterexample, scene: Scene) -> Counterexample:
    """Return the example with as much of the search as can be told in the puzzle's words."""
    if not (search := scene.search):
        return example
    words = {*search.graph.words}
    lines = "\n".join(line.strip() for line in scene.recording.output.split("\n"))
    if not words.issuperset(search.path) or "\n".join(search.path) not in lines:
        return example
    moves = []
    # Moves in which the rules see nothing wrong would only distract from a wrong answer.
    for move in search.moves[:MOVES_KEPT] if search.wrong else ():
        if not words.issuperset([move.word, move.target or move.word]):
            break
        moves.append((move.action, move.word, move.target))
    return replace(
        example,
        ends=(search.start, search.goal),
        moves=tuple(moves),
        has_more_moves=len(moves) < len(search.moves) or scene.recording.is_cut,
        printed=None if scene.recording.problem else tuple(search.path[:MOVES_KEPT]),
    )


def with_drawing(case: Case, result: CaseResult, bench: Workbench) -> CaseResult:
    """Return the result with the rules' drawing of it, if it is a wrong answer in a public case."""
    is_drawn = result.verdict == "wrong" and not (case.hidden or case.group.search)
    if not (is_drawn and bench.assignment.has_rules("drawings")):
        return result
    calls = bench.record(calls_job(case, result.calls, bench)) if result.calls else Recording()
    return replace(result, drawing=load_rules(bench.assignment).drawing(case, calls, bench))
