"""Try fresh puzzles until a submission fails one, then shrink that one."""

import time
from collections.abc import Iterator
from dataclasses import replace

from ladderkit.assignment.settings import Group
from ladderkit.judge.hooks import Trial, Trials
from ladderkit.judge.results import Counterexample
from ladderkit.judge.workbench import Workbench
from ladderkit.stable_random import StableRandom

MAX_SECONDS = 12  # for the whole search, before scaling to the machine
MAX_TRIALS = 300
TRIAL_SECONDS = 0.4  # far more than a puzzle of a few words needs
SMALL_ENOUGH = 8
INPUT_FILE = "counterexample.in"


class CounterexampleSearch:
    def __init__(self, bench: Workbench, trials: Trials, group: Group) -> None:
        self._bench = bench
        self._trials = trials
        self._group = group
        self._deadline = time.monotonic() + MAX_SECONDS * bench.time_scale
        self._tried: dict[Trial, bool] = {}

    def find(self, count: int) -> Counterexample | None:
        rng = StableRandom("counterexample")
        best = None
        for number in range(count):
            if time.monotonic() > self._deadline or (best and best.size <= SMALL_ENOUGH):
                break
            trial = self._trials.random_trial(rng, number)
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
