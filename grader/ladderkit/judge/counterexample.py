"""Try fresh puzzles until a submission fails one, then shrink that one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.settings import Group
from ladderkit.judge.hooks import Trial, Trials
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import Workbench
from ladderkit.stable_random import StableRandom

MAX_SECONDS = 12  # for the whole search, before scaling to the machine
MAX_TRIALS = 300
MORE_TRIALS = 80  # after a small one is found, in the hope of one that is easier to read
QUICK_SECONDS = 0.4  # far more than a puzzle of a few words needs
LOOP_SECONDS = 0.08  # and still enough, once an endless loop is what is sought
SMALL_ENOUGH = 8
NAME = "counterexample"


class CounterexampleSearch:
    """With a `lead`, only a puzzle that goes wrong in the same way will do."""

    def __init__(
        self, bench: Workbench, trials: Trials, group: Group, lead: CaseResult | None = None
    ) -> None:
        self._bench, self._trials, self._group, self._lead = bench, trials, group, lead
        self._is_endless = lead is not None and lead.has("endless")
        self._deadline = bench.clock() + MAX_SECONDS * bench.time_scale
        self._tried: dict[Trial, bool] = {}
        self._otherwise: set[Trial] = set()  # those with a wrong answer of any kind

    def find(self, count: int) -> Counterexample | None:
        rng, found, number = StableRandom(NAME), [], 0
        while number < count and self._bench.clock() <= self._deadline:
            if trial := self._failing_part(self._trials.random_trial(rng, number)):
                found.append(trial := self._shrink(trial))
                if trial.size <= SMALL_ENOUGH:
                    is_best = trial.is_english and len(trial.pairs) <= 2
                    count = 0 if is_best else min(count, number + MORE_TRIALS)
            number += 1
        best = min(found, key=_hard_to_read, default=None)
        return self._confirmed(best) if best else None

    def _shows_it(self, result: CaseResult) -> bool:
        if self._lead is None or not result.failed:
            return result.failed
        if self._is_endless:
            return result.has("endless")
        if self._lead.verdict == "crash":
            return (result.summary, result.where) == (self._lead.summary, self._lead.where)
        # Where a path exists, the fault that invented one shows as a step that is not allowed.
        is_the_same_fault = self._lead.has("says-a-path") and result.has("bad-step")
        return (result.cause, result.hint) == (
            self._lead.cause,
            self._lead.hint,
        ) or is_the_same_fault

    def _fails(self, trial: Trial) -> bool:
        if trial not in self._tried and self._bench.clock() <= self._deadline:
            case = self._trials.as_case(trial, self._group)
            seconds = LOOP_SECONDS if self._is_endless else QUICK_SECONDS
            result = case and self._bench.try_case(case, seconds).told
            self._tried[trial] = bool(result and self._shows_it(result))
            if result and result.verdict == "wrong":
                self._otherwise.add(trial)
        return self._tried.get(trial, False)

    def _failing_part(self, trial: Trial) -> Trial | None:
        if self._fails(trial):
            return trial
        # One query that goes wrong in another way hides those after it.
        alone = [replace(trial, pairs=(pair,)) for pair in trial.pairs if trial.pairs[1:]]
        # So does a word that gives a wrong way round.
        alone += [replace(trial, words=tuple(dict.fromkeys(p)), pairs=(p,)) for p in trial.pairs]
        return next(filter(self._fails, alone), None) if trial in self._otherwise else None

    def _shrink(self, trial: Trial) -> Trial:
        while smaller := next(filter(self._fails, _smaller(trial)), None):
            trial = smaller
        # An unlisted end would look like the cause, so list the ends if they are not.
        ends = (end for pair in trial.pairs for end in pair)
        listed = replace(trial, words=tuple(dict.fromkeys([*trial.words, *ends])))
        return listed if self._fails(listed) else trial

    def _confirmed(self, trial: Trial) -> Counterexample | None:
        """Run it once more with far more time, so that slow is not mistaken for wrong."""
        case = self._trials.as_case(trial, self._group)
        seconds = 3 * LOOP_SECONDS if self._is_endless else None
        if case is None or not self._shows_it(result := self._bench.try_case(case, seconds).told):
            return None
        files = {".in": case.input, **{Path(n).suffix: data for n, data in case.files.items()}}
        return Counterexample(
            trial.size,
            {NAME + end: data.decode() for end, data in (files | {".out": case.expected}).items()},
            self._trials.command(self._group),
            result.cause,
            result.message,
            result.diff,
            "",
            trial.words,
            trial.pairs,
        )


def _hard_to_read(trial: Trial) -> tuple[bool, bool, int, int]:
    return trial.size > SMALL_ENOUGH, not trial.is_english, len(trial.pairs), trial.size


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
            yield replace(trial, words=words, pairs=tuple(moved))


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    width = length
    while width:
        yield from ((at, min(at + width, length)) for at in range(0, length, width))
        width //= 2
