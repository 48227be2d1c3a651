"""Store the evidence: every download, roster, mark and fix that an output folder has been given.

Grades are derived from it on each run. A *kept* file is the folder's own copy of one.
"""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, get_args, get_type_hints

from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import Intake, Student
from ladderkit.course.roster.marks import Marking
from ladderkit.course.store.folder import OutFolder
from ladderkit.errors import KitError
from ladderkit.records import build

FILE = "evidence.json"


@dataclass(frozen=True)
class Download:
    """One download that was given to the folder, with its students' entries."""

    name: str
    students: tuple[Student, ...]
    # It was given before, so it adds no attempt. It brings back a student who was dropped with
    # other work than it has.
    is_repeat: bool = False
    # Only in a migrated folder: the names of kept attempts that this download is known to follow.
    replaced: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drop:
    """One use of `--drop`, or of `--forget drop`."""

    student: str  # "" takes back every drop before it
    after: int  # not a time, but how many downloads had been given


@dataclass(frozen=True)
class About:
    """The work that a mark or a fix is about."""

    attempts: tuple[str, ...] = ()  # their keys
    versions: tuple[str, ...] = ()  # the checksums of their write-ups
    checksum: str = ""  # stands in for those, where only a result was kept
    kept: str = ""  # the name of the kept zip of the work, without any fix


@dataclass(frozen=True)
class Shown:
    """The work that a run's report and marking pages showed as a student's."""

    student: str
    about: About


@dataclass(frozen=True)
class KeptTime:
    """A time that a roster gave, and the attempt that it was given for."""

    student: str
    time: str  # with no offset if it was on the course's clock
    is_typed: bool  # by the instructor, and not from a course system's sheet
    attempt: str  # its key
    after: int  # this many downloads had been given


@dataclass(frozen=True)
class KeptMark:
    """A row of a sheet, or a roster's mark, with what it was about when it was first seen."""

    student: str
    marking: Marking
    about: About
    out_of: dict[str, float]  # the rubric that it was given under
    is_rubric_sure: bool = True  # not if it first came in the run in which the rubric changed


@dataclass(frozen=True)
class KeptFix:
    """One file of a fix, and the file that it was made to replace."""

    student: str
    name: str
    content: str  # its digest
    original: str  # the digest of the student's own file
    attempts: tuple[str, ...] = ()  # the keys of those that the fix is for


@dataclass(frozen=True)
class KeptRoster:
    """The folder's copy of one version of a roster."""

    place: str  # the path that --roster gave
    kept: str  # the name of the copy


@dataclass(frozen=True)
class SpentDays:
    """The slip days that one student spent on another assignment."""

    student: str
    name: str
    ids: dict[str, str]
    days: int


@dataclass(frozen=True)
class EarlierFolder:
    """The slip days that were spent in another output folder, as they were when it was read."""

    place: str
    spent: tuple[SpentDays, ...]


@dataclass
class Evidence:
    """All that the folder has been given. Each list is in the order in which its items came."""

    downloads: list[Download] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)  # the keys of doubts
    rosters: list[KeptRoster] = field(default_factory=list)
    earlier: list[EarlierFolder] = field(default_factory=list)
    rubrics: list[dict[str, float]] = field(default_factory=list)
    shown: list[Shown] = field(default_factory=list)
    times: list[KeptTime] = field(default_factory=list)
    marks: list[KeptMark] = field(default_factory=list)
    fixes: list[KeptFix] = field(default_factory=list)

    def add_download(self, download: Download) -> None:
        """Add a download, unless it is the same as the last one with its name.

        If there has been a drop since then, it is added all the same, marked as a repeat.
        """
        same_name = [n for n, other in enumerate(self.downloads) if other.name == download.name]
        if same_name and self.downloads[same_name[-1]].students == download.students:
            if any(drop.after > same_name[-1] for drop in self.drops):
                self.downloads.append(replace(download, is_repeat=True))
        else:
            self.downloads.append(download)


def keep_download(name: str, intake: Intake, out: OutFolder) -> Download:
    """Copy a download's files into the folder, and return a record that points to the copies."""

    def kept(student: Student) -> Student:
        attempts = (replace(a, parts=(), kept=out.keep(a.packed())) for a in student.attempts)
        return replace(student, attempts=tuple(attempts))

    return Download(name, tuple(map(kept, intake.students)))


def write_evidence(evidence: Evidence, out: OutFolder) -> None:
    """Store the evidence in the folder, with a spare copy."""

    def plain(value: object) -> object:
        if isinstance(value, Path):
            return value.name
        return value.isoformat() if isinstance(value, datetime) else vars(value)

    out.write_twice(FILE, json.dumps(evidence, default=plain))


def read_evidence(out: OutFolder) -> Evidence | None:
    """Return the folder's evidence, or None if it has none. Raises KitError if it is damaged."""
    if (stored := out.read_either(FILE)) is None:
        return None
    kinds = get_type_hints(Evidence)
    try:
        evidence = Evidence(downloads=[_download(data, out) for data in stored["downloads"]])
        for name in sorted(kinds.keys() - {"downloads"}):
            (kind,) = get_args(kinds[name])
            is_record = hasattr(kind, "__dataclass_fields__")
            setattr(evidence, name, [build(kind, v) if is_record else v for v in stored[name]])
    except (KitError, KeyError, TypeError, ValueError) as error:
        raise KitError(f"{out.state / FILE} cannot be read: {error}") from None
    return evidence


def _download(data: dict[str, Any], out: OutFolder) -> Download:
    students = [stored_student(student, out) for student in data["students"]]
    return Download(**_with_tuples(data | {"students": students}))


def stored_student(data: dict[str, Any], out: OutFolder) -> Student:
    """Rebuild a student's entry from its stored JSON."""
    attempts = []
    for facts in data["attempts"]:
        stamp = facts["stamp"] and datetime.fromisoformat(facts["stamp"])
        read = {"stamp": stamp, "kept": out.kept / Path(facts["kept"]).name}
        attempts.append(Attempt(**_with_tuples(facts | read)))
    return Student(**_with_tuples(data | {"attempts": attempts}))


def _with_tuples(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
