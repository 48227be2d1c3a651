"""How long students and instructors wait for feedback, now and with the first release."""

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

FIRST_RELEASE = "db3cd23"
SECOND_RELEASE = "193612c"
LADDERKIT = [sys.executable, "-m", "ladderkit"]
HEADING_LINES = 3
# An endless loop that both references can be given by one edit.
LOOPS = {
    "ladder": ("ladder.py", "other.visited = True", "other.visited == True"),
    "melt": ("driver.py", "        frontier.remove()\n", ""),
}


def first_release(folder, commit=FIRST_RELEASE):
    """That commit's files, from git. Its `check` and `release` need nothing that today's do not."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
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


def waits(root, name, loops, home):
    """Two functions, which time check.py and `ladderkit check` on the reference or its loop."""
    unzipped(root, name, home)
    for file in KIT.assignment(name).settings.student_files:
        text = (root / "solution" / name / file).read_text()
        edited, old, new = LOOPS[name]
        (home / file).write_text(text.replace(old, new) if loops and file == edited else text)

    def timed(command, cwd):
        began = time.perf_counter()
        status = subprocess.run(command, cwd=cwd, capture_output=True).returncode
        if status != loops:
            sys.exit(f"{command} in {cwd} ended with status {status}")
        return time.perf_counter() - began

    return (
        lambda: timed([sys.executable, "check.py"], home),
        lambda: timed([*LADDERKIT, "check", name, home], root / "grader"),
    )
