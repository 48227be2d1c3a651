"""What one download says of each student, and of each of their attempts."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.download import DownloadPart
from ladderkit.submission.select import Submission, gather
from ladderkit.submission.unpack import Unpacker

FOLDERS = "folders"  # the "system" of work that is only named for its student


@dataclass(frozen=True)
class Attempt:
    """The files that a student handed in at one time, and what the download says of them."""

    label: str
    parts: tuple[tuple[str, DownloadPart], ...] = ()  # each with the name to read it under
    late: bool | None = None
    stamp: datetime | None = None
    notes: tuple[str, ...] = ()
    order: int = 0  # the system's number for its last file
    holder: str = ""  # the system's id for it, where several people can share one

    def read(self, settings: Settings) -> Submission:
        """Return the files to grade. Raises SubmissionError if they are unreadable or ambiguous."""
        submission = gather(self.unpacked(), settings)
        return replace(submission, notes=self.notes + submission.notes)

    def unpacked(self) -> Unpacker:
        """Return every file that was handed in. Raises SubmissionError if they cannot be read."""
        unpacker = Unpacker()
        for name, part in self.parts:
            part.add_to(unpacker, name)
        return unpacker


@dataclass(frozen=True)
class Student:
    """One student's entry in one download. `derive` works out which entries are one person's."""

    id: str  # safe as a file name and in a spreadsheet's cell
    name: str
    system: str = FOLDERS
    ids: dict[str, str] = field(default_factory=dict)  # by the system that gave each
    attempts: tuple[Attempt, ...] = ()  # oldest first, where that can be told
    others: tuple[str, ...] = ()  # text entries, links and receipts that came with no file
    team: str = ""
    aliases: tuple[str, ...] = ()  # what else a roster may call them
    upload: str = ""  # the file of theirs that feedback is filed under: its id, `_`, its name
    misread_as: tuple[str, ...] = ()  # earlier entries with these ids were this student's


@dataclass(frozen=True)
class Intake:
    """All that was read from one download."""

    students: tuple[Student, ...]
    notes: tuple[str, ...] = ()
    strays: tuple[str, ...] = ()  # files that belong to nobody
    may_be_one: bool = False  # only one of its folders holds work, as with code/ and docs/
