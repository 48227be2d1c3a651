"""Gathers the files of the student's zip."""

import ast
import io
import string
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from ladderkit.assignment.kit import ASSIGNMENTS, Assignment, read_part
from ladderkit.assignment.release import NAME_FILE, release_name
from ladderkit.diagnosis.code import Function
from ladderkit.errors import KitError
from ladderkit.export.handout import for_enabled_groups, released_handout
from ladderkit.export.handout_page import handout_page
from ladderkit.export.manifest import (
    HANDOUT,
    HANDOUT_PAGE,
    SOLVER,
    SOLVERS_RULES,
    STUDENT,
    assignment_files,
    package_files,
    starter_files,
)
from ladderkit.export.zips import zipped
from ladderkit.student import start
from ladderkit.student.packed import PACK, pack
from ladderkit.submission.sources import Unparsed, is_provided, is_stub, parse
from ladderkit.submission.unpack import GRADER_ENDING

# A zip may follow other bytes. These keep a file manager from opening it as an archive.
_PREFACE = b"This file holds what check.py, sample.py and submit.py need. Leave it alone.\n"
_COMMANDS = {
    "check": "Runs the public cases and the style check: python check.py",
    "sample": "Prints the right output for any input: python sample.py --help",
    "submit": "Writes the zip to upload: python submit.py",
}


def release_files(assignment: Assignment, sample: bool = True) -> dict[str, bytes]:
    """Return every file of the student's zip, by its path there."""
    _refuse_a_solved_starter(assignment)
    files = {name: read_part(path) for name, path in starter_files(assignment).items()}
    has_sample = sample and assignment.has_rules("sample")
    files[HANDOUT] = released_handout(assignment, sample).encode()
    files[HANDOUT_PAGE] = handout_page(assignment, sample)
    for name in list(files):
        if name.endswith(".md"):
            files[name] = for_enabled_groups(files[name], assignment)
    for name in assignment.settings.files.data:
        files[f"data/{name}"] = read_part(assignment.kit.data / name)
    script = string.Template(Path(__file__).parent.joinpath("templates/command.py.in").read_text())
    grader_file = grader_file_name(assignment)
    for command, purpose in _COMMANDS.items():
        if has_sample or command != "sample":
            text = script.substitute(command=command, purpose=purpose, grader_file=grader_file)
            files[f"{command}.py"] = text.encode()
    graders = _grader_files(assignment, sample)
    for name, content in graders.items():
        # A second copy to look at and play with, so that an edit cannot change the check.
        _, is_case, inner = name.partition(f"{ASSIGNMENTS}/{assignment.name}/cases/public/")
        if is_case:
            files[f"cases/{inner}"] = content
    everything = files | {f"{grader_file}/{name}": content for name, content in graders.items()}
    graders[NAME_FILE] = release_name(assignment, everything).encode()
    return files | {grader_file: as_one_file(graders)}


def grader_file_name(assignment: Assignment) -> str:
    """Return the name of the one file that holds the grader's part of the student's zip."""
    return f"_{assignment.name}{GRADER_ENDING}"


def as_one_file(files: Mapping[str, bytes]) -> bytes:
    """Return the grader's file: a zip of these files, and the module that unpacks them.

    They are a zip within the zip, so that a command need not read a list of them at every start.
    """
    starts = files["ladderkit/student/start.py"]
    return _PREFACE + zipped({"start.py": starts, start.FILES: zipped(files)})


def files_in(grader_file: bytes) -> dict[str, bytes]:
    """Return the files that `as_one_file` was given."""
    with zipfile.ZipFile(io.BytesIO(grader_file)) as outer:
        inner = zipfile.ZipFile(io.BytesIO(outer.read(start.FILES)))
    return {name: inner.read(name) for name in inner.namelist()}


def name_of_release(assignment: Assignment, release: Mapping[str, bytes]) -> str:
    """Return the name that check.py will print for a zip of these files."""
    return files_in(release[grader_file_name(assignment)])[NAME_FILE].decode()


def update_files(assignment: Assignment, release: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return a release less the files that students may edit: theirs, and the course's extras."""
    settings = assignment.settings
    extras = {
        name
        for name in starter_files(assignment)
        if any(fnmatchcase(name, pattern) for pattern in settings.files.extra)
    }
    edited = {*settings.student_files, *extras} - {*settings.files.provided, HANDOUT}
    return {name: content for name, content in release.items() if name not in edited}


def _grader_files(assignment: Assignment, sample: bool) -> dict[str, bytes]:
    """Return what goes into the grader's file, with the solver packed or else left out."""
    files = package_files(STUDENT) | assignment_files(assignment, hidden=False)
    solver = {name.removesuffix(".py").replace("/", "."): files.pop(name) for name in SOLVER}
    if sample and any(name.endswith(SOLVERS_RULES) for name in files):
        return files | {PACK: pack(solver)}
    return {name: text for name, text in files.items() if not name.endswith(SOLVERS_RULES)}


def _refuse_a_solved_starter(assignment: Assignment) -> None:
    """Raise KitError if a function that students are to write is not a stub in the starter.

    `make check` invites working in starter/, and that work must not reach students.
    """
    for name in assignment.settings.files.code:
        source = parse(name, read_part(assignment.starter / name))
        if isinstance(source, Unparsed):
            raise KitError(f"the starter's {name}, line {source.line}: {source.reason}")
        for node in ast.walk(source.tree):
            if isinstance(node, Function) and not (is_stub(node) or is_provided(node)):
                raise KitError(
                    f"{node.name} in {assignment.starter / name} is not a stub, so it may be an "
                    'answer. If students are meant to have it, begin its docstring with "Provided"'
                )
