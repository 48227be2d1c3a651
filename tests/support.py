"""Shared by the tests: the kit, small edits of its reference, and the command line."""

import contextlib
import functools
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.export.student_zip import files_in, release_files
from ladderkit.export.zips import write_zip
from ladderkit.sandbox import Unavailable, open_runner
from ladderkit.submission.select import Submission, read_submission

ROOT = Path(__file__).parent.parent
KIT = Kit(ROOT)
HOME = "My Coursework é"
_SHARED = tempfile.TemporaryDirectory(prefix="tests-")


@functools.cache
def cases_of(name):
    return load_cases(KIT.assignment(name))


def reference(name, edits=(), extra=None):
    """The reference as a submission. Each edit is (file, old, new); an old of "" prepends."""
    assignment = KIT.assignment(name)
    files = dict(read_submission(assignment.solution, assignment.settings).files)
    for file, old, new in edits:
        assert old.encode() in files[file], f"{old!r} is not in {file}"
        files[file] = files[file].replace(old.encode(), new.encode(), 1)
    return Submission(files | {file: text.encode() for file, text in (extra or {}).items()})


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def copy_kit(folder, small=True):
    """A kit to damage. A small one keeps one public and one hidden case a group."""
    for part in ("starter", "solution", "grader/assignments", "data"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    if small:
        for group in folder.glob("grader/assignments/*/cases/*/*/"):
            names = sorted({path.name.rpartition(".")[0] for path in group.iterdir()})
            first = next(name for name in names if not name.startswith(("large", "many")))
            for path in group.iterdir():
                if path.name.rpartition(".")[0] != first:
                    path.unlink()
    return Kit(folder)


def ladderkit(*args, stdin=b"", cwd=ROOT):
    """Run the command line as a user would. Its output is text."""
    command = [sys.executable, "-m", "ladderkit", *map(str, args)]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


@functools.cache
def light_kit():
    """The real kit without the cases that are there for their size. Tests must not change it."""
    kit = copy_kit(Path(_SHARED.name, "light"), small=False)
    for path in list(kit.root.glob("grader/assignments/*/cases/*/*/*")):
        if re.search("large|wide|many-(sample|words|queries)", path.name):
            path.unlink()
    return kit


@functools.cache
def _released(root, name, sample):
    """A student's zip, unpacked once for all the tests that start from it."""
    folder = Path(tempfile.mkdtemp(dir=_SHARED.name))
    write_zip(release_files(Kit(root).assignment(name), sample), folder / "kit.zip")
    zipfile.ZipFile(folder / "kit.zip").extractall(folder / HOME)
    return folder


def unzipped(tmp_path, name, work=None, sample=True, kit=KIT):
    """A student's folder, with the work in it. The zip is beside it, as kit.zip."""
    shutil.copytree(_released(kit.root, name, sample), tmp_path, dirs_exist_ok=True)
    return write_files(tmp_path / HOME, work.files if work else {})


def opened_up(release):
    """A student's zip, with what the grader's file holds listed beneath that file's name."""
    (name,) = [name for name in release if name.endswith(".grader")]
    inner = {f"{name}/{path}": content for path, content in files_in(release[name]).items()}
    return {path: content for path, content in release.items() if path != name} | inner


def student(home, *args, python=sys.executable, stdin="", temporary=_SHARED.name):
    """Without site-packages, on a console that has only ASCII."""
    env = {"PATH": os.environ["PATH"], "PYTHONIOENCODING": "ascii", "TMPDIR": str(temporary)}
    command = [python, "-S", *args]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=home, env=env)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _why_unconfined():
    try:
        open_runner([], "kernel").close()
    except Unavailable as error:
        return str(error)
    return ""


WHY_UNCONFINED = _why_unconfined()
needs_confinement = pytest.mark.skipif(bool(WHY_UNCONFINED), reason=WHY_UNCONFINED)
ISOLATION_FLAGS = ["--no-isolation"] if WHY_UNCONFINED else []


def other_pythons():
    """Interpreters named in LADDERKIT_PYTHONS, for code that must run on 3.10 and later."""
    return [path for path in os.environ.get("LADDERKIT_PYTHONS", "").split(os.pathsep) if path]


@functools.cache
def solution_module(assignment, name):
    """A module of the reference, imported without leaving its folder on the path."""
    folder = str(ROOT / "solution" / assignment)
    sys.path.insert(0, folder)
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(folder)


WAITS_TO_BE_KILLED = "import os, time\nos.chdir('probes')\ntime.sleep(50)"


def kill_the_run_in(folder, number):
    """Signal, as the kernel might, the run under `folder` that WAITS_TO_BE_KILLED."""
    while True:
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with contextlib.suppress(OSError):
                if link.readlink().is_relative_to(folder) and link.readlink().name == "probes":
                    os.kill(pid := int(link.parent.name), number)
                    return pid
        time.sleep(0.01)
