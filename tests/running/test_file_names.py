import functools

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.errors import KitError, PlatformGap
from ladderkit.export.zips import write_files
from ladderkit.judge.grader import Grader
from ladderkit.running import runner as runners
from ladderkit.running.file_names import can_be_written
from ladderkit.running.plain import PlainRunner
from ladderkit.submission.select import read_submission
from made_up_course import Course
from support import reference

ESCAPES = ["C:/Users/x/note.txt", "C:note.txt", "/etc/x", "../x", "a/../../x", "a\\..\\..\\x"]
UNFIT = ["aux.py", "a/NUL", "com1.tar.gz", "why?.txt", "Icon\r", "a:b/c", "dot./x", "space "]


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr(
        runners, "can_be_written", functools.partial(can_be_written, is_windows=True)
    )


@pytest.mark.parametrize("name", ESCAPES)
def test_a_name_that_leaves_its_folder_is_never_written(tmp_path, name):
    with PlainRunner() as runner:
        runner.stage({name: b"", "kept.py": b""})
        assert [path.name for path in runner.scratch.rglob("*")] == ["work", "kept.py"]
    with pytest.raises(KitError, match="cannot be the name"):
        write_files({name: b""}, tmp_path / "a/b")


def test_windows_holds_fewer_names_than_other_systems():
    assert not any(can_be_written(name, is_windows=True) for name in UNFIT)
    assert all(can_be_written(name, is_windows=False) for name in [*UNFIT[:5], "dot./x"])
    assert all(can_be_written(name, is_windows=True) for name in ("auxiliary.py", "a b/é.txt"))


def test_a_drive_beneath_the_top_folder_is_not_taken_for_a_file(tmp_path, tiny_kit):
    files = Course.right() | {ESCAPES[0]: b"x"}
    path = Course.zip(tmp_path / "a.zip", {f"hw/{name}": text for name, text in files.items()})
    submission = read_submission(path, tiny_kit.assignment("melt").settings)
    assert submission.files.keys() == Course.right().keys() and "not used: C:/" in submission.notes


def test_unfit_names_cost_nothing_unless_needed_and_then_give_no_grade(tiny_kit, as_on_windows):
    melt = tiny_kit.assignment("melt")
    extra = dict.fromkeys([*UNFIT, "n" * 300], "")
    with PlainRunner() as runner:
        grader = Grader(melt, load_cases(melt), runner)
        result = grader.grade(reference("melt", extra=extra))
        assert result.score == result.max_score
        with pytest.raises(PlatformGap, match=r"its file aux\.py"):
            grader.grade(reference("melt", [("driver.py", "import sys", "import aux, sys")], extra))
