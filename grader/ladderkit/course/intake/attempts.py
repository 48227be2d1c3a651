"""Read one attempt's files from a download, and pack them as the zip that a folder keeps."""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from datetime import datetime

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.download import Part
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission, gather
from ladderkit.submission.unpack import Unpacker

_FACTS = ".unpacking.json"  # no file of a student's begins with a dot


@dataclass(frozen=True)
class Attempt:
    """The files that a student handed in at one time, and what the download says of them."""

    label: str
    parts: tuple[tuple[str, Part], ...] = ()  # each with the name to read it under
    late: bool | None = None
    stamp: datetime | None = None
    notes: tuple[str, ...] = ()
    order: int = 0  # the system's number for its last file
    holder: str = ""  # the system's id for it, where several people can share one

    def read(self, settings: Settings) -> Submission:
        """Return the files to grade. Raises SubmissionError if they are unreadable or ambiguous."""
        submission = gather(self.unpacked(), settings)
        return replace(submission, notes=self.notes + submission.notes)

    def packed(self) -> bytes:
        """Return the files as a zip to keep. If they cannot be read, the zip holds the reason."""
        try:
            return pack(self.unpacked())
        except SubmissionError as error:
            return pack(Unpacker(), str(error))

    def unpacked(self) -> Unpacker:
        """Return every file that was handed in. Raises SubmissionError if they cannot be read."""
        unpacker = Unpacker()
        for name, part in self.parts:
            part.add_to(unpacker, name)
        return unpacker


def pack(unpacker: Unpacker, refusal: str = "") -> bytes:
    """Return a zip of the files and any reason for refusing them. Equal input gives equal bytes."""
    facts = json.dumps([refusal, unpacker.ignored, unpacker.unopened]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (unpacker.files | {_FACTS: facts}).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def unpack(content: bytes) -> Unpacker:
    """Read a zip that `pack` made. Raises SubmissionError if it holds a refusal."""
    unpacker = Unpacker()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacker.files = {name: archive.read(name) for name in archive.namelist()}
    refusal, unpacker.ignored, unpacker.unopened = json.loads(unpacker.files.pop(_FACTS))
    if refusal:
        raise SubmissionError(refusal)
    return unpacker
