"""Find what is wrong with a printed path, in any puzzle that asks for one. No search is here."""

import itertools
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace

from ladderkit.diagnosis.causes import Cause, Finding
from ladderkit.errors import GraderError
from ladderkit.text import counted, visible

FALSE_NO_PATH = Cause(
    "false-no-path", "it says there is no path when there is one", traits=("says-no-path",)
)
SAME_ENDS = replace(FALSE_NO_PATH, summary="it says there is no path from a word to itself")
UNLISTED_END = replace(FALSE_NO_PATH, summary="it finds no path when an end is not in the list")
FALSE_PATH = Cause(
    "false-path", "it says there is a path when there is none", traits=("says-a-path",)
)
BACKWARD = Cause("backward", "the path is printed backward")
WRONG_ORDER = Cause("wrong-order", "the path is printed in alphabetical order")
WRONG_ENDS = Cause("wrong-ends", "the path does not run from the start to the goal")
NOT_A_WORD = Cause(
    "not-a-word", "the path goes through a word that is not in the list", traits=("bad-step",)
)
REPEATED_WORD = Cause("repeated-word", "a word appears twice in the path", traits=("bad-step",))
BIG_STEP = Cause(
    "more-than-one-edit", "two words in a row are more than one edit apart", traits=("bad-step",)
)
LONGER = Cause("longer", "the path is valid, but not shortest")
WRONG_FORMAT = Cause("wrong-format", "the answer is not in the required form", traits=("plain",))


@dataclass(frozen=True)
class Question:
    """A request for a path, with what is needed to judge an answer to it."""

    start: str
    goal: str
    words: Container[str]
    one_step: Callable[[str, str], bool]
    best: Sequence[str]  # the golden's path; empty if there is none

    def __str__(self) -> str:
        return f"From {visible(self.start, 40)} to {visible(self.goal, 40)}"


def invalid_path(question: Question, path: Sequence[str]) -> Finding | None:
    """Return why `path` is not a valid answer, or None. An empty one claims that there is none.

    Raises GraderError if the path is valid although the golden has none.
    """
    start, goal, best = question.start, question.goal, question.best
    if not path:
        return _missed_path(question) if best else None
    flaw = _first_flaw(question, path)
    if flaw and not _first_flaw(question, path[::-1]):
        return BACKWARD.found(f"{question}, yours begins at the goal and ends at the start.")
    is_sorted = list(path) == sorted({*path, start, goal})
    if flaw and is_sorted and len(path) > 2 and len(path) == len(best):
        return WRONG_ORDER.found(f"{question}, your words are sorted, not in step order.")
    if flaw is None and not best:
        raise _wrong_golden(question, path)
    return flaw


def longer_path(question: Question, path: Sequence[str]) -> Finding | None:
    """Return a finding if a valid path is longer than the golden's, or else None.

    Raises GraderError if it is shorter.
    """
    if len(path) < len(question.best):
        raise _wrong_golden(question, path)
    if len(path) == len(question.best):
        return None
    return LONGER.found(
        f"{question}, yours has {len(path)} words, but the shortest has {len(question.best)}."
    )


def _missed_path(question: Question) -> Finding:
    """Return the finding for saying that there is no path when there is one."""
    message = f"{question} there is a path of {counted(len(question.best), 'word')}."
    if question.start == question.goal:
        return SAME_ENDS.found(message)
    for end in (question.start, question.goal):
        if end not in question.words:
            return UNLISTED_END.found(f"{message} {visible(end)} is not in the list.")
    return FALSE_NO_PATH.found(message)


def _first_flaw(question: Question, path: Sequence[str]) -> Finding | None:
    first, last = visible(path[0], 40), visible(path[-1], 40)
    if (path[0], path[-1]) != (question.start, question.goal):
        yours = f"runs from {first} to {last}" if len(path) > 1 else f"is only {first}"
        return WRONG_ENDS.found(f"{question}, yours {yours}.")
    seen = set()
    for word in path:
        if word in seen:
            return REPEATED_WORD.found(f"{question}, yours has {visible(word, 40)} twice.")
        if word not in question.words and word not in (question.start, question.goal):
            return NOT_A_WORD.found(f"{question}, yours uses {visible(word, 40)}: not listed.")
        seen.add(word)
    for a, b in itertools.pairwise(path):
        if not question.one_step(a, b):
            return BIG_STEP.found(f"{question}, yours jumps from {visible(a)} to {visible(b)}.")
    return None


def _wrong_golden(question: Question, path: Sequence[str]) -> GraderError:
    return GraderError(
        f"a golden is wrong: run `ladderkit audit`. {question} there is a valid path of "
        f"{counted(len(path), 'word')}, which beats the golden's"
    )
