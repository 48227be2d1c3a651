"""Set one submission up in a runner, and run, judge or record it on any case."""

import contextlib
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding, WrongOutput
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.crashes import explain_lack
from ladderkit.diagnosis.stderr import without_notes
from ladderkit.errors import GraderError, PlatformGap
from ladderkit.judge.explain.source_review import SourceReview
from ladderkit.judge.results import CaseResult, Explanation, Verdict
from ladderkit.judge.verdicts import (
    check_for,
    error_kinds,
    explain_output,
    judge_ending,
    judge_output,
)
from ladderkit.pythons.portable import portable_files
from ladderkit.recording import recorder
from ladderkit.recording.events import Recording
from ladderkit.running.bytecode import cache_files
from ladderkit.running.runner import Job, Run, Runner
from ladderkit.submission.select import Submission
from ladderkit.text import output_lines, printable, unified_diff

STDERR_SHOWN = 2000
RUN_SECONDS = 0.005  # what a run costs beyond the program's own time
MOST_LINES = 300_000  # that a recorded run may take; a melt of eight words takes about 50,000
MOST_EVENTS = 15_000
WHOLE_LINES = 5000  # a run of so few is recorded whole
EACH_LINE = 24  # in a longer one, each line is recorded this many times, and then its last few
COUNTED_LINES = 40_000  # in one longer than this, it is not known which those are
OUTLINE_TIMES = 10  # and in an outline, this many
OUTLINE_CALLS = 12  # of each function, in an outline
RECORDING_SECONDS = 2  # added to the limit of a recorded run
_RECORDER = Path(recorder.__file__)


