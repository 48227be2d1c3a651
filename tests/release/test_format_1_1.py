"""What release 1.1.0 (commit 193612c) wrote and offered still works, with the same grades.

format-1.1.zip was made by that commit's own commands, and must never be rewritten. It holds:

- a kit from `init`, with fewer cases and faults, a late penalty for ladder, and no data/;
- the exported notebooks, without their outputs or their copy of the package;
- a zip from `submit.py` for each assignment;
- two made-up downloads for each assignment, and the folder that was graded from them. Ladder's
  is from Canvas, with a team, marks, a fix and a drop. Melt's is from Brightspace, with times.

The place of the kit that each folder remembers was replaced by a made-up one.
"""

import csv
import functools
import inspect
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ladderkit import rules
from support import ISOLATION_FLAGS, ROOT, ladderkit, student

BOTH = pytest.mark.parametrize("name", ["ladder", "melt"])
CHECKSUMS = {"ladder": "4274eec83fbe53c7", "melt": "4b79677d279b49fe"}  # as submit.py printed them


@pytest.fixture
def stored(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("format-1.1.zip")).extractall(tmp_path)
    shutil.copytree(ROOT / "data", tmp_path / "kit/data")
    return tmp_path


def in_kit(stored, *args):
    done = ladderkit(*args, cwd=stored / "kit")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def regrade(stored, name, *more):
    return in_kit(stored, "grade", name, *more, "--out", f"../{name}-graded", *ISOLATION_FLAGS)


def grades(out):
    """All that a student or a gradebook is told."""
    with (out / "grades.csv").open(encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    results = [json.loads(path.read_text()) for path in sorted(out.glob("results/*"))]
    keys = ("student", "score", "adjustments", "checksum", "original", "team", "days_late")
    verdicts = [[(case["name"], case["verdict"]) for case in r["cases"]] for r in results]
    sheets = [(out / file).read_bytes() for file in ("canvas.csv", "roster.csv", "history.csv")]
    return rows, [[result[key] for key in keys] for result in results], verdicts, sheets


@BOTH
def test_a_terms_folder_opens_whole_without_its_downloads(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out)
    assert "--due '2026-03-14 23:59'" in regrade(stored, name)
    assert grades(out) == before


@BOTH
def test_giving_a_terms_downloads_again_changes_nothing(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out)
    for download in ("second", "first"):
        regrade(stored, name, f"../{name}-{download}.zip")
        assert grades(out) == before


def test_the_team_the_marks_the_fix_and_the_drop_still_apply(stored):
    out = stored / "ladder-graded"
    shutil.rmtree(out / "feedback")
    regrade(stored, "ladder")
    assert {row["student"]: row["score"] for row in grades(out)[0]} == {
        "madeupone_101": "24",
        "madeuptwo_102": "22.5",
        "madeupthree": "23.5",  # Two's partner, with a point granted
        "madeupfour_104": "21",  # after a fix
        "madeupsix_106": "20.7",
        "madeupseven_107": "7.2",
        "madeupeight": "",
    }
    assert "A made-up comment for two" in (out / "feedback/madeupthree.html").read_text()
    regrade(stored, "ladder", "--forget", "drop")
    assert {row["student"]: row["score"] for row in grades(out)[0]}["madeupfive_105"] == "20"


def test_an_appeal_is_replayed_from_the_folder_as_it_was_stored(stored):
    flags = ["--student", "madeupfour_104", "--json", *ISOLATION_FLAGS]
    done = ladderkit("check", "ladder", "ladder-graded", *flags, cwd=stored)
    assert json.loads(done.stdout)["score"] == 21


@BOTH
def test_a_submission_zip_keeps_its_checksum_and_its_score(stored, name):
    said = in_kit(stored, "check", name, f"../{name}-submission.zip", "--json", *ISOLATION_FLAGS)
    result = json.loads(said)
    assert (result["checksum"], result["score"]) == (CHECKSUMS[name], 50 if name == "melt" else 20)


@BOTH
def test_a_kit_still_writes_its_goldens_and_a_students_zip_that_works(stored, name):
    assert "changed" not in in_kit(stored, "cases", name)
    in_kit(stored, "release", name, "--out", "../student.zip")
    in_kit(stored, "gradescope", name, "--out", "../autograder.zip")
    for archive in ("student.zip", f"{name}-submission.zip"):
        zipfile.ZipFile(stored / archive).extractall(stored / "home")
    assert student(stored / "home", "check.py").returncode == 0
    assert CHECKSUMS[name] in student(stored / "home", "submit.py").stdout


def test_a_kit_is_upgraded_and_keeps_its_own_settings(stored):
    in_kit(stored, "upgrade")
    assert "percent = 10" in (stored / "kit/grader/assignments/ladder/assignment.toml").read_text()
    said = in_kit(stored, "check", "melt", "../melt-submission.zip", *ISOLATION_FLAGS)
    assert "Score: 50 / 50" in said


@pytest.mark.parametrize("number", range(1, 7))
def test_an_exported_notebook_still_runs_and_its_own_checks_hold(stored, number):
    notebook = json.loads(next(stored.glob(f"notebooks/{number}-*.ipynb")).read_text())
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    command = [sys.executable, "-c", "\n".join(cells)]
    done = subprocess.run(command, cwd=stored / "kit/notebooks", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_rules_module_has_every_name_with_the_parameters_that_it_had():
    """Each line of the list is a name, then its parameters. Optional ones may follow those."""
    lines = Path(__file__).with_name("format-1.1-rules.txt").read_text().splitlines()
    assert len(lines) > 100
    for name, *parameters in map(str.split, lines):
        found = functools.reduce(getattr, name.split("."), rules)
        if parameters:
            today = list(inspect.signature(found).parameters.values())
            assert [p.name for p in today[: len(parameters)]] == parameters, name
            assert all(p.default is not p.empty for p in today[len(parameters) :]), name
