"""Send a graded folder's grades and feedback to the assignment in Canvas that it came from.

Canvas itself says what has been sent: a grade is compared with the one there, and each comment ends
with a digest of its page. So a push that was cut short can simply be made again.
"""

import contextlib
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from ladderkit.course.answers import Answers
from ladderkit.course.canvas.client import Client, Json
from ladderkit.course.canvas.pull import as_documented, cell_in, read_class
from ladderkit.course.derive import checks
from ladderkit.course.reports.open_questions import OpenQuestion
from ladderkit.course.store.canvas_class import EXCUSED, CanvasStudent, Sent, cell_of
from ladderkit.course.store.database import load_record, save_record
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Question
from ladderkit.course.store.record import Record, Standing
from ladderkit.errors import KitError
from ladderkit.records import read_table
from ladderkit.times import make_clock

_COMMENTS = {
    False: "The feedback on your work is attached. (ladderkit feedback {})",
    True: "Feedback on your newest work is attached. It is not a grade. (ladderkit early {})",
}
_WOULD_REACH_A_GROUP = (
    "Canvas would give their score to their whole group: set the assignment to grade each student "
    "individually"
)
_LETTERS = 12  # of a page's digest, in its comment


@dataclass(frozen=True)
class Delivery:
    """What is to be sent for one student."""

    student: str
    saw: CanvasStudent  # what their grade was worked out from
    was: str  # their grade in Canvas
    cell: str = ""  # the grade to send, if any
    page: Path | None = None
    comment: str = ""


@dataclass
class Push:
    """What a push would send, and what it leaves out."""

    address: str
    assignment: str
    deliveries: list[Delivery] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, by student; these need a person
    questions: list[OpenQuestion] = field(default_factory=list)
    not_final: int = 0
    warnings: list[str] = field(default_factory=list)
    sent: int = 0


def push_class(
    out: OutFolder,
    is_early: bool,
    confirm: Callable[[Push], bool],
    progress: Callable[[Iterable[Delivery], int], Iterable[Delivery]] = lambda each, _: each,
    waiting: Callable[[], None] = lambda: None,
) -> Push:
    """Work out what Canvas lacks, and send that if `confirm` agrees.

    With `is_early`, that is only the feedback on each student's newest work.
    """
    assignment = (read_table(out.label) or {}).get("assignment")
    if not (assignment and (record := load_record(out)) and record.canvas_graded):
        raise KitError(
            f"{out.root} was not graded from an address in Canvas, so it has nowhere to go"
        )
    with out.held(assignment, waiting):
        record = load_record(out) or record
        with contextlib.closing(Client(record.canvas_graded[0].address)) as client, as_documented():
            pusher = _Pusher(client, record, out, is_early, Push(client.address, assignment))
            if confirm(pusher.planned()) and pusher.push.deliveries:
                pusher.send(progress)
            return pusher.push


