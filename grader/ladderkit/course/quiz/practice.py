"""Write tracing exercises that need no graded class, and their key.

A sheet gives the search in words, as the handouts do. It has no code, so that it can be used while
the assignment is open.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.course.quiz.array_questions import ask_about_an_array
from ladderkit.course.quiz.puzzles import QuizPuzzle, path_by, require_a_search, telling_puzzles
from ladderkit.course.quiz.questions import QuizQuestion
from ladderkit.course.reports.pages import template
from ladderkit.errors import KitError
from ladderkit.export.zips import write_whole
from ladderkit.judge.hooks import load_rules
from ladderkit.stable_random import StableRandom
from ladderkit.text import counted
from ladderkit.words.trace import Step, trace_search

MOST_SHEETS = 1000
WORDS = 9
QUEUE_FILE = "array_queue.py"  # an assignment that asks for it gets questions on a circular queue
_PAGES = ("sheets.html", "key.html")
_MARK = "<!-- written by ladderkit practice -->"
_HEAD_BYTES = 2**16  # the mark lies within these


@dataclass(frozen=True)
class PracticeSheet:
    """One page of exercises."""

    puzzle: QuizPuzzle
    on_the_search: list[QuizQuestion]
    on_the_array: list[QuizQuestion]


def write_practice(assignment: Assignment, count: int, seed: int, out: Path) -> None:
    """Write sheets.html and key.html in a folder. Only an earlier practice set is written over."""
    require_a_search(assignment)
    if out.exists() and not out.is_dir():
        raise KitError(f"{out} is not a folder")
    for page in _PAGES:
        if (out / page).exists() and not _is_practice(out / page):
            raise KitError(f"{out / page} is not from `ladderkit practice`: choose another folder")
    sheets = list(practice_sheets(assignment, count, seed))
    for page in _PAGES:
        text = template(f"practice_{page}").render(
            title=assignment.settings.title, seed=seed, sheets=sheets, mark=_MARK
        )
        write_whole(text.encode(), out / page)


def _is_practice(page: Path) -> bool:
    """Say whether this command wrote a page. If so, its set's number is enough to get it back."""
    if not page.is_file():
        return False
    with page.open("rb") as stream:
        return _MARK.encode() in stream.read(_HEAD_BYTES)


def practice_sheets(assignment: Assignment, count: int, seed: int) -> Iterator[PracticeSheet]:
    """Yield so many sheets, no two with the same puzzle. A larger count only adds to them."""
    rules, used = load_rules(assignment), set()
    has_array = QUEUE_FILE in assignment.settings.files.required
    for number in range(count):
        rng = StableRandom(f"practice {assignment.name} {seed} {number}")
        for puzzle in telling_puzzles(rules, rng, WORDS):
            if puzzle.key not in used and _is_longer_by_a_stack(puzzle):
                break
        else:
            raise KitError(
                f"only {counted(number, 'different puzzle')} of {WORDS} English words could be "
                f"drawn from {assignment.name}'s rules/trials.py, so nothing was written"
            )
        used.add(puzzle.key)
        on_the_array = ask_about_an_array(rng) if has_array else []
        yield PracticeSheet(puzzle, _ask_about_the_search(puzzle), on_the_array)


def _is_longer_by_a_stack(puzzle: QuizPuzzle) -> bool:
    table, origin, target = puzzle.table, puzzle.origin, puzzle.target
    by_queue = path_by(table, origin, target, "queue")
    return len(path_by(table, origin, target, "stack")) > len(by_queue)


def _ask_about_the_search(puzzle: QuizPuzzle) -> list[QuizQuestion]:
    """Return the questions on a search with a queue, and on the same search with a stack."""
    neighbours = puzzle.table.__getitem__
    queue = trace_search(puzzle.origin, puzzle.target, neighbours, "queue")
    stack = trace_search(puzzle.origin, puzzle.target, neighbours, "stack")
    moment = _until_the_longest_queue(queue.steps, puzzle.origin)
    joined = len(_words("add", moment))
    return [
        QuizQuestion(
            "Which words leave the queue? Give them in order.",
            "leave",
            _as_code(_words("take", queue.steps)),
        ),
        QuizQuestion(
            f"Which words are in the queue, oldest first, just after {joined} words in all have "
            "joined it, counting the start?",
            f"after {joined} joined",
            _as_code(_waiting_after(moment)),
        ),
        QuizQuestion(
            f"Which word does `{puzzle.tie}` link back to?",
            f"{puzzle.tie} links to",
            _as_code([queue.links()[puzzle.tie]]),
        ),
        QuizQuestion("What is the path?", "path", _as_code(queue.path() or [])),
        QuizQuestion(
            "Search again from the beginning, with a stack in place of the queue: in (b) the "
            "newest word leaves, and every other rule is the same. What is the path now?",
            "stack's path",
            _as_code(stack.path() or []),
        ),
        QuizQuestion(
            "Which words are in the stack, oldest first, when that search stops?",
            "left in the stack",
            _as_code(_waiting_after(stack.steps)),
        ),
        QuizQuestion(
            "Which of the two searches finds a shortest path in every puzzle, and why?",
            "shortest",
            "The queue, since words leave it in order of their distance from the start.",
        ),
    ]


def _until_the_longest_queue(steps: Sequence[Step], start: str) -> Sequence[Step]:
    """Return the steps up to the last add at which the queue is longest.

    The start's own neighbours do not count, since the queue is then merely a row of the table.
    """
    best: Sequence[Step] = ()
    for count, step in enumerate(steps, start=1):
        is_longest = len(_waiting_after(steps[:count])) >= len(_waiting_after(best))
        if step.action == "add" and step.parent != start and is_longest:
            best = steps[:count]
    return best


def _waiting_after(steps: Sequence[Step]) -> list[str]:
    """Return the words that these steps add and do not take, oldest first."""
    taken = _words("take", steps)
    return [word for word in _words("add", steps) if word not in taken]


def _words(action: str, steps: Sequence[Step]) -> list[str]:
    return [step.word for step in steps if step.action == action]


def _as_code(words: list[str]) -> str:
    return f"`{' '.join(words)}`"
