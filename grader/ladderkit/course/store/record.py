"""The record: all that an output folder has been given and told, and what its last run found.

Grades are derived from it on each run. A *kept* file is the folder's own copy of one, and is named
for its digest.
"""

from dataclasses import dataclass, field, replace

from ladderkit.course.roster.marks import Marking
from ladderkit.course.store.canvas_class import PULL, CanvasClass, Sent
from ladderkit.course.store.grade import Basis, Grade, Status, is_final
from ladderkit.course.store.options import Options
from ladderkit.digests import digest
from ladderkit.errors import KitError

NOTHING = "nothing"  # stands for the attempt, and the work, of someone who has handed in none
FIX = "fix "  # the column of a fix's tie is this, followed by the file's name


@dataclass(frozen=True)
class KeptAttempt:
    """The files that a student handed in at one time, and what the download says of them."""

    label: str
    kept: str
    late: bool | None = None  # the system's late label
    stamp: str = ""  # its time, with no offset if it is on the course's clock
    notes: tuple[str, ...] = ()
    order: int = 0  # the system's number for it
    holder: str = ""  # the system's id for it, where several people can share one
    file_ids: tuple[int, ...] = ()  # the system's, if the files came by its API


@dataclass(frozen=True)
class Account:
    """What one download has under one id of a course system, or under one folder's name.

    Questions' ids hold a digest of its repr, so renaming it, KeptAttempt or a field of either would
    lose the staff's answers.
    """

    id: str  # safe as a file's name and in a spreadsheet's cell
    name: str
    system: str
    ids: dict[str, str]  # by the system that gave each
    attempts: tuple[KeptAttempt, ...] = ()
    others: tuple[str, ...] = ()  # text entries, links and receipts that came with no file
    team: str = ""
    aliases: tuple[str, ...] = ()  # what else a roster may call the student
    upload: str = ""  # the file of theirs that feedback is filed under: its id, `_`, its name
    misread_as: tuple[str, ...] = ()  # earlier accounts with these ids were this one

    def key_of(self, attempt: KeptAttempt) -> str:
        """Return the name by which the record refers to one of this account's attempts."""
        return digest(attempt.holder or min(self.ids.items()), attempt.kept)


@dataclass(frozen=True)
class Download:
    """One download that was given to the folder."""

    name: str
    accounts: tuple[Account, ...]
    strays: tuple[str, ...] = ()  # files that belong to no account
    is_repeat: bool = False  # it was given before, so it can only bring back someone dropped
    is_withdrawn: bool = False
    deadlines: str = ""  # ours when it was given, since its late labels may be older than a change

    def attempt_keys(self) -> set[str]:
        """Return the keys of all the attempts that it has."""
        return {account.key_of(each) for account in self.accounts for each in account.attempts}


@dataclass(frozen=True)
class Drop:
    """One use of `--drop`. Here and below, `who` is what `Person.handles` gave."""

    who: tuple[str, ...]  # with none, it takes back every drop before it
    after: int  # how many downloads had been given


@dataclass(frozen=True)
class Tie:
    """A cell of a roster, or a file of a fix, and the work that it was about when first read."""

    who: tuple[str, ...]
    column: str
    value: str
    attempts: tuple[str, ...]  # it is about one of these, which are all alike if that is known
    after: int


@dataclass(frozen=True)
class KeptMark:
    """A row of a marker's sheet, and the attempts that it was about when it was first read."""

    who: tuple[str, ...]
    marking: Marking
    attempts: tuple[str, ...]
    out_of: dict[str, float]  # the rubric that it was given under, as far as is known
    is_rubric_sure: bool = True  # not if it came in the run in which the rubric changed
    sheet: str = ""  # the name of the file that first had it


@dataclass(frozen=True)
class Answer:
    """One answer to a question. Of several, the last stands."""

    question: str
    choice: str


@dataclass(frozen=True)
class Asked:
    """A question that some run has asked, with what can answer it."""

    question: str
    choices: tuple[str, ...]
    is_shared: bool = False
    takes_days: bool = False
    time_id: str = ""


@dataclass(frozen=True)
class Settled:
    """An answer to whatever the next run asks on one topic about a student's present work."""

    student: str
    topic: str
    after: int
    choice: str = ""  # by default, the first


