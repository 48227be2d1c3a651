"""Grade a submission: run its cases, check its style, and score it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.diagnosis import causes
from ladderkit.errors import GraderError
from ladderkit.judge.counterexample import MAX_TRIALS, CounterexampleSearch
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import CaseResult, Counterexample, Result
from ladderkit.judge.scoring import score
from ladderkit.judge.workbench import Workbench, case_result
from ladderkit.running import calibrate
from ladderkit.running.runner import Runner
from ladderkit.submission.select import NAMES_LISTED, Submission
from ladderkit.submission.sources import Source, Unparsed, unwritten_stubs, used_sources
from ladderkit.submission.style import check_style
from ladderkit.submission.writeup import Decode, read_writeup, writeup_flags
from ladderkit.text import unicode_text

# No smaller puzzle would explain these any better.
_NOT_THE_SEARCH = {
    cause.name
    for cause in (
        causes.MISSING_FILE,
        causes.NOT_WRITTEN,
        causes.IMPORT_ERROR,
        causes.REFUSED,
        causes.BLOCKED,
        causes.NOT_TEXT,
        causes.INVISIBLE,
        causes.STRAY_OUTPUT,
    )
}


@dataclass(frozen=True)
class Effort:
    """How much to run, beyond what the score needs."""

    counterexample: bool = True
    spot_checks: int = 0  # fresh puzzles to try even when every case passes
    # These skip the rest of a group sooner, which never changes the score.
    stop_at_timeout: bool = False
    stop_at_failure: bool = False


USUAL = Effort()


class Grader:
    """Grades any number of submissions, one at a time, on the same cases."""

    def __init__(
        self,
        assignment: Assignment,
        cases: Sequence[Case],
        runner: Runner,
        time_scale: float | None = None,
        public_only: bool = False,
        decode: Decode = unicode_text,
    ) -> None:
        self.assignment = assignment
        self.cases = cases
        self.runner = runner
        self.public_only = public_only
        self.decode = decode
        self.time_scale = time_scale or calibrate.time_scale()
        check_groups(assignment, cases)

    def grade(self, submission: Submission, student: str = "", effort: Effort = USUAL) -> Result:
        """Raises GraderError, and gives no result, if the grader itself fails."""
        bench = self.workbench(submission)
        results = tuple(
            result
            for _, cases in itertools.groupby(self.cases, key=lambda case: case.group.name)
            for result in self._run_group(bench, cases, effort)
        )
        result = Result(
            assignment=self.assignment.name,
            student=student,
            isolated=self.runner.isolated,
            confinement=self.runner.confinement,
            time_scale=self.time_scale,
            public_only=self.public_only,
            cases=results,
            counterexample=self._counterexample(bench, results, effort)
            if effort.counterexample
            else None,
        )
        result = inspect(result, submission, self.assignment, self.decode)
        return score(result, self.assignment.settings)

    def workbench(self, submission: Submission) -> Workbench:
        return Workbench(self.assignment, self.runner, submission, self.time_scale)

    def _run_group(
        self, bench: Workbench, cases: Iterator[Case], effort: Effort
    ) -> Iterator[CaseResult]:
        settings = self.assignment.settings
        voided = {void.case: void.reason for void in settings.void}
        patience = 1 if effort.stop_at_timeout else settings.limits.timeouts_before_skip
        timeouts = 0
        skipping = ""
        for case in cases:
            if case.name in voided:
                finding = causes.VOIDED.found(f"Voided: {voided[case.name]}")
                yield replace(case_result(case, "skipped", finding), voided=True)
            elif skipping:
                yield case_result(case, "skipped", causes.SKIPPED.found(skipping))
            else:
                yield (result := bench.try_case(case))
                timeouts += result.verdict in ("timeout", "memory")
                if timeouts >= patience:
                    skipping = "Not run: earlier cases of this group ran out of time or memory."
                elif result.failed and effort.stop_at_failure:
                    skipping = "Not run: an earlier case of this group failed."

    def _counterexample(
        self, bench: Workbench, results: Sequence[CaseResult], effort: Effort
    ) -> Counterexample | None:
        groups = [group for group in self.assignment.settings.groups if group.search]
        if not groups or not (trials := load_rules(self.assignment).trials):
            return None
        failed = [result for result in results if result.failed and not result.extra_credit]
        for group in groups:
            first = next((result for result in failed if result.group == group.name), None)
            if first and first.cause in _NOT_THE_SEARCH:
                return None
            if first:
                return CounterexampleSearch(bench, trials, group).find(MAX_TRIALS)
        return (
            None
            if failed
            else CounterexampleSearch(bench, trials, groups[0]).find(effort.spot_checks)
        )


def check_groups(assignment: Assignment, cases: Sequence[Case]) -> None:
    """Fail now on a broken kit, rather than later as some student's crash."""
    files = assignment.settings.files
    rules = load_rules(assignment)
    programs = {*assignment.support_files, *files.required, *files.optional}
    for case in cases:
        rules.check_for(case.group)
        if case.group.program not in programs:
            raise GraderError(f"group {case.group.name!r} runs {case.group.program}: no such file")


def inspect(
    result: Result, submission: Submission, assignment: Assignment, decode: Decode = unicode_text
) -> Result:
    """The result, with all that can be told without running: style, stubs and write-up."""
    settings = assignment.settings
    used = used_sources(submission.files, settings.files.required + settings.files.optional)
    sources = [source for source in used if isinstance(source, Source)]
    notes, flags, writeup = list(submission.notes), list(submission.flags), None
    if rule := settings.writeup:
        writeup = read_writeup(submission, read_part(assignment.starter / rule.file), rule, decode)
        flags += writeup_flags(writeup, rule)
    # Public cases alone decide this, so that a remark tells nothing of the hidden ones.
    if any(case.verdict == "pass" and not case.hidden for case in result.cases):
        required = used_sources(submission.files, settings.files.required)
        for remark in load_rules(assignment).remarks(
            [s for s in required if isinstance(s, Source)]
        ):
            notes.append(remark.note)
            flags.append(remark.flag)
    if not any(case.failed and not (case.hidden or case.extra_credit) for case in result.cases):
        unread = [source.name for source in used if isinstance(source, Unparsed)]
        flags += [f"the style of {name} could not be checked" for name in unread[:NAMES_LISTED]]
    return replace(
        result,
        checksum=submission.checksum,
        style=check_style(sources, settings.style),
        unwritten=tuple(stub for source in sources for stub in unwritten_stubs(source)),
        writeup=writeup,
        notes=tuple(notes),
        flags=tuple(flags),
    )
