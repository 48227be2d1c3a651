"""How long students and instructors wait for feedback, now and with the first release."""

import io
import subprocess
import sys
import tarfile
import time
import zipfile

from workloads import KIT, ROOT

FIRST_RELEASE = "db3cd23"
# An endless loop that both references can be given by one edit.
LOOPS = {
    "ladder": ("ladder.py", "other.visited = True", "other.visited == True"),
    "melt": ("driver.py", "        frontier.remove()\n", ""),
}


def first_release(folder):
    """That commit's files, from git. Its `check` and `release` need nothing that today's do not."""
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder)
    (folder / "data/knuth.dat").write_bytes((KIT.data / "knuth.dat").read_bytes())
    return folder


def waits(root, name, loops, home):
    """Two functions, which time check.py and `ladderkit check` on the reference or its loop."""
    ladderkit = [sys.executable, "-m", "ladderkit"]
    release = [*ladderkit, "release", name, "--out", home.with_suffix(".zip")]
    subprocess.run(release, cwd=root / "grader", check=True, capture_output=True)
    zipfile.ZipFile(home.with_suffix(".zip")).extractall(home)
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
        lambda: timed([*ladderkit, "check", name, home], root / "grader"),
    )
