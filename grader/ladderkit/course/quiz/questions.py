"""Word the questions about one run of a search, each with its one answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ladderkit.course.quiz.puzzles import QuizPuzzle
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.recording.searches import Move
from ladderkit.text import counted

QUESTIONS = 4
TAKES_ASKED = 3

ShownLines = Mapping[str, Sequence[tuple[int, str]]]  # the numbered lines shown of each file


class QuizQuestion(NamedTuple):
    """One question on a sheet, with its answer for the key."""

    text: str
    topic: str  # a word or two, for the key
    answer: str


@dataclass(frozen=True)
class Sheet:
    """One student's page."""

    student: str
    name: str
    listing: ShownLines
    puzzle: QuizPuzzle
    is_backward: bool  # the program searches from the goal to the start
    questions: Sequence[QuizQuestion]
    why_plain: str = ""  # for the key: why the program is not the student's own


@dataclass(frozen=True)
class Observed:
    """What runs of a program on a puzzle showed. Whatever is empty could not be seen."""

    puzzle: QuizPuzzle  # with its table in the program's order
    moves: Sequence[Move]
    add_lines: Mapping[int, StackFrame]  # by the event of each add
    counted_lines: frozenset[StackFrame]  # those that added one word each time that they ran
    path: Sequence[str]
    guard: tuple[StackFrame, range] | None  # the test that turns the tie away, and its whole span
    stack_change: str  # how the queue was made a stack
    stack_path: Sequence[str]


def ask(seen: Observed, names_files: bool) -> list[QuizQuestion]:
    """Return the best questions that the run can answer, at most QUESTIONS of them.

    With `names_files`, a line is named with its file, as in "line 7 of driver.py".
    """
    questions = [
        *_about_the_queue(seen, names_files),
        *_about_the_link(seen),
        *_about_the_guard(seen, names_files),
        *_about_a_stack(seen),
        QuizQuestion(
            "With the program unchanged, which path is printed?", "path", " ".join(seen.path)
        ),
        *_about_the_takes(seen),
    ]
    return questions[:QUESTIONS]


def _line(place: StackFrame, names_files: bool) -> str:
    return f"line {place.line}" + (f" of {place.file}" if names_files else "")


def _about_the_queue(seen: Observed, names_files: bool) -> Iterator[QuizQuestion]:
    """Ask which words are in the queue at one moment, if the run has a suitable moment.

    It is just after the last suitable add before the target's, when a queue and a stack would hold
    different words.
    """
    waiting: list[str] = []
    adds: list[Move] = []
    searched, best = set(), None
    for number, move in enumerate(seen.moves):
        if move.word == seen.puzzle.target:
            break
        if move.action in ("take", "look"):
            searched.add(move.word)
        if move.action in ("take", "drop"):
            waiting.remove(move.word)
        if move.action == "add":
            waiting.append(move.word)
            adds.append(move)
            # One line may add several words, and then only its end is a moment to ask about.
            has_more = any(m.at == move.at and m.action == "add" for m in seen.moves[number + 1 :])
            if len(waiting) > 1 and searched - {seen.puzzle.origin} and not has_more:
                best = list(adds), " ".join(waiting)
    if best:
        adds_so_far, answer = best
        last = adds_so_far[-1]
        place = seen.add_lines[last.at]
        times = counted(sum(seen.add_lines[add.at] == place for add in adds_so_far), "time")
        done = f"has run {times}" if place in seen.counted_lines else f"has queued `{last.word}`"
        when = f"just after {_line(place, names_files)} {done}"
        yield QuizQuestion(f"Which words are in the queue, oldest first, {when}?", "queue", answer)


def _about_the_link(seen: Observed) -> Iterator[QuizQuestion]:
    """Ask from which word the tie was first reached."""
    tie, current = seen.puzzle.tie, seen.puzzle.origin
    links = [move.target for move in seen.moves if move.action == "link" and move.word == tie]
    for move in seen.moves:
        if move.action in ("take", "look"):
            current = move.word
        elif move.action == "add" and move.word == tie:
            if links == [current]:
                text = f"When the search ends, which word does `{tie}` link back to?"
            else:
                text = f"Which word's neighbors are being tried when `{tie}` is first queued?"
            yield QuizQuestion(text, f"{tie} from", current)
            return


def _about_the_guard(seen: Observed, names_files: bool) -> Iterator[QuizQuestion]:
    """Ask which line keeps the tie from being queued twice, if that line was found."""
    if seen.guard:
        place, span = seen.guard
        text = f"Which line has the test that keeps `{seen.puzzle.tie}` from being queued twice?"
        also = f" (accept {span[0]} to {span[-1]})" if len(span) > 1 else ""
        yield QuizQuestion(text, "test", _line(place, names_files) + also)


def _about_a_stack(seen: Observed) -> Iterator[QuizQuestion]:
    """Ask which path a stack would give, if that is known."""
    if seen.stack_path:
        text = f"Suppose that {seen.stack_change}. Which path would be printed then?"
        yield QuizQuestion(text, "stack", " ".join(seen.stack_path))


def _about_the_takes(seen: Observed) -> Iterator[QuizQuestion]:
    """Ask which words leave the queue first, if enough of them do."""
    taken = [move.word for move in seen.moves if move.action in ("take", "drop")]
    if len(taken) >= TAKES_ASKED:
        text = f"Which {TAKES_ASKED} words leave the queue first? Give them in order."
        yield QuizQuestion(text, "first out", " ".join(taken[:TAKES_ASKED]))