class _Pusher:
    """One push from a folder that is held."""

    def __init__(
        self, client: Client, record: Record, out: OutFolder, is_early: bool, push: Push
    ) -> None:
        self._client, self._record, self._out, self._is_early = client, record, out, is_early
        self.push, self._graded = push, record.canvas_graded[0]
        self._now = read_class(client, record.sent, "submission_comments")
        self._ours = {each.student: each.cells for each in record.sent}
        self._clock = make_clock(self._graded.zone, None, None)
        self._groups: dict[str, list[str]] = {}  # whom each student's grade would reach

    def planned(self) -> Push:
        """Return what would be sent, and record new questions. Raises KitError if nothing can."""
        self._refuse_what_cannot_be_done()
        if self._now.assignment.get("post_manually"):
            self.push.warnings.append(
                "grades are posted by hand, so students may see none of this until you post them"
            )
        saw = {each.id: each for each in self._graded.students}
        now = {each.id: each for each in self._now.facts.students}
        for standing in self._record.standings:
            user = standing.ids.get("Canvas", "")
            if not (standing.pages[1] if self._is_early else standing.is_final):
                self.push.not_final += standing.status not in ("missing", "not in the class")
            elif user not in saw or user not in now:
                self.push.left_out[standing.student] = (
                    "Canvas does not have them in this assignment"
                )
            elif self._is_as_it_was(standing, saw[user], now[user]):
                self.push.deliveries.append(self._delivery(standing, saw[user]))
        if not self._is_early:
            self._keep_groups_apart()
        self.push.deliveries = [each for each in self.push.deliveries if each.cell or each.page]
        if self.push.left_out:  # so that the next grading asks the same, even with no network
            self._record.canvas = [self._now.facts]
            Answers(self._record, self._out, self._clock).add_to_sheet(self.push.questions)
            save_record(self._record, self._out)
        return self.push

    def _refuse_what_cannot_be_done(self) -> None:
        assignment, points = self._now.assignment, self._now.facts.points
        for setting, kind in (
            ("anonymous_grading", "anonymous"),
            ("moderated_grading", "moderated"),
        ):
            if assignment.get(setting):
                raise KitError(f"the assignment has {kind} grading, which a push would get round")
        if self._is_early:
            return
        if assignment["grading_type"] != "points":
            raise KitError("the assignment's grades are not shown as points: change that in Canvas")
        if points != self._graded.points:
            raise KitError(f"the assignment is now out of {points:g}: grade from its address again")
        if not self._graded.heading:
            raise KitError(
                f"the assignment is out of {points:g}, unlike the kit: see questions.csv"
            )

    def _is_as_it_was(self, standing: Standing, saw: CanvasStudent, now: CanvasStudent) -> bool:
        """Say whether a grade's facts still hold. If not, leave the student out, and ask."""
        asked: Question | None = None
        student, why = standing.student, ""
        if now.cell == cell_of(standing.score):  # then nothing would be replaced
            now = replace(now, cell=saw.cell)
        if now.submitted != saw.submitted:
            why = "they have handed in new work"
            if saw.submitted and now.submitted and not self._is_early:
                asked = checks.about_newer_work(
                    student, datetime.fromisoformat(now.submitted), self._clock
                )
        elif self._is_early:
            return True
        elif now.cell == EXCUSED != saw.cell:
            why = "they have been excused in Canvas"
        elif now.cell not in (saw.cell, "") and now.submitted:
            why, asked = (
                f"somebody has entered {now.cell}",
                checks.about_an_entered_score(student, now.cell),
            )
        elif now.is_charged and not saw.is_charged:
            why, asked = "Canvas now has a late policy", checks.about_a_second_penalty()
        elif now != saw and (saw.cell == EXCUSED or now != replace(saw, cell="")):
            why = "their grade, deadline, status or section has changed in Canvas"
        if why:
            self.push.left_out[student] = why
        if asked:
            same = [each for each in self.push.questions if each.question == asked]
            self.push.questions += [] if same else [OpenQuestion(asked)]
            (same or self.push.questions)[-1].students.append(student)
        return not why

    def _delivery(self, standing: Standing, saw: CanvasStudent) -> Delivery:
        """Return whichever of a student's grade and page Canvas lacks."""
        student, submission = standing.student, self._now.submissions[saw.id]
        if self._out.page_digests(student) != standing.pages:
            raise KitError(f"the feedback of {student} is not as the last run left it: grade again")
        page = self._out.early_feedback(student) if self._is_early else self._out.feedback(student)
        comment = _COMMENTS[self._is_early].format(standing.pages[self._is_early][:_LETTERS])
        was, cell = cell_in(submission), cell_of(standing.score)
        delivery = Delivery(student, saw, was, "" if self._is_early or cell == was else cell)
        return (
            delivery
            if self._was_said(comment, submission)
            else replace(delivery, page=page, comment=comment)
        )

    def _was_said(self, comment: str, submission: Json) -> bool:
        """Say whether our last comment of this kind was about the same page."""
        ending = comment[comment.rindex("(") :]
        kind = re.escape(ending.rpartition(" ")[0]) + r" \w+\)"
        comments = sorted(submission.get("submission_comments") or (), key=lambda each: each["id"])
        ours = (c["comment"] or "" for c in comments if c.get("author_id") != submission["user_id"])
        return re.findall(kind, "\n".join(ours))[-1:] == [ending]

    def _keep_groups_apart(self) -> None:
        """Leave out a group's scores if they differ, and Canvas would give them all the same."""
        assignment, deliveries = self._now.assignment, {d.saw.id: d for d in self.push.deliveries}
        category = assignment.get("group_category_id")
        if not category or assignment.get("grade_group_students_individually"):
            return
        for group in self._client.get_all(f"group_categories/{int(category)}/groups"):
            users = (
                str(each["id"]) for each in self._client.get_all(f"groups/{int(group['id'])}/users")
            )
            members = [user for user in users if user in self._now.submissions]
            self._groups |= dict.fromkeys(members, members)
            cells = {(d.cell or d.was) if (d := deliveries.get(user)) else None for user in members}
            for each in filter(None, map(deliveries.get, members if len(cells) > 1 else ())):
                if each.cell not in ("", EXCUSED):
                    self.push.left_out[each.student] = _WOULD_REACH_A_GROUP
                    self.push.deliveries.remove(each)

    def send(self, progress: Callable[[Iterable[Delivery], int], Iterable[Delivery]]) -> None:
        """Send each delivery. The grades are first recorded as ours, in case this is cut short."""
        deliveries = self.push.deliveries
        for each in (each for each in deliveries if each.cell):
            is_ours = each.was in self._ours.get(each.saw.id, ())
            self._ours[each.saw.id] = (each.was, each.cell) if is_ours else (each.cell,)
        self._save_what_is_ours()
        try:
            for each in progress(deliveries, len(deliveries)):
                self._send(each)
        finally:
            self._save_what_is_ours()

    def _save_what_is_ours(self) -> None:
        self._record.sent = [Sent(*pair) for pair in sorted(self._ours.items())]
        save_record(self._record, self._out)

    def _send(self, delivery: Delivery) -> None:
        """Send a grade and its comment in one call, unless Canvas has changed in the meantime."""
        user = delivery.saw.id
        path, changes = f"{self._client.assignment}/submissions/{user}", dict[str, object]()
        if delivery.page:
            with _named(delivery.page, "feedback.html") as file:
                file_id = self._client.upload(f"{path}/comments/files", file)
            changes["comment"] = {
                "text_comment": delivery.comment,
                "file_ids": [file_id],
                "group_comment": False,
            }
        if delivery.cell:
            if any(map(self._has_just_changed, self._groups.get(user, [user]))):
                self.push.left_out[delivery.student] = "their submission changed during this push"
                return
            is_an_excusal = delivery.cell == EXCUSED
            changes["submission"] = (
                {"excuse": True} if is_an_excusal else {"posted_grade": delivery.cell}
            )
        self._client.put(path, **changes)
        self.push.sent += 1
        if delivery.cell:
            self._ours[user] = (delivery.cell,)

    def _has_just_changed(self, user: str) -> bool:
        before = self._now.submissions[user]
        now = self._client.get(f"{self._client.assignment}/submissions/{user}")
        is_ours = cell_in(now) in (cell_in(before), *self._ours.get(user, ()))
        facts = ("submitted_at", "cached_due_date", "late_policy_status")
        return not is_ours or any(now.get(fact) != before.get(fact) for fact in facts)


@contextlib.contextmanager
def _named(page: Path, name: str) -> Iterator[Path]:
    """Give a copy of a page under the name that its student will see."""
    with tempfile.TemporaryDirectory(prefix="ladderkit-") as scratch:
        (copy := Path(scratch, name)).write_bytes(page.read_bytes())
        yield copy
