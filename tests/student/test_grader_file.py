"""The grader's part of the zip is one file, which is unpacked out of the student's sight."""

import os
import stat
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ladderkit.export.student_zip import release_files
from ladderkit.export.zips import write_zip, zipped
from ladderkit.student import check, old_folder, start
from ladderkit.submission.select import read_submission
from support import KIT, light_kit, reference, student, unzipped, write_files

FILES = {"package/module.py": b"ANSWER = 1\n", "cases/one.out": b"right\n"}
PUZZLE = "2\nab\nac\nab\nac\n"


def listing(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"ladderkit.checks-{os.getuid()}"


def copy_in(cache, files=FILES):
    folder = start.cached_copy(zipped(files), str(cache.parent / "home"))
    return folder and Path(folder)


@pytest.mark.parametrize("name", KIT.names())
def test_the_only_python_in_sight_is_the_starter_and_the_commands(name):
    assignment = KIT.assignment(name)
    files, release = assignment.settings.files, release_files(assignment)
    in_sight = {path for path in release if not path.startswith(("cases/", "data/", "tests/"))}
    assert in_sight == {
        *assignment.settings.student_files,
        *files.provided,
        *("HANDOUT.md", "HANDOUT.html", "pytest.ini", "check.py", "sample.py", "submit.py"),
        f"_{name}.grader",
    }
    assert b"import " not in release[f"_{name}.grader"]


def test_a_copy_is_made_once_for_each_release_in_a_closed_folder(cache):
    first = copy_in(cache)
    assert listing(first).items() >= FILES.items() and list(first.rglob("module.*.pyc"))
    assert copy_in(cache) == first != copy_in(cache, FILES | {"cases/two.out": b""})
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700


@pytest.mark.parametrize(
    "damage",
    [
        lambda copy: (copy / "cases/one.out").write_text("wrong\n"),
        lambda copy: (copy / "cases/one.out").unlink(),
        lambda copy: (copy / "random.py").write_text(""),
        lambda copy: next(copy.rglob("*.pyc")).write_text(""),
        lambda copy: (copy / start.CHECKSUM).unlink(),
        lambda copy: (copy / start.CHECKSUM).write_text(""),
    ],
    ids=["edited", "thinned", "added to", "bytecode", "unfinished", "cut short"],
)
def test_a_copy_that_is_altered_or_unfinished_is_passed_over(cache, damage):
    damage(first := copy_in(cache))
    second = copy_in(cache)
    assert second != first and listing(second).items() >= FILES.items()
    assert copy_in(cache) == second


def test_checks_that_start_at_once_each_get_a_whole_copy(cache):
    with ThreadPoolExecutor(6) as pool:
        copies = list(pool.map(lambda _: listing(copy_in(cache)), range(6)))
    assert all(copy.items() >= FILES.items() for copy in copies)


def test_a_copy_is_deleted_once_it_has_long_been_unused(cache):
    unused, used = copy_in(cache, {"a": b""}), copy_in(cache)
    for folder in (unused, used):
        os.utime(folder, (0, time.time() - start.KEPT_SECONDS - 1))
    copy_in(cache)
    copy_in(cache, {"b": b""})
    assert used.exists() and not unused.exists()


@pytest.mark.parametrize("how", ["open to others", "another's", "a link", "a file", "in sight"])
def test_a_cache_that_is_not_private_is_not_used(cache, monkeypatch, how):
    home = cache.parent / "home"
    if how == "a link":
        cache.with_name("elsewhere").mkdir(0o700)
        cache.symlink_to("elsewhere")
    elif how == "a file":
        cache.touch(0o600)
    elif how == "open to others":
        cache.mkdir()
        cache.chmod(0o770)
    elif how == "another's":
        user = os.getuid() + 1
        monkeypatch.setattr(os, "getuid", lambda: user)
    else:
        home = cache.parent
    assert start.cached_copy(zipped(FILES), str(home)) is None
    assert not list(cache.parent.rglob("module.py"))


def test_on_windows_the_cache_is_in_the_users_own_profile(cache, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    assert copy_in(cache) is None
    monkeypatch.setenv("LOCALAPPDATA", str(cache.parent))
    assert copy_in(cache).parent == cache.parent / "ladderkit/checks"


def test_a_command_needs_no_cache_and_leaves_nothing_behind(tmp_path):
    home = unzipped(tmp_path, "melt")
    temporary = write_files(tmp_path / "temporary", {f"ladderkit.checks-{os.getuid()}": ""})
    before = listing(tmp_path)
    done = student(home, "sample.py", stdin=PUZZLE, temporary=temporary)
    assert done.stdout.split() == ["Solution", "found:", "ab", "ac"]
    assert listing(tmp_path) == before


def test_a_counterexample_that_cannot_be_saved_is_still_shown(tmp_path, capsys):
    work = reference("melt", [("driver.py", "return path[::-1]", "return path")])
    home = write_files(tmp_path, work.files)
    (home / "counterexample.in").mkdir()  # root may write even in a read-only folder
    assert check.run(light_kit().assignment("melt"), home, []) == 1
    said = " ".join(capsys.readouterr().out.split())
    assert "Fix this first" in said and "counterexample files cannot be saved" in said


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:-100], lambda whole: whole[:999] + b"??" + whole[1001:]],
    ids=["empty", "cut short", "altered"],
)
def test_a_damaged_file_gets_a_clear_error(tmp_path, damage):
    file = unzipped(tmp_path, "melt") / "_melt.grader"
    file.write_bytes(damage(file.read_bytes()))
    done = student(file.parent, "check.py")
    assert done.returncode and "_melt.grader is" in done.stderr and "damaged" in done.stderr


