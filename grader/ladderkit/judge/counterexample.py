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
    """A search for a small puzzle that a submission fails.

    With a `lead`, only a puzzle that goes wrong in the same way as that case will do.
    """

    def __init__(
        self, bench: Workbench, trials: Trials, group: Group, lead: CaseResult | None = None
    ) -> None:
        self._bench, self._trials, self._group, self._lead = bench, trials, group, lead
        self._is_endless = lead is not None and lead.has("endless")
        self._deadline = bench.clock() + MAX_SECONDS * bench.time_scale
        self._tried: dict[Trial, bool] = {}
        self._answered_wrongly: set[Trial] = set()  # in the lead's way or in any other

    def find(self, count: int) -> Counterexample | None:
        """Try up to `count` random puzzles, and return the most readable failing one, if any."""
        rng, found, number = StableRandom(NAME), [], 0
        while number < count and self._bench.clock() <= self._deadline:
            if trial := self._failing_part(self._trials.random_trial(rng, number)):
                trial = self._shrink(trial)
                found.append(trial)
                if trial.size <= SMALL_ENOUGH:
                    if trial.is_english and len(trial.pairs) <= 2:
                        break
                    count = min(count, number + MORE_TRIALS)
            number += 1
        best = min(found, key=_hard_to_read, default=None)
        return self._confirmed(best) if best else None

    def _shows_it(self, result: CaseResult) -> bool:
        """Say whether a result is a failure of the kind that is sought."""
        if self._lead is None or not result.failed:
            return result.failed
        if self._is_endless:
            return result.has("endless")
        if self._lead.verdict == "crash":
            return (result.summary, result.where) == (self._lead.summary, self._lead.where)
        # Where a path exists, the fault that invented one shows as a step that is not allowed.
        if self._lead.has("says-a-path") and result.has("bad-step"):
            return True
        return (result.cause, result.summary) == (self._lead.cause, self._lead.summary)

    def _fails(self, trial: Trial) -> bool:
        """Say whether a trial shows the failure. Past the deadline, an untried one does not."""
        if trial not in self._tried and self._bench.clock() <= self._deadline:
            case = self._trials.as_case(trial, self._group)
            seconds = LOOP_SECONDS if self._is_endless else QUICK_SECONDS
            result = self._bench.try_case(case, seconds).told if case else None
            self._tried[trial] = bool(result and self._shows_it(result))
            if result and result.verdict == "wrong":
                self._answered_wrongly.add(trial)
        return self._tried.get(trial, False)

    def _failing_part(self, trial: Trial) -> Trial | None:
        """Return the trial if it shows the failure, or else one of its pairs that does, if any."""
        if self._fails(trial):
            return trial
        if trial not in self._answered_wrongly:
            return None
        # A pair that goes wrong in another way hides those after it, so try each alone.
        alone = [replace(trial, pairs=(pair,)) for pair in trial.pairs if len(trial.pairs) > 1]
        # A listed word can hide the fault too, so also try each pair with no other words.
        alone += [replace(trial, words=tuple(dict.fromkeys(p)), pairs=(p,)) for p in trial.pairs]
        return next(filter(self._fails, alone), None)

    def _shrink(self, trial: Trial) -> Trial:
        """Cut a failing trial down for as long as it still fails."""
        while smaller := next(filter(self._fails, _smaller(trial)), None):
            trial = smaller
        # An unlisted end would look like the cause, so list the ends if they are not.
        ends = (end for pair in trial.pairs for end in pair)
        listed = replace(trial, words=tuple(dict.fromkeys([*trial.words, *ends])))
        return listed if self._fails(listed) else trial

    def _confirmed(self, trial: Trial) -> Counterexample | None:
        """Return the trial as a counterexample, if it fails again when given far more time.

        That keeps a slow program from being mistaken for a wrong one.
        """
        case = self._trials.as_case(trial, self._group)
        seconds = 3 * LOOP_SECONDS if self._is_endless else None
        if case is None:
            return None
        result = self._bench.try_case(case, seconds).told
        if not self._shows_it(result):
            return None
        attachments = {Path(name).suffix: data for name, data in case.files.items()}
        files = {".in": case.input, **attachments, ".out": case.expected}
        return Counterexample(
            words=trial.size,
            files={NAME + ending: data.decode() for ending, data in files.items()},
            command=self._trials.command(self._group),
            cause=result.cause,
            message=result.message,
            diff=result.diff,
            listed=trial.words,
            pairs=trial.pairs,
        )


def _hard_to_read(trial: Trial) -> tuple[bool, bool, int, int]:
    """Return a key that sorts first the trials that are easiest to read."""
    return trial.size > SMALL_ENOUGH, not trial.is_english, len(trial.pairs), trial.size


def _smaller(trial: Trial) -> Iterator[Trial]:
    """Yield trials with fewer pairs or fewer words, the largest cuts first."""
    for begin, end in _cuts(len(trial.pairs)):
        if end - begin < len(trial.pairs):
            yield replace(trial, pairs=trial.pairs[:begin] + trial.pairs[end:])
    ends = {word for pair in trial.pairs for word in pair}
    inner = [word for word in trial.words if word not in ends]
    for begin, end in _cuts(len(inner)):
        yield replace(trial, words=tuple(w for w in trial.words if w not in inner[begin:end]))
    if len(inner) > SMALL_ENOUGH:
        return
    # Drop an end, and let one of the other words take its place in the pairs.
    for old in sorted(ends):
        words = tuple(word for word in trial.words if word != old)
        for new in inner:
            moved = [(new if a == old else a, new if b == old else b) for a, b in trial.pairs]
            yield replace(trial, words=words, pairs=tuple(moved))


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    """Yield the bounds of slices to remove: the whole, then halves, and so on to single items."""
    width = length
    while width:
        yield from ((at, min(at + width, length)) for at in range(0, length, width))
        width //= 2
