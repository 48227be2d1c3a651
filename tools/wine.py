"""`make wine`: use the students' zips and the commands on a Windows Python, under Wine.

It needs `wine`, and `micromamba` to fetch that Python from conda-forge into build/windows.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ladderkit.assignment.kit import Kit
from ladderkit.authoring.faults import load_faults
from ladderkit.export.student_zip import release_files
from ladderkit.export.zips import write_files, write_zip
from ladderkit.submission.select import read_submission
from support import copy_kit

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = ROOT / "build/windows"
KIT = Kit(ROOT)
WINE = os.environ | {"WINEPREFIX": str(WINDOWS / "prefix"), "WINEDEBUG": "-all"}


def python(home, *args, stdin=b""):
    """All three streams are pipes, since Wine takes a redirected file for an invalid handle."""
    command = ["wine", WINDOWS / "python/python.exe", *args]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=home, env=WINE)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def expect(what, outcome, status, *words):
    said = " ".join(outcome[1].split())
    if outcome[0] != status or not all(word in said for word in words):
        sys.exit(f"FAILED: {what}, with status {outcome[0]}:\n{outcome[1]}")
    print(f"ok  {what}", flush=True)


def try_assignment(name, home, piped, text, answer, faults):
    assignment = KIT.assignment(name)
    reference = read_submission(assignment.solution, assignment.settings)
    write_files(release_files(assignment) | dict(reference.files), home)
    expect(f"{name}: check.py", python(home, "check.py"), 0, "style check pass")
    try_a_damaged_cache(name, home)
    expect(f"{name}: submit.py", python(home, "submit.py"), 0, reference.checksum)
    for command in piped:
        for encoding in ("utf-8-sig", "utf-16"):
            outcome = python(home, *command.split(), stdin=text.encode(encoding))
            expect(f"{name}: {command}, given {encoding}", outcome, 0, answer)
    for fault in load_faults(assignment):
        if fault.name in faults:
            write_files(fault.submission.files, home)
            outcome = python(home, "check.py", "--show")
            expect(f"{name}: {fault.name}", outcome, 1, *fault.expected.says, *faults[fault.name])


def try_a_damaged_cache(name, home):
    """The grader's file is unpacked in the user's profile, and again if that copy is altered."""
    copies = f"prefix/drive_c/users/*/**/ladderkit/checks/*/grader/assignments/{name}"
    settings = list(WINDOWS.glob(f"{copies}/assignment.json"))
    expect(f"{name}: the grader is cached", (not settings, "no copy was found"), 0)
    for path in settings:
        path.write_text("")
    expect(f"{name}: a damaged cache", python(home, "check.py"), 0, "style check pass")


def try_instructor(home):
    """Unconfined, since wasmtime's library does not load in Wine."""
    packages = "click colorama filelock ftfy jinja2 platformdirs pyyaml tzdata"
    pip = "-m pip install -q --platform win_amd64 --python-version 3.12 --only-binary :all: -c"
    where = [ROOT / "constraints.txt", "--target", home]
    subprocess.run([sys.executable, *pip.split(), *where, *packages.split()], check=True)
    shutil.copytree(ROOT / "grader/ladderkit", home / "ladderkit")
    melt = copy_kit(home / "kit").assignment("melt")
    faults = {fault.name: fault for fault in load_faults(melt)}
    write_files(read_submission(melt.solution, melt.settings).files, home / "class/Zoë")
    write_files(faults["misspells-the-heading"].submission.files, home / "class/made-up")
    shutil.rmtree(melt.folder / "faults/correct")
    for path in melt.folder.glob("faults/*.toml"):
        if path.stem != "misspells-the-heading":
            path.unlink()

    def step(command, status, *words):
        outcome = python(home, "-m", "ladderkit", "--kit", "kit", *command.split())
        expect(command, outcome, status, *words)

    step("grade melt class --out graded", 2, "extra `wasm`", "--no-isolation")
    step("grade melt class --out graded --isolation none --jobs 2", 0, "2 graded")
    scores = (home / "graded/grades.csv").read_text("utf-8-sig")
    expect("the scores", (0, scores), 0, "Zoë,50,50", "made-up,0,50")
    step("grade melt class --out graded --isolation none", 0, "2 unchanged")
    try_odd_names(home, read_submission(melt.solution, melt.settings).files, step)
    step("release melt --out melt.zip", 0, "Wrote melt.zip")
    step("audit melt", 0, "The audit passed")
    step("init course", 0, "Made a kit")


def try_odd_names(home, right, step):
    """Made-up zips of right work, each with a file that Windows cannot hold beneath a folder."""
    names = ["C:/Users/x/note.txt", "aux.py", "why?.txt", "Icon\r", "/".join(["n" * 99] * 3)]
    for number, name in enumerate(names):
        files = {f"hw/{file}": text for file, text in (dict(right) | {name: b"# odd"}).items()}
        write_zip(files, home / f"odd/made-up-{number}.zip")
    step("grade melt odd --out odd-graded --isolation none", 0, f"{len(names)} graded")
    scores = (home / "odd-graded/grades.csv").read_text("utf-8-sig")
    expect("odd names cost nothing", (scores.count(",50,50,"), scores), len(names))
    escaped = list(WINDOWS.glob("prefix/drive_c/[uU]sers/x"))
    expect("nothing is written outside the scratch folder", (len(escaped), str(escaped)), 0)


def try_students(scratch):
    try_assignment(
        "ladder",
        Path(scratch, "My Ladder é"),
        ["doladder.py data/tiny5.dat", "sample.py data/tiny5.dat"],
        "stone shore\r\n",
        "stone shone shore",
        {"writes-a-log": ["search.log, at ladder.py line"], "marks-survive": ["Wrote search"]},
    )
    try_assignment(
        "melt",
        Path(scratch, "My Melt é"),
        ["driver.py", "sample.py"],
        "2\r\nab\r\nac\r\nab\r\nac\r\n",
        "Solution found: ab ac",
        {
            "search-never-removes": ["Wrote search"],
            "starts-a-program": ["start a program, at driver.py line"],
            "queue-wraps-one-early": [],
        },
    )


def main(parts):
    if missing := [tool for tool in ("wine", "micromamba") if not shutil.which(tool)]:
        sys.exit(f"make wine needs {' and '.join(missing)} on the PATH")
    if not (WINDOWS / "python/python.exe").exists():
        fetch = "micromamba create -q -y --platform win-64 -c conda-forge python=3.12 -p"
        subprocess.run([*fetch.split(), WINDOWS / "python"], check=True)
    # Wine 8 says that it is Windows 7, but its pipes are those of 10. That hangs a process pool.
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=WINE, check=True, capture_output=True)
    # As Python's installer would have. Otherwise every run compiles what it imports.
    if not (WINDOWS / "compiled").exists():
        python(WINDOWS, "-m", "compileall", "-q", "-x", "site-packages|test", "python/Lib")
        (WINDOWS / "compiled").touch()
    with tempfile.TemporaryDirectory() as scratch:
        if "students" in parts:
            try_students(scratch)
        if "instructor" in parts:
            try_instructor(Path(scratch, "My Course é"))


if __name__ == "__main__":
    main(sys.argv[1:] or ["students", "instructor"])
