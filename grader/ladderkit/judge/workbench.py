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
from ladderkit.judge.results import CaseResult, Verdict
from ladderkit.judge.verdicts import judge_ending, judge_output
from ladderkit.running.bytecode import cache_files
from ladderkit.running.runner import Job, Run, Runner
from ladderkit.submission.select import Submission
from ladderkit.text import output_lines, printable, unified_diff

STDERR_SHOWN = 2000
RUN_SECONDS = 0.005  # what a run costs beyond the program's own time
_BEFORE_THE_INTERFACE = (causes.IMPORT_ERROR.name, causes.REFUSED.name, causes.NO_SUCH_FILE.name)


class Workbench:
    def __init__(
        self, assignment: Assignment, runner: Runner, submission: Submission, time_scale: float
    ) -> None:
        self.assignment = assignment
        self.time_scale = time_scale
        self._runner = runner
        self._worked = 0.0
        self._own_files = submission.files.keys()
        self.reading = Reading(assignment, submission)
        files = {**submission.files, **assignment.support_files}
        try:
            own, support = submission.files, assignment.support_files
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
        return self._worked if self._runner.counts_work else time.monotonic()

    def try_case(self, case: Case, seconds: float | None = None) -> CaseResult:
        """Run a case and judge it, under its own time limit unless another is given."""
        needs = case.group.needs or self.assignment.settings.files.required
        if absent := [name for name in needs if name not in self._own_files]:
            message = f"Not found: {', '.join(absent)}."
            return case_result(case, "missing", causes.MISSING_FILE.found(message, safe=message))
        job = self.job(case, seconds)
        run = self.run(job)
        result = self._judge(case, job, run)
        if result.failed and run.lacked:
            raise PlatformGap(explain_lack(run.lacked, self.stderr(run), self.reading.code))
        stderr = printable(without_notes(self.stderr(run))[-STDERR_SHOWN:]) if result.failed else ""
        if result.failed and result.cause not in _BEFORE_THE_INTERFACE:
            finding = self.reading.interface_finding(case.group)
            result = case_result(case, result.verdict, finding) if finding else result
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
        finding = judge_output(output, run, check, self.reading.code)
        if finding is None:
            return case_result(case, "pass")
        if finding.diff is None:
            finding = replace(finding, diff=unified_diff(output.expected, output.lines))
        return case_result(case, "wrong", finding)

    def _rerun(self, job: Job, text: str) -> list[str] | None:
        run = self.run(replace(job, stdin=text.encode()))
        return None if run.stop or run.status else output_lines(run.stdout)

    def stderr(self, run: Run) -> str:
        """Standard error, with files named as the student knows them."""
        return self._runner.without_folder(run.stderr)


def case_result(case: Case, verdict: Verdict, finding: Finding | None = None) -> CaseResult:
    result = CaseResult(case.name, case.group.name, case.hidden, case.group.extra_credit, verdict)
    if finding is None:
        return result
    return replace(
        result,
        cause=finding.cause.name,
        summary=finding.cause.summary,
        hint=finding.cause.hint,
        message=finding.message,
        diff=finding.diff or "",
        where=finding.safe,
    )
