import zipfile

import pytest

from support import copy_kit, ladderkit, opened_up, write_files

MELT = "grader/assignments/melt"
STRAYS = [
    "starter/melt/driver.py.bak",
    "starter/melt/old/driver.py",
    "starter/melt/tests/answer.py",
    f"{MELT}/rules/oracle.py",
    f"{MELT}/probes/oracle.py",
]


@pytest.fixture
def kit(tmp_path):
    return copy_kit(tmp_path / "kit").root


def release(kit):
    return ladderkit("release", "melt", "--out", kit / "melt.zip", "--kit", kit)


def shipped(kit):
    with zipfile.ZipFile(kit / "melt.zip") as archive:
        return opened_up({name: archive.read(name) for name in archive.namelist()})


def test_only_known_files_are_shipped_and_the_rest_are_named(kit):
    assert "Left out" not in release(kit).stdout
    clean = shipped(kit)
    said = release(write_files(kit, dict.fromkeys(STRAYS, "ANSWER = 1"))).stdout
    assert shipped(kit) == clean and all(f"  {stray}\n" in said for stray in STRAYS)


def test_a_course_can_ship_more(kit):
    write_files(kit, {"starter/melt/pictures/a.png": "", f"{MELT}/rules/mine.py": ""})
    for name, old, new in (
        ("assignment.toml", "[files]", '[files]\nextra = ["pictures/*"]'),
        ("rules/checks.py", "import class_checks", "import class_checks, mine"),
    ):
        (kit / MELT / name).write_text((kit / MELT / name).read_text().replace(old, new))
    assert "Left out" not in release(kit).stdout
    assert {"pictures/a.png", f"_melt.grader/{MELT}/rules/mine.py"} <= shipped(kit).keys()


def test_a_kit_whose_reference_fails_a_public_case_is_not_released(kit):
    write_files(kit, {f"{MELT}/cases/public/location/and.out": "wrong -> golden"})
    done = release(kit)
    assert done.returncode == 2 and "fails the public case location/and" in done.stderr
    assert not (kit / "melt.zip").exists()
