"""Read an assignment's class from Canvas, and fetch the files that the output folder lacks."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ladderkit.course.canvas.client import Absent, Client, Json
from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.names import bare_words, student_id
from ladderkit.course.store.canvas_class import PULL, CanvasClass, CanvasStudent, cell_of
from ladderkit.course.store.folder import DamagedCopy, OutFolder
from ladderkit.course.store.kept_work import keep_attempt, keep_files, keep_refusal
from ladderkit.course.store.record import Account, Download, KeptAttempt, Record
from ladderkit.course.systems.canvas import attempt_with_its_names
from ladderkit.errors import KitError
from ladderkit.limits import MB
from ladderkit.submission.unpack import MAX_BYTES, MAX_FILES
from ladderkit.times import make_clock

_SET_BY_HAND_AS_ON_TIME = ("none", "extended")

Counter = Callable[[Iterable[CanvasStudent], int], Iterable[CanvasStudent]]


@dataclass(frozen=True)
class Reading:
    """What Canvas says now: the facts that grading needs, and its own objects."""

    facts: CanvasClass
    assignment: Json
    submissions: Mapping[str, Json]  # by the student's id in Canvas


@dataclass(frozen=True)
class Pulled:
    """A class that has been taken from Canvas, and is not yet in the output folder."""

    facts: CanvasClass
    download: Download
    files: OutFolder  # a scratch folder, which has the files that were fetched

    def add_to(self, record: Record, out: OutFolder) -> None:
        """Keep the fetched files, and add to the record the accounts that have changed."""
        record.require_the_same_assignment(self.facts.address)
        for path in self.files.kept.glob("*.zip"):
            out.keep(path.read_bytes())
        pulls = (d for d in record.downloads if d.name == PULL and not d.is_withdrawn)
        last = {account.ids["Canvas"]: account for d in pulls for account in d.accounts}
        if changed := tuple(a for a in self.download.accounts if last.get(a.ids["Canvas"]) != a):
            record.downloads.append(Download(PULL, changed))
        record.canvas = [self.facts]


@contextlib.contextmanager
def as_documented() -> Iterator[None]:
    """Raise KitError if one of Canvas's objects lacks a field, or has one of another kind."""
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise KitError(
            f"Canvas's answer is not as its API describes ({type(error).__name__})"
        ) from None


def read_class(client: Client, record: Record, include: str) -> Reading:
    """Return the class as it stands. `include` names what else each submission should have."""
    assignment, course = client.get(client.assignment), client.get(client.course)
    sections = client.get_all(f"{client.course}/sections")
    wanted = {"type": ["StudentEnrollment"], "state": ["active", "invited"]}  # so no Test Student
    enrollments = client.get_all(f"{client.course}/enrollments", **wanted)
    listed = client.get_all(f"{client.assignment}/submissions", include=[include, "group"])
    policy = {}
    with contextlib.suppress(Absent):
        policy = client.get(f"{client.course}/late_policy")
    with as_documented():
        submissions = {str(int(each["user_id"])): each for each in listed}
        users, their_sections = _enrolled(enrollments, sections)
        # A list can lose an item between two pages.
        is_for_everyone = not assignment.get("only_visible_to_overrides")
        lost = users.keys() - submissions.keys() if is_for_everyone else ()
        for user in lost:
            with contextlib.suppress(Absent):
                submissions[user] = client.get(
                    f"{client.assignment}/submissions/{user}", include=[include]
                )
        deducts = bool((policy.get("late_policy") or {}).get("late_submission_deduction_enabled"))
        ours = {each.student: each.cells for each in record.sent}
        late_by = {each.id: each.late_by for last in record.canvas for each in last.students}
        students = []
        for user in sorted(users.keys() & submissions.keys(), key=int):
            who = _person(user, users[user], " and ".join(sorted(their_sections[user])))
            who = replace(who, late_by=late_by.get(user, {}))
            students.append(_with_submission(who, submissions[user], ours.get(user, ()), deducts))
        points, zone = float(assignment["points_possible"] or 0), course.get("time_zone") or "UTC"
        heading = f"{assignment['name']} ({assignment['id']})"
        facts = CanvasClass(client.address, heading, points, zone, deducts, tuple(students))
    return Reading(facts, assignment, submissions)


def _enrolled(
    enrollments: Sequence[Json], sections: Sequence[Json]
) -> tuple[dict[str, Json], dict[str, set[str]]]:
    """Return each student's user, and the names of their sections, both by their id."""
    names = {section["id"]: section["name"] for section in sections}
    users, their_sections = {}, defaultdict(set)
    for each in enrollments:
        if each["type"] == "StudentEnrollment":
            user = str(int(each["user_id"]))
            users[user] = each["user"]
            their_sections[user].add(names.get(each["course_section_id"], ""))
    return users, their_sections


def _person(number: str, user: Json, section: str) -> CanvasStudent:
    name = user.get("sortable_name") or user["name"]
    return CanvasStudent(
        number, name, user.get("sis_user_id") or "", user.get("login_id") or "", section
    )


