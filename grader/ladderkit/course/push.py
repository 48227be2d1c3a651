"""Send a graded folder's grades and feedback to the assignment in Canvas that it came from."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ladderkit.course.answers import Answers
from ladderkit.course.canvas.client import Client
from ladderkit.course.canvas.deliveries import Comparer, Delivery, about_its_cell
from ladderkit.course.canvas.pull import as_documented, cell_in, read_class
from ladderkit.course.store.canvas_class import EXCUSED, Sent
from ladderkit.course.store.database import load_record, save_record
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.record import Answer, Record
from ladderkit.errors import KitError
from ladderkit.records import read_table
from ladderkit.times import Clock


@contextlib.contextmanager
def planned_push(
    out: OutFolder, is_early: bool, waiting: Callable[[], None] = lambda: None
) -> Iterator["Pusher"]:
    """Hold the folder, and give a Pusher that has worked out what Canvas lacks.

    With `is_early`, that is only the feedback on each student's newest work. Raises KitError if
    nothing can rightly be sent.
    """
    assignment = (read_table(out.label) or {}).get("assignment")
    if not assignment:
        raise KitError(f"{out.root} is no folder that `ladderkit grade` wrote")
    with out.held(assignment, waiting):
        record = load_record(out)
        if not (record and record.canvas_graded):
            raise KitError(f"{out.root} was not graded from an address in Canvas")
        with contextlib.closing(Client(record.canvas_graded[0].address)) as client, as_documented():
            yield Pusher(assignment, client, record, out, is_early)


class Pusher:
    """One push from a folder that is held. Nothing goes to Canvas until `send` is called."""

    def __init__(
        self, assignment: str, client: Client, record: Record, out: OutFolder, is_early: bool
    ) -> None:
        self.assignment, self.address, self.sent = assignment, client.address, 0
        self._client, self._record, self._out = client, record, out
        self._now = read_class(client, record, "submission_comments")
        self._ours = {each.student: each.cells for each in record.sent}
        self._refuse_what_cannot_be_done(is_early)
        self._groups = {} if is_early else self._groups_that_share_a_score()
        comparer = Comparer(record.canvas_graded[0], self._now, out, is_early)
        self.push = comparer.push_of(record.standings, self._groups)
        if self.push.left_out:  # so that the next grading asks the same, even with no network
            record.canvas = [self._now.facts]
            Answers(record, out, Clock()).add_to_sheet(list(self.push.questions.values()))
            save_record(record, out)

    @property
    def is_posted_by_hand(self) -> bool:
        """Say whether Canvas may hide what is sent, until a teacher posts it."""
        return bool(self._now.assignment.get("post_manually"))

    def _refuse_what_cannot_be_done(self, is_early: bool) -> None:
        assignment, graded = self._now.assignment, self._record.canvas_graded[0]
        for kind in ("anonymous", "moderated"):
            if assignment.get(f"{kind}_grading"):
                raise KitError(f"the assignment has {kind} grading, which a push would get round")
        if is_early:
            return
        if assignment["grading_type"] != "points":
            raise KitError("the assignment's grades are not shown as points: change that in Canvas")
        if (points := self._now.facts.points) != graded.points:
            raise KitError(f"the assignment is now out of {points:g}: grade from its address again")
        if not graded.heading:
            raise KitError(f"the assignment is out of {points:g}, and the kit's is not")

    def _groups_that_share_a_score(self) -> dict[str, list[str]]:
        """Return all whom Canvas would give each student's score to, if not just that student."""
        client, assignment, groups = self._client, self._now.assignment, dict[str, list[str]]()
        category = assignment.get("group_category_id")
        if not category or assignment.get("grade_group_students_individually"):
            return groups
        for group in client.get_all(f"group_categories/{int(category)}/groups"):
            users = (str(each["id"]) for each in client.get_all(f"groups/{int(group['id'])}/users"))
            members = [user for user in users if user in self._now.submissions]
            groups |= dict.fromkeys(members, members)
        return groups

    def send(self, progress: Callable[[Iterable[Delivery], int], Iterable[Delivery]]) -> None:
        """Send each delivery. The grades are first recorded as ours, in case this is cut short."""
        deliveries = self.push.deliveries
        for each in (each for each in deliveries if each.cell):
            was_ours = each.was in self._ours.get(each.user, ())
            self._ours[each.user] = (each.was, each.cell) if was_ours else (each.cell,)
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
        user, changes = delivery.user, dict[str, object]()
        path = f"{self._client.assignment}/submissions/{user}"
        if delivery.page:
            with tempfile.TemporaryDirectory(prefix="ladderkit-") as scratch:
                named = shutil.copyfile(delivery.page, Path(scratch, "feedback.html"))
                ids = [self._client.upload(f"{path}/comments/files", named)]
            changes["comment"] = {
                "text_comment": delivery.comment,
                "file_ids": ids,
                "group_comment": False,
            }
        if delivery.cell == EXCUSED:
            changes["submission"] = {"excuse": True}
        elif delivery.cell:
            changes["submission"] = {"posted_grade": delivery.cell}
        if delivery.cell and any(map(self._has_just_changed, self._groups.get(user, [user]))):
            self.push.left_out[delivery.student] = "their submission changed during this push"
            return
        self._client.put(path, **changes)
        self.sent += 1
        if delivery.cell:
            self._ours[user] = (delivery.cell,)
            self._use_up_leave_to_replace(delivery)

    def _use_up_leave_to_replace(self, delivery: Delivery) -> None:
        """Forget a score that has been replaced, so that if it comes back, that is asked anew."""
        record, graded = self._record, self._record.canvas_graded[0]
        then = next(each for each in graded.students if each.id == delivery.user)
        if then.cell:
            standing = next(each for each in record.standings if each.student == delivery.student)
            record.answers.append(Answer(about_its_cell(then, standing).id, "sent"))
            record.canvas_graded = [graded.without_the_cell_of(then.id)]
            record.canvas = [record.canvas[0].without_the_cell_of(then.id)]

    def _has_just_changed(self, user: str) -> bool:
        before = self._now.submissions[user]
        now = self._client.get(f"{self._client.assignment}/submissions/{user}")
        is_ours = cell_in(now) in (cell_in(before), *self._ours.get(user, ()))
        facts = ("submitted_at", "cached_due_date", "late_policy_status")
        return not is_ours or any(now.get(fact) != before.get(fact) for fact in facts)
