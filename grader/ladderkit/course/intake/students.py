"""Sort a download into students and their attempts, accounting for every file."""

import hashlib
import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.download import Part, open_download
from ladderkit.course.intake.lms import SYSTEMS_OWN, is_from_a_system, plain_upload, system_uploads
from ladderkit.course.intake.upload import System, Upload
from ladderkit.errors import KitError
from ladderkit.submission.unpack import MAX_DEPTH, is_clutter
from ladderkit.text import counted

MAX_ID_BYTES = 120
_CANVAS_COPY_MARK = re.compile(r"(?:-\d+|-[0-9a-f-]{36}){1,4}(?=\.\w+$)")
_UNSAFE_IN_ID = re.compile(r"""[<>:;"/\\|?*]|^[-=+@.'\s]|[.\s]$""")


@dataclass(frozen=True)
class Student:
    id: str  # safe as a file name and in a spreadsheet's cell
    name: str
    system: System = "folders"
    number: str = ""  # the system's id
    attempts: tuple[Attempt, ...] = ()  # oldest first, if `in_order`
    in_order: bool = True
    others: tuple[str, ...] = ()  # text entries, links and receipts that came with no file
    team: str = ""
    aliases: tuple[str, ...] = ()  # what else a roster may call them
    flags: tuple[str, ...] = ()
    upload: str = ""  # Canvas returns feedback by one of their own files: its id, `_`, its name


@dataclass(frozen=True)
class Intake:
    students: tuple[Student, ...]
    notes: tuple[str, ...]
    strays: tuple[str, ...]  # files that belong to nobody


def read_class(path: Path, settings: Settings) -> Intake:
    """Reads names only: each attempt's files are read when they are needed."""
    top = open_download(path)
    folder, passed = _class_folder(top, settings) or (top, [])
    parts, clutter = _listing(folder)
    named = system_uploads(parts)
    taken = {upload.part for upload in named}
    rest = [p for p in parts if p not in taken and not (named and p.name in SYSTEMS_OWN)]
    plain = list(filter(None, map(plain_upload, rest)))
    loose = [part for part in rest if not plain_upload(part)]
    if not named and not any(_holds_work(upload.part, settings) for upload in plain):
        _refuse_what_is_no_class(path, loose, len(plain), settings)
    by_owner = defaultdict(list)
    for upload in (*named, *plain):
        by_owner[upload.system, upload.owner].append(upload)
    students = _with_distinct_ids({key: _student(found) for key, found in by_owner.items()})
    notes = [f"the class was found in {folder.name}"] if folder != top else []
    notes += [f"ignored: {', '.join(clutter)}"] if clutter else []
    return Intake(students, tuple(notes), tuple(part.name for part in (*passed, *loose)))


def student_id(name: str) -> str:
    name = "".join(c if c.isprintable() else "_" for c in unicodedata.normalize("NFC", name))
    return _UNSAFE_IN_ID.sub("_", name.encode()[:MAX_ID_BYTES].decode(errors="ignore")) or "_"


