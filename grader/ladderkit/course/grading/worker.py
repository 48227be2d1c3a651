"""Carry out a team's plans: run what has not been run, and write each grade down."""

import contextlib
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.course.derive.attempts import latest
from ladderkit.course.derive.plans import Plan
from ladderkit.course.derive.questions import Asker, explore
from ladderkit.course.derive.work import WorkReader, WorkSummary
from ladderkit.course.grading.candidates import Scorer
from ladderkit.course.grading.decision import Decision, decide
from ladderkit.course.grading.grades import make_grade
from ladderkit.course.reports.pages import early_page, feedback_page, result_file
from ladderkit.course.similarity.fingerprints import fingerprints
from ladderkit.course.store.caches import GradeCache, load_run, save_run
from ladderkit.course.store.canvas_class import PULL
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade, Status
from ladderkit.course.store.kept_work import RESULT, KeptWork
from ladderkit.course.store.keys import KitVersion
from ladderkit.errors import KitError, PlatformGap
from ladderkit.judge.grader import Grader, inspect
from ladderkit.judge.results import Result
from ladderkit.sandbox import Unavailable, open_runner
from ladderkit.staff_files import staff_text

TRIES = 2  # a run that was killed from outside is likely to finish the next time
RESULT_ONLY = "its files were not kept, so it was scored from its last result, and not run again"


@dataclass
class Worker:
    """Grades teams in one process. It opens one runner, when that is first needed."""

    version: KitVersion
    out: OutFolder
    secrets: Sequence[Path]  # what students' programs must not read
    answers: Mapping[str, str]
    _grader: Grader | None = None

    def do(self, team: list[Plan]) -> list[Grade]:
        """Grade a whole team, whose members share one run."""
        return [self.grade(plan) for plan in team]

    def after_dying(self, team: list[Plan]) -> list[Grade]:
        """Give `error` to each member of a team whose grading killed its process."""
        return [self.give_up(plan, "the process that was grading it died") for plan in team]

    def grade(self, plan: Plan, tries: int = TRIES) -> Grade:
        """Grade one student, and write their result and feedback.

        After a fault of the grader's it starts again, up to `tries` times in all. The student then
        gets `error` until a later run, and nobody else is affected.
        """
        works, run = WorkReader(self.version.assignment, self.out), functools.cache(self._result)
        asker = Asker(self.answers, plan.who.id, plan.settled)
        try:
            decision, questions = explore(
                lambda trial: decide(Scorer(plan, self.version.settings, works, run, trial)),
                asker,
            )
            if plan.wants_an_early_page:
                self._write_early_page(plan, run)
        except Unavailable:
            raise
        except Exception as error:
            self.close()
            if tries > 1:
                return self.grade(plan, tries - 1)
            return self.give_up(plan, str(error) if isinstance(error, KitError) else repr(error))
        grade = make_grade(plan, decision, questions, self.version)
        self._write(grade, decision.result)
        if decision.status != "error" and not asker.to_store:
            GradeCache(self.version, self.out, self.answers).save(plan, grade, asker.consulted)
        return replace(grade, settled=asker.to_store)

    def give_up(self, plan: Plan, reason: str) -> Grade:
        """Record that a student has no result. Nothing is cached, so the next run tries again."""
        status: Status = "excused" if plan.calendar.row.excused else "error"
        grade = make_grade(plan, Decision(status, reason=reason), (), self.version)
        self._write(grade, None)
        return grade

    def close(self) -> None:
        """Close the runner, if one is open."""
        if self._grader:
            self._grader.runner.close()
            self._grader = None

    def _write(self, grade: Grade, result: Result | None) -> None:
        """Write a student's result and feedback page."""
        out, student = self.out, grade.student
        if result:
            out.write(out.result(student), result_file(grade, result, self.version.zip_name))
        else:
            out.result(student).unlink(missing_ok=True)
        out.write(out.feedback(student), feedback_page(grade, result, self.version.settings))

    def _write_early_page(self, plan: Plan, run: Callable[[WorkSummary], Result]) -> None:
        """Write the page on the newest work in the course system, just as it was handed in."""
        path = self.out.early_feedback(plan.who.id)
        path.unlink(missing_ok=True)
        # Not a teammate's, since only the roster may have made them a team.
        own = [h for h in plan.hand_ins if h.owner == plan.who.id and h.system == PULL]
        if not own or (work := latest(own)[-1].work).is_damaged:
            return
        with contextlib.suppress(PlatformGap):
            result = None if work.refusal else run(work)
            self.out.write(path, early_page(plan.who, result, work.refusal, self.version.settings))

    def _result(self, work: WorkSummary) -> Result:
        """Return the result of some work, running it only if no run of it is cached."""
        version, kept = self.version, KeptWork(self.out, work.kept)
        if work.is_a_result:
            return self._carried_on(Result.from_json(kept.unpacked().files[RESULT].decode()))
        submission = kept.read(version.settings)
        fingerprints(submission.files, self.out)  # cached now, while every core is at work
        if earlier := load_run(submission, version, self.out):
            return inspect(earlier, submission, version.assignment, staff_text)
        if self._grader is None:
            runner = open_runner(self.secrets, version.isolation)
            self._grader = Grader(
                version.assignment, version.cases, runner, version.time_scale, decode=staff_text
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
