"""What commit db3cd23 wrote opens, once its kit is upgraded, with the same grades.

format-1.zip was made by that commit's own commands, and must never be rewritten. It holds a kit
from `init` (fewer cases and faults, other points, the notebooks' code, no data/), a made-up class
for each assignment whose first zip came from `submit.py`, and the folders graded from them twice.
"""

import json
import shutil

import pytest

import released
from released import grades, in_kit, kept_kit_with_todays_rules, upgraded, verdicts
from support import ISOLATION_FLAGS, ladderkit

BOTH = pytest.mark.parametrize("name", ["ladder", "melt"])


@pytest.fixture(scope="module")
def once(tmp_path_factory):
    return upgraded("format-1.zip", tmp_path_factory.mktemp("upgraded"))


@pytest.fixture
def stored(once, tmp_path):
    return shutil.copytree(once, tmp_path / "stored")


@pytest.mark.parametrize("command", released.NEEDING_AN_UPGRADE)
def test_the_kit_as_it_was_gets_one_line_that_says_to_upgrade(tmp_path, command):
    released.check_that_it_says_to_upgrade("format-1.zip", command, tmp_path)


def regrade(stored, name, *flags):
    return released.regrade(stored, name, f"../{name}-class", "--due", "2026-03-14 23:59", *flags)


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
    *earlier, latest = grades(out)[-1][-1]
    assert earlier == before[-1][-1]
    change = {"melt": ["made-up-1", "45", "60"], "ladder": ["made-up-1", "29.5", "30"]}[name]
    assert list(latest.values())[:3] == change


@BOTH
def test_the_kit_kept_in_a_graded_folder_gives_the_same_verdicts(stored, name):
    out = stored / f"{name}-graded"
    before = grades(out), verdicts(out)
    regrade(stored, name, "--kit", kept_kit_with_todays_rules(stored, name))
    assert (grades(out), verdicts(out)) == before


def test_a_folder_that_kept_no_record_of_its_kit_or_its_time_scale_takes_its_results(stored):
    out = stored / "melt-graded"
    result = json.loads((out / "results/made-up-1.json").read_text())
    (out / "results/made-up-1.json").write_text(json.dumps(result | {"time_scale": 9}))
    done = ladderkit("grade", "melt", "--out", out, *ISOLATION_FLAGS, cwd=stored)
    assert done.returncode == 2 and "another kit" in done.stderr
    regrade(stored, "melt")
    assert json.loads((out / "results/made-up-2.json").read_text())["time_scale"] == 9


def test_an_appeal_is_replayed_once_the_download_has_been_given_again(stored):
    regrade(stored, "melt")
    said = in_kit(
        stored, "check", "melt", "../melt-graded", "--student", "made-up-1", *ISOLATION_FLAGS
    )
    assert "This is the stored score, 45." in said


@BOTH
def test_a_kit_still_writes_its_goldens_and_a_students_zip_that_works(stored, name):
    result = json.loads((stored / f"{name}-graded/results/made-up-1.json").read_text())
    released.check_goldens_and_zips(stored, name, f"{name}-class/made-up-1.zip", result["checksum"])


@BOTH
def test_a_straggler_joins_a_graded_folder_whose_files_and_options_were_not_kept(stored, name):
    out = stored / f"{name}-graded"
    rows, _, (*_, history) = grades(out)
    (stored / "late").mkdir()
    shutil.copy(stored / f"{name}-class/made-up-1.zip", stored / "late/straggler.zip")
    with (out / "roster.csv").open("a") as roster:
        roster.write("straggler\n")
    said = released.regrade(stored, name, "../late", status=int(name == "melt"))
    released.regrade(stored, name, "--accept", "straggler")
    assert "--due '2026-03-14 23:59:00'" in said
    assert grades(out)[0][:-1] == rows and grades(out)[-1][-1][: len(history)] == history
    regrade(stored, name)
    assert grades(out)[0][:-1] == rows and "not kept" not in (out / "grades.csv").read_text()
