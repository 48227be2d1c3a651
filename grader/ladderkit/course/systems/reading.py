"""Sort a download into students and their attempts, accounting for every file."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.download import Part, Upload, open_download
from ladderkit.course.intake.students import Intake, Student
from ladderkit.course.names import folded, listed, told_apart
from ladderkit.course.systems import COURSE_SYSTEMS, SYSTEMS
from ladderkit.course.systems.folders import plain_upload
from ladderkit.course.systems.gradescope import METADATA
from ladderkit.errors import KitError
from ladderkit.submission.unpack import MAX_DEPTH, is_clutter

_SYSTEMS_OWN = (METADATA, "index.html")  # files of a download that are nobody's work


class OneSubmission(KitError):
    """What was given as a class is one student's work."""


def read_class(path: Path, settings: Settings) -> Intake:
    """The students of a download. It reads names only: files are read when they are needed."""
    top = open_download(path)
    folder, passed = _class_folder(top, settings) or (top, [])
    parts, clutter = _listing(folder)
    named = system_uploads(parts)
    taken = {upload.part for upload in named}
    rest = [p for p in parts if p not in taken and not (named and p.name in _SYSTEMS_OWN)]
    plain = list(filter(None, map(plain_upload, rest)))
    loose = [part for part in rest if not plain_upload(part)]
    if not named and not any(_holds_work(upload.part, settings) for upload in plain):
        if any(_holds_work(part, settings) for part in loose):
            raise OneSubmission(f"{path} looks like one submission, not a class")
        if not plain:
            raise KitError(
                f"{path} holds no submissions: give a folder of folders, a folder of zips, "
                "or a course system's bulk download"
            )
    notes = [f"the class was found in {folder.name}"] if folder != top else []
    notes += [f"ignored: {listed(clutter)}"] if clutter else []
    strays = tuple(part.name for part in (*passed, *loose))
    return Intake(_students([*named, *plain]), tuple(notes), strays)


def read_one(path: Path) -> Student:
    """One student's zip or folder. Its own name says whose it is."""
    part = Part(path.resolve(), path.is_dir())
    uploads = system_uploads([part]) or list(filter(None, [plain_upload(part)]))
    if not uploads:
        raise KitError(f"{path} is one submission: name it STUDENT.zip, for its student")
    return _students(uploads)[0]


def system_uploads(parts: Sequence[Part]) -> list[Upload]:
    """The parts that any course system named."""
    found: list[Upload] = []
    for system in COURSE_SYSTEMS:
        taken = {upload.part for upload in found}
        found += system.uploads([part for part in parts if part not in taken])
    return found


def _is_from_a_system(parts: Sequence[Part]) -> bool:
    return any(part.name == METADATA for part in parts) or bool(system_uploads(parts))


def _students(uploads: Sequence[Upload]) -> tuple[Student, ...]:
    """One for each owner. Ids that a file system would confuse are each given an ending."""
    by_owner = defaultdict(list)
    for upload in uploads:
        by_owner[upload.system, upload.key].append(upload)
    students = {key: SYSTEMS[key[0]].student(found) for key, found in by_owner.items()}
    uses = Counter(folded(student.id) for student in students.values())
    distinct = [
        replace(student, id=told_apart(student.id, key))
        if uses[folded(student.id)] > 1
        else student
        for key, student in students.items()
    ]
    return tuple(sorted(distinct, key=lambda student: folded(student.id)))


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
    if _is_from_a_system(parts):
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
