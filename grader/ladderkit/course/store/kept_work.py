"""Copy students' work into an output folder, and read it back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.attempts import Attempt, pack, unpack
from ladderkit.course.intake.students import Intake, Student
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.record import Account, Download, KeptAttempt
from ladderkit.submission.select import Submission, gather
from ladderkit.submission.unpack import Unpacker

RESULT = ".result.json"  # kept work that has this file is known only by its result


@dataclass(frozen=True)
class KeptWork:
    """Some work in an output folder. Reading it raises SubmissionError if it is unreadable."""

    out: OutFolder
    name: str

    def unpacked(self) -> Unpacker:
        """Return every file that was handed in."""
        return unpack(self.out.read_kept(self.name))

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


def keep_download(name: str, intake: Intake, out: OutFolder) -> Download:
    """Copy a download's files into the folder, and return a record that points to the copies."""

    def kept(attempt: Attempt) -> KeptAttempt:
        stamp = attempt.stamp.isoformat() if attempt.stamp else ""
        facts = attempt.late, stamp, attempt.notes, attempt.order, attempt.holder
        return KeptAttempt(attempt.label, out.keep(attempt.packed()), *facts)

    def account(student: Student) -> Account:
        facts: dict[str, Any] = vars(student) | {"attempts": tuple(map(kept, student.attempts))}
        return Account(**facts)

    return Download(name, tuple(map(account, intake.students)), intake.strays)
