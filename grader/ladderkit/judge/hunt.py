"""Draw fresh puzzles until a submission fails one, then shrink that one."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from ladderkit.judge.cases import Case
from ladderkit.judge.dice import Dice
from ladderkit.judge.results import Counterexample
from ladderkit.judge.settings import Group
from ladderkit.judge.workbench import Workbench

MAX_SECONDS = 12  # for the whole hunt, before scaling to the machine
MAX_DRAWS = 300
TRIAL_SECONDS = 0.4  # far more than a puzzle of a few words needs
SMALL_ENOUGH = 8
INPUT_FILE = "counterexample.in"


@dataclass(frozen=True)
class Trial:
    """A word list, and the pairs of words to join."""

    words: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]

    @property
    def size(self) -> int:
        return len({*self.words, *(end for pair in self.pairs for end in pair)})


class Trials(Protocol):
    """What an assignment's rules/trials.py provides."""

    def draw(self, dice: Dice, number: int) -> Trial:
        """A random trial. Early ones are smallest."""

    def as_case(self, trial: Trial, group: Group) -> Case | None:
        """The trial as a case of the group, or None if it breaks the assignment's rules."""

    def command(self, group: Group) -> str:
        """What the student types to run the counterexample's files."""

    def steps(self, trial: Trial, bench: Workbench) -> str:
        """Where the search first goes wrong, or "" if that cannot be seen."""


class Hunt:
    def __init__(self, bench: Workbench, trials: Trials, group: Group) -> None:
        self._bench = bench
        self._trials = trials
        self._group = group
        self._deadline = time.monotonic() + MAX_SECONDS * bench.time_scale
        self._tried: dict[Trial, bool] = {}

    def find(self, draws: int = MAX_DRAWS) -> Counterexample | None:
        dice = Dice("counterexample")
        best = None
        for number in range(draws):
            if time.monotonic() > self._deadline or (best and best.size <= SMALL_ENOUGH):
                break
            trial = self._trials.draw(dice, number)
            if self._fails(trial):
                trial = self._shrink(trial)
                best = trial if best is None or trial.size < best.size else best
        return self._confirmed(best) if best else None

    def _fails(self, trial: Trial) -> bool:
        if trial not in self._tried and time.monotonic() <= self._deadline:
            case = self._trials.as_case(trial, self._group)
            self._tried[trial] = bool(case and self._bench.try_case(case, TRIAL_SECONDS).failed)
        return self._tried.get(trial, False)

    def _shrink(self, trial: Trial) -> Trial:
        while smaller := next(filter(self._fails, _smaller(trial)), None):
            trial = smaller
        return trial

    def _confirmed(self, trial: Trial) -> Counterexample | None:
        """Run it once more under the real limit, so that slow is not mistaken for wrong."""
        case = self._trials.as_case(trial, self._group)
        if case is None or not (result := self._bench.try_case(case)).failed:
            return None
        files = {INPUT_FILE: case.input.decode()}
        files |= {n.replace("case", "counterexample"): c.decode() for n, c in case.files.items()}
        return Counterexample(
            trial.size,
            files,
            self._trials.command(self._group),
            result.cause,
            result.message,
            result.diff,
            self._trials.steps(trial, self._bench),
        )


def _smaller(trial: Trial) -> Iterator[Trial]:
    """Trials with fewer pairs or fewer words, the boldest cuts first."""
    for begin, end in _cuts(len(trial.pairs)):
        if end - begin < len(trial.pairs):
            yield replace(trial, pairs=trial.pairs[:begin] + trial.pairs[end:])
    ends = {word for pair in trial.pairs for word in pair}
    inner = [word for word in trial.words if word not in ends]
    for begin, end in _cuts(len(inner)):
        yield replace(trial, words=tuple(w for w in trial.words if w not in inner[begin:end]))
    for old in sorted(ends):
        words = tuple(word for word in trial.words if word != old)
        for new in inner if len(inner) <= SMALL_ENOUGH else ():
            moved = [(new if a == old else a, new if b == old else b) for a, b in trial.pairs]
            yield Trial(words, tuple(moved))


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    width = length
    while width:
        yield from ((at, min(at + width, length)) for at in range(0, length, width))
        width //= 2
