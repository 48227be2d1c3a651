"""Sort a download into students and their attempts, accounting for every file."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.download import DownloadPart, Upload, open_download
from ladderkit.course.intake.students import Intake, Student
from ladderkit.course.names import folded, listed, told_apart
from ladderkit.course.systems import COURSE_SYSTEMS, SYSTEMS
from ladderkit.course.systems.folders import plain_upload
from ladderkit.errors import KitError
from ladderkit.submission.unpack import MAX_DEPTH, is_clutter

MAX_PARTS = 100_000  # the files and folders at the top of a download
_INDEXES = {system.index_file for system in COURSE_SYSTEMS if system.index_file}
_SYSTEMS_OWN = {*_INDEXES, "index.html"}  # files of a download that are nobody's work


class OneSubmission(KitError):
    """What was given as a class is one student's work."""


def read_class(path: Path, settings: Settings) -> Intake:
    """Return the students of a download, with notes on whatever belongs to nobody.

    Students' files are only listed here, and are read when they are needed.
    """
    top = open_download(path)
    folder, passed = _class_folder(top, settings) or (top, [])
    parts, clutter = _listing(folder)
    if len(parts) > MAX_PARTS:
        raise KitError(f"{path} holds more than {MAX_PARTS:,} submissions, which is the limit")
    named = system_uploads(parts)
    taken = {upload.part for upload in named}
    rest = [p for p in parts if p not in taken and not (named and p.name in _SYSTEMS_OWN)]
    plain, loose = _plain_and_loose(rest)
    having = 0 if named else _count_with_work([upload.part for upload in plain], settings)
    if not named and not having:
        if _count_with_work(loose, settings):
            raise OneSubmission(f"{path} looks like one submission, not a class")
        if not plain:
            raise KitError(
                f"{path} holds no submissions: give a folder of folders, a folder of zips, "
                "or a course system's bulk download"
            )
    notes = []
    if folder != top:
        notes.append(f"the class was found in {folder.name}")
    if clutter:
        notes.append(f"ignored: {listed(clutter)}")
    strays = tuple(part.name for part in (*passed, *loose))
    return Intake(_students([*named, *plain]), tuple(notes), strays, having == 1)


def read_one(path: Path) -> Student:
    """Return the entry for one student's zip or folder, whose own name says whose it is."""
    part = DownloadPart(path.resolve(), path.is_dir())
    uploads = system_uploads([part]) or list(filter(None, [plain_upload(part)]))
    if not uploads:
        raise KitError(f"{path} is one submission: name it STUDENT.zip, for its student")
    return _students(uploads)[0]


def system_uploads(parts: Sequence[DownloadPart]) -> list[Upload]:
    """Return an Upload for each part that is named in the way of any course system."""
    found: list[Upload] = []
    for system in COURSE_SYSTEMS:
        taken = {upload.part for upload in found}
        found += system.uploads([part for part in parts if part not in taken])
    return found


def _is_from_a_system(parts: Sequence[DownloadPart]) -> bool:
    return any(part.name in _INDEXES for part in parts) or bool(system_uploads(parts))


def _students(uploads: Sequence[Upload]) -> tuple[Student, ...]:
    """Return an entry for each owner of uploads, sorted by id.

    Ids that a file system would confuse are each given an ending.
    """
    by_owner = defaultdict(list)
    for upload in uploads:
        by_owner[upload.system, upload.key].append(upload)
    students = {key: SYSTEMS[key[0]].student(found) for key, found in by_owner.items()}
    uses = Counter(folded(student.id) for student in students.values())
    distinct = []
    for key, student in students.items():
        if uses[folded(student.id)] > 1:
            student = replace(student, id=told_apart(student.id, key))
        distinct.append(student)
    return tuple(sorted(distinct, key=lambda student: folded(student.id)))


def _listing(folder: DownloadPart) -> tuple[list[DownloadPart], list[str]]:
    """Return what a folder holds, less its clutter, and the names of that clutter."""
    parts = folder.children()
    # A path that climbs out is no clutter: it is listed with the files that belong to nobody.
    parts = [replace(part, is_folder=False) if part.name == ".." else part for part in parts]
    clutter = [part.name for part in parts if is_clutter(part.name) and part.name != ".."]
    return [part for part in parts if part.name not in clutter], clutter


def _class_folder(
    folder: DownloadPart, settings: Settings, depth: int = 0
) -> tuple[DownloadPart, list[DownloadPart]] | None:
    """Return the folder that plainly holds a class, and the loose files passed on the way to it.

    It may lie inside other folders or zips. Return None if there is no such folder.
    """
    parts = _listing(folder)[0]
    if _is_from_a_system(parts):
        return folder, []
    plain, loose = _plain_and_loose(parts)
    holders = [upload.part for upload in plain]
    if depth and _count_with_work(loose, settings):
        return None  # this is one student's folder
    if len(holders) != 1:
        return (folder, []) if _count_with_work(holders, settings) > 1 else None
    (only,) = holders
    is_on_disk = only.inside is None
    if depth > MAX_DEPTH or (is_on_disk and only.path.is_symlink()):
        return None
    try:
        inner = open_download(only.path) if is_on_disk else only
        found = _class_folder(inner, settings, depth + 1)
    except (KitError, OSError):
        return None  # left to be refused as one student's
    if found is None:
        return None
    class_folder, passed = found
    return class_folder, loose + passed


def _plain_and_loose(parts: Sequence[DownloadPart]) -> tuple[list[Upload], list[DownloadPart]]:
    """Return the folders and zips that could each be a student's, and the other parts."""
    plain = list(filter(None, map(plain_upload, parts)))
    return plain, [part for part in parts if not plain_upload(part)]


def _count_with_work(parts: Sequence[DownloadPart], settings: Settings) -> int:
    """Count the parts that hold work, as far as 2, since a class may have very many."""
    with_work = (part for part in parts if _holds_work(part, settings))
    return len(list(itertools.islice(with_work, 2)))


def _holds_work(part: DownloadPart, settings: Settings, depth: int = 0) -> bool:
    """Say whether a part is a zip, is named like a required file, or is a folder with either."""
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
