"""Carry out one student's plan: run what has not been run, score it, and write it down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.course.cards import Card, Grade, Status
from ladderkit.course.fingerprints import fingerprints
from ladderkit.course.folder import OutFolder
from ladderkit.course.pages import feedback_page
from ladderkit.course.plans import Candidate, Plan
from ladderkit.course.suite import Suite, digest
from ladderkit.errors import GraderError, KitError, SubmissionError
from ladderkit.guess import guessed_text
from ladderkit.judge import causes
from ladderkit.judge.feedback import by_cause
from ladderkit.judge.grader import Grader, inspect
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import Marks, score
from ladderkit.judge.settings import Scoring
from ladderkit.sandbox import Unavailable, open_runner

TRIES = 2  # a run that was killed from outside is likely to finish the next time
# A case that fails for one of these says nothing about the case.
_NOT_TRIED = {
    cause.name
    for cause in (causes.SKIPPED, causes.MISSING_FILE, causes.NOT_WRITTEN, causes.IMPORT_ERROR)
}


@dataclass
class Marker:
    """Each worker has its own, and with it one runner, opened when it is first needed."""

    suite: Suite
    out: OutFolder
    secrets: Sequence[Path]
    time_scale: float
    kit: str
    _grader: Grader | None = None

    def mark(self, plan: Plan, tries: int = TRIES) -> Card:
        """A fault of the grader's costs this student's result for now, and nobody else's."""
        try:
            card, grade = self._grade(plan) if plan.candidates else (plan.card, None)
        except Unavailable:
            raise
        except SubmissionError as error:
            return self.give_up(plan, str(error), "refused")
        except Exception as error:
            self.close()
            if tries > 1:
                return self.mark(plan, tries - 1)
            return self.give_up(plan, str(error) if isinstance(error, KitError) else repr(error))
        return self._record(plan, card, grade)

    def give_up(self, plan: Plan, reason: str, status: Status = "error") -> Card:
        status = "excused" if plan.row.excused else status
        return self._record(plan, replace(plan.card, key="", status=status, reason=reason), None)

    def close(self) -> None:
        if self._grader:
            self._grader.runner.close()
            self._grader = None

    def _record(self, plan: Plan, card: Card, grade: Grade | None) -> Card:
        out, student = self.out, card.student
        # The card vouches for the other files, so it goes first and comes back last.
        out.card(student).unlink(missing_ok=True)
        if grade:
            out.write(out.result(student), grade.to_json())
        else:
            out.result(student).unlink(missing_ok=True)
        page = feedback_page(card, grade, self.suite.settings, plan.row.due is not None)
        out.write(out.feedback(student), page)
        card = replace(card, seal=out.seal(out.result(student), out.feedback(student)))
        out.save(out.card(student), card)
        return card

    def _grade(self, plan: Plan) -> tuple[Card, Grade]:
        results = {candidate: self._result(plan, candidate) for candidate in plan.candidates}
        chosen = max(results, key=lambda c: (self._worth(results[c], c), c.index))
        row, lateness, settings = plan.row, chosen.lateness, self.suite.settings
        marks = Marks(lateness.days, row.writeup, row.adjust)
        result = score(results[chosen], settings, marks)
        notes = (*plan.card.notes, *_choice_note(plan, chosen), *result.notes)
        grade = Grade(
            **vars(replace(result, student=plan.student.id, notes=notes)),
            name=plan.card.name,
            status="excused" if row.excused else "pending" if result.pending else "graded",
            submitted=lateness.submitted,
            due=lateness.due,
            days_late=lateness.days,
            comment=row.comment,
            kit=self.kit,
        )
        doubts = [lateness.doubt, chosen.lacks and f"not found: {', '.join(chosen.lacks)}"]
        flags = (*plan.card.flags, *result.flags, *(doubt for doubt in doubts if doubt))
        by_group = score(result, replace(settings, scoring=Scoring("by-group")), marks).score
        card = replace(
            _filled(plan.card, grade),
            by_group=None if row.excused else by_group,
            attempt=chosen.index,
            flags=flags,
            basis=self.suite.basis | _personal_basis(grade, marks),
        )
        return card, replace(grade, flags=flags)

    def _worth(self, result: Result, candidate: Candidate) -> float:
        """A write-up counts in full here, so that marking one cannot change which is marked."""
        settings = self.suite.settings
        awaited = score(result, settings).pending
        return score(result, settings, Marks(candidate.lateness.days, awaited or None)).score

    def _result(self, plan: Plan, candidate: Candidate) -> Result:
        submission = plan.student.attempts[candidate.index].read(self.suite.settings)
        if submission.checksum != candidate.checksum:
            raise GraderError("the submission changed while the class was being graded")
        fingerprints(submission.files, self.out)  # cached now, while every core is at work
        path = self.out.cache / "runs" / f"{digest(self.suite.run_key, candidate.checksum)}.json"
        if earlier := self.out.load(path, Result):
            return inspect(earlier, submission, self.suite.assignment, guessed_text)
        if self._grader is None:
            runner = open_runner(self.secrets, self.suite.isolation)
            self._grader = Grader(
                self.suite.assignment,
                self.suite.cases,
                runner,
                self.time_scale,
                decode=guessed_text,
            )
        result = self._grader.grade(submission)
        self.out.save(path, result)
        return result


def _choice_note(plan: Plan, chosen: Candidate) -> list[str]:
    count = len(plan.student.attempts)
    rule = "the best after penalties" if len(plan.candidates) > 1 else "the latest with files"
    return [f"of {count} attempts, {chosen.label} counts: it is {rule}"] if count > 1 else []


def _filled(card: Card, grade: Grade) -> Card:
    excused = grade.status == "excused"
    failed = [case for case in grade.cases if case.failed]
    firsts = [cases[0] for cases in by_cause(grade)]
    return replace(
        card,
        status=grade.status,
        score=None if excused else grade.score,
        pending=0 if excused else grade.pending,
        days_late=grade.days_late,
        submitted=grade.submitted,
        checksum=grade.checksum,
        writeup=grade.writeup.checksum if grade.writeup else "",
        notes=grade.notes,
        passed_groups=tuple(group.name for group in grade.groups if group.passed),
        failed=tuple(case.name for case in failed if case.cause not in _NOT_TRIED),
        untried=tuple(case.name for case in failed if case.cause in _NOT_TRIED),
        causes={case.summary: case.hint for case in firsts}
        | {f"style: {finding.rule}": "" for finding in grade.style},
        shown=tuple(case.name for case in firsts),
    )


def _personal_basis(grade: Grade, marks: Marks) -> dict[str, str]:
    return {
        "submission": grade.checksum,
        "days late": str(marks.days_late),
        "write-up mark": "" if marks.writeup is None else f"{marks.writeup:g}",
        "adjustment": f"{marks.adjust:g}",
    }