def folded(name: str) -> str:
    """A name as a person or a file system would compare it."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _listing(folder: Part) -> tuple[list[Part], list[str]]:
    """What a folder holds, and apart from that the names of its clutter."""
    parts = folder.children()
    # A path that climbs out is no clutter: it is listed with the files that belong to nobody.
    parts = [replace(part, is_folder=False) if part.name == ".." else part for part in parts]
    clutter = [part.name for part in parts if is_clutter(part.name) and part.name != ".."]
    return [part for part in parts if part.name not in clutter], clutter


def _class_folder(
    folder: Part, settings: Settings, depth: int = 0
) -> tuple[Part, list[Part]] | None:
    """The folder that plainly holds a class, and the loose files passed on the way to it."""
    parts = _listing(folder)[0]
    if is_from_a_system(parts):
        return folder, []
    holders = [part for part in parts if plain_upload(part)]
    loose = [part for part in parts if not plain_upload(part)]
    if depth and any(_holds_work(part, settings) for part in loose):
        return None  # this is one student's folder
    if len(holders) != 1:
        with_work = (part for part in holders if _holds_work(part, settings))
        return (folder, []) if len(list(itertools.islice(with_work, 2))) > 1 else None
    if depth > MAX_DEPTH or (holders[0].path.is_symlink() and holders[0].inside is None):
        return None
    try:
        inner = open_download(holders[0].path) if holders[0].inside is None else holders[0]
        found = _class_folder(inner, settings, depth + 1)
    except (KitError, OSError):
        return None  # left to be refused as one student's
    return found and (found[0], loose + found[1])


def _holds_work(part: Part, settings: Settings, depth: int = 0) -> bool:
    if not part.is_folder:
        stems = tuple(name.lower().removesuffix(".py") for name in settings.files.required)
        name = part.name.lower()
        return name.endswith(".zip") or (name.startswith(stems) and name.endswith(".py"))
    if depth > MAX_DEPTH or (part.inside is None and part.path.is_symlink()):
        return False
    try:
        return any(_holds_work(child, settings, depth + 1) for child in _listing(part)[0])
    except OSError:
        return False


def _refuse_what_is_no_class(
    path: Path, loose: Sequence[Part], holders: int, settings: Settings
) -> None:
    if any(_holds_work(part, settings) for part in loose):
        raise KitError(f"{path} looks like one submission, not a class: use `ladderkit check`")
    if not holders:
        raise KitError(
            f"{path} holds no submissions: give a folder of folders, a folder of zips, "
            "or a course system's bulk download"
        )


def _student(uploads: Sequence[Upload]) -> Student:
    first = uploads[0]
    files = [upload for upload in uploads if upload.file is not None]
    stamps = {upload.stamp for upload in files}
    # A receipt is part of its attempt, unless that attempt has nothing else.
    others = [u for u in uploads if u.file is None and not (u.stamp and u.stamp in stamps)]
    if first.system == "Canvas":
        attempts = list(_canvas_attempts(files))
    elif first.system == "folders":
        attempts = [_attempt(upload.part.name, [upload]) for upload in files]
    else:
        attempts = [
            _attempt(f"the attempt of {stamp or 'no date'}", [u for u in files if u.stamp == stamp])
            for stamp in sorted(stamps, key=lambda stamp: (stamp is not None, stamp))
        ]
    in_order = first.system == "Canvas" or None not in stamps
    sorting = (
        f"Canvas's files were sorted into {counted(len(attempts), 'attempt')} by their numbers"
    )
    answered = min(files, key=_awkward_to_answer, default=None)
    return Student(
        student_id(first.owner),
        first.name,
        first.system,
        first.number,
        tuple(attempts),
        in_order or len(attempts) == 1,
        tuple(upload.part.name for upload in others),
        first.team,
        tuple(dict.fromkeys(alias for upload in uploads for alias in upload.aliases)),
        (sorting,) if first.system == "Canvas" and attempts[1:] else (),
        f"{answered.order}_{answered.file}" if answered and answered.order else "",
    )


def _awkward_to_answer(upload: Upload) -> tuple[bool, bool, int]:
    name = (upload.file or "").lower()
    return not name.endswith(".zip"), not name.endswith((".py", ".md", ".txt")), -upload.order


def _attempt(label: str, uploads: Sequence[Upload], notes: Sequence[str] = ()) -> Attempt:
    parts = tuple((upload.file or "", upload.part) for upload in uploads)
    return Attempt(
        label, parts, uploads[-1].late, uploads[-1].stamp, tuple(notes), uploads[-1].order
    )


def _canvas_attempts(uploads: Sequence[Upload]) -> Iterator[Attempt]:
    """Canvas renames a file that it has seen before. A name that comes again begins an attempt."""
    standing: dict[str, Upload] = {}
    fresh: set[str] = set()
    for upload in sorted(uploads, key=lambda upload: (upload.late, upload.order)):
        name = _CANVAS_COPY_MARK.sub("", upload.file or "").lower()
        if name in fresh or any(standing[other].late != upload.late for other in fresh):
            yield _canvas_attempt(list(standing.values()))
            fresh.clear()
        standing.pop(name, None)
        standing[name] = upload
        fresh.add(name)
    if standing:
        yield _canvas_attempt(list(standing.values()))


def _canvas_attempt(uploads: Sequence[Upload]) -> Attempt:
    # A student's own helper.py, renamed helper-1.py, could no longer be imported.
    names = {
        u: _CANVAS_COPY_MARK.sub("", u.file) for u in uploads if u.file and u.file[-3:] == ".py"
    }
    notes = [f"{u.file} was graded as {name}" for u, name in names.items() if name != u.file]
    restored = [replace(upload, file=names.get(upload, upload.file)) for upload in uploads]
    return _attempt(f"the upload ending with {uploads[-1].file}", restored, notes)


def _with_distinct_ids(students: dict[tuple[System, str], Student]) -> tuple[Student, ...]:
    """Ids that a file system would confuse each get an ending made from the original name.

    A count would shift when a student is added, and move marks to someone else.
    """
    uses = Counter(folded(student.id) for student in students.values())
    distinct = [
        replace(student, id=f"{student.id}~{hashlib.sha256(ascii(key).encode()).hexdigest()[:6]}")
        if uses[folded(student.id)] > 1
        else student
        for key, student in students.items()
    ]
    return tuple(sorted(distinct, key=lambda student: folded(student.id)))
