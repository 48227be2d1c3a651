"""Shared by the tests of what earlier releases stored."""

import csv
import json
import shutil
import subprocess
import sys
import zipfile

from support import ISOLATION_FLAGS, ROOT, ladderkit, student


def unpack(sample, folder):
    """Unpack a release's sample, and give its kit the word lists that the sample leaves out."""
    zipfile.ZipFile(ROOT / "tests/release" / sample).extractall(folder)
    shutil.copytree(ROOT / "data", folder / "kit/data")
    return folder


def in_kit(stored, *args, status=0):
    done = ladderkit(*args, cwd=stored / "kit")
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def regrade(stored, name, *more, status=0):
    flags = ["--out", f"../{name}-graded", *ISOLATION_FLAGS]
    return in_kit(stored, "grade", name, *more, *flags, status=status)


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def scores(out):
    return {row["student"]: row["score"] for row in rows_of(out / "grades.csv")}


def grades(out, import_files=("canvas.csv",)):
    """All that a student or a gradebook is told of each grade."""
    columns = ("student", "score", "max_score", "pending", "status", "days_late", "name")
    rows = [[row[column] for column in columns] for row in rows_of(out / "grades.csv")]
    results = [json.loads(path.read_text()) for path in sorted(out.glob("results/*"))]
    keys = ("student", "score", "pending", "adjustments", "checksum", "status", "comment")
    sheets = [(out / name).read_bytes() for name in ("roster.csv", *import_files)]
    sheets.append(rows_of(out / "history.csv") if (out / "history.csv").exists() else [])
    return rows, [[result[key] for key in keys] for result in results], sheets


def verdicts(out):
    results = [json.loads(path.read_text()) for path in sorted(out.glob("results/*"))]
    return [[(case["name"], case["verdict"]) for case in result["cases"]] for result in results]


def run_notebook(notebook, folder):
    """Run a notebook's code as one program. Its last cell asserts the figures in its prose."""
    cells = json.loads(notebook.read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def upgraded(sample, folder):
    """Unpack a sample from before 1.2.0, and upgrade its kit."""
    in_kit(unpack(sample, folder), "upgrade")
    return folder


def kept_kit_with_todays_rules(stored, name):
    """Unzip the kit that a folder kept, and give it the upgraded kit's rules."""
    zipfile.ZipFile(next(stored.glob(f"{name}-graded/kits/*.zip"))).extractall(stored / "kept")
    rules = f"grader/assignments/{name}/rules"
    shutil.copytree(stored / "kit" / rules, stored / "kept" / rules, dirs_exist_ok=True)
    return stored / "kept"


NEEDING_AN_UPGRADE = ["cases melt", "audit", "check melt starter/melt", "init ../copy"]


def check_that_it_says_to_upgrade(sample, command, folder):
    done = ladderkit(*command.split(), "--kit", ".", cwd=unpack(sample, folder) / "kit")
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    assert "run `ladderkit upgrade`" in done.stderr, done.stderr


def check_goldens_and_zips(stored, name, submission, checksum):
    """The kit writes the same goldens, and a student's zip in which this submission passes."""
    said = in_kit(stored, "cases", name)
    assert "changed" not in said, said
    in_kit(stored, "release", name, "--out", "../student.zip")
    in_kit(stored, "gradescope", name, "--out", "../autograder.zip")
    for archive in ("student.zip", submission):
        zipfile.ZipFile(stored / archive).extractall(stored / "home")
    for script in ("check.py", "sample.py --help", "submit.py"):
        done = student(stored / "home", *script.split())
        assert done.returncode == 0, done.stdout + done.stderr
    assert checksum in done.stdout, done.stdout
