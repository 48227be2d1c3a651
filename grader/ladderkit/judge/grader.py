"""Grade a submission: run its cases, check its style, and score it."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from ladderkit import __version__
from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.release import note_on_release
from ladderkit.errors import GraderError
from ladderkit.judge.explain.source_review import SourceReview
from ladderkit.judge.fairness.other_computers import require_own_failures
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import Result
from ladderkit.judge.schedule import Effort, Schedule
from ladderkit.judge.scoring import score
from ladderkit.judge.verdicts import check_for
from ladderkit.judge.workbench import Workbench
from ladderkit.judge.workbench_pool import WorkbenchPool
from ladderkit.pythons.mismatch import require_known_syntax
from ladderkit.running import calibrate
from ladderkit.running.runner import Runner
from ladderkit.submission.select import NAMES_LISTED, Submission
from ladderkit.submission.sources import Source, Unparsed, unwritten_stubs, used_sources
from ladderkit.submission.style import check_style
from ladderkit.submission.writeup import Decode, read_writeup, writeup_flags
from ladderkit.text import decode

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
        decode: Decode = decode,
        open_another: Callable[[], Runner] | None = None,
    ) -> None:
        """Check the kit, and time this computer if a time scale is needed and none is given.

        With `open_another`, which opens a further runner, groups run on several cores at once.
        """
        self._open_another = open_another
        self.assignment = assignment
        self.cases = cases
        self.runner = runner
        self.public_only = public_only
        self.decode = decode
        self.time_scale = 1 if runner.counts_work else (time_scale or calibrate.time_scale())
        check_groups(assignment, cases)

    def grade(
        self,
        submission: Submission,
        student: str = "",
        effort: Effort = USUAL,
        on_case: Callable[[Case], None] = lambda _: None,
    ) -> Result:
        """Run a submission on the cases, and return its scored result.

        Raises GraderError, and gives no result, if the grader itself fails.
        """
        review = SourceReview(self.assignment, submission)
        runner = self.runner
        if not effort.is_own_python:
            require_known_syntax(review.sources, runner.python, submission.own_check)
        bench_in = functools.partial(self.workbench, submission, explains=effort.explain)
        with contextlib.closing(WorkbenchPool(bench_in, self.runner, self._open_another)) as pool:
            schedule = Schedule(self.cases, self.assignment.settings, effort, pool)
            results, first = schedule.run(on_case)
        if not effort.is_own_python:
            tried = list(zip(self.cases, results, strict=True))
            require_own_failures(tried, submission, review.code, runner)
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
            slips=first.odd_lines,
            trail=first.trail,
            counterexample=first.example,
        )
        result = inspect(result, submission, self.assignment, self.decode)
        return score(result, self.assignment.settings)

    def workbench(
        self, submission: Submission, runner: Runner | None = None, explains: bool = True
    ) -> Workbench:
        """Set a submission up in a runner, which by default is the grader's own."""
        runner = runner or self.runner
        return Workbench(self.assignment, runner, submission, self.time_scale, explains)


def check_groups(assignment: Assignment, cases: Sequence[Case]) -> None:
    """Raise GraderError for a broken hook, check or program, before it fails some student."""
    load_rules(assignment)  # which checks the hooks
    programs = {*assignment.support_files, *assignment.settings.files.code}
    for case in cases:
        check_for(assignment, case.group)
        if case.group.program not in programs:
            raise GraderError(f"group {case.group.name!r} runs {case.group.program}: no such file")


def inspect(
    result: Result, submission: Submission, assignment: Assignment, decode: Decode = decode
) -> Result:
    """Return the result with all that can be told without running: style, stubs and write-up."""
    settings = assignment.settings
    used = used_sources(submission.files, settings.files.code)
    sources = [source for source in used if isinstance(source, Source)]
    notes, flags, writeup = list(submission.notes), list(submission.flags), None
    if submission.own_check:
        notes += note_on_release(submission.own_check.release, assignment)
    if rule := settings.writeup:
        writeup = read_writeup(submission, read_part(assignment.starter / rule.file), rule, decode)
        flags += writeup_flags(writeup, rule)
    # Public cases alone decide these, so that a remark tells nothing of the hidden ones.
    public = [case for case in result.cases if not case.hidden]
    if any(case.verdict == "pass" for case in public):
        required = used_sources(submission.files, settings.files.required)
        parsed = [source for source in required if isinstance(source, Source)]
        for remark in load_rules(assignment).remarks(parsed):
            notes.append(remark.note)
            flags.append(remark.flag)
    if not any(case.failed and not case.extra_credit for case in public):
        unread = [source.name for source in used if isinstance(source, Unparsed)]
        flags += [f"the style of {name} could not be checked" for name in unread[:NAMES_LISTED]]
    review = SourceReview(assignment, submission)
    extras = [group for group in settings.groups if group.extra_credit]
    return replace(
        result,
        checksum=submission.checksum,
        style=check_style(sources, settings.style),
        unwritten=tuple(stub for source in sources for stub in unwritten_stubs(source)),
        not_begun=tuple(group.name for group in extras if not review.has_begun(group)),
        writeup=writeup,
        notes=tuple(notes),
        flags=tuple(flags),
    )
