"""One attempt's files: in the download, or packed as the output folder keeps them."""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.download import Part
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission, gather
from ladderkit.submission.unpack import BROKEN_ZIP, Unpacker

_FACTS = ".unpacking.json"  # no file of a student's begins with a dot


@dataclass(frozen=True)
class Attempt:
    label: str
    parts: tuple[tuple[str, Part], ...] = ()  # each with the name to read it under
    late: bool | None = None
    stamp: datetime | None = None
    notes: tuple[str, ...] = ()
    order: int = 0  # Canvas's number for its last file
    kept: Path | None = None  # in place of the parts
    holder: str = ""  # the system's id for it, where several people can share one

    @property
    def is_result_only(self) -> bool:
        """Is a result all that the folder has of it?"""
        return self.kept is not None and self.kept.suffix == ".json"

    def read(self, settings: Settings) -> Submission:
        """Raises SubmissionError if it is unreadable or ambiguous."""
        submission = gather(self.unpacked(), settings)
        return replace(submission, notes=self.notes + submission.notes)

    def packed(self) -> bytes:
        try:
            return pack(self.unpacked())
        except SubmissionError as error:
            return pack(Unpacker(), str(error))

    def unpacked(self) -> Unpacker:
        """Every file that was handed in. Raises SubmissionError if they cannot be read."""
        if self.kept:
            return unpack(self.kept)
        unpacker = Unpacker()
        for name, part in self.parts:
            part.add_to(unpacker, name)
        return unpacker


def pack(unpacker: Unpacker, refusal: str = "") -> bytes:
    """A zip, which is the same for the same files."""
    facts = json.dumps([refusal, unpacker.ignored, unpacker.unopened]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (unpacker.files | {_FACTS: facts}).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def unpack(path: Path) -> Unpacker:
    unpacker = Unpacker()
    try:
        with zipfile.ZipFile(path) as archive:
            unpacker.files = {name: archive.read(name) for name in archive.namelist()}
        refusal, unpacker.ignored, unpacker.unopened = json.loads(unpacker.files.pop(_FACTS))
    except (*BROKEN_ZIP, KeyError):
        refusal = "the kept copy of it is damaged or lost, so its download is needed again"
    if refusal:
        raise SubmissionError(refusal)
    return unpacker
