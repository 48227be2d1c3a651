"""What one download says of each student."""

from dataclasses import dataclass, field

from ladderkit.course.intake.attempts import Attempt

FOLDERS = "folders"  # the "system" of work that is only named for its student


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