def _with_submission(
    who: CanvasStudent, submission: Json, ours: Sequence[str], deducts: bool
) -> CanvasStudent:
    """Return a student with what their submission says. `ours` are the grades that we sent them."""
    status, cell = submission.get("late_policy_status"), cell_in(submission)
    submitted = _time(submission.get("submitted_at"))
    # Canvas has a status only for the newest attempt, so those of earlier ones are carried on.
    late_by = {time: seconds for time, seconds in who.late_by.items() if time != submitted}
    if submitted and status == "late":
        late_by[submitted] = max(float(submission.get("seconds_late") or 0), 1)
    elif submitted and status in _SET_BY_HAND_AS_ON_TIME:
        late_by[submitted] = 0
    return replace(
        who,
        due=_time(submission.get("cached_due_date")),
        submitted=submitted,
        late_by=late_by,
        is_marked_missing=status == "missing",
        is_charged=deducts and bool(submission.get("late")),
        cell="" if cell in ours else cell,
    )


def cell_in(submission: Json) -> str:
    """Return the grade that was entered for a submission, before any deduction of Canvas's."""
    entered = submission.get("entered_score")
    score = submission.get("score") if entered is None else entered
    if submission.get("excused"):
        return cell_of(None)
    return "" if score is None else cell_of(score)


def _time(text: str | None) -> str:
    return datetime.fromisoformat(text).isoformat() if text else ""


def pull(address: str, record: Record, out: OutFolder, scratch: Path, count: Counter) -> Pulled:
    """Take the class at an address. Nothing is written to `out`, whose record is only read."""
    with contextlib.closing(Client(address)) as client:
        record.require_the_same_assignment(client.address)
        reading = read_class(client, record, "submission_history")
        fetcher = _Fetcher(client, record, out, OutFolder(scratch), reading.facts.zone)
        students = reading.facts.students
        with as_documented():
            accounts = [
                fetcher.account(s, reading.submissions[s.id])
                for s in count(students, len(students))
            ]
    return Pulled(reading.facts, Download(PULL, tuple(accounts)), fetcher.scratch)


class _Fetcher:
    """Turns submissions into accounts. No file is fetched twice, or if the folder has it."""

    def __init__(
        self, client: Client, record: Record, out: OutFolder, scratch: OutFolder, zone: str
    ) -> None:
        self._client, self._out, self.scratch = client, out, scratch
        self._zone = make_clock(zone, None, None).zone
        pulled = (a for d in record.downloads if d.name == PULL for a in d.accounts)
        self._had = {
            attempt.file_ids: attempt for account in pulled for attempt in account.attempts
        }
        self._fetched: dict[tuple[int, ...], KeptAttempt] = {}

    def account(self, student: CanvasStudent, submission: Json) -> Account:
        """Return a student's account, with the id that a bulk download would give them."""
        # Grading adds versions too, so an attempt can be in the history several times.
        versions = [*(submission.get("submission_history") or ()), submission]
        by_time = {_time(v["submitted_at"]): v for v in versions if v.get("submitted_at")}
        attempts = []
        for time, version in sorted(by_time.items()):
            local = datetime.fromisoformat(time).astimezone(self._zone)
            label = f"the attempt of {local:%Y-%m-%d %H:%M:%S}"
            late = None if student.due else False
            files = self._files(version.get("attachments") or [])
            attempts.append(replace(files, label=label, stamp=time, late=late))
        kind = submission.get("submission_type")
        others = (str(kind),) if attempts and kind and not submission.get("attachments") else ()
        name = "".join(bare_words(student.name.replace(", ", " ")))
        group = submission.get("group") or {}
        team = f"{group.get('name') or group['id']}" if group.get("id") else ""
        ids = {"Canvas": student.id}
        return Account(
            student_id(f"{name}_{student.id}"), name, "Canvas", ids, tuple(attempts), others, team
        )

    def _files(self, attachments: Sequence[Json]) -> KeptAttempt:
        ids = tuple(sorted(int(each["id"]) for each in attachments))
        if ids and ids in self._had:
            with contextlib.suppress(DamagedCopy):
                self._out.read_kept(self._had[ids].kept)
                return self._had[ids]
        if ids not in self._fetched:
            try:
                attempt = replace(self._fetch(attachments), file_ids=ids)
            except Absent:  # without its ids, it is asked for again next time
                attempt = KeptAttempt(
                    "", keep_refusal("Canvas lacks one of its files", self.scratch)
                )
            self._fetched[ids] = replace(attempt, order=max(ids, default=0))
        return self._fetched[ids]

    def _fetch(self, attachments: Sequence[Json]) -> KeptAttempt:
        if not attachments:
            return KeptAttempt("", keep_files({}, self.scratch))
        size = sum(int(each["size"]) for each in attachments)
        if size > MAX_BYTES or len(attachments) > MAX_FILES:
            reason = f"it is past the limit of {MAX_BYTES // MB} MB or {MAX_FILES} files"
            return KeptAttempt("", keep_refusal(reason, self.scratch))
        uploads = []
        for number, each in enumerate(sorted(attachments, key=lambda each: int(each["id"]))):
            self._client.download(each, path := self.scratch.root / f"file-{number}")
            uploads.append(
                Upload(DownloadPart(path, False), "Canvas", "", "", "", each["display_name"])
            )
        attempt = attempt_with_its_names(uploads)
        return KeptAttempt("", keep_attempt(attempt, self.scratch), notes=attempt.notes)
