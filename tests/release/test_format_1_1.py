"""What release 1.1.0 (commit 193612c) wrote opens, once its kit is upgraded, with the same grades.

format-1.1.zip was made by that commit's own commands, and must never be rewritten. It holds:

- a kit from `init`, with fewer cases and faults, a late penalty for ladder, and no data/;
- the exported notebooks, without their outputs or their copy of the package;
- a zip from `submit.py` for each assignment;
- two made-up downloads for each assignment, and the folder that was graded from them. Ladder's
  is from Canvas, with a team, marks, a fix and a drop. Melt's is from Brightspace, with times.

The place of the kit that each folder remembers was replaced by a made-up one.
"""

import json
import shutil

import pytest

import released
from released import (
    grades,
    in_kit,
    kept_kit_with_todays_rules,
    regrade,
    run_notebook,
    scores,
    upgraded,
    verdicts,
)
from support import ISOLATION_FLAGS, ladderkit

BOTH = pytest.mark.parametrize("name", ["ladder", "melt"])
IMPORTS = {"ladder": ["canvas.csv"], "melt": []}  # no roster gives the ids that Brightspace needs
CHECKSUMS = {"ladder": "4274eec83fbe53c7", "melt": "4b79677d279b49fe"}  # as submit.py printed them


@pytest.fixture(scope="module")
def once(tmp_path_factory):
    return upgraded("format-1.1.zip", tmp_path_factory.mktemp("upgraded"))


@pytest.fixture
def stored(once, tmp_path):
    return shutil.copytree(once, tmp_path / "stored")


@pytest.mark.parametrize("command", released.NEEDING_AN_UPGRADE)
def test_the_kit_as_it_was_gets_one_line_that_says_to_upgrade(tmp_path, command):
    released.check_that_it_says_to_upgrade("format-1.1.zip", command, tmp_path)


@BOTH
def test_a_terms_folder_opens_whole_without_its_downloads(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out, IMPORTS[name])
    assert "--due '2026-03-14 23:59'" in regrade(stored, name)
    assert grades(out, IMPORTS[name]) == before


@BOTH
def test_giving_a_terms_downloads_again_changes_nothing(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out, IMPORTS[name])
    for download in ("second", "first"):
        regrade(stored, name, f"../{name}-{download}.zip")
        assert grades(out, IMPORTS[name]) == before


def test_the_team_the_marks_the_fix_and_the_drop_still_apply(stored):
    out = stored / "ladder-graded"
    shutil.rmtree(out / "feedback")
    regrade(stored, "ladder")
    assert scores(out) == {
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
    assert scores(out)["madeupfive_105"] == "20"


@BOTH
def test_the_kit_kept_in_a_graded_folder_gives_the_same_verdicts(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out, IMPORTS[name]), verdicts(out)
    regrade(stored, name, "--kit", kept_kit_with_todays_rules(stored, name))
    assert (grades(out, IMPORTS[name]), verdicts(out)) == before


def test_an_appeal_is_replayed_on_the_cases_that_the_folder_kept(stored):
    flags = ["--student", "madeupfour_104", "--json", *ISOLATION_FLAGS]
    done = ladderkit("check", "ladder", "ladder-graded", *flags, cwd=stored)
    replayed = json.loads(done.stdout)
    kept = json.loads((stored / "ladder-graded/results/madeupfour_104.json").read_text())
    assert replayed["score"] == 21 and "with the rules of" in done.stderr
    assert [case["name"] for case in replayed["cases"]] == [case["name"] for case in kept["cases"]]


@BOTH
def test_a_submission_zip_keeps_its_checksum_and_its_score(stored, name):
    said = in_kit(stored, "check", name, f"../{name}-submission.zip", "--json", *ISOLATION_FLAGS)
    result = json.loads(said)
    assert (result["checksum"], result["score"]) == (CHECKSUMS[name], 50 if name == "melt" else 20)


@BOTH
def test_a_kit_still_writes_its_goldens_and_a_students_zip_that_works(stored, name):
    released.check_goldens_and_zips(stored, name, f"{name}-submission.zip", CHECKSUMS[name])


def test_a_kit_is_upgraded_and_keeps_its_own_settings(stored):
    assert "percent = 10" in (stored / "kit/grader/assignments/ladder/assignment.toml").read_text()
    said = in_kit(stored, "check", "melt", "../melt-submission.zip", *ISOLATION_FLAGS)
    assert "Score: 50 / 50" in said


@pytest.mark.parametrize("number", range(1, 7))
def test_an_exported_notebook_still_runs_and_its_own_checks_hold(stored, number):
    done = run_notebook(next(stored.glob(f"notebooks/{number}-*.ipynb")), stored / "kit/notebooks")
    assert done.returncode == 0, done.stderr
