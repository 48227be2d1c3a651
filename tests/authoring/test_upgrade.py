"""`init`, and `upgrade` on the kit that the first release's `init` made."""

import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderkit import __version__
from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.authoring.merge import merge
from ladderkit.authoring.origin import kit_files
from support import ISOLATION_FLAGS, ROOT, ladderkit, write_files

MELT, LADDER = "grader/assignments/melt", "grader/assignments/ladder"
MINE = b"3\ncold\ncord\ncod\ncod\ncord\n"


@pytest.fixture
def old(tmp_path):
    zipfile.ZipFile(ROOT / "tests/release/format-1.zip").extractall(tmp_path)
    shutil.copytree(ROOT / "data", tmp_path / "kit/data")
    return tmp_path / "kit"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_first_release_kit_gains_cases_and_feedback_and_keeps_its_edits(old):
    voided = next((old / MELT).glob("cases/hidden/queue/*.in"))
    with (old / MELT / "assignment.toml").open("a") as settings:
        settings.write(f'[[void]]\ncase = "queue/{voided.stem}"\nreason = "Unfair."\n')
    edit(old / LADDER / "assignment.toml", '"README.md"\npoints = 4', '"README.md"\npoints = 9')
    edit(old / "starter/melt/HANDOUT.md", "This is **individual work**.", "Work in pairs.")
    write_files(old, {f"{MELT}/cases/hidden/puzzles/mine.in": MINE, "notes.txt": "Mine."})
    before, kept = Kit(old), voided.read_bytes()
    points = {name: before.assignment(name).settings.max_score for name in before.names()}
    done = ladderkit("upgrade", cwd=old)
    assert done.returncode == 0 and f"from 1.0.0 to {__version__}" in done.stdout, done.stderr
    assert {name: Kit(old).assignment(name).settings.max_score for name in points} == points
    cases = {case.name: case for case in load_cases(Kit(old).assignment("melt"))}
    assert cases["puzzles/mine"].input == MINE and voided.read_bytes() == kept
    assert {"location/values-moving", "location/sample-values-moving"} <= cases.keys()
    assert "puzzles/large-search" not in cases  # this kit had deleted it
    handout = (old / "starter/melt/HANDOUT.md").read_text()
    assert "Work in pairs." in handout and "Levenshtein" in handout
    assert (old / MELT / "rules/repeats.py").exists() and not (
        old / MELT / "rules/draw.py"
    ).exists()
    # The new rubric adds up to 4, so it cannot go with 9 points.
    assert f"  {LADDER}/assignment.toml" in done.stdout
    assert "wide-*" in (old / LADDER / "assignment.toml").read_text()
    assert "rubric" in (old / f"upgrade-from-1.0.0/stock/{LADDER}/assignment.toml").read_text()
    assert (
        f"{MELT}/rules/draw.py"
        in zipfile.ZipFile(old / "upgrade-from-1.0.0/replaced.zip").namelist()
    )
    assert "already" in ladderkit("upgrade", cwd=old).stdout
    sheet = old.parent / "melt-graded/grades.csv"
    scores = [row.split(",")[:3] for row in sheet.read_text().splitlines()]
    flags = ["--out", sheet.parent, "--due", "2026-03-14 23:59", *ISOLATION_FLAGS]
    assert "3 graded" in ladderkit("grade", "melt", "../melt-class", *flags, cwd=old).stdout
    assert [row.split(",")[:3] for row in sheet.read_text().splitlines()] == scores


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        (
            f"{MELT}/rules/checks.py",
            "CHECKS = {}",
            "edits of grader/assignments/melt/rules/checks.py",
        ),
        (f"{LADDER}/cases/hidden/find/mine.in", "nonsense\n", "find/mine"),
        ("VERSION", "ladderkit 1.1.0", ".origin.zip is missing"),
    ],
)
def test_a_kit_that_cannot_be_upgraded_is_left_as_it_was(old, file, text, said):
    before = kit_files(Kit(write_files(old, {file: text})))
    done = ladderkit("upgrade", cwd=old)
    assert done.returncode == 2 and said in done.stderr
    assert kit_files(Kit(old)) == before


def test_init_shows_progress_and_gives_a_home_that_needs_no_upgrade(tmp_path):
    done = ladderkit("init", "course", cwd=tmp_path)
    home = tmp_path / "course"
    assert "Word melt: drawing hidden cases" in done.stderr
    assert (home / "VERSION").read_text() == f"ladderkit {__version__}\n"
    assert "ladderkit grade" in (home / "README.md").read_text()
    assert "/graded*/" in (home / ".gitignore").read_text()
    assert "already" in ladderkit("upgrade", cwd=home).stdout
    assert "own kit" in ladderkit("upgrade").stderr


LINES = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n", b"d\n"]), max_size=8).map(b"".join)


@given(LINES, LINES)
def test_a_change_on_one_side_or_the_same_on_both_is_taken_whole(origin, changed):
    for course, stock in ((origin, changed), (changed, origin), (changed, changed)):
        assert merge(origin, course, stock) == (changed, True)


def test_changes_side_by_side_merge_and_the_course_wins_a_clash():
    assert merge(b"a\nb\nc\n", b"a\r\nB\r\nc\r\n", b"a\nb\n+\nc\n") == (b"a\nB\n+\nc\n", True)
    assert merge(b"a\nb\nc\n", b"a\nB\nc\n", b"+\na\nX\nc\n") == (b"+\na\nB\nc\n", False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_windows_saved_merges_and_keeps_its_words(encoding):
    text, is_whole = merge(b"a\nb\n", "Zoë\r\nb\r\n".encode(encoding), b"a\nb\nc\n")
    assert is_whole and text == "Zoë\nb\nc\n".encode("cp1252" if encoding == "cp1252" else "utf-8")
