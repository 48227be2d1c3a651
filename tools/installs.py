"""`make installs`: try the kit from a wheel, a source archive and a git URL.

Each goes into a clean environment outside the checkout.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOBODY = 65534


def run(*command, cwd, **options):
    print("$", *command, flush=True)
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, **options
    )
    if done.returncode:
        sys.exit(f"failed with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(source, home):
    if source == "git":
        target = f"git+{ROOT.as_uri()}"
    else:
        run(sys.executable, "-m", "build", f"--{source}", "--outdir", home / "dist", cwd=ROOT)
        (target,) = (home / "dist").iterdir()
        target = f"{target}[wasm]" if source == "wheel" else target
    run(sys.executable, "-m", "venv", "env", cwd=home)
    run(home / "env/bin/pip", "install", "-c", ROOT / "constraints.txt", target, cwd=home)


def try_commands(home):
    def ladderkit(*args):
        return run(home / "env/bin/ladderkit", *args, cwd=home)

    shutil.copytree(ROOT / "solution/melt", home / "class/made-up")
    assert len(ladderkit("solve", "ladder", "stone", "money").split()) == 11
    assert "Score: 50 / 50" in ladderkit("check", "melt", "class/made-up")
    ladderkit("grade", "melt", "class", "--out", "graded")
    assert "made-up,50,50" in (home / "graded/grades.csv").read_text()
    ladderkit("release", "ladder", "--out", "student.zip")
    assert "data/knuth.dat" in zipfile.ZipFile(home / "student.zip").namelist()
    try_students_zip(home / "student.zip", home / "homework")
    ladderkit("gradescope", "melt", "--out", "autograder.zip")
    assert "run_autograder" in zipfile.ZipFile(home / "autograder.zip").namelist()
    ladderkit("init", "course")


def try_students_zip(archive, folder):
    """The grader's file holds all that check.py needs, with no package installed."""
    shutil.unpack_archive(archive, folder)
    assert [path.name for path in folder.glob("_*")] == ["_ladder.grader"]
    shutil.copytree(ROOT / "solution/ladder", folder, dirs_exist_ok=True)
    env = os.environ | {"TMPDIR": str(folder.parent)}
    assert "style check pass" in run(sys.executable, "-S", "check.py", cwd=folder, env=env)


def try_editing_the_kit(home):
    """Make the edits that a course makes, and use the result."""
    course = home / "course"
    ladder, melt = (course / "grader/assignments" / name for name in ("ladder", "melt"))

    def ladderkit(*args):
        return run(home / "env/bin/ladderkit", *args, cwd=course)

    def edit(folder, old, new):
        settings = folder / "assignment.toml"
        settings.write_text(settings.read_text().replace(old, new))

    edit(melt, "points = 16", "points = 66")
    edit(melt, "\nmagic_value", "\n# magic_value")
    edit(ladder, "extra_credit = true", "extra_credit = true\nenabled = false")
    (melt / "cases/hidden/puzzles/mine.in").write_text("3\ncold\ncord\ncod\ncod\ncord\n")
    ladderkit("cases", "melt")
    said = ladderkit("audit")
    assert "The audit passed" in said and "skip style-magic-value" in said and "skip fast-" in said
    ladderkit("release", "ladder", "--out", "ladder.zip")
    assert b"xtra credit" not in zipfile.ZipFile(course / "ladder.zip").read("HANDOUT.md")
    ladderkit("grade", "melt", home / "class", "--out", "graded")
    assert "made-up,100,100" in (course / "graded/grades.csv").read_text()


def try_webassembly(home):
    """Its interpreter is the checkout's too, so a cache that has one is spared the build."""
    command = "grade melt class --out graded-in-wasm --isolation wasm"
    run(home / "env/bin/ladderkit", *command.split(), cwd=home)
    result = json.loads((home / "graded-in-wasm/results/made-up.json").read_text())
    assert (result["confinement"], result["score"]) == ("wasm", 50)


def try_notebooks(home):
    """Export them from the kit that `init` made, and run them where there is no ladderkit."""
    command = ["notebooks", "--all", "--out", home / "lessons"]
    run(home / "env/bin/ladderkit", *command, cwd=home / "course")
    run(sys.executable, "-m", "venv", "student", cwd=home)
    python, wanted = home / "student/bin/python", ["-r", "lessons/requirements.txt", "nbval"]
    run(python, "-m", "pip", "install", "-c", ROOT / "constraints.txt", *wanted, cwd=home)
    assert "ladderkit" not in run(python, "-m", "pip", "list", cwd=home)
    said = run(python, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", cwd=home / "lessons")
    print(said.splitlines()[-1])


def try_hostile_class(home):
    """From the wheel; and as root, again as an ordinary user with the system's Python."""
    script = shutil.copy(ROOT / "tests/sandbox/hostile.py", home)
    print(run(home / "env/bin/python", script, cwd=home).splitlines()[0])
    system = Path("/usr/bin/python3")
    is_recent = "import sys; sys.exit(sys.version_info < (3, 11))"
    if os.geteuid() == 0 and system.exists() and not subprocess.call([system, "-c", is_recent]):
        (packages,) = home.glob("env/lib/*/site-packages")
        env = {"PATH": os.defpath, "PYTHONPATH": str(packages)}
        for user in ({}, {"user": NOBODY, "group": NOBODY, "extra_groups": []}):
            print(run(system, script, cwd=home, env=env, **user).splitlines()[0], user)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", default=["wheel", "sdist", "git"])
    for source in parser.parse_args().sources:
        with tempfile.TemporaryDirectory() as folder:
            os.chmod(folder, 0o755)
            install(source, Path(folder))
            try_commands(Path(folder))
            if source != "sdist":
                try_editing_the_kit(Path(folder))
                try_notebooks(Path(folder))
            if source == "wheel":
                try_webassembly(Path(folder))
                try_hostile_class(Path(folder))
        print(f"The {source} install works.")