@dataclass(frozen=True)
class KeptRoster:
    """The folder's copy of a roster."""

    place: str  # the path that --roster gave
    kept: str


@dataclass(frozen=True)
class Standing:
    """As much of a grade as the next run needs, in this folder or in the term's next."""

    student: str
    status: Status
    score: float | None = None
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    passed_groups: tuple[str, ...] = ()
    basis: Basis = field(default_factory=Basis)
    questions: dict[str, str] = field(default_factory=dict)  # what each asks, by its id
    attempts: tuple[str, ...] = ()  # those with the work that was graded
    slip_days: int = 0
    pages: tuple[str, ...] = ()  # for a push: digests of their feedback, and of the early page

    @property
    def is_final(self) -> bool:
        """Say whether the grade was settled, and so could be exported."""
        return is_final(self.status, self.score)

    @staticmethod
    def of(grade: Grade) -> "Standing":
        """Return the parts of a grade that the record keeps."""
        work = grade.work
        return Standing(
            grade.student,
            grade.status,
            grade.score,
            grade.who.name,
            grade.who.ids,
            grade.points.passed_groups if grade.points else (),
            grade.basis,
            {question.id: question.asks for question in grade.questions},
            work.attempts if work else (),
            work.lateness.slip_days if work and grade.status != "excused" else 0,
        )


@dataclass(frozen=True)
class EarlierFolder:
    """Those who spent slip days in another output folder, as it was when it was last read."""

    place: str
    spenders: tuple[Standing, ...]


@dataclass(frozen=True)
class Change:
    """One change of a student's score between two runs."""

    student: str
    old: float | None
    new: float | None
    why: str
    decrease: bool
    when: str


@dataclass(frozen=True)
class LastKit:
    """What a folder remembers of the kit that last graded it, so as to recognise that kit."""

    place: str
    settings: str  # this and the next are digests
    hidden: tuple[str, ...]


@dataclass(frozen=True)
class Setup:
    """What holds for the whole class."""

    name: str = ""  # drawn at random, so that a browser keeps each class's marks apart
    options: Options = field(default_factory=Options)
    kit: LastKit | None = None
    time_scale: float | None = None
    rubric: dict[str, float] = field(default_factory=dict)  # as the last run had it
    markers: dict[str, str] = field(default_factory=dict)  # by student
    downloads_graded: int = 0  # how many there were when a run last finished


@dataclass
class Record:
    """The whole record. Each list is in the order in which its items came."""

    setup: Setup = field(default_factory=Setup)
    downloads: list[Download] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    rosters: list[KeptRoster] = field(default_factory=list)
    earlier: list[EarlierFolder] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)
    marks: list[KeptMark] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    settled: list[Settled] = field(default_factory=list)
    standings: list[Standing] = field(default_factory=list)
    history: list[Change] = field(default_factory=list)
    # These two have one item or none: the class as Canvas last had it, and as it was last graded.
    canvas: list[CanvasClass] = field(default_factory=list)
    canvas_graded: list[CanvasClass] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)

    def require_the_same_assignment(self, address: str) -> None:
        """Raise KitError if the folder's class came from another assignment in Canvas."""
        other = self.canvas[0].address if self.canvas else address
        if other != address:
            raise KitError(
                f"this folder has the class of {other}: use a new --out, or --withdraw {PULL}"
            )

    def latest_answers(self) -> dict[str, str]:
        """Return the answer that stands for each question that has one."""
        return {answer.question: answer.choice for answer in self.answers}

    def withdraw(self, wrong: Download) -> None:
        """Take back a download, and untie the staff's entries from the work that only it had."""
        for number, download in enumerate(self.downloads):
            if (download.name, download.accounts) == (wrong.name, wrong.accounts):
                self.downloads[number] = replace(download, is_withdrawn=True)
        gone = wrong.attempt_keys()
        for download in self.downloads:
            if not download.is_withdrawn:
                gone -= download.attempt_keys()
        self.ties = [
            tie for tie in self.ties if not (tie.attempts and gone.issuperset(tie.attempts))
        ]

    def withdraw_canvas(self) -> None:
        """Take back all that came by Canvas's API."""
        for download in [each for each in self.downloads if each.name == PULL]:
            self.withdraw(download)
        self.canvas, self.canvas_graded, self.sent = [], [], []
