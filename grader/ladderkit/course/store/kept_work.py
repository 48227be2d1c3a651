"""Copy students' work into an output folder, and read it back."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.students import Attempt, Intake, Student
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.record import Account, Download, KeptAttempt
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission, gather
from ladderkit.submission.unpack import Unpacker

RESULT = ".result.json"  # kept work that has this file is known only by its result
_FACTS = ".unpacking.json"  # no file of a student's begins with a dot


@dataclass(frozen=True)
class KeptWork:
    """Some work in an output folder. Reading it raises SubmissionError if it is unreadable."""

    out: OutFolder
    name: str

    def unpacked(self) -> Unpacker:
        """Return every file that was handed in."""
        return _unpack(self.out.read_kept(self.name))

    def read(self, settings: Settings) -> Submission:
        """Return the files to grade."""
        return gather(self.unpacked(), settings)


def graded_files(student: str, out: OutFolder) -> KeptWork | None:
    """Return the files that a student's result is of, or None if they were not kept."""
    name = str(out.result_table(student).get("kept", ""))
    kept = KeptWork(out, name)
    return kept if name.endswith(".zip") and RESULT not in kept.unpacked().files else None


def keep_files(files: Mapping[str, bytes], out: OutFolder) -> str:
    """Keep these files as one piece of work, and return its name."""
    unpacker = Unpacker()
    unpacker.files = dict(files)
    return out.keep(pack(unpacker))


def keep_refusal(reason: str, out: OutFolder) -> str:
    """Keep work that cannot be read, for this reason, and return its name."""
    return out.keep(pack(Unpacker(), reason))


def keep_attempt(attempt: Attempt, out: OutFolder) -> str:
    """Keep an attempt's files, or else the reason that they cannot be read. Return its name."""
    try:
        unpacker = attempt.unpacked()
    except SubmissionError as error:
        return keep_refusal(str(error), out)
    return out.keep(pack(unpacker))


def keep_download(name: str, intake: Intake, out: OutFolder) -> Download:
    """Copy a download's files into the folder, and return a record that points to the copies."""

    def kept(attempt: Attempt) -> KeptAttempt:
        stamp = attempt.stamp.isoformat() if attempt.stamp else ""
        facts = attempt.late, stamp, attempt.notes, attempt.order, attempt.holder
        return KeptAttempt(attempt.label, keep_attempt(attempt, out), *facts)

    def account(student: Student) -> Account:
        facts: dict[str, Any] = vars(student) | {"attempts": tuple(map(kept, student.attempts))}
        return Account(**facts)

    return Download(name, tuple(map(account, intake.students)), intake.strays)


def pack(unpacker: Unpacker, refusal: str = "") -> bytes:
    """Return a zip of the files and any reason for refusing them. Equal input gives equal bytes."""
    facts = json.dumps([refusal, unpacker.ignored, unpacker.unopened]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (unpacker.files | {_FACTS: facts}).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def _unpack(content: bytes) -> Unpacker:
    """Read a zip that `pack` made. Raises SubmissionError if it holds a refusal."""
    unpacker = Unpacker()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacker.files = {name: archive.read(name) for name in archive.namelist()}
    refusal, unpacker.ignored, unpacker.unopened = json.loads(unpacker.files.pop(_FACTS))
    if refusal:
        raise SubmissionError(refusal)
    return unpacker
