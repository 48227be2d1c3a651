"""What commit db3cd23 wrote and offered still works, with the same grades.

format-1.zip was made by that commit's own commands, and must never be rewritten. It holds a kit
from `init` (fewer cases and faults, other points, the notebooks' code, no data/), a made-up class
for each assignment whose first zip came from `submit.py`, and the folders graded from them twice.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ladderkit.course.run import Request, grade_class
from ladderkit.judge.assignment import Kit
from support import ISOLATION_FLAGS, ROOT, ladderkit

BOTH = pytest.mark.parametrize("name", ["ladder", "melt"])
DUE = ["--due", "2026-03-14 23:59"]


@pytest.fixture
def stored(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("format-1.zip")).extractall(tmp_path)
    shutil.copytree(ROOT / "data", tmp_path / "kit/data")
    return tmp_path


def in_kit(stored, *args):
    done = ladderkit(*args, cwd=stored / "kit")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def regrade(stored, name, *flags):
    places = [f"../{name}-class", "--out", f"../{name}-graded"]
    return in_kit(stored, "grade", name, *places, *DUE, *ISOLATION_FLAGS, *flags)


def grades(out):
    """The columns and keys of format 1 that make up a grade."""
    rows = [line.split(",")[:7] for line in (out / "grades.csv").read_text().splitlines()]
    results = [json.loads(path.read_text()) for path in sorted(out.glob("results/*"))]
    keys = ("student", "score", "pending", "checksum", "status", "days_late", "comment")
    verdicts = [[(case["name"], case["verdict"]) for case in r["cases"]] for r in results]
    sheets = [(out / file).read_bytes() for file in ("canvas.csv", "roster.csv", "history.csv")]
    return rows, [[result[key] for key in keys] for result in results], verdicts, sheets


@BOTH
def test_a_graded_folder_carries_on_with_its_grades_marks_and_history(stored, name):
    out = stored / f"{name}-graded"
    before, keys = grades(out), json.loads((out / "results/made-up-1.json").read_text()).keys()
    regrade(stored, name)
    assert grades(out) == before
    assert keys <= json.loads((out / "results/made-up-1.json").read_text()).keys()
    assert "since" not in (out / "grades.csv").read_text()  # no marked write-up seems changed
    roster = out / "roster.csv"
    roster.write_text(roster.read_text().replace("made-up-1,2026-03-1", "made-up-1,2026-03-0"))
    roster.write_text(roster.read_text().replace(",3.5", ",4"))
    regrade(stored, name)
    *earlier, latest = (out / "history.csv").read_bytes().splitlines(keepends=True)
    assert b"".join(earlier) == before[-1][-1]
    assert latest.startswith({"melt": b"made-up-1,45,60,", "ladder": b"made-up-1,29.5,30,"}[name])


@BOTH
def test_the_kit_kept_in_a_graded_folder_gives_the_same_grades(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out)
    zipfile.ZipFile(next(out.glob("kits/*.zip"))).extractall(stored / "kept")
    regrade(stored, name, "--kit", stored / "kept")
    assert grades(out) == before


def test_a_class_can_be_graded_from_python(stored):
    melt = Kit(stored / "kit").assignment("melt")
    request = Request(melt, stored / "melt-class", stored / "new", isolation=not ISOLATION_FLAGS)
    cards = grade_class(request).cards
    assert [(card.student[-1], card.score) for card in cards] == [("1", 60), ("2", 56), ("3", 34)]


@BOTH
def test_a_kit_still_writes_its_goldens_and_a_students_zip_that_works(stored, name):
    assert "changed" not in in_kit(stored, "cases", name)
    in_kit(stored, "release", name, "--out", "../student.zip")
    in_kit(stored, "gradescope", name, "--out", "../autograder.zip")
    for archive in ("student.zip", f"{name}-class/made-up-1.zip"):
        zipfile.ZipFile(stored / archive).extractall(stored / "home")
    for script in ("check.py", "sample.py --help", "submit.py"):
        command = [sys.executable, "-S", *script.split()]
        done = subprocess.run(command, cwd=stored / "home", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads((stored / f"{name}-graded/results/made-up-1.json").read_text())
    assert result["checksum"] in done.stdout


@BOTH
def test_a_kits_recipes_still_draw_the_cases_that_they_drew(stored, name):
    cases = stored / f"kit/grader/assignments/{name}/cases"
    before = {path: path.read_bytes() for path in cases.glob("hidden/*/*")}
    kept = {f"{path.parent.name}/{path.stem}" for path in before}
    with (cases.parent / "rules/draw.py").open("a") as recipes:  # the others only take time
        recipes.write(f"RECIPES = {{name: RECIPES[name] for name in {kept}}}\n")
    in_kit(stored, "cases", name, "--seed", json.loads((cases / "drawn.json").read_text())["seed"])
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize("number", range(1, 6))
def test_a_notebook_still_runs_and_its_own_checks_hold(stored, number):
    notebook = next(stored.glob(f"kit/notebooks/{number}-*.ipynb"))
    cells = ["".join(cell["source"]) for cell in json.loads(notebook.read_text())["cells"]]
    command = [sys.executable, "-c", "\n".join(cells)]
    done = subprocess.run(command, cwd=notebook.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_module_still_imports_with_the_names_that_can_be_served():
    """Each line of the list is a module, then its names, less the helpers that are gone."""
    lines = Path(__file__).with_name("format-1-names.txt").read_text().splitlines()
    program = [
        f"from {module} import {', '.join(names)}" if names else f"import {module}"
        for module, *names in map(str.split, lines)
    ]
    done = subprocess.run([sys.executable, "-c", "\n".join(program)], capture_output=True)
    assert len(program) > 100 and done.returncode == 0, done.stderr


def test_a_released_name_is_the_object_that_the_package_uses_today():
    from ladderkit.judge import grader, launch
    from ladderkit.running.launch import run_program

    assert launch.run_program is run_program and grader.Options is grader.Effort
    assert not hasattr(grader, "Optionz")


@BOTH
def test_a_straggler_joins_a_graded_folder_whose_files_and_options_were_not_kept(stored, name):
    out = stored / f"{name}-graded"
    rows, _, _, (*_, history) = grades(out)
    (stored / "late").mkdir()
    shutil.copy(stored / f"{name}-class/made-up-1.zip", stored / "late/straggler.zip")
    said = in_kit(stored, "grade", name, "../late", "--out", out, *ISOLATION_FLAGS)
    assert "--due '2026-03-14 23:59:00'" in said
    assert grades(out)[0][:-1] == rows and grades(out)[-1][-1].startswith(history)
    regrade(stored, name)
    assert grades(out)[0][:-1] == rows and "not kept" not in (out / "grades.csv").read_text()
