"""What release 1.2.0 (commit 937a3d0) wrote still works as it is, with the same grades.

format-2.zip was made by that commit's own commands, and must never be rewritten. It holds:

- a kit from `init`, with fewer cases and faults, a late penalty for ladder, and no data/ or docs/;
- the exported notebooks, without their outputs or their copy of the package;
- a zip from `submit.py` for each assignment;
- made-up downloads, and the folders that were graded from them, less their caches. Ladder's is from
  Canvas, with a team, marks, a fix, a drop, an accepted hold and an open one. Melt's is from
  Moodle, with a worksheet of times.

The place of the kit that each folder remembers was replaced by a made-up one.
"""

import json
import shutil
import zipfile

import pytest

import released
from ladderkit.assignment.kit import Kit
from released import grades, in_kit, regrade, run_notebook, scores, unpack, verdicts
from support import ISOLATION_FLAGS, ROOT, ladderkit
from tiny_course import Term

BOTH = pytest.mark.parametrize("name", ["ladder", "melt"])
IMPORTS = {"ladder": ["canvas.csv"], "melt": ["moodle.csv"]}
CHECKSUMS = {"ladder": "12524c5ec559aaa3", "melt": "a4dc0ec695595f7e"}  # as submit.py printed them
STATUS = {"ladder": 1, "melt": 0}  # ladder has a held grade


@pytest.fixture
def stored(tmp_path):
    return unpack("format-2.zip", tmp_path)


@BOTH
def test_a_terms_folder_opens_whole_and_its_first_download_changes_nothing(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out, IMPORTS[name]), verdicts(out)
    for download in ([], [f"../{name}-first.zip"]):
        regrade(stored, name, *download, status=STATUS[name])
        assert (grades(out, IMPORTS[name]), verdicts(out)) == before


def test_the_team_the_marks_the_fix_the_drop_and_both_holds_still_apply(stored):
    out = stored / "ladder-graded"
    shutil.rmtree(out / "feedback")
    regrade(stored, "ladder", status=1)
    assert scores(out) == {
        "madeupone_101": "24",
        "madeuptwo_102": "23.5",
        "Madeup, Three": "24.5",  # Two's partner, with a point granted
        "madeupfour_104": "23",  # after a fix
        "madeupsix_106": "4",  # held, and then accepted
        "madeupseven_107": "",  # still held
        "madeupeight_108": "20.7",
        "Madeup, Nine": "",
    }
    assert "A made-up remark 1" in (out / "feedback/Madeup, Three.html").read_text()
    assert "ladder-LAPTOP.py" in (out / "questions.csv").read_text()
    regrade(stored, "ladder", "--accept", "madeupseven_107", "--forget", "drop")
    assert (scores(out)["madeupseven_107"], scores(out)["madeupfive_105"]) == ("3.5", "20")


def test_an_appeal_is_replayed_from_the_folder_as_it_was_stored(stored):
    flags = ["--student", "madeupfour_104", "--json", *ISOLATION_FLAGS]
    done = ladderkit("check", "ladder", "ladder-graded", *flags, cwd=stored)
    assert json.loads(done.stdout)["score"] == 23


@BOTH
def test_a_submission_zip_keeps_its_checksum_and_its_score(stored, name):
    said = in_kit(stored, "check", name, f"../{name}-submission.zip", "--json", *ISOLATION_FLAGS)
    result = json.loads(said)
    assert (result["checksum"], result["score"]) == (CHECKSUMS[name], 50 if name == "melt" else 20)


@BOTH
def test_the_kit_still_writes_its_goldens_and_a_students_zip_that_works(stored, name):
    released.check_goldens_and_zips(stored, name, f"{name}-submission.zip", CHECKSUMS[name])


@pytest.mark.parametrize("number", range(1, 7))
def test_an_exported_notebook_still_runs_and_its_own_checks_hold(stored, number):
    done = run_notebook(next(stored.glob(f"notebooks/{number}-*.ipynb")), stored / "kit/notebooks")
    assert done.returncode == 0, done.stderr


@BOTH
def test_the_kits_recipes_still_draw_the_cases_that_they_drew(stored, name):
    cases = stored / f"kit/grader/assignments/{name}/cases"
    before = {path: path.read_bytes() for path in cases.glob("hidden/*/*")}
    kept = {f"{path.parent.name}/{path.stem}" for path in before}
    with (cases.parent / "rules/recipes.py").open("a") as recipes:  # the others only take time
        recipes.write(f"RECIPES = {{name: RECIPES[name] for name in {kept} & RECIPES.keys()}}\n")
    in_kit(stored, "cases", name, "--seed", json.loads((cases / "drawn.json").read_text())["seed"])
    assert before == {path: path.read_bytes() for path in before}


def test_options_with_one_cut_out_give_way_to_their_spare(stored):
    out = stored / "melt-graded"
    before, path = scores(out), out / ".ladderkit/options.json"
    path.write_text(
        json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != "due"})
    )
    assert "--due" in regrade(stored, "melt") and scores(out) == before


@pytest.mark.parametrize("name", ["work", "namesakes", "folders", "marks", "moodle"])
def test_every_kind_of_accepted_hold_stays_accepted(tmp_path, without_workers, name):
    """format-2-holds.zip has that commit's folders for the tiny kit, with all holds accepted."""
    zipfile.ZipFile(ROOT / "tests/release/format-2-holds.zip").extractall(tmp_path)
    term = Term(tmp_path / name, Kit(tmp_path / name / "kit"))
    before = scores(term.out)
    for _ in range(2):
        term.grade()
        assert scores(term.out) == before and term.sheet("questions.csv") == []
