"""`release` tries the zip before it writes it."""

import shutil
import zipfile

import pytest

from support import ladderkit, write_files
from tiny_course import write_tiny_kit

RULES = "grader/assignments/melt/rules"


@pytest.fixture
def kit(tiny_kit, tmp_path):
    return shutil.copytree(tiny_kit.root, tmp_path / "kit")


def append(path, text):
    path.write_text(path.read_text() + text)


def refusal(kit, *flags):
    done = ladderkit("release", "melt", "--out", "melt.zip", *flags, cwd=kit)
    assert done.returncode == 2 and not (kit / "melt.zip").exists()
    return done.stderr


def test_a_private_module_is_not_handed_out_but_staff_zips_get_it(kit):
    write_files(kit / RULES, {"drawing_help.py": "WIDTH = 3\n"})
    append(kit / RULES / "checks.py", "from .drawing_help import WIDTH\n")
    assert "drawing_help.py, but a file whose name begins with" in refusal(kit)
    assert ladderkit("gradescope", "melt", "--out", "auto.zip", cwd=kit).returncode == 0
    assert f"{RULES}/drawing_help.py" in zipfile.ZipFile(kit / "auto.zip").namelist()


def test_a_zip_whose_check_cannot_load_is_not_written(kit):
    append(kit / RULES / "checks.py", "import click\n")  # which only the instructor has
    assert "check.py does not work" in (said := refusal(kit)) and "click" in said


def test_a_sample_that_contradicts_the_goldens_is_not_handed_out(kit):
    location = kit / "solution/melt/location.py"
    text = location.read_text()
    location.write_text(
        text.replace("ascii_lowercase", "ascii_lowercase[::-1]").replace(
            "import ascii_lowercase[::-1]", "import ascii_lowercase"
        )
    )
    (kit / RULES / "expected.py").unlink()
    write_files(kit / RULES, {"../cases/public/puzzles/tie.in": "4\na\nab\nac\nabc\na\nabc\n"})
    assert ladderkit("cases", "melt", cwd=kit).returncode == 0
    assert "--no-sample" in refusal(kit)
    (kit / RULES / "trials.py").unlink()
    settings = kit / "grader/assignments/melt/assignment.toml"
    settings.write_text(settings.read_text().replace("search = true", ""))
    assert "sample.py contradicts the golden of puzzles/" in refusal(kit)
    assert ladderkit("release", "melt", "--out", "melt.zip", "--no-sample", cwd=kit).returncode == 0


@pytest.mark.parametrize(
    ("starter", "status"),
    [("print('o' + 'k')", 2), ('"""Provided."""\nprint("ok")', 0), ("print('to do')", 0)],
)
def test_a_starter_with_no_functions_is_not_released_if_it_is_an_answer(tmp_path, starter, status):
    files = {"starter/tiny/prog.py": starter, "starter/tiny/HANDOUT.md": "# Tiny\n"}
    write_files(write_tiny_kit(tmp_path).root, files)
    done = ladderkit("release", "tiny", "--out", "t.zip", cwd=tmp_path)
    assert done.returncode == status and ("may be an answer" in done.stderr) == bool(status)
