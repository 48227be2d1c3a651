"""A passing check.py is a promise, and a failing one says what it would cost."""

import sys
import zipfile

import pytest

from ladderkit.assignment.cases import find_case
from ladderkit.judge.grader import Grader
from support import (
    KIT,
    ROOT,
    cases_of,
    needs_confinement,
    other_pythons,
    reference,
    student,
    unzipped,
    write_files,
)

RIGHT = "print('No solution found')"
OUTSIDE = str(ROOT / "README.md")
REFUSED = {
    "open('debug.log', 'a')": "write the file debug.log",
    "import logging; logging.basicConfig(filename='my.log')": "my.log",
    "import pathlib; pathlib.Path('out.txt').write_text('')": "write the file out.txt",
    "import tempfile; tempfile.mkstemp()": "write the file",
    "import sqlite3; sqlite3.connect('a.db').execute('create table a(b)')": "write the file a.db",
    f"open({OUTSIDE!r})": "README.md",
    f"os.listdir({str(ROOT)!r})": "read ",
    "os.mkdir('cache')": "create a file",
    "os.remove('maze.py')": "delete a file",
    "os.popen('cls').read()": "start a program",
    "import multiprocessing as m; m.Process().start()": "start a program",
    "import socket; socket.socket()": "use the network",
    "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))": "change its limits",
}
SURVIVED = [
    "os.system('cls')",
    "try: open('debug.log', 'w')\nexcept OSError: pass",
    "open('maze.py').read(); open(__file__).read(); os.listdir()",
    "open(os.devnull, 'w').write('x'); open('/dev/stdin').read()",
    "import asyncio, decimal, logging, platform, random, sqlite3, uuid; platform.system()",
    "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()",
]


def driver(code):
    return reference("melt", extra={"driver.py": f"import os\n{code}\n{RIGHT}"})


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return unzipped(tmp_path_factory.mktemp("student"), "melt")


@pytest.mark.parametrize("python", [sys.executable, *other_pythons()])
@pytest.mark.parametrize("code", [*REFUSED, *SURVIVED])
def test_the_check_refuses_what_grading_refuses_and_says_where(home, code, python):
    write_files(home, driver(code).files)
    done = student(home, "check.py", "--case", "input.3", python=python)
    assert done.returncode == (code in REFUSED), done.stdout
    if code in REFUSED:
        details = done.stdout.partition("Details:")[2].partition("Standard error:")[0]
        assert REFUSED[code] in details and "at driver.py line 2" in details
        assert "does not allow" in done.stdout and "refusals.py" not in done.stdout


@needs_confinement
@pytest.mark.parametrize("code", [*REFUSED, *SURVIVED])
def test_grading_does_refuse_just_those(runner, code):
    bench = Grader(KIT.assignment("melt"), [], runner).workbench(driver(code))
    result = bench.try_case(find_case(cases_of("melt"), "input.3"))
    assert result.cause == ("refused" if code in REFUSED else ""), result.message


def test_a_refusal_inside_a_provided_file_is_put_at_the_students_line(tmp_path):
    edit = ("ladder.py", "read_words(path)]", f"read_words({str(KIT.data / 'tiny5.dat')!r})]")
    home = unzipped(tmp_path, "ladder", reference("ladder", [edit]))
    said = student(home, "check.py", "--case", "ladders/first").stdout
    assert "tiny5.dat, at ladder.py line 29." in said


@pytest.mark.parametrize(
    ("name", "edit", "cost"),
    [
        ("melt", ("array_queue.py", "(FIRST_CAPACITY)", "(8)"), "score 0 of 50"),
        ("melt", ("driver.py", "path[::-1]", "path"), "score 0 of 50"),
        ("ladder", ("ladder.py", "differences > 1", "differences > 1.5"), "at least 0.5 of 24"),
        ("ladder", ("ladder.py", "if start == goal", "if start == 'x'"), "lose "),
        ("ladder", ("stack_ladder.py", ".pop()", ".popleft()"), "2 points of extra credit"),
    ],
)
def test_nothing_is_called_done_when_anything_failed(tmp_path, small, name, edit, cost):
    home = unzipped(tmp_path, name, reference(name, [edit]), kit=small)
    done = student(home, "check.py")
    last = done.stdout.splitlines()[-1]
    assert done.returncode == 1 and "(done)" not in done.stdout
    assert cost in last and "pass" not in last
    said = student(home, "submit.py").stdout
    assert said.index("will lose points") < said.index(last) < said.index("Wrote ")


def test_a_milestone_is_done_while_later_ones_are_stubs(tmp_path, small):
    work = {name: reference("melt").files[name] for name in ("location.py", "maze.py")}
    said = student(write_files(unzipped(tmp_path, "melt", kit=small), work), "check.py").stdout
    assert said.count("(done)") == 1 and "score 0 of 50" in said.splitlines()[-1]


def test_unwritten_extra_credit_costs_nothing_but_a_blank_writeup_does(tmp_path, small):
    home = unzipped(tmp_path, "ladder", kit=small)
    write_files(home, {"ladder.py": reference("ladder").files["ladder.py"]})
    done = student(home, "check.py")
    assert done.returncode == 0 and done.stdout.endswith(
        "lose 4 points for the missing write-up.\n"
    )
    write_files(home, {"README.pdf": b"%PDF" + bytes(2**21)})
    assert student(home, "check.py").stdout.endswith("the style check pass.\n")
    assert "WARNING" not in student(home, "submit.py").stdout
    assert "README.pdf" in zipfile.ZipFile(home / "ladder-submission.zip").namelist()
