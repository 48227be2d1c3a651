"""Carry out a team's plans: run what has not been run, and write each grade down."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.course.derive.doubts import Candidate
from ladderkit.course.derive.elsewhere import Swap
from ladderkit.course.derive.plans import Plan
from ladderkit.course.grading.grades import Scorer, no_grade
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.reports.pages import feedback_page, result_file
from ladderkit.course.similarity.compare import Program
from ladderkit.course.similarity.fingerprints import fingerprints
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import CachedGrade, Grade, Status
from ladderkit.course.store.keys import KitVersion
from ladderkit.course.store.runs import load_run, save_run
from ladderkit.errors import KitError, PlatformGap, SubmissionError
from ladderkit.judge.grader import Grader, inspect
from ladderkit.judge.results import Result
from ladderkit.sandbox import Unavailable, open_runner
from ladderkit.staff_files import staff_text
from ladderkit.submission.select import Submission

TRIES = 2  # a run that was killed from outside is likely to finish the next time
RESULT_ONLY = "its files were not kept, so it was scored from its last result, and not run again"


@dataclass
class Worker:
    """Grades teams in one process. It opens one runner, when that is first needed."""

    version: KitVersion
    out: OutFolder
    secrets: Sequence[Path]  # what students' programs must not read
    time_scale: float
    _grader: Grader | None = None

    def do(self, task: list[Plan] | Program) -> list[Grade]:
        """Grade a whole team, whose members share one run; or fingerprint other code."""
        if isinstance(task, list):
            return [self.grade(plan) for plan in task]
        task.fingerprints(self.version.settings, self.out)
        return []

    def after_dying(self, task: list[Plan] | Program) -> list[Grade]:
        """Give `error` to each member of a team whose grading killed its process."""
        plans = task if isinstance(task, list) else []
        return [self.give_up(plan, "the process that was grading it died") for plan in plans]

    def grade(self, plan: Plan, tries: int = TRIES) -> Grade:
        """Grade one student, and write their result and feedback.

        After a fault of the grader's it starts again, up to `tries` times in all. The student then
        gets `error` until a later run, and nobody else is affected.
        """
        key = self.version.key_of(plan)
        if not plan.candidates:
            grade = no_grade(plan, "refused" if plan.refusal else "missing", plan.refusal)
            return self._record(grade, None, key)
        try:
            run = functools.cache(self._result)
            scorer = Scorer(plan, self.version, lambda c: run(_files_of(c, self.out), c.swap))
            grade, result = scorer.grade()
        except Unavailable:
            raise
        except SubmissionError as error:
            return self.give_up(plan, str(error), "refused")
        except PlatformGap as error:  # trying again would only find it again
            return self.give_up(plan, str(error))
        except Exception as error:
            self.close()
            if tries > 1:
                return self.grade(plan, tries - 1)
            return self.give_up(plan, str(error) if isinstance(error, KitError) else repr(error))
        return self._record(grade, result, key)

    def give_up(self, plan: Plan, reason: str, status: Status = "error") -> Grade:
        """Record that a student has no result, in such a way that the next run tries again."""
        return self._record(no_grade(plan, status, reason), None, key="")  # matches no plan's key

    def close(self) -> None:
        """Close the runner, if one is open."""
        if self._grader:
            self._grader.runner.close()
            self._grader = None

    def _record(self, grade: Grade, result: Result | None, key: str) -> Grade:
        """Write a student's result, feedback page and cached grade, and return the grade."""
        out, student = self.out, grade.student
        if result:
            out.write(out.result(student), result_file(grade, result, self.version.zip_name))
        else:
            out.result(student).unlink(missing_ok=True)
        out.write(out.feedback(student), feedback_page(grade, result, self.version.settings))
        stamp = out.stamp(key, out.result(student), out.feedback(student))
        out.save(out.cached_grade(student), CachedGrade(grade, stamp))
        return grade

    def _result(self, attempt: Attempt, swap: Swap) -> Result:
        """Return the result of an attempt, with any files of `swap` graded in place of others."""
        if attempt.kept and attempt.is_result_only:
            return self._carried_on(Result.from_json(attempt.kept.read_text("utf-8")))
        submission = attempt.read(self.version.settings)
        if swap:
            found = attempt.unpacked().files
            swapped = {name: found[path] for name, path in swap}
            return self._run(replace(submission, files={**submission.files, **swapped}))
        fingerprints(submission.files, self.out)  # cached now, while every core is at work
        return self._run(submission)

    def _run(self, submission: Submission) -> Result:
        """Return a submission's result, running it only if no run of it is cached."""
        version = self.version
        if earlier := load_run(submission, version, self.out):
            return inspect(earlier, submission, version.assignment, staff_text)
        if self._grader is None:
            runner = open_runner(self.secrets, version.isolation)
            self._grader = Grader(
                version.assignment, version.cases, runner, self.time_scale, decode=staff_text
            )
        result = self._grader.grade(submission)
        save_run(result, submission, version, self.out)
        return result

    def _carried_on(self, result: Result) -> Result:
        """Return a stored result with today's voids applied, for work whose files were not kept."""
        voids = {void.case: f"Voided: {void.reason}" for void in self.version.settings.void}
        cases = [
            replace(case, verdict="skipped", voided=True, message=voids[case.name])
            if case.name in voids
            else case
            for case in result.cases
        ]
        return replace(result, cases=tuple(cases), flags=(RESULT_ONLY,), notes=())


def _files_of(candidate: Candidate, out: OutFolder) -> Attempt:
    return Attempt("", notes=candidate.notes, kept=out.kept / candidate.work.kept)
