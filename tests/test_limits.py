"""Every file that a user gives is refused past its limit, under a cap on memory and CPU time."""

import resource
import subprocess
import sys
import zipfile

import pytest

from support import ISOLATION_FLAGS, write_files
from tiny_course import WRITEUP, program, write_tiny_kit

OWN = "kit/grader/assignments/tiny"
METADATA = "class/submission_metadata.yml"
GRADE = "grade tiny class --out out --jobs 1"
ROSTER = f"{GRADE} --roster r.csv"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
HUGE = None  # stands for a sparse file of 2 GB

INPUTS = {
    "large roster": (ROSTER, "r.csv", HUGE, "limit of 16 MB"),
    "long roster": (ROSTER, "r.csv", "student\n" + "a\n" * 20_001, "20,000 rows"),
    "wide roster": (ROSTER, "r.csv", "student" + ",a" * 5001, "5,000 columns"),
    "large marks": (GRADE, "out/marks/A.csv", HUGE, "limit of 16 MB"),
    "large fix": (GRADE, "out/fixes/submission_1/prog.py", HUGE, "more than 50 MB"),
    "large metadata": (GRADE, METADATA, HUGE, "limit of 200 MB"),
    "deep metadata": (GRADE, METADATA, "- " * 100_000, "more than 100 deep"),
    "aliases": (GRADE, METADATA, f"{ALIASES}submission_1: {{':created_at': *a12}}", "not text"),
    "long metadata": (GRADE, METADATA, f"[{'1,' * 1_000_001}]", "1,000,000 values"),
    "large settings": (GRADE, f"{OWN}/assignment.toml", HUGE, "limit of 256 KB"),
    "deep settings": (GRADE, f"{OWN}/assignment.toml", "x = " + "[" * 5000, "more than 100 deep"),
    "dotted settings": (GRADE, f"{OWN}/assignment.toml", "a." * 50_000 + "a = 1", "100 dots"),
    "large case": (GRADE, f"{OWN}/cases/public/a/1.in", HUGE, "limit of 64 MB"),
    "deep fault": ("audit", f"{OWN}/faults/f.toml", f"x = {'[' * 101}1{']' * 101}", "100 deep"),
    "large handout": ("handout tiny --out h.html", "kit/starter/tiny/HANDOUT.md", HUGE, "64 MB"),
    "deep notebook": (
        "notebooks --adopt --out n",
        "kit/notebooks/1.ipynb",
        "[" * 10**5,
        "100 deep",
    ),
    "large word list": ("solve ladder cold warm --words w", "w", HUGE, "limit of 64 MB"),
}


def capped(command, folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    flags = ISOLATION_FLAGS if command.startswith(("grade", "audit")) else []
    words = [sys.executable, "-m", "ladderkit", "--kit", "kit", *command.split(), *flags]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, preexec_fn=cap)


@pytest.fixture
def folder(tmp_path):
    write_tiny_kit(tmp_path / "kit", WRITEUP)
    return write_files(
        tmp_path, {"class/submission_1/prog.py": program("a"), "class/b/prog.py": ""}
    )


@pytest.mark.parametrize("name", INPUTS)
def test_a_file_past_its_limit_gets_one_line_that_names_the_limit(folder, name):
    command, file, text, said = INPUTS[name]
    write_files(folder, {file: text or ""})
    if text is HUGE:
        with (folder / file).open("wb") as sparse:
            sparse.truncate(2**31)
    done = capped(command, folder)
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    assert said in done.stderr


def test_a_zip_that_unpacks_past_the_limit_is_not_unpacked(folder):
    with zipfile.ZipFile(folder / "kit/.origin.zip", "w", zipfile.ZIP_DEFLATED, True, 1) as bomb:
        for number in range(257):
            bomb.writestr(str(number), bytes(2**20))
    assert "unpacks to more than 256 MB" in capped("upgrade", folder).stderr


def test_a_sheet_with_a_million_empty_rows_is_within_the_limit(folder):
    write_files(folder, {"r.csv": "student,adjust\nb,3\n" + ",\n" * 10**6})
    assert capped(ROSTER, folder).returncode == 0
    assert "\nb,3," in (folder / "out/grades.csv").read_text()