@pytest.mark.parametrize(
    "other", ["_ladder.grader", "_grader/grader/assignments/ladder/assignment.json"]
)
def test_two_assignments_in_one_folder_are_refused(tmp_path, other):
    home = write_files(unzipped(tmp_path, "melt"), {other: "", "_melt (1).grader": ""})
    assert "holds both ladder and melt," in student(home, "sample.py").stderr
    assert (home / other).exists()


def old_grader():
    """Part of the folder that an older zip had."""
    return {
        "_grader/ladderkit/__init__.py": "raise SystemExit('stale')",
        "_grader/grader/assignments/melt/assignment.json": "{}",
        "_grader/solver.pack": "",
        "_grader/starter/melt/maze.py": (KIT.root / "starter/melt/maze.py").read_bytes(),
    }


def test_a_command_clears_away_an_older_zips_folder(tmp_path):
    home = unzipped(tmp_path, "melt", reference("melt"))
    before = listing(home)
    done = student(write_files(home, old_grader()), "sample.py", stdin=PUZZLE)
    assert (done.returncode, done.stderr) == (0, "")
    assert listing(home) == before and not (home / "_grader").exists()


def test_work_that_was_done_in_the_old_folder_is_kept_and_named(tmp_path):
    own = {"_grader/starter/melt/driver.py": b"print('mine')", "_grader/notes.txt": b"mine"}
    stale = {"sample.py": 'sys.path = [os.path.join(home, "_grader")]'}
    note = old_folder.remove(write_files(tmp_path, old_grader() | stale | own), KIT)
    assert listing(tmp_path) == own and "_grader/starter/melt/driver.py may be your own" in note


def test_the_first_releases_files_are_known_though_they_have_changed(tmp_path):
    origin = KIT.root / "grader/ladderkit/authoring/templates/origin-1.0.0.zip"
    with zipfile.ZipFile(origin) as archive:
        copied = [f"starter/ladder/{name}" for name in ("README.md", "wordfile.py")]
        archive.extractall(tmp_path / "_grader", copied)
    assert old_folder.remove(tmp_path, KIT) == "" and not list(tmp_path.iterdir())


def test_a_zip_of_the_whole_folder_is_graded_without_the_graders_file(tmp_path):
    melt, work = KIT.assignment("melt"), reference("melt")
    files = release_files(melt) | dict(work.files)
    files["_melt (1).grader"] = files["_melt.grader"]
    write_zip({f"hw/{name}": content for name, content in files.items()}, tmp_path / "all.zip")
    submission = read_submission(tmp_path / "all.zip", melt.settings)
    assert submission.files == work.files and not submission.flags
