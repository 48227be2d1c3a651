import json
import subprocess
import sys

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.authoring import goldens
from ladderkit.authoring.goldens import generate_cases, solver_objection, write_cases
from ladderkit.errors import KitError
from support import KIT, ROOT, cases_of, copy_kit, other_pythons, write_files

FEW = ("puzzles/ties-01", "puzzles/last-line")


@pytest.fixture
def melt(tmp_path, monkeypatch):
    """A small kit that draws only two cases."""
    assignment = copy_kit(tmp_path).assignment("melt")
    draw = assignment.rules("recipes")
    monkeypatch.setattr(draw, "RECIPES", {name: draw.RECIPES[name] for name in FEW})
    (assignment.folder / goldens.SEED_RECORD).unlink()
    return assignment


def inputs(assignment):
    return {case.name: case.input for case in load_cases(assignment)}


@pytest.mark.parametrize("name", KIT.names())
def test_the_committed_hidden_cases_are_the_ones_their_seed_draws(name):
    assignment = KIT.assignment(name)
    seed = json.loads((assignment.folder / goldens.SEED_RECORD).read_text())["seed"]
    drawn = {case.name: (case.input, case.files) for case in generate_cases(assignment, str(seed))}
    assert drawn == {case.name: (case.input, case.files) for case in cases_of(name) if case.hidden}
    assert not any(solver_objection(assignment, case, case.expected) for case in cases_of(name))


@pytest.mark.parametrize("python", [sys.executable, *other_pythons()])
def test_dice_fall_the_same_on_every_python(python):
    code = "from ladderkit.stable_random import StableRandom; d = StableRandom('1')\n"
    code += "print(d.word('abc', 9), d.sample(range(9), 3))"
    done = subprocess.run([python, "-c", code], cwd=ROOT / "grader", capture_output=True, text=True)
    assert done.stdout == "baacaaaac [3, 6, 5]\n"


def test_a_new_seed_keeps_the_cases_that_the_instructor_added_or_edited(melt):
    write_cases(melt, 5)
    mine = {"puzzles/mine": b"1\nab\nab\nab\n", "puzzles/last-line": b"1\ncd\ncd\ncd\n"}
    write_files(melt.folder / "cases/hidden", {f"{name}.in": text for name, text in mine.items()})
    assert set(write_cases(melt).changed) == set(mine)
    before = inputs(melt)
    write_cases(melt, 6)
    assert [name for name, text in inputs(melt).items() if before[name] != text] == [FEW[0]]
    write_cases(melt, 5)
    assert inputs(melt) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3\nab\nab\nab\n", "reference fails"),
        ("1\na\na\na\n", "not fit"),
        ("1\nab\n\nab\nab\n", "an item a line"),
    ],
)
def test_an_input_that_breaks_the_handouts_promise_gets_no_golden(melt, text, cause):
    write_files(melt.folder, {"cases/hidden/puzzles/mine.in": text})
    with pytest.raises(KitError, match=cause):
        write_cases(melt)
    assert not (melt.folder / "cases/hidden/puzzles/mine.out").exists()


def test_a_broken_reference_writes_no_golden(melt):
    driver = melt.solution / "driver.py"
    driver.write_text(driver.read_text().replace("path[::-1]", "path"))
    with pytest.raises(KitError, match="differs from the independent solver"):
        write_cases(melt, 5)
    assert FEW[0] not in inputs(melt)


def test_a_case_in_a_folder_of_no_group_is_an_error(melt):
    write_files(melt.folder, {"cases/hidden/puzzle/mine.in": "1\nab\nab\nab\n"})
    with pytest.raises(KitError, match="is not in cases/public/GROUP"):
        load_cases(melt)
