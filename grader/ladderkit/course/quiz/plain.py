"""Make the tracing exercise for a student whose own program cannot be asked about."""

from ladderkit.course.quiz.puzzles import QuizPuzzle, path_by
from ladderkit.course.quiz.questions import Observed, Sheet, ask
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.recording.searches import Move
from ladderkit.words.trace import trace_search

FILE = "search.py"
PROGRAM = """\
links = {start: start}
queue = [start]
while queue and goal not in links:
    word = queue.pop(0)
    for other in neighbors[word]:
        if other not in links:
            links[other] = word
            queue.append(other)
path = [goal]
while path[0] != start:
    path.insert(0, links[path[0]])
print(*path)
"""
_FIRST_ADD_LINE, _TAKE_LINE, _GUARD_LINE, _ADD_LINE = 2, 4, 6, 8


def plain_sheet(student: str, name: str, puzzle: QuizPuzzle, why: str) -> Sheet:
    """Return a sheet that asks the usual questions about PROGRAM, and not the student's code."""
    table, origin, target = puzzle.table, puzzle.origin, puzzle.target
    moves, add_lines = [], {}
    for at, step in enumerate(trace_search(origin, target, table.__getitem__).steps):
        moves.append(Move(at, step.action, step.word))
        if step.action == "add":
            moves.append(Move(at, "link", step.word, step.parent))
            add_lines[at] = StackFrame(FILE, _FIRST_ADD_LINE if at == 0 else _ADD_LINE)
    seen = Observed(
        puzzle,
        moves,
        add_lines,
        counted_lines=frozenset(add_lines.values()),
        path=path_by(table, origin, target, "queue"),
        guard=(StackFrame(FILE, _GUARD_LINE), range(_GUARD_LINE, _GUARD_LINE + 1)),
        stack_change=f"line {_TAKE_LINE} called `pop()`, and so took the newest word",
        stack_path=path_by(table, origin, target, "stack"),
    )
    listing = {FILE: list(enumerate(PROGRAM.splitlines(), 1))}
    return Sheet(student, name, listing, puzzle, False, ask(seen, names_files=False), why)
