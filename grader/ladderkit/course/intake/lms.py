"""How course systems name what is in a bulk download."""

import contextlib
import itertools
import math
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from ladderkit.course.intake.download import Part
from ladderkit.course.intake.gradescope_export import METADATA, gradescope_uploads
from ladderkit.course.intake.upload import Upload
from ladderkit.errors import KitError
from ladderkit.submission.unpack import Unpacker
from ladderkit.words.lists import decode

_CANVAS_END = r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]+)" + _CANVAS_END, re.S)
_CANVAS_IDS = re.compile(r"_(?P<late>LATE_|late_)?(?P<id>\d+)" + _CANVAS_END, re.S)
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.S
)
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+)|)", re.S
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<day>[A-Z][a-z]+\.? \d\d?, \d{4}) (?P<time>\d{3,4})\s?(?P<half>[AP]M)(?: - (?P<file>.+))?",
    re.S,
)
SYSTEMS_OWN = (METADATA, "index.html")  # files of a download that are nobody's work
_RECEIPT_NAME = re.compile(r"[^:\n]{1,20}: *(?P<name>.*?) *\((?P<login>[^()\n]+)\) *$", re.M)
_ARCHIVE = re.compile(r"(.+?)\.(zip|rar|7z|tgz|tar(\.\w+)?)", re.I | re.S)


def system_uploads(parts: Sequence[Part]) -> list[Upload]:
    """The parts that a course system named. A team's part may come once for each member."""
    found: list[Upload] = []
    for read in (gradescope_uploads, _moodle, _blackboard, _brightspace, _canvas):
        taken = {upload.part for upload in found}
        found += read([part for part in parts if part not in taken])
    return found


def is_from_a_system(parts: Sequence[Part]) -> bool:
    return any(part.name == METADATA for part in parts) or bool(system_uploads(parts))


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


def _brightspace(parts: Sequence[Part]) -> Iterator[Upload]:
    for part in parts:
        if match := _BRIGHTSPACE.fullmatch(part.name):
            month, _, day = match["day"].partition(" ")
            written, stamp = f"{month[:3]} {day} {match['time']:0>4} {match['half']}", None
            with contextlib.suppress(ValueError):
                stamp = datetime.strptime(written, "%b %d, %Y %I%M %p")
            name, number, file = match["name"], match["id"], match["file"] or ""
            upload = Upload(
                part, "Brightspace", f"{name}_{number}", name, file, number, stamp=stamp
            )
            yield _once_read_as(plain_upload(part), upload)


def _once_read_as(earlier: Upload | None, upload: Upload) -> Upload:
    """Rosters and graded folders from the first release know the student by that reading."""
    differs = earlier and earlier.owner != upload.owner
    return replace(upload, aliases=(earlier.owner,)) if earlier and differs else upload


def _canvas_readings(part: Part) -> Iterator[Upload]:
    """A group's name may end in digits, and a file's may begin with them."""
    anonymous = _CANVAS_ANONYMOUS.fullmatch(part.name)
    starts = (at for at, letter in enumerate(part.name) if letter == "_")
    matches = [anonymous] if anonymous else (_CANVAS_IDS.fullmatch(part.name, n) for n in starts)
    for match in filter(None, matches):
        name = match["name"] if anonymous else part.name[: match.start()]
        number = match.groupdict().get("id", "")
        owner = "_".join(filter(None, (name, number)))
        order, late = int(match["upload"] or 0), bool(match["late"])
        yield Upload(part, "Canvas", owner, name, match["file"], number, order, late)


def _canvas(parts: Sequence[Part]) -> list[Upload]:
    readings = [found for part in parts if (found := list(_canvas_readings(part)))]
    sure = [found[0].order for found in readings if found[0].late or not found[1:]]
    usual = statistics.median(filter(None, sure)) if any(sure) else 0

    def doubt(upload: Upload) -> tuple[bool, float]:
        """One assignment's files have numbers near each other, and real ids are long."""
        if usual:
            return not upload.late, abs(math.log2((upload.order + 1) / usual)) // 1
        return not upload.late, -min(len(upload.number), len(str(upload.order)))

    uploads = [_once_read_as(found[0], min(found, key=doubt)) for found in readings]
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
