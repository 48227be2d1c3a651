"""How Canvas, Moodle and Blackboard name what is in a bulk download."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ladderkit.course.intake.download import Part
from ladderkit.errors import KitError
from ladderkit.submission.unpack import Unpacker
from ladderkit.words.lists import decode

System = Literal["folders", "Canvas", "Moodle", "Blackboard"]

_CANVAS_END = r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]+)" + _CANVAS_END, re.S)
_CANVAS = re.compile(r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>\d+)" + _CANVAS_END, re.S)
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.S
)
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+)|)", re.S
)
_RECEIPT_NAME = re.compile(r"[^:\n]{1,20}: *(?P<name>.*?) *\((?P<login>[^()\n]+)\) *$", re.M)
_ARCHIVE = re.compile(r"(.+?)\.(zip|rar|7z|tgz|tar(\.\w+)?)", re.I | re.S)


@dataclass(frozen=True)
class Upload:
    """One part of the download, and what its name says."""

    part: Part
    system: System
    owner: str  # the same for all of one student's uploads, and for nobody else's
    name: str
    file: str | None  # its name as the student gave it; None if it is no file of theirs
    number: str = ""  # the system's id for the student
    order: int = 0  # Canvas numbers files as they arrive
    late: bool | None = None  # Canvas's marker
    stamp: datetime | None = None  # Blackboard's, which names no zone


def system_uploads(parts: Sequence[Part]) -> dict[Part, Upload]:
    """The parts that a course system named."""
    found: dict[Part, Upload] = {}
    for read in (_moodle, _blackboard, _canvas):
        found |= {upload.part: upload for upload in read([p for p in parts if p not in found])}
    return found


def plain_upload(part: Part) -> Upload | None:
    """A folder or an archive that is named for its student."""
    if part.is_folder:
        return Upload(part, "folders", part.name, part.name, "")
    if match := _ARCHIVE.fullmatch(part.name):
        return Upload(part, "folders", match[1], match[1], part.name)
    return None


def _moodle(parts: Sequence[Part]) -> Iterator[Upload]:
    for part in parts:
        if match := _MOODLE.fullmatch(part.name):
            owner = "_".join(filter(None, (match["name"], match["id"])))
            file = match["file"] if match["plugin"] == "file" else None
            yield Upload(part, "Moodle", owner, match["name"], file, match["id"] or "")


def _canvas(parts: Sequence[Part]) -> list[Upload]:
    uploads = []
    for part in parts:
        if match := _CANVAS_ANONYMOUS.fullmatch(part.name) or _CANVAS.fullmatch(part.name):
            name, number = match["name"], match.groupdict().get("id", "")
            owner = "_".join(filter(None, (name, number)))
            order, late = int(match["upload"] or 0), bool(match["late"])
            uploads.append(Upload(part, "Canvas", owner, name, match["file"], number, order, late))
    # Names such as kim_2025_03_melt.zip only look like Canvas's, whose numbers never repeat.
    owners: dict[str, str] = {}
    files: dict[tuple[str, int], str | None] = {}
    for upload in uploads:
        if upload.number and owners.setdefault(upload.number, upload.owner) != upload.owner:
            return []
        key = (upload.owner, upload.order)
        if not upload.part.is_folder and files.setdefault(key, upload.file) != upload.file:
            return []
    return uploads


def _blackboard(parts: Sequence[Part]) -> Iterator[Upload]:
    matches = {part: match for part in parts if (match := _BLACKBOARD.fullmatch(part.name))}
    prefixes = {match["owner"] for match in matches.values()}
    # The title and a user name may both hold underscores. Failing a receipt, the title is
    # whatever all of the names begin with.
    columns = zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False)
    title = list(itertools.takewhile(lambda words: len(set(words)) == 1, columns))
    people = {prefix: (prefix.split("_", len(title))[-1], "") for prefix in prefixes}
    for part, match in matches.items():
        said = None if match["file"] or part.is_folder else _RECEIPT_NAME.match(_text(part))
        if said and match["owner"].endswith(f"_{said['login']}"):
            people[match["owner"]] = said["login"], said["name"]
    for part, match in matches.items():
        login, name = people[match["owner"]]
        file = match["file"] or ("" if part.is_folder else None)
        yield Upload(part, "Blackboard", login, name or login, file, stamp=_stamp(match["stamp"]))


def _stamp(text: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(f"{text[:10]} {text[11:].replace('-', ':')}")
    return None


def _text(receipt: Part) -> str:
    unpacker = Unpacker()
    with contextlib.suppress(KitError):
        receipt.add_to(unpacker, "receipt")
        return decode(unpacker.files["receipt"][:1000], receipt.name)
    return ""
