"""Say which of a student's attempts counts, and ask wherever that is not known."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ladderkit.course.derive.attempts import FromDownload, HandIn, latest
from ladderkit.course.derive.questions import WAIT, Asker, question
from ladderkit.course.grading.candidates import Candidate, Scorer
from ladderkit.course.names import listed
from ladderkit.course.store.grade import Exhibit, StaffQuestion

_BOTH = "both"


def still_theirs(hand_ins: Sequence[HandIn], asker: Asker) -> list[HandIn]:
    """Return the attempts, less any that a download has wrongly brought back or rightly removed."""
    found = []
    for hand_in in hand_ins:
        if _was_taken_from_them(hand_in, asker):
            continue
        times = [other.time for other in hand_ins if other is not hand_in]
        is_timed_last = hand_in.time and all(time and time < hand_in.time for time in times)
        if not hand_in.is_a_return or is_timed_last or _is_current(hand_in.source, asker):
            found.append(hand_in)
        elif hand_in.time and hand_in.time not in times:
            found.append(replace(hand_in, is_a_return=False))
    return found


def _was_taken_from_them(hand_in: HandIn, asker: Asker) -> bool:
    """Say whether the last download that counts, of those that changed it, left them off it."""
    for source, is_theirs in reversed(hand_in.sharing):
        if _is_current(source, asker):
            return not is_theirs
    return False


def _is_current(source: FromDownload, asker: Asker) -> bool:
    asks = f"{source.name} undoes what an earlier download showed. Is it the newer of the two?"
    choices = {"current": "it is newer, so it stands", "old": "it is out of date"}
    asked = question("download", source.key, asks, choices, is_shared=True)
    return source.is_newest or asker.ask(asked) == "current"


def choose(every: Sequence[HandIn], scorer: Scorer) -> Candidate:
    """Return the candidate that counts, among one or more attempts."""
    last = latest(every)
    # Of attempts with the same work, the one that a later download shows stands for them all.
    distinct = list({hand_in.work.key: hand_in for hand_in in (*every, *last)}.values())
    if len(distinct) == 1:
        return scorer.candidate(distinct[0], every)
    chooser = _Chooser(every, distinct, scorer)
    candidate = chooser.best() if scorer.plan.policy == "best" else chooser.latest()
    for other in (h for h in distinct if h.work.key != candidate.hand_in.work.key):
        if other.work.is_damaged or (other.work.refusal and scorer.plan.policy == "best"):
            asks = f"{other.described} cannot be read: {other.work.refusal}. Could it count?"
            choices = {"no": "grade without it", WAIT: "wait for it in a download or in fixes/"}
            if scorer.asker.ask(question("unread", other.key, asks, choices)) == WAIT:
                return replace(candidate, waits_for=f"the files of {other.described}")
    return candidate


class _Chooser:
    """Chooses among attempts that differ."""

    def __init__(self, every: Sequence[HandIn], distinct: Sequence[HandIn], scorer: Scorer) -> None:
        self._every, self._scorer, self._asker = every, scorer, scorer.asker
        self._named = {f"attempt-{number}": hand_in for number, hand_in in enumerate(distinct, 1)}
        names = {hand_in.work.key: name for name, hand_in in self._named.items()}
        # The names of those that may be the latest, the likeliest first.
        self._standing = list(dict.fromkeys(names[h.work.key] for h in reversed(latest(every))))
        self._last = self._named[self._standing[0]]
        self._earlier = [hand_in.work for hand_in in distinct if hand_in is not self._last]
        parts = {part for work in self._earlier for part in work.parts}
        self._lacking = (
            [] if self._last.work.refusal else sorted(parts.difference(self._last.work.parts))
        )

    def latest(self) -> Candidate:
        """Return the latest, or ask if that is unknown, scores less, or lacks a part."""
        # An earlier attempt that was chosen counts only for as long as it scores more.
        answer = self._asker.answer(self._question([*self._standing, _BOTH], ""))
        if answer is None:
            names, why = list(self._standing), []
            if len(names) > 1:
                why.append("Nothing says which attempt is the latest.")
            if better := self._better() if not self._scorer.plan.policy else []:
                names += better
                why.append("An earlier attempt may score more than the latest.")
            if self._lacking:
                names.append(_BOTH)
                why.append(f"The latest attempt lacks {listed(self._lacking)}.")
            answer = self._asker.ask(self._question(names, " ".join(why))) if why else names[0]
        return self._candidate(answer)

    def best(self) -> Candidate:
        """Return the one that scores most. Until a write-up is marked, it counts in full."""
        worth = self._scorer.worth

        def rank(candidate: Candidate) -> tuple[float, bool]:
            return worth(candidate), candidate.mark.points is not None

        best = self._candidate(self._standing[0])
        for name, hand_in in reversed(self._named.items()):
            if rank(self._scorer.candidate(hand_in, self._every, at_best=True)) > rank(best):
                best = max(best, self._candidate(name), key=rank)
        if self._lacking:
            asks = (
                f"The latest attempt lacks {listed(self._lacking)}. Do the attempts count together?"
            )
            choices = {"apart": "each stands alone", _BOTH: self._means(_BOTH)}
            about = [hand_in.key for hand_in in self._named.values()]
            asked = question("which", about, asks, choices, self._exhibits(self._named))
            if self._asker.ask(asked) == _BOTH:
                best = max(best, self._candidate(_BOTH), key=rank)
        return best

    def _better(self) -> list[str]:
        """Return the names of the earlier attempts that may score more than the latest."""
        scorer, found = self._scorer, []
        for name in (name for name in reversed(self._named) if name not in self._standing):
            last = self._candidate(self._standing[0])
            other = scorer.candidate(self._named[name], self._every, at_best=True)
            are_marked = None not in (other.mark.points, last.mark.points)
            if scorer.worth(other, are_marked) > scorer.worth(last, are_marked):
                found.append(name)
        return found

    def _candidate(self, name: str) -> Candidate:
        if name != _BOTH:
            return self._scorer.candidate(self._named[name], self._every)
        return self._scorer.candidate(self._last, self._every, self._earlier)

    def _question(self, names: Sequence[str], why: str) -> StaffQuestion:
        about = [(h.owner, h.work.key) for h in self._named.values()], sorted(self._standing)
        choices = {name: self._means(name) for name in names}
        return question("which", about, f"{why} Which counts?", choices, self._exhibits(names))

    def _means(self, name: str) -> str:
        if name == _BOTH:
            return "the latest counts, with what it lacks taken from the earlier"
        hand_in, clock = self._named[name], self._scorer.plan.calendar.rules.clock
        when = f" ({clock.show(hand_in.time)})" if hand_in.time else ""
        return hand_in.described + when + (", the latest" if self._standing == [name] else "")

    def _exhibits(self, names: Collection[str]) -> list[Exhibit]:
        last = self._last.work.kept
        return [
            Exhibit(f"From {name} to {self._standing[0]}", kept=last, against=hand_in.work.kept)
            for name, hand_in in self._named.items()
            if hand_in is not self._last and (name in names or _BOTH in names)
        ]
