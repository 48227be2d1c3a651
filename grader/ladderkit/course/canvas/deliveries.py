"""Work out which grades and pages Canvas lacks, and whom it would be wrong to send them for.

Canvas itself says what has been sent: a grade is compared with the one there, and each comment ends
with a digest of its page. So a push that was cut short can simply be made again.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from ladderkit.course.canvas.client import Json
from ladderkit.course.canvas.pull import Reading, cell_in
from ladderkit.course.derive import canvas_questions, doubts
from ladderkit.course.reports.open_questions import OpenQuestion
from ladderkit.course.store.canvas_class import EXCUSED, CanvasClass, CanvasStudent, cell_of
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import StaffQuestion
from ladderkit.course.store.record import Standing
from ladderkit.errors import KitError
from ladderkit.times import make_clock

_FINAL = "The feedback on your work is attached. (ladderkit feedback {})"
_EARLY = "Feedback on your newest work is attached. It is not a grade. (ladderkit early {})"
_LETTERS = 12  # of a page's digest, in its comment
_WOULD_REACH_A_GROUP = (
    "Canvas would give their score to their whole group: set the assignment to grade each student "
    "individually"
)


@dataclass(frozen=True)
class Delivery:
    """What is to be sent for one student."""

    student: str
    user: str  # their id in Canvas
    was: str  # their grade there
    cell: str = ""  # the grade to send, if any
    page: Path | None = None
    comment: str = ""


@dataclass
class Push:
    """What a push would send, and what it leaves out."""

    deliveries: list[Delivery] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, by student; these need a person
    questions: dict[str, OpenQuestion] = field(default_factory=dict)  # by id
    not_final: int = 0

    def leave_out(self, student: str, why: str, asked: StaffQuestion | None = None) -> None:
        """Note why nothing is sent for a student, and any question that would settle it."""
        self.left_out[student] = why
        if asked:
            self.questions.setdefault(asked.id, OpenQuestion(asked)).students.append(student)


@dataclass(frozen=True)
class Comparer:
    """Compares the class as it was graded with the class as Canvas has it now."""

    graded: CanvasClass
    now: Reading
    out: OutFolder
    is_early: bool  # only the feedback on each student's newest work is to go

    def push_of(self, standings: Sequence[Standing], groups: Mapping[str, Sequence[str]]) -> Push:
        """Return what would be sent. `groups` gives those whom each student's score would reach."""
        push, deliveries = Push(), []
        then = {each.id: each for each in self.graded.students}
        now = {each.id: each for each in self.now.facts.students}
        for standing in standings:
            student, user = standing.student, standing.ids.get("Canvas", "")
            is_ready = standing.pages[1] if self.is_early else standing.is_final
            if not is_ready:
                if standing.status not in ("missing", "not in the class"):
                    push.not_final += 1
                if sent := self._sent_before(now.get(user)):
                    push.leave_out(student, f"the {sent} that we sent is no longer final")
            elif user not in then or user not in now:
                push.leave_out(student, "Canvas does not have them in this assignment")
            elif change := self._change(standing, then[user], now[user]):
                push.leave_out(student, *change)
            else:
                deliveries.append(self._delivery(standing, user))
        for each in _reaching_others(deliveries, groups):
            push.leave_out(each.student, _WOULD_REACH_A_GROUP)
        for each in deliveries:
            if (each.cell or each.page) and each.student not in push.left_out:
                push.deliveries.append(each)
        return push

    def _sent_before(self, now: CanvasStudent | None) -> str:
        """Return the grade that an earlier push of grades left in Canvas, if it is still there."""
        if now is None or now.cell or self.is_early:
            return ""
        return cell_in(self.now.submissions[now.id])

    def _change(
        self, standing: Standing, then: CanvasStudent, now: CanvasStudent
    ) -> tuple[str, StaffQuestion | None] | None:
        """Return what has changed since a student was graded, if anything, and what to ask."""
        student, asked = standing.student, None
        if now.submitted != then.submitted:
            if then.submitted and now.submitted and not self.is_early:
                clock = make_clock(self.graded.zone, None, None)
                asked = doubts.about_newer_work(
                    student, datetime.fromisoformat(now.submitted), clock
                )
            return "they have handed in new work", asked
        # A cell that is blank, or is just what we would send, has nothing to lose.
        if now.cell == cell_of(standing.score) or (not now.cell and then.cell != EXCUSED):
            now = replace(now, cell=then.cell)
        if self.is_early or now == then:
            return None
        if now.cell == EXCUSED != then.cell:
            return "they have been excused in Canvas", None
        if now.cell not in (then.cell, "") and now.submitted:
            asked = about_its_cell(now, standing)
            return f"somebody has entered {now.cell}", asked
        if now.is_charged and not then.is_charged:
            return (
                "Canvas would now take points off by itself",
                canvas_questions.about_a_second_penalty(),
            )
        return "their grade, deadline, status or section has changed in Canvas", None

    def _delivery(self, standing: Standing, user: str) -> Delivery:
        """Return whichever of a student's grade and page Canvas lacks."""
        student, submission = standing.student, self.now.submissions[user]
        if self.out.page_digests(student) != standing.pages:
            raise KitError(f"the feedback of {student} is not as the last run left it: grade again")
        was, cell = cell_in(submission), cell_of(standing.score)
        page, words, digest = self.out.feedback(student), _FINAL, standing.pages[0]
        if self.is_early:
            page, words, digest = self.out.early_feedback(student), _EARLY, standing.pages[1]
            cell = was
        delivery = Delivery(student, user, was, "" if cell == was else cell)
        if _last_digest(words, submission) == digest[:_LETTERS]:
            return delivery
        return replace(delivery, page=page, comment=words.format(digest[:_LETTERS]))


def _reaching_others(
    deliveries: Sequence[Delivery], groups: Mapping[str, Sequence[str]]
) -> Iterator[Delivery]:
    """Yield each score that Canvas would pass on to a member of a group who should have another."""
    final = {each.user: each.cell or each.was for each in deliveries}
    for each in deliveries:
        is_a_score = each.cell not in ("", EXCUSED)
        if is_a_score and any(final.get(user) != each.cell for user in groups.get(each.user, ())):
            yield each


def _last_digest(words: str, submission: Json) -> str:
    """Return the digest in the last comment that has these words, and is not the student's own."""
    comments = sorted(submission.get("submission_comments") or (), key=lambda each: each["id"])
    ours = (c["comment"] or "" for c in comments if c.get("author_id") != submission["user_id"])
    digests = re.findall(re.escape(words.partition("{")[0]) + r"(\w+)", "\n".join(ours))
    return digests[-1] if digests else ""


def about_its_cell(student: CanvasStudent, standing: Standing) -> StaffQuestion:
    """Return the question that grading asks about a student's score in Canvas."""
    submitted = datetime.fromisoformat(student.submitted) if student.submitted else None
    return canvas_questions.about_an_entered_score(
        standing.student, student.cell, standing.score, submitted
    )
