"""One submission set up in a runner, ready to be tried on any case."""

import time
from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding, WrongOutput
from ladderkit.diagnosis.crashes import explain_lack
from ladderkit.diagnosis.stderr import without_notes
from ladderkit.errors import GraderError, PlatformGap
from ladderkit.judge.explain.reading import Reading
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import CaseResult, Explanation, Verdict
from ladderkit.judge.verdicts import explain_output, judge_ending, judge_output
from ladderkit.pythons.portable import portable_files
from ladderkit.running.bytecode import cache_files
from ladderkit.running.runner import Job, Run, Runner
from ladderkit.submission.select import Submission
from ladderkit.text import output_lines, printable, unified_diff

STDERR_SHOWN = 2000
RUN_SECONDS = 0.005  # what a run costs beyond the program's own time


class Workbench:
    def __init__(
        self,
        assignment: Assignment,
        runner: Runner,
        submission: Submission,
        time_scale: float,
        explains: bool = True,
    ) -> None:
        """Without `explains`, a failure gets only the cause that it is scored by."""
        self._explains = explains
        self.assignment = assignment
        self.time_scale = time_scale
        self.counts_work = runner.counts_work
        self._runner = runner
        self._worked = 0.0
        self._own_files = submission.files.keys()
        self.reading = Reading(assignment, submission)
        asked_for = assignment.settings.files.required + assignment.settings.files.optional
        own = portable_files(submission.files, asked_for, runner.python)
        support = assignment.support_files
        # The kit's files come first, and win over any of the student's with their names.
        files = support | {name: own[name] for name in own if name not in support}
        try:
            runner.stage(files | cache_files(own, support, runner.compiled, runner.cache_tag))
        except OSError as error:
            raise GraderError(f"could not set the submission up: {error}") from error

    def job(self, case: Case, seconds: float | None = None) -> Job:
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
        run = self._runner.run(job)
        self._worked += run.seconds + RUN_SECONDS
        return run

    def clock(self) -> float:
        """Seconds from some moment on. Where work is counted, load has no effect on it."""
        return self._worked if self.counts_work else time.monotonic()

    def try_case(self, case: Case, seconds: float | None = None, leeway: float = 1) -> CaseResult:
        """Run a case and judge it, under its own time limit unless another is given.

        The run is not stopped until it has had `leeway` times that limit.
        """
        needs = case.group.needs or self.assignment.settings.files.required
        if absent := [name for name in needs if name not in self._own_files]:
            message = f"Not found: {', '.join(absent)}."
            return case_result(case, "missing", causes.MISSING_FILE.found(message, safe=message))
        job = self.job(case, seconds)
        run = self.run(replace(job, seconds=job.seconds * leeway))
        result = self._judge(case, job, run)
        if result.failed and run.lacked:
            raise PlatformGap(explain_lack(run.lacked, self.stderr(run), self.reading.code))
        stderr = printable(without_notes(self.stderr(run))[-STDERR_SHOWN:]) if result.failed else ""
        if self._explains and result.failed and not result.told.has("surroundings"):
            result = result.explained_by(self.reading.interface_finding(case.group))
        return replace(result, stderr=stderr, seconds=round(run.seconds, 3))

    def ending(self, job: Job, run: Run) -> tuple[Verdict, Finding] | None:
        """The verdict on a run that did not end normally."""
        if not run.stop and not run.status:
            return None
        return judge_ending(job, run, self.stderr(run), self.reading.code)

    def _judge(self, case: Case, job: Job, run: Run) -> CaseResult:
        if ending := self.ending(job, run):
            return case_result(case, *ending)
        lines = output_lines(run.stdout)
        output = WrongOutput(case, lines, lambda text: self._rerun(job, text), self.stderr(run))
        if lines == output.expected:
            return case_result(case, "pass")
        check = load_rules(self.assignment).check_for(case.group)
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
        return result.explained_by(explain_output(told, output, self.reading.code))

    def _rerun(self, job: Job, text: str) -> list[str] | None:
        if not self._explains:
            return None
        run = self.run(replace(job, stdin=text.encode()))
        return None if run.stop or run.status else output_lines(run.stdout)

    def stderr(self, run: Run) -> str:
        """Standard error, with files named as the student knows them."""
        return self._runner.without_folder(run.stderr)


def case_result(case: Case, verdict: Verdict, finding: Finding | None = None) -> CaseResult:
    result = CaseResult(case.name, case.group.name, case.hidden, case.group.extra_credit, verdict)
    return replace(result, **vars(Explanation.of(finding))) if finding else result
