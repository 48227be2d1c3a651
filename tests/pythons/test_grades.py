"""Work that is right on one Python gets full marks or no grade on another, and never less."""

import json
import sys
import zipfile

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.errors import PlatformGap
from ladderkit.judge.grader import Effort, Grader
from ladderkit.submission import own_check
from ladderkit.submission.own_check import OwnCheck
from ladderkit.submission.select import Submission, read_submission
from newer_programs import ADDED, newer_melt
from support import other_pythons, reference, student, unzipped, write_files

HERE = sys.version_info[:2]


@pytest.fixture
def graded(tiny_kit, runner):
    def graded(files, record=None, runner=runner):
        melt = tiny_kit.assignment("melt")
        submission = Submission(files, own_check=record)
        return Grader(melt, load_cases(melt), runner).grade(submission, "", Effort(explain=False))

    return graded


def with_driver(before):
    return reference("melt", [("driver.py", "import sys\n", f"import sys\n{before}\n")]).files


@pytest.mark.parametrize("name", ADDED)
def test_right_work_gets_full_marks_or_names_the_python_that_it_needs(graded, either_runner, name):
    files, since = newer_melt(name)
    is_syntax = name not in ("typing-self", "batched", "replace-count")
    if since <= (min(HERE, either_runner.python) if is_syntax else either_runner.python):
        result = graded(files, runner=either_runner)
        assert result.score == result.max_score, result.failures()
    else:
        with pytest.raises(PlatformGap, match=rf"\.py line \d+ .* Python 3\.{since[1]} or later"):
            graded(files, runner=either_runner)


def test_annotations_keep_their_values_and_every_line_its_number(graded):
    text = (
        "import dataclasses\n@dataclasses.dataclass\nclass Nöde:\n    size: dict[\n"
        "        str, int]\n    rest: 'é' and Nöde = None\n"
        "assert dataclasses.fields(Nöde)[0].type == dict[str, int]\nassert Nöde({}).rest"
    )
    files = reference("melt", extra={"driver.py": text}).files
    assert "AssertionError at driver.py line 8" in graded(files).failures()[0].where


@pytest.mark.parametrize(
    "mistake",
    [
        "def f(:",
        "import itertools\nitertools.bached",
        "import numpy",
        "import collections.dequeue",
        "import os\nos.pth",
        "from sys import stdn",
        "class Queue: pass\nQueue().shutdown()",
        "print(sentinel)\nsentinel = 1",
        "NOTE = '\udceb'",
    ],
)
def test_a_real_mistake_still_scores_as_one(graded, mistake):
    files = dict(reference("melt").files) | {"driver.py": mistake.encode(errors="surrogateescape")}
    assert graded(files).score == 0


@pytest.mark.skipif(HERE >= (3, 12), reason="this Python has itertools.batched")
def test_a_newer_name_is_found_even_if_the_program_swallows_the_error(graded):
    swallows = "import itertools as it\ntry:\n    it.batched\nexcept Exception:\n    print('no')"
    with pytest.raises(PlatformGap, match=r"uses itertools\.batched"):
        graded(with_driver(swallows))
    does_without = "try:\n    from itertools import batched\nexcept ImportError:\n    print('no')"
    assert graded(with_driver(does_without)).score == 0


def test_a_name_that_was_removed_gives_no_grade(graded, either_runner):
    files = with_driver("import binhex")
    with pytest.raises(PlatformGap, match="binhex"):
        graded(files, runner=either_runner)


def test_the_record_covers_what_no_list_knows_of(graded, tiny_kit):
    cases = [case for case in load_cases(tiny_kit.assignment("melt")) if not case.hidden]
    passed = tuple(map(own_check.case_key, cases))
    for mistake, record in [
        ("unless x:\n    pass", OwnCheck(1, "3.99", "", parsed=("driver.py",))),
        ("sys.brand_new()", OwnCheck(1, "3.99", "")),
        ("print(1)", OwnCheck(1, "3.99", "", passed=passed)),
    ]:
        assert graded(with_driver(mistake)).score == 0
        with pytest.raises(PlatformGap, match=r"Python 3\.99"):
            graded(with_driver(mistake), record)
    same = OwnCheck(1, f"3.{HERE[1]}", "", passed=passed)
    with pytest.raises(PlatformGap, match="passed on the student's computer"):
        graded(with_driver("print(1)"), same)
    assert graded(with_driver("print(1)"), OwnCheck(1, f"3.{HERE[1]}", "")).score == 0


@pytest.mark.skipif(sys.platform == "win32", reason="these work here")
@pytest.mark.parametrize(
    "line",
    [
        "import winreg",
        "from asyncio.windows_events import NULL",
        "from os import startfile",
        "import signal; signal.SIGBREAK",
        "import _scproxy",
    ],
)
def test_what_only_another_system_has_gives_no_grade(graded, line):
    with pytest.raises(PlatformGap, match=r"driver\.py line \d+ needs .* computer lacks"):
        graded(with_driver(line))


@pytest.mark.parametrize("python", [sys.executable, *other_pythons()])
def test_check_and_submit_take_the_annotation_and_record_their_python(tmp_path, tiny_kit, python):
    work = Submission(newer_melt("own-class-in-annotation")[0])
    home, settings = (
        unzipped(tmp_path, "melt", work, kit=tiny_kit),
        tiny_kit.assignment("melt").settings,
    )
    assert student(home, "check.py", python=python).returncode == 0
    assert work.checksum in student(home, "submit.py", python=python).stdout
    handed_in = read_submission(home / "melt-submission.zip", settings)
    version = student(home, "--version", python=python).stdout
    assert version.startswith(f"Python {handed_in.own_check.python}.")
    assert handed_in.checksum == work.checksum and not handed_in.notes
    assert len(handed_in.own_check.passed) == 2 and "driver.py" in handed_in.own_check.parsed
    zipfile.ZipFile(home / "melt-submission.zip").extractall(tmp_path / "edited")
    write_files(tmp_path / "edited", {"maze.py": "# mended"})
    assert read_submission(tmp_path / "edited", settings).own_check is None


@pytest.mark.parametrize(
    "text", [b"", b"[]", b"\xff", json.dumps({"format": 9}).encode(), b"[" * 10**5]
)
def test_a_damaged_record_is_no_record(text):
    assert own_check.read_own_check(text, {}) is None


@pytest.mark.skipif(HERE >= (3, 15), reason="this Python has lazy imports")
def test_a_class_lists_such_work_as_an_error_with_the_way_out(course):
    course.hand_in(ana=newer_melt("lazy-import")[0], bob=course.right())
    done = course.command()
    assert done.returncode == 1 and course.column("status") == {"ana": "error", "bob": "graded"}
    assert "Install ladderkit on Python 3.15 or later" in done.stdout
    assert "ana" not in (course.out / "canvas.csv").read_text()
