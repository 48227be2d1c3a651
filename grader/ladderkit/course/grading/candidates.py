"""Work out what one attempt would score if it counted: its files, lateness and mark."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ladderkit.assignment.settings import Settings
from ladderkit.course.derive.attempts import HandIn, latest
from ladderkit.course.derive.fixes import differences
from ladderkit.course.derive.lateness import LatenessFinder
from ladderkit.course.derive.markbook import rubric_of
from ladderkit.course.derive.marks import MarkFinder
from ladderkit.course.derive.plans import Plan
from ladderkit.course.derive.questions import WAIT, Asker, question
from ladderkit.course.derive.work import WorkReader, WorkSummary
from ladderkit.course.names import choice_name, listed
from ladderkit.course.store.grade import Exhibit, Fixed, Lateness, Mark
from ladderkit.errors import PlatformGap, SubmissionError
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import Circumstances, score

_AS_NAMED = "as-named"


@dataclass(frozen=True)
class Candidate:
    """One attempt, with all that gives it a score."""

    hand_in: HandIn
    work: WorkSummary  # the files that are graded, with any fix
    result: Result | None = None  # before its circumstances count; None if it cannot be graded
    reason: str = ""  # why not
    is_our_fault: bool = False
    fixed: Fixed | None = None
    waits_for: str = ""  # what the staff have said that they will bring
    lateness: Lateness = field(default_factory=Lateness)
    mark: Mark = field(default_factory=Mark)
    undiscussed: tuple[str, ...] = ()
    awaits_an_answer: bool = False  # a marker has left a question about extra credit blank

    @property
    def circumstances(self) -> Circumstances:
        return Circumstances(self.lateness.days, self.mark.points, undiscussed=self.undiscussed)


@dataclass(frozen=True)
class Scorer:
    """Scores each of one student's attempts as a Candidate. `run` gives the result of some work."""

    plan: Plan
    settings: Settings
    works: WorkReader
    run: Callable[[WorkSummary], Result]
    asker: Asker

    @property
    def lateness_finder(self) -> LatenessFinder:
        plan = self.plan
        return LatenessFinder(plan.calendar, self.settings.late, plan.untimed_downloads, self.asker)

    def candidate(
        self,
        hand_in: HandIn,
        every: Sequence[HandIn],
        under: Sequence[WorkSummary] = (),
        at_best: bool = False,
    ) -> Candidate:
        """Return an attempt's candidate. `under` is earlier work that fills its gaps.

        With `at_best` it only has to be compared, so its time and its mark are not asked about.
        """
        candidate = self._with_files(hand_in, every, under)
        if candidate.result is None:
            return candidate
        lateness = self.lateness_finder.lateness(candidate.hand_in, every, at_best)
        candidate = replace(candidate, lateness=lateness)
        asker = self.asker.aside() if at_best else self.asker
        marked = replace(self, asker=asker)._marked(candidate, every)
        return candidate if at_best and asker.unanswered else marked

    def _with_files(
        self, hand_in: HandIn, every: Sequence[HandIn], under: Sequence[WorkSummary]
    ) -> Candidate:
        """Return a candidate that has only its files and their result."""
        try:
            own = self.works.filled_in(hand_in.work, under) if under else hand_in.work
            work, mended = self._with_fixes(hand_in, own, hand_in in latest(every))
            fixed = self._what_changed(own, work) if mended else None
            if work.refusal:
                raise SubmissionError(work.refusal)
            work, waits_for = self._right_files(work, mended)
            return Candidate(hand_in, work, self.run(work), fixed=fixed, waits_for=waits_for)
        except (PlatformGap, SubmissionError) as error:
            return Candidate(
                hand_in, hand_in.work, None, str(error), isinstance(error, PlatformGap)
            )

    def worth(self, candidate: Candidate, with_its_mark: bool = True) -> float:
        """Return the most that a candidate may come to. An unmarked write-up counts in full."""
        result, settings = candidate.result, self.settings
        if result is None or candidate.waits_for:
            return settings.max_score if candidate.is_our_fault or candidate.waits_for else -1
        circumstances, adjust = candidate.circumstances, self.plan.adjust
        if not with_its_mark or circumstances.writeup is None:
            full_mark = score(result, settings).pending or None
            circumstances = Circumstances(circumstances.days_late, full_mark)
        if self.plan.policy == "best":
            points = self.entered("adjust", candidate.hand_in) or 0
            circumstances = replace(circumstances, adjust=points)
        elif adjust and adjust.is_surely_about(candidate.hand_in):
            circumstances = replace(circumstances, adjust=max(float(adjust.value), 0))
        return score(result, settings, circumstances).score

    def entered(self, column: Literal["adjust", "score"], hand_in: HandIn) -> float | None:
        """Return the points in a column of the roster, if they are for this work."""
        if not (entry := self.plan.adjust if column == "adjust" else self.plan.score):
            return None
        if hand_in.work.key in entry.works and (len(entry.works) == 1 or entry.came_together):
            return float(entry.value)
        asks = f"The roster's `{column}` of {entry.value} may be for other work. "
        asks += f"Is it for {hand_in.described}?"
        choices = {"applies": "it applies to this work", "outdated": "it is left out"}
        meant = [h.work for h in self.plan.hand_ins if h.work.key in entry.works]
        others = [work.kept for work in meant if work.key != hand_in.work.key]
        exhibits = [Exhibit("What changed", kept=hand_in.work.kept, against=k) for k in others[-1:]]
        about = entry.student, entry.value, hand_in.work.key
        answer = self.asker.ask(question(column, about, asks, choices, exhibits))
        return float(entry.value) if answer == "applies" else None

    def _with_fixes(
        self, hand_in: HandIn, own: WorkSummary, is_latest: bool
    ) -> tuple[WorkSummary, set[str]]:
        """Return the work under the fixes that are for it, and the names of their files."""
        work, names = own, set[str]()
        for fix in (fix for fix in self.plan.fixes if is_latest or fix.entry.may_be_about(hand_in)):
            files = self.works.files(self.works.of(fix.kept))
            mended = self.works.with_files(work, files)
            asks = (
                f"fixes/{fix.entry.student} may be for other work. Is it for {hand_in.described}?"
            )
            choices = {"applies": "the fix lies over it", "outdated": "it is graded as it came"}
            exhibit = Exhibit("What the fix changes", kept=mended.kept, against=work.kept)
            asked = question("fix", (fix.kept, hand_in.key), asks, choices, [exhibit])
            if fix.entry.is_surely_about(hand_in) or self.asker.ask(asked) == "applies":
                work, names = mended, names | files.keys()
        return work, names

    def _what_changed(self, own: WorkSummary, work: WorkSummary) -> Fixed:
        diff = differences(self.works.files(own), self.works.files(work), "yours", "as graded")
        return Fixed(own.checksum or "none", diff)

    def _right_files(self, work: WorkSummary, mended: set[str]) -> tuple[WorkSummary, str]:
        """Ask if other files are the ones to grade. Return the work, and what is awaited."""
        elsewhere, swapped = work.elsewhere, {}
        choices = {_AS_NAMED: "only the files with the right names count"}
        for swap in (swap for swap in elsewhere.swaps if mended.isdisjoint(dict(swap))):
            found = self.works.handed_in(work)
            other = self.works.with_files(work, {name: found[path] for name, path in swap})
            if elsewhere.is_likely or self._bare_score(other) > self._bare_score(work):
                name = choice_name("+".join(path for _, path in swap))
                name = f"{name}-{len(choices)}" if name in choices else name
                choices[name] = " and ".join(f"{path} is {graded}" for graded, path in swap)
                swapped[name] = other
        if elsewhere.is_likely:
            choices[WAIT] = "wait for the right code in fixes/"
        if len(choices) == 1:
            return work, ""
        asks = f"The work may be in {listed(elsewhere.paths)}. Which files count?"
        exhibits = [Exhibit(path, kept=work.kept, path=path) for path in elsewhere.paths]
        about = self.plan.who.members or self.plan.who.id, work.key
        answer = self.asker.ask(question("files", about, asks, choices, exhibits))
        return swapped.get(answer, work), "the right code in fixes/" if answer == WAIT else ""

    def _bare_score(self, work: WorkSummary) -> float:
        try:
            return score(self.run(work), self.settings).score
        except (PlatformGap, SubmissionError):
            return 0

    def _marked(self, candidate: Candidate, every: Sequence[HandIn]) -> Candidate:
        """Add the write-up's mark, and ask about anything that was handed in but is not read."""
        rule, hand_in, work = self.settings.writeup, candidate.hand_in, candidate.work
        if rule:
            finder = MarkFinder(
                work, hand_in, every, rubric_of(rule), self.plan.policy == "best", self.asker
            )
            candidate = self._with_discussion(replace(candidate, mark=finder.mark(self.plan.marks)))
        lacking = list(work.lacks)
        if rule and not work.has_writeup and candidate.mark.points is None:
            lacking.append(rule.file)
        unread = [*hand_in.work.unopened, *self.plan.others]
        if hand_in.work.refusal and not self.works.can_be_unpacked(hand_in.work):
            unread.append(hand_in.label)
        if lacking and unread:
            asks = f"{listed(lacking)} was not found, but may be in {listed(unread)}. Is it there?"
            choices = {"absent": "it was not handed in", WAIT: "wait for it in fixes/"}
            asked = question("unread", (hand_in.key, self.plan.others, lacking), asks, choices)
            if self.asker.ask(asked) == WAIT:
                return replace(candidate, waits_for=f"{listed(lacking)} in fixes/")
        return candidate

    def _with_discussion(self, candidate: Candidate) -> Candidate:
        """Say which extra credit is taken back, because the write-up does not discuss it."""
        assert candidate.result
        mark, work, settings = candidate.mark, candidate.work, self.settings
        if mark.points is None and work.has_writeup:
            return candidate
        answers = dict(mark.sheet.discussed) if mark.sheet else {}
        earned = [group.name for group in score(candidate.result, settings).groups if group.earned]
        unsaid = [name for name in earned if settings.group(name).discuss and name not in answers]
        for name in () if mark.is_the_rosters else unsaid:
            if mark.sheet and name in mark.sheet.unanswered:
                return replace(candidate, awaits_an_answer=True)
            doubt = "No marker has said if it does" if work.has_writeup else "There is none"
            needs = f"{name} needs a write-up that discusses {settings.group(name).discuss}"
            asks = f"The extra credit for {needs}. {doubt}. Are the points given?"
            choices = {"yes": "the points are given", "no": "they are taken back"}
            about = self.plan.who.members or self.plan.who.id, work.writeup, name
            answers[name] = self.asker.ask(question("discussion", about, asks, choices)) == "yes"
        return replace(
            candidate, undiscussed=tuple(name for name, is_so in answers.items() if not is_so)
        )
