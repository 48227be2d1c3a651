"""Choose which of a team's attempts is graded, with any fix, and say what leaves that in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ladderkit.course.derive.belongings.fixes import Fixes
from ladderkit.course.derive.belongings.marks import Markbook
from ladderkit.course.derive.deadlines import LatenessJudge
from ladderkit.course.derive.doubts import Alternative, Candidate, Doubt
from ladderkit.course.derive.teams import Team, latest
from ladderkit.course.derive.timelines import HandIn
from ladderkit.course.derive.work import Work
from ladderkit.course.roster.lateness import TimeRules
from ladderkit.course.store.evidence import About
from ladderkit.digests import digest

NO_WORK = Work("", "")


def contenders(team: Team, rules: TimeRules) -> list[HandIn]:
    """Return the attempts of which the best is graded, with the latest last.

    That is just the latest or, under `--attempt best`, each distinct one that can be read.
    """
    last = latest(team, rules.clock)[:1]
    if rules.attempt == "latest":
        return last
    readable = [hand_in for hand_in in (*team.hand_ins, *last) if not hand_in.work.refusal]
    distinct = {hand_in.work.key: hand_in for hand_in in reversed(readable)}
    if not distinct:
        return last
    return sorted(distinct.values(), key=lambda h: (h.work.key == last[0].work.key, h.download))


def as_handed_in(team: Team, hand_in: HandIn | None) -> Candidate:
    """Return the candidate for an attempt, before any fix, mark or lateness.

    Without an attempt, return an empty candidate for the staff's fix to fill.
    """
    students = [person.id for person in team.students or team.timelines]
    if hand_in is None:
        return Candidate("the staff's files", NO_WORK, About(), students[0])
    work, is_shared = hand_in.work, len(team.timelines) > 1
    alike = (h for h in team.hand_ins if h.work.key == work.key)
    about = About(
        tuple(dict.fromkeys([hand_in.key, *(h.key for h in alike)])),
        (work.writeup,) if work.writeup else (),
        "" if work.writeup else work.checksum,
        work.kept,
    )
    label = hand_in.attempt.label + (f" ({hand_in.owner})" if is_shared else "")
    holder = hand_in.owner if hand_in.owner in students else students[0]
    return Candidate(label, work, about, holder, notes=hand_in.attempt.notes)


def present_work(team: Team, rules: TimeRules, fixes: Fixes | None = None) -> About:
    """Describe the work that a team has now, as the subject of a new mark or fix."""
    found = [as_handed_in(team, hand_in) for hand_in in contenders(team, rules)]
    found = found or [as_handed_in(team, None)]
    found.reverse()
    if fixes:
        found = [fixes.laid_over(team, each) for each in found]
    attempts = tuple(key for each in found for key in each.about.attempts)
    versions = tuple(version for each in found for version in each.about.versions)
    return replace(found[0].about, attempts=attempts, versions=versions)


@dataclass(frozen=True)
class Chooser:
    """Makes one student's candidates."""

    team: Team
    lateness_judge: LatenessJudge
    fixes: Fixes
    markbook: Markbook | None

    def candidates(self) -> list[Candidate]:
        """Return the candidates of which the best counts, the latest last, or none without work."""
        team, rules = self.team, self.lateness_judge.class_rules
        if not (found := contenders(team, rules)):
            return [self._candidate(None, is_fixed=True)] if self.fixes.has_one(team) else []
        # A fix mends the work that it was made for, and other work only if that is the latest.
        earlier = [
            self._candidate(h, not self.fixes.outdated(team, as_handed_in(team, h)))
            for h in found[:-1]
        ]
        last = self._candidate(found[-1], is_fixed=True)
        doubts = [*self._about_the_fix(found[-1])]
        if rules.attempt == "latest":
            doubts += [*self._about_the_order(last), *self._about_a_partial_attempt(last)]
        last = replace(last, doubts=(*doubts, *last.doubts))
        return [
            replace(c, doubts=(*self._about_other_files(c), *c.doubts)) for c in (*earlier, last)
        ]

    def _candidate(self, hand_in: HandIn | None, is_fixed: bool) -> Candidate:
        candidate = as_handed_in(self.team, hand_in)
        if is_fixed:
            candidate = self.fixes.laid_over(self.team, candidate)
        if self.markbook:
            candidate = self.markbook.apply_marks(self.team, candidate)
        if hand_in is None:
            return self.lateness_judge.applied_without_work(candidate)
        return self.lateness_judge.applied(candidate, hand_in, self.team.hand_ins)

    def _other(self, hand_in: HandIn) -> Alternative:
        """Return the alternative in which this attempt counts."""
        is_mended = not self.fixes.outdated(self.team, as_handed_in(self.team, hand_in))
        candidate = self._candidate(hand_in, is_mended)
        return Alternative(f"{_named(candidate, hand_in)} counts", candidate)

    def _about_the_fix(self, hand_in: HandIn) -> Iterator[Doubt]:
        """Yield a doubt if a file that the staff fixed has changed since."""
        if outdated := self.fixes.outdated(self.team, as_handed_in(self.team, hand_in)):
            folder = next(iter(outdated.values())).student
            yield Doubt(
                digest("fix", hand_in.work.key, list(outdated.values())),
                f"{', '.join(outdated)} changed after the staff's fix, which still lies over it",
                "the fix still applies",
                (Alternative("the new work stands alone", self._candidate(hand_in, False)),),
                f"remove fixes/{folder}, or make the fix anew",
            )

    def _about_the_order(self, chosen: Candidate) -> Iterator[Doubt]:
        """Yield a doubt if it is not sure which attempt is the latest."""
        last, *rivals = latest(self.team, self.lateness_judge.class_rules.clock)
        if not rivals:
            return
        question = "several attempts differ, and nothing says which is the later"
        step = f"--drop {last.owner}, and then give a download with only the work that counts"
        if last.went_back:
            question = "earlier work has come again: the student went back, or the download is old"
        elif any(rival.owner != last.owner for rival in rivals):
            step = "give the time of each member's work under `submitted` in roster.csv"
        key = digest("order", [(h.key, h.download) for h in (last, *rivals)])
        others = tuple(map(self._other, rivals))
        yield Doubt(key, question, f"{_named(chosen, last)} counts", others, step)

    def _about_a_partial_attempt(self, chosen: Candidate) -> Iterator[Doubt]:
        """Yield a doubt if another attempt has required files that the chosen one lacks.

        A student may hand in only the file that they forgot, or only the one that changed.
        """
        lacks = set(chosen.work.lacks)
        fuller = [h for h in self.team.hand_ins if lacks - set(h.work.lacks) and not h.work.refusal]
        if fuller:
            yield Doubt(
                digest("partial", chosen.work.key, fuller[-1].key),
                f"{fuller[-1].attempt.label} has files that the latest attempt lacks",
                "the latest attempt stands alone",
                (self._other(fuller[-1]), Alternative("the two together count")),
                f"put the files that should be added in fixes/{chosen.holder}/",
            )

    def _about_other_files(self, candidate: Candidate) -> Iterator[Doubt]:
        """Yield a doubt if the work may be in files other than those that are graded."""
        elsewhere = candidate.work.elsewhere
        others = [
            Alternative(_swapped(swap), replace(candidate, swap=swap)) for swap in elsewhere.swaps
        ]
        others += [Alternative(f"the work is in {path}") for path in elsewhere.unreadable]
        if others:
            yield Doubt(
                digest("elsewhere", candidate.work.key),
                f"the work may be in {', '.join(elsewhere.paths)}",
                "only the files with the right names count",
                tuple(others),
                f"put the right code in fixes/{candidate.holder}/, under its proper name. What "
                f"they handed in is in .ladderkit/kept/{candidate.work.kept}",
                "always" if elsewhere.is_likely else "if it is higher",
            )


def _named(candidate: Candidate, hand_in: HandIn) -> str:
    return f"{candidate.label}, from download {hand_in.download + 1},"


def _swapped(swap: Sequence[tuple[str, str]]) -> str:
    return " and ".join(f"{path} is {name}" for name, path in swap)
