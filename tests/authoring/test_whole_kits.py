"""A kit works the same with Windows line ends, and is never left half changed."""

import errno
import itertools
import shutil
import zipfile

import pytest

from ladderkit.assignment.kit import Kit
from ladderkit.authoring import init, journal, upgrade
from ladderkit.authoring.origin import kit_files
from ladderkit.errors import KitError
from ladderkit.export import zips
from ladderkit.export.student_zip import release_files
from support import ROOT, ladderkit

MELT = "grader/assignments/melt"


def everything_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.is_file()}


def as_cloned_on_windows(kit, folder):
    shutil.copytree(kit.root, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name, content in everything_in(folder).items():
        if b"\0" not in content:
            (folder / name).write_bytes(content.replace(b"\n", b"\r\n"))
    return Kit(folder)


def test_windows_line_ends_change_no_case_no_zip_and_no_grade(course, tmp_path):
    crlf = as_cloned_on_windows(course.kit, tmp_path / "clone")
    assert release_files(crlf.assignment("melt")) == release_files(course.kit.assignment("melt"))
    done = ladderkit("cases", "melt", "--kit", crlf.root)
    assert done.returncode == 0 and "changed" not in done.stdout, done.stderr
    course.hand_in(ana=course.right())
    course.grade()
    course.kit = crlf
    assert course.grade(kit_is_named=False).redone == 0


def test_windows_line_ends_do_not_keep_last_terms_hidden_cases(small, tmp_path):
    crlf = as_cloned_on_windows(small, tmp_path / "clone")
    recipes = crlf.root / MELT / "rules/recipes.py"
    case = next(crlf.root.glob(f"{MELT}/cases/hidden/queue-copy/*.in"))
    name, before = f"queue-copy/{case.stem}", case.read_bytes().replace(b"\r", b"")
    recipes.write_text(recipes.read_text() + f"RECIPES = {{{name!r}: RECIPES[{name!r}]}}\n")
    assert "Drew 1 hidden case " in ladderkit("cases", "melt", "--seed", 5, cwd=crlf.root).stdout
    assert case.read_bytes() != before


@pytest.fixture(scope="module")
def upgrading(tmp_path_factory):
    """A kit from the first release, and the change that an upgrade makes to it."""
    folder = tmp_path_factory.mktemp("upgrading")
    zipfile.ZipFile(ROOT / "tests/release/format-1.zip").extractall(folder)
    shutil.copytree(ROOT / "data", folder / "kit/data")
    shutil.rmtree(folder / "kit/grader/assignments/ladder")
    with pytest.MonkeyPatch.context() as patch:
        changes = []
        patch.setattr(upgrade, "change_files", lambda _, wanted: changes.append(wanted))
        upgrade.upgrade_kit(Kit(folder / "kit"))
    return folder / "kit", changes[0]


def fill_the_disk(monkeypatch, after):
    """The write that follows this many more stops halfway."""
    count, write = itertools.count(), zips.Path.write_bytes

    def write_while_there_is_room(path, content):
        if next(count) >= after:
            write(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(zips.Path, "write_bytes", write_while_there_is_room)


def cut_short(upgrading, folder, after):
    kit = Kit(shutil.copytree(upgrading[0], folder))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(OSError, match="No space"):
        fill_the_disk(patch, after)
        journal.change_files(kit, upgrading[1])
    return kit


def test_an_upgrade_cut_short_anywhere_can_be_finished_or_undone(upgrading, tmp_path):
    whole = Kit(shutil.copytree(upgrading[0], tmp_path / "whole"))
    journal.change_files(whole, upgrading[1])
    assert "eol=lf" in (whole.root / ".gitattributes").read_text()
    before, after = everything_in(upgrading[0]), everything_in(whole.root)
    assert everything_in(cut_short(upgrading, tmp_path / "unbegun", 0).root) == before
    writes = sum(before.get(name) != content for name, content in after.items())
    for point in (1, 2, writes // 3, writes // 2, writes):
        for settle, expected in ((journal.finish, after), (journal.undo, before)):
            kit = cut_short(upgrading, tmp_path / f"{settle.__name__}-{point}", point)
            with pytest.raises(KitError, match="cut short"):
                kit.assignment("melt")
            assert settle(kit) == [] and everything_in(kit.root) == expected


def test_the_commands_finish_or_undo_it_and_keep_an_edit_made_meanwhile(upgrading, tmp_path):
    kit = cut_short(upgrading, tmp_path / "finished", 40)
    assert "upgrade --undo" in ladderkit("audit", cwd=kit.root).stderr
    (kit.root / "starter/melt/HANDOUT.md").write_text("Mine.")
    said = ladderkit("upgrade", cwd=kit.root).stdout
    assert "Finished" in said and "starter/melt/HANDOUT.md" in said and "already" in said
    assert (kit.root / "starter/melt/HANDOUT.md").read_text() == "Mine."
    assert "nothing was cut short" in ladderkit("upgrade", "--undo", cwd=kit.root).stderr
    kit = cut_short(upgrading, tmp_path / "undone", 40)
    assert ladderkit("upgrade", "--undo", cwd=kit.root).returncode == 0
    assert everything_in(kit.root) == everything_in(upgrading[0])


def test_a_new_kit_has_a_gitattributes_and_is_whole_or_absent(tmp_path, monkeypatch):
    monkeypatch.setattr(init, "write_cases", lambda *_: None)
    assert (init.init_kit(Kit(ROOT), tmp_path / "new").root / ".gitattributes").exists()
    fill_the_disk(monkeypatch, len(kit_files(Kit(ROOT))) + 9)  # the draft is written first
    with pytest.raises(OSError, match="No space"):
        init.init_kit(Kit(ROOT), tmp_path / "full")
    assert not any((tmp_path / "full").iterdir())
