"""Grade a submission: run its cases, check its style, and score it."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ladderkit import __version__
from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.release import note_on_release
from ladderkit.diagnosis import causes
from ladderkit.errors import GraderError
from ladderkit.judge.explain.first_failure import FirstFailure, lead_order, look_closer
from ladderkit.judge.explain.reading import Reading
from ladderkit.judge.fairness.other_computers import require_own_failures
from ladderkit.judge.fairness.timing import try_fairly
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.lanes import Lanes
from ladderkit.judge.quick_check import QuickCheck
from ladderkit.judge.results import CaseResult, Result
from ladderkit.judge.scoring import score
from ladderkit.judge.workbench import Workbench, case_result
from ladderkit.pythons.mismatch import require_known_syntax
from ladderkit.running import calibrate
from ladderkit.running.runner import Runner
from ladderkit.submission.select import NAMES_LISTED, Submission
from ladderkit.submission.sources import Source, Unparsed, unwritten_stubs, used_sources
from ladderkit.submission.style import check_style
from ladderkit.submission.writeup import Decode, read_writeup, writeup_flags
from ladderkit.text import unicode_text


@dataclass(frozen=True)
class Effort:
    """How much to run, beyond what the score needs."""

    counterexample: bool = True
    spot_checks: int = 0  # with `stop_at_timeout`: fresh puzzles to try when every case passes
    # These skip the rest of a group sooner, which changes no score but one by case.
    stop_at_timeout: bool = False  # as a student's own check does; see QuickCheck
    stop_at_failure: bool = False
    stop_at_group: bool = False  # skip all groups after the first to fix; the score means nothing
    is_own_python: bool = False  # the student's own, so that its errors are theirs to mend
    explain: bool = True  # look for a better explanation of each failure than its cause


USUAL = Effort()


class Listener:
    """Hears how a student's own check is getting on. This one does nothing."""

    def on_case(self, case: Case) -> None:
        """A case is about to run."""

    def on_first(self, first: FirstFailure) -> None:
        """What the feedback will lead with is known."""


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
        open_another: Callable[[], Runner] | None = None,
    ) -> None:
        """With `open_another`, a submission's groups run on several cores at once."""
        self._open_another = open_another
        self.assignment = assignment
        self.cases = cases
        self.runner = runner
        self.public_only = public_only
        self.decode = decode
        self.time_scale = 1 if runner.counts_work else time_scale or calibrate.time_scale()
        check_groups(assignment, cases)

    def grade(
        self,
        submission: Submission,
        student: str = "",
        effort: Effort = USUAL,
        listener: Listener | None = None,
    ) -> Result:
        """Raises GraderError, and gives no result, if the grader itself fails."""
        reading, runner = Reading(self.assignment, submission), self.runner
        if not effort.is_own_python:
            require_known_syntax(reading.sources, runner.python, submission.own_check)
        bench_in = functools.partial(self.workbench, submission, explains=effort.explain)
        with contextlib.closing(Lanes(bench_in, self.runner, self._open_another)) as lanes:
            results, first = self._run_cases(lanes, effort, listener or Listener())
        if not effort.is_own_python:
            tried = list(zip(self.cases, results, strict=True))
            require_own_failures(tried, submission, reading.code, runner)
        result = Result(
            version=__version__,
            assignment=self.assignment.name,
            student=student,
            isolated=self.runner.isolated,
            confinement=self.runner.confinement,
            time_scale=self.time_scale,
            python=".".join(map(str, runner.python)),
            public_only=self.public_only,
            cases=results,
            slips=first.slips,
            counterexample=first.example,
        )
        result = inspect(result, submission, self.assignment, self.decode)
        return score(result, self.assignment.settings)

    def workbench(
        self, submission: Submission, runner: Runner | None = None, explains: bool = True
    ) -> Workbench:
        runner = runner or self.runner
        return Workbench(self.assignment, runner, submission, self.time_scale, explains)

    def _run_cases(
        self, lanes: Lanes, effort: Effort, listener: Listener
    ) -> tuple[tuple[CaseResult, ...], FirstFailure]:
        settings = self.assignment.settings
        voided = {void.case for void in settings.void}
        counted = [case for case in self.cases if case.name not in voided]
        if effort.stop_at_timeout:
            quick = QuickCheck(lanes, listener.on_case)
            first = quick.first_failure(counted, settings, effort.spot_checks)
            listener.on_first(first)
            quick.wait()
            results = self._run_groups(lanes, effort, quick)
        else:
            results, first = self._run_groups(lanes, effort), FirstFailure()
            failed = [case for case in counted if results[case.name].is_to_fix]
            lead = min(failed, key=lambda case: lead_order(case, settings), default=None)
            if lead and effort.explain:
                wanted = lead, results[lead.name], effort.counterexample
                first = lanes.submit(functools.partial(look_closer, *wanted)).result()
        if first.case:
            results[first.case.name] = first.case
        return tuple(results[case.name] for case in self.cases), first

    def _run_groups(
        self, lanes: Lanes, effort: Effort, quick: QuickCheck | None = None
    ) -> dict[str, CaseResult]:
        settings = self.assignment.settings
        groups = [list(g) for _, g in itertools.groupby(self.cases, lambda c: c.group.name)]
        groups.sort(key=lambda cases: (cases[0].group.extra_credit, cases[0].group.milestone))
        if not (effort.stop_at_group or quick):
            # The groups that may take longest start first, so that the lanes end together.
            groups.sort(key=lambda cases: -max(case.seconds(settings) for case in cases))
        running = [
            lanes.submit(functools.partial(self._run_group, cases, effort, lanes, quick))
            for cases in groups
        ]
        return {result.name: result for group in running for result in group.result()}

    def _run_group(
        self,
        cases: Sequence[Case],
        effort: Effort,
        lanes: Lanes,
        quick: QuickCheck | None,
        bench: Workbench,
    ) -> list[CaseResult]:
        settings = self.assignment.settings
        voided = {void.case: void.reason for void in settings.void}
        patience = 1 if quick else settings.limits.timeouts_before_skip
        timeouts, skipping = 0, ""
        results: list[CaseResult] = []
        # By case, a skipped case would cost points, and which are skipped depends on the machine.
        runs_all = settings.scoring.rule == "by-case" and not quick
        # Quick cases go first, so that an endless loop uses up short limits and not long ones.
        for case in sorted(
            cases, key=lambda c: (effort.stop_at_failure and c.hidden, c.seconds(settings))
        ):
            if case.name in voided:
                finding = causes.VOIDED.found(f"Voided: {voided[case.name]}")
                results.append(replace(case_result(case, "skipped", finding), voided=True))
            elif skipping or lanes.is_enough:
                results.append(case_result(case, "skipped", causes.SKIPPED.found(skipping)))
            else:
                has_failed = any(earlier.failed for earlier in results)
                if quick:
                    result = quick.result(case, bench)
                elif effort.stop_at_failure or (has_failed and not runs_all):
                    result = bench.try_case(case)  # no points rest on it
                else:
                    result = try_fairly(case, bench)
                results.append(result)
                timeouts += result.verdict in ("timeout", "memory", "skipped")
                if timeouts >= patience and not runs_all:
                    skipping = "Not run: other cases of this group ran out of time or memory."
                elif result.failed and effort.stop_at_failure:
                    skipping = "Not run: another case of this group failed."
        if effort.stop_at_group and any(result.is_to_fix for result in results):
            lanes.is_enough = True
        return results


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
    if submission.own_check:
        notes += note_on_release(submission.own_check.release, assignment)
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
