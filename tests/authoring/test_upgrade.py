"""`init`, and `upgrade` on the kits that earlier releases' `init` made."""

import re
import shutil
import tomllib
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderkit import __version__
from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.authoring.origin import kit_files, origin_from, origin_of
from ladderkit.authoring.upgrade.files import merged_files
from ladderkit.authoring.upgrade.lines import merge_lines
from ladderkit.authoring.upgrade.settings import merge_settings
from released import unpack
from support import ISOLATION_FLAGS, ladderkit, write_files
from tiny_course import write_tiny_kit

MELT, LADDER = "grader/assignments/melt", "grader/assignments/ladder"
MINE = b"3\ncold\ncord\ncod\ncod\ncord\n"


@pytest.fixture
def old(tmp_path):
    return unpack("format-1.zip", tmp_path) / "kit"


def only(name, sample, folder):
    """A release's kit, less the other assignment, which would only take time."""
    kit = unpack(sample, folder) / "kit"
    for other in {"ladder", "melt"} - {name}:
        for part in ("grader/assignments", "starter", "solution"):
            shutil.rmtree(kit / part / other)
    return kit


def upgrade(kit):
    done = ladderkit("upgrade", cwd=kit)
    assert done.returncode == 0, done.stderr
    return done.stdout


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
    points = {name: Assignment(before, name).settings.max_score for name in before.names()}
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
        (
            f"{LADDER}/rules/mine.py",
            "import re\ndef f():\n    from ladderkit.judge.dice import Dice",
            "rules/mine.py line 3 imports ladderkit.judge.dice.Dice, which is gone",
        ),
        (f"{LADDER}/rules/draw.py", "\nRECIPES = {}", "rules/draw.py line 2 defines RECIPES"),
        (
            f"{MELT}/rules/mine.py",
            "def f(bench): bench.reading",
            "mine.py line 1 uses bench.reading",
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


def test_a_repository_beside_the_installed_package_gives_a_kit_of_today(tmp_path):
    checkout = Kit(
        write_files(tmp_path, {"grader/ladderkit/__init__.py": b"", "README.md": b"ours"})
    )
    assert origin_of(checkout).version == __version__
    assert b"ladderkit grade" in kit_files(checkout)["README.md"]


def test_what_the_course_wrote_is_kept_byte_for_byte(tmp_path):
    kit = only("ladder", "format-1.1.zip", tmp_path)
    write_tiny_kit(kit)
    hidden = next(kit.glob(f"{LADDER}/cases/hidden/find/*.in"))
    public = next(kit.glob(f"{LADDER}/cases/public/ends/*.out"))
    own = {
        "starter/ladder/example.out": b"mine\r\n",
        "grader/assignments/tiny/cases/public/a/1.out": b"by hand\n",
        hidden.relative_to(kit): hidden.read_bytes(),
        hidden.with_suffix(".out").relative_to(kit): b"a hidden one by hand\n",
        public.relative_to(kit): b"a public one by hand\n",
    }
    said = upgrade(write_files(kit, own))
    assert {name: (kit / name).read_bytes() for name in own} == own
    assert f"find/{hidden.stem}.out is not what" in said and f"ends/{public.name} is not" in said
    assert said.count("is not what your reference printed") == 2


def test_a_deleted_group_stays_deleted_and_its_settings_go_to_no_other(tmp_path):
    kit = only("ladder", "format-1.zip", tmp_path)
    path = kit / LADDER / "assignment.toml"
    path.write_text(re.sub(r'\[\[groups]]\nname = "stack"\n(.+\n)+', "", path.read_text()))
    for folder in kit.glob(f"{LADDER}/cases/*/stack"):
        shutil.rmtree(folder)
    upgrade(kit)
    ladder = Kit(kit).assignment("ladder")
    assert not any(case.group.name == "stack" or case.group.discuss for case in load_cases(ladder))


def test_a_setting_that_does_nothing_becomes_a_comment_so_that_the_kit_opens(tmp_path):
    kit = only("melt", "format-1.1.zip", tmp_path)
    edit(kit / MELT / "assignment.toml", "[style]\n", "[style]\nmax_penalty = 7  # as agreed\n")
    assert "style.max_penalty does nothing" in upgrade(kit)
    assert "# style.max_penalty = 7 # as agreed\n" in (kit / MELT / "assignment.toml").read_text()
    assert ladderkit("cases", "melt", cwd=kit).returncode == 0


def test_hidden_cases_are_not_thrown_away_for_want_of_recipes(tmp_path):
    kit = only("melt", "format-2.zip", tmp_path)
    (kit / MELT / "rules/recipes.py").rename(kit / MELT / "rules/draw.py")
    before = kit_files(Kit(kit))
    done = ladderkit("cases", "melt", "--seed", 1, cwd=kit)
    assert "rules/recipes.py is missing" in done.stderr and kit_files(Kit(kit)) == before


SETTINGS = """format = 1
title = "T"
milestones = ["All"]
files.required = ["p.py"]
scoring.rule = "by-group"
{top}
[[groups]]
name = "{first}"
title = "t"
points = {points}
program = "p.py"
{more}
[[groups]]
name = "{second}"
title = "t"
points = 2
program = "p.py"
"""


def settings(top="", first="a", second="b", points=1, more=""):
    return SETTINGS.format_map(locals())


def test_settings_merge_by_key_whatever_their_order_and_form():
    course = settings("late = { percent = 5 }  # mine", "b", "a", 2).replace(
        "2\nprogram", "9\nprogram"
    )
    stock = settings("late.percent = 0\nlate.max_days = 3", more="seconds = 4")
    text, is_whole = merge_settings(settings("late.percent = 0"), course, stock)
    merged = tomllib.loads(text)
    assert is_whole and "# mine" in text and merged["late"] == {"percent": 5, "max_days": 3}
    assert [(g["name"], g["points"], g.get("seconds")) for g in merged["groups"]] == [
        ("b", 9, None),
        ("a", 9, 4),
    ]


def test_the_course_wins_a_clash_of_settings():
    text, is_whole = merge_settings(
        settings(), settings(points=5), settings(points=6, more="seconds = 4")
    )
    assert not is_whole and tomllib.loads(text) == tomllib.loads(
        settings(points=5, more="seconds = 4")
    )


LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "d\n"]), max_size=8).map("".join)


@given(LINES, LINES)
def test_a_change_on_one_side_or_the_same_on_both_is_taken_whole(origin, changed):
    for course, stock in ((origin, changed), (changed, origin), (changed, changed)):
        assert merge_lines(origin, course, stock) == (changed, True)


def test_changes_side_by_side_merge_and_the_course_wins_a_clash():
    assert merge_lines("a\nb\nc\n", "a\nB\nc\n", "a\nb\n+\nc\n") == ("a\nB\n+\nc\n", True)
    assert merge_lines("a\nb\nc\n", "a\nB\nc\n", "+\na\nX\nc\n") == ("+\na\nB\nc\n", False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_windows_saved_merges_and_keeps_its_words(encoding):
    course, origin = {"a.md": "Zoë\r\nb\r\n".encode(encoding)}, origin_from({"a.md": b"a\nb\n"})
    merged = merged_files(["a.md"], course, {"a.md": b"a\nb\nc\n"}, origin)
    assert merged == ({"a.md": "Zoë\nb\nc\n".encode()}, [])