class Workbench:
    """One submission's files, laid out in a runner together with the kit's."""

    def __init__(
        self,
        assignment: Assignment,
        runner: Runner,
        submission: Submission,
        time_scale: float,
        explains: bool = True,
    ) -> None:
        """Lay the files out. Without `explains`, a failure gets only the cause that is scored."""
        self._explains = explains
        self.assignment = assignment
        self.time_scale = time_scale
        self.counts_work = runner.counts_work
        self._runner = runner
        self._worked = 0.0
        self._own_files = submission.files.keys()
        self.review = SourceReview(assignment, submission)
        self._files = submission.files
        self._stage(self._files)

    @property
    def code(self) -> OwnCode:
        """The student's own source, for quoting its lines."""
        return self.review.code

    def _stage(self, own: Mapping[str, bytes]) -> None:
        runner, support = self._runner, self.assignment.support_files
        own = portable_files(own, self.assignment.settings.files.code, runner.python)
        # The kit's files come first, and win over any of the student's with their names.
        files = support | {name: own[name] for name in own if name not in support}
        try:
            runner.stage(files | cache_files(own, support, runner.compiled, runner.cache_tag))
        except OSError as error:
            raise GraderError(f"could not set the submission up: {error}") from error

    @contextlib.contextmanager
    def with_files(self, changed: Mapping[str, bytes]) -> Iterator[None]:
        """Run the submission for a while with other versions of some of its files."""
        self._stage({**self._files, **changed})
        try:
            yield
        finally:
            self._stage(self._files)

    def job(self, case: Case, seconds: float | None = None) -> Job:
        """Return the job that runs a case. `seconds` replaces its limit, and is scaled too."""
        settings = self.assignment.settings
        return Job(
            case.group.program,
            case.group.args,
            case.input,
            case.files,
            (seconds or case.seconds(settings)) * self.time_scale,
            settings.limits.memory_mb,
            settings.limits.output_kb * 1024,
        )

    def run(self, job: Job) -> Run:
        """Run a job, and add its time to the work that `clock` counts."""
        run = self._runner.run(job)
        self._worked += run.seconds + RUN_SECONDS
        return run

    def record(
        self,
        job: Job,
        follow: Sequence[str] = (),
        to_the_end: bool = False,
        most_lines: int = MOST_LINES,
        words: Sequence[str] = (),
        with_words: Sequence[str] = (),
    ) -> Recording:
        """Run a job under the recorder. Never give it a hidden input: a student may see it all.

        In a long run each line is recorded only a few times, but every call of a function named in
        `follow` is, and in the files `with_words` so is each line that meets another of `words`. A
        run is stopped after `most_lines`, unless it is wanted `to_the_end`.
        """
        count = self.count_steps(job, min(most_lines, COUNTED_LINES))
        options = {"follow": follow, "goes_on": to_the_end, "most_lines": most_lines}
        if count.lines_run <= WHOLE_LINES and not count.is_cut:
            return self._record(job, options | {"each_line": WHOLE_LINES})
        chosen = {"totals": count.times, "words": words, "with_words": with_words}
        return self._record(job, options | chosen | {"each_line": EACH_LINE})

    def count_steps(self, job: Job, most_lines: int = COUNTED_LINES) -> Recording:
        """Return a recording with no events, which only says how often each step was taken."""
        return self._record(job, {"goes_on": False, "most_lines": most_lines, "each_line": 0})

    def record_outline(
        self,
        job: Job,
        follow: Sequence[str],
        most_lines: int = MOST_LINES,
        to_the_end: bool = False,
    ) -> Recording:
        """Record only what runs a few times, as the steps of a small search do. This is quick."""
        options = {"follow": follow, "goes_on": to_the_end, "most_lines": most_lines}
        return self._record(job, options | {"each_line": OUTLINE_TIMES, "each_call": OUTLINE_CALLS})

    def _record(self, job: Job, options: Mapping[str, object]) -> Recording:
        watched = sorted(self._own_files - self.assignment.support_files.keys())
        options = {**options, "files": watched, "most_events": MOST_EVENTS}
        own_files = {
            recorder.FILE: _RECORDER.read_bytes(),
            recorder.OPTIONS_FILE: json.dumps(options).encode(),
        }
        watching = replace(
            job,
            program=recorder.FILE,
            args=(job.program, *job.args),
            files={**job.files, **own_files},
            seconds=job.seconds + RECORDING_SECONDS * self.time_scale,
            output_bytes=job.output_bytes + 2 * recorder.MOST_BYTES,
        )
        run = self.run(watching)
        recording = Recording.parse(run.stdout)
        if run.stop == "timeout":  # the recorder may be what took the time
            recording.is_cut = True
            recording.problem = "it was still going when the time for recording it ran out"
        elif ending := self.ending(job, replace(run, stdout=recording.output.encode())):
            _, finding = ending
            recording.problem = f"{finding.cause.summary}: {finding.message}"
        elif recording.is_cut and not options["goes_on"]:
            recording.problem = f"it was still going after {recording.lines_run - 1:,} steps"
        return recording

    def clock(self) -> float:
        """Return seconds since some fixed moment. Where work is counted, load has no effect."""
        return self._worked if self.counts_work else time.monotonic()

    def try_case(self, case: Case, seconds: float | None = None, leeway: float = 1) -> CaseResult:
        """Run a case and judge it, under its own time limit unless another is given.

        The run is not stopped until it has had `leeway` times that limit.
        """
        needs = self.assignment.settings.needed_by(case.group)
        if absent := [name for name in needs if name not in self._own_files]:
            message = f"Not found: {', '.join(absent)}."
            return case_result(case, "missing", causes.MISSING_FILE.found(message, safe=message))
        job = self.job(case, seconds)
        run = self.run(replace(job, seconds=job.seconds * leeway))
        result = self._judge(case, job, run)
        if result.failed and run.lacked:
            raise PlatformGap(explain_lack(run.lacked, self.stderr(run), self.code))
        stderr = printable(without_notes(self.stderr(run))[-STDERR_SHOWN:]) if result.failed else ""
        has_outside_cause = result.told.has("surroundings") and not case.group.extra_credit
        if self._explains and result.failed and not has_outside_cause:
            result = result.explained_by(
                self.review.source_finding(case.group, run.stdout, self.stderr(run))
            )
        return replace(result, stderr=stderr, seconds=round(run.seconds, 3))

    def ending(self, job: Job, run: Run) -> tuple[Verdict, Finding] | None:
        """Return the verdict and the finding for a run, or None if it ended normally."""
        if not run.stop and not run.status:
            return None
        return judge_ending(job, run, self.stderr(run), self.code, error_kinds(self.assignment))

    def _judge(self, case: Case, job: Job, run: Run) -> CaseResult:
        if ending := self.ending(job, run):
            return case_result(case, *ending)
        lines = output_lines(run.stdout)
        output = WrongOutput(case, lines, lambda text: self._rerun(job, text), self.stderr(run))
        if lines == output.expected:
            return case_result(case, "pass")
        check = check_for(self.assignment, case.group)
        finding = judge_output(output, run, check)
        if finding is None:
            return case_result(case, "pass")
        if finding.diff is None:
            finding = replace(finding, diff=unified_diff(output.expected, output.lines))
        result = case_result(case, "wrong", finding)
        if not self._explains:
            return result
        told = finding.explanation or finding
        result = result.explained_by(finding.explanation)
        return result.explained_by(explain_output(told, output, self.code))

    def _rerun(self, job: Job, text: str) -> list[str] | None:
        """Return the output for another input; None if that run fails or `explains` is off."""
        if not self._explains:
            return None
        run = self.run(replace(job, stdin=text.encode()))
        return None if run.stop or run.status else output_lines(run.stdout)

    def stderr(self, run: Run) -> str:
        """Return a run's standard error, with files named as the student knows them."""
        return self._runner.without_folder(run.stderr)


def case_result(case: Case, verdict: Verdict, finding: Finding | None = None) -> CaseResult:
    """Return a case's result with this verdict, and with the finding's cause and message."""
    result = CaseResult(case.name, case.group.name, case.hidden, case.group.extra_credit, verdict)
    return replace(result, **vars(Explanation.of(finding))) if finding else result
