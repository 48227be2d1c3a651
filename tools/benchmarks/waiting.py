"""How long students wait for feedback, now and with release 1.1.0."""

import io
import itertools
import os
import signal
import subprocess
import sys
import tarfile
import time
import zipfile
from pathlib import Path

from workloads import KIT, ROOT

from ladderkit.authoring.faults import load_faults
from ladderkit.submission.select import read_submission

LAST_RELEASE = "193612c"
LADDERKIT = [sys.executable, "-m", "ladderkit"]
HEADING_LINES = 3


def last_release(folder):
    """That commit's files, from git. Its `check` and `release` need nothing that today's do not."""
    archive = subprocess.check_output(["git", "archive", LAST_RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder)
    (folder / "data/knuth.dat").write_bytes((KIT.data / "knuth.dat").read_bytes())
    return folder


def unzipped(root, name, home):
    """The student's folder, as the ladderkit in `root` releases it."""
    release = [*LADDERKIT, "release", name, "--out", home.with_suffix(".zip")]
    subprocess.run(release, cwd=root / "grader", check=True, capture_output=True)
    zipfile.ZipFile(home.with_suffix(".zip")).extractall(home)
    return home


def first_message_seconds(home, files):
    """How long check.py takes to begin its first message. It is then stopped."""
    for name, content in files.items():
        (home / name).write_bytes(content)
    began = time.perf_counter()
    options = {"cwd": home, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "check.py"], start_new_session=True, **options) as check:
        next(itertools.islice(check.stdout, HEADING_LINES, None))
        seconds = time.perf_counter() - began
        os.killpg(check.pid, signal.SIGINT)
        check.stdout.read()
    return seconds


def faulty_work(name):
    """The known faults, and any folders in $LADDERKIT_MISTAKES/NAME, each laid over the starter."""
    assignment = KIT.assignment(name)
    stubs = read_submission(assignment.starter, assignment.settings).files
    yield from (fault.submission.files for fault in load_faults(assignment))
    if more := os.environ.get("LADDERKIT_MISTAKES"):
        for folder in sorted(Path(more, name).iterdir()):
            yield {**stubs, **{path.name: path.read_bytes() for path in folder.glob("*.py")}}


def correct_check(root, name, home):
    """A function that times check.py on the reference."""
    unzipped(root, name, home)
    for file in KIT.assignment(name).settings.student_files:
        (home / file).write_text((root / "solution" / name / file).read_text())

    def timed():
        began = time.perf_counter()
        subprocess.run([sys.executable, "check.py"], cwd=home, capture_output=True, check=True)
        return time.perf_counter() - began

    return timed
