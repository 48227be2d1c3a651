"""The audit must be able to fail. CI runs it in full on the real kit."""

import shutil

import pytest

from ladderkit.authoring.audit import audit
from support import copy_kit


@pytest.fixture
def melt(tmp_path):
    assignment = copy_kit(tmp_path).assignment("melt")
    shutil.rmtree(assignment.folder / "faults" / "correct")
    for path in (assignment.folder / "faults").glob("*.toml"):
        if path.stem != "search-prints-backward":
            path.unlink()
    return assignment


def failed_claims(assignment):
    return [claim.text for claim in audit(assignment) if not claim.holds]


def test_a_sound_kit_passes(melt):
    assert failed_claims(melt) == []


FAULT = "grader/assignments/melt/faults/search-prints-backward.toml"


@pytest.mark.parametrize(
    ("file", "old", "new", "claim"),
    [
        ("starter/melt/fixed_array.py", "A row", "One row", "provided fixed_array.py differs"),
        ("starter/melt/maze.py", "stream: TextIO", "file: TextIO", "different signatures"),
        ("starter/melt/maze.py", "one step a word", "whatever", "different docstrings"),
        ("starter/melt/HANDOUT.md", "# Word melt", "Use _slot_of", "names the solution's _slot_of"),
        (
            "grader/assignments/melt/cases/public/location/and.out",
            "bnd",
            "xnd",
            "location/and differs",
        ),
        (
            "solution/melt/array_queue.py",
            "(FIRST_CAPACITY)",
            "(8)",
            "the reference: array_queue.py",
        ),
        (FAULT, "new = 'return path'", "new = 'return list(path[::-1])'", "is not caught"),
        (FAULT, '["backward"]', '["longer"]', "misleads"),
    ],
)
def test_each_kind_of_damage_is_found(melt, file, old, new, claim):
    path = melt.kit.root / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert claim in next(c.text for c in audit(melt) if not c.holds)


def test_a_class_fault_that_only_a_hidden_case_catches_is_found(melt):
    (melt.folder / "faults/hidden.toml").write_text(
        'about = ""\nkind = "class"\ncauses = ["neighbour-order"]\n[[edit]]\nfile = "location.py"\n'
        "old = 'yield from _with_a_deletion(word)'\n"
        "new = 'yield from _with_a_deletion(word) if word[1:] != word[-1] else []'\n"
    )
    for path in melt.folder.glob("cases/public/[pd]*/*"):
        path.unlink()
    assert "by no public case" in failed_claims(melt)[0]


def test_a_fault_of_any_kind_that_check_py_would_pass_is_found(melt):
    (melt.folder / "faults/hidden.toml").write_text(
        'about = ""\nkind = "other"\ncauses = ["false-no-path"]\n[[edit]]\nfile = "driver.py"\n'
        "old = 'if neighbor not in links'\n"
        "new = 'if neighbor not in links and \"z\" not in str(neighbor)'\n"
    )
    for path in melt.folder.glob("cases/public/driver/*"):
        path.unlink()
    assert "by no public case" in failed_claims(melt)[0]
