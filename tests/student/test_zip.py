"""The student's zip, used as a student would: unzipped, with nothing installed."""

import doctest
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from ladderkit.assignment.settings import Late
from ladderkit.errors import KitError
from ladderkit.export.handout import current_handout
from ladderkit.export.student_zip import as_one_file, files_in, release_files
from ladderkit.submission.select import read_submission
from support import (
    KIT,
    ROOT,
    cases_of,
    copy_kit,
    light_kit,
    opened_up,
    other_pythons,
    reference,
    student,
    unzipped,
    write_files,
)

BOTH = pytest.mark.parametrize("name", KIT.names())
# What Windows lacks. Each script runs after this, and so does each process that it starts.
LIKE_WINDOWS = """
import os, sys
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "grp"]))
for missing in ("fork", "symlink", "killpg", "setsid", "geteuid"):
    vars(os).pop(missing, None)
"""


def students_environment(home):
    """This Python comes first on PATH, and its pytest has no plug-ins but the student's one."""
    return os.environ | {
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "TMPDIR": str(home.parent),
        "PYTEST_PLUGINS": "pytest_timeout",
        "PYTEST_DEBUG_TEMPROOT": str(home.parent),  # or it would tidy up after our earlier runs
    }


def students_tests(home, *files):
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", *files]
    env = students_environment(home)
    return subprocess.run(command, cwd=home, env=env, capture_output=True, text=True)


@BOTH
@pytest.mark.parametrize("sample", [True, False])
def test_it_holds_no_solution_hidden_case_fault_or_readable_search(name, sample):
    assignment = KIT.assignment(name)
    files = opened_up(release_files(assignment, sample))
    everything = b"\n".join(files.values())
    assert not [
        path
        for path in files
        if re.search(r"hidden|\bfault|solution|rules/draw|recipe|RUBRIC", path)
    ]
    public = [(case.input, case.files) for case in cases_of(name) if not case.hidden]
    for case in cases_of(name):
        # A few scripts for the classes have nothing to draw, and so equal their public twins.
        if case.hidden and (case.input, case.files) not in public and len(case.input) > 30:
            assert case.input not in files.values(), case.name
    secret = [assignment.solution / file for file in assignment.settings.student_files]
    secret += [
        ROOT / f"grader/ladderkit/words/{part}.py" for part in ("graph", "shortest", "trace")
    ]
    stubs = b"".join(files[file] for file in assignment.settings.student_files)
    for path in secret:
        lines = [line.strip() for line in path.read_bytes().splitlines()]
        telling = [x for x in lines if len(x) > 40 and x not in stubs and b"import " not in x]
        assert not [line for line in telling if line in everything], path
    code = b"".join(text for path, text in files.items() if path.endswith(".py"))
    assert b"popleft" not in code and b"frontier" not in code
    assert (f"_{name}.grader/solver.pack" in files) == ("sample.py" in files) == sample
    assert (b"sample.py" in files["HANDOUT.md"]) == sample


def test_work_left_in_the_starter_is_not_released(tmp_path):
    melt = copy_kit(tmp_path).assignment("melt")
    (melt.starter / "maze.py").write_bytes((melt.solution / "maze.py").read_bytes())
    with pytest.raises(KitError, match="may be an answer"):
        release_files(melt)


@BOTH
@pytest.mark.parametrize("python", other_pythons() or [sys.executable])
def test_finished_work_checks_and_submits(tmp_path, name, python):
    work = reference(name, extra={"random.py": "raise SystemExit('not the standard one')"})
    home = unzipped(tmp_path, name, work, kit=light_kit())
    checked = student(home, "check.py", python=python)
    assert checked.returncode == 0 and "hidden cases remain" in checked.stdout, checked.stdout
    submitted = student(home, "submit.py", python=python)
    handed_in = read_submission(home / f"{name}-submission.zip", KIT.assignment(name).settings)
    assert handed_in.files == work.files and work.checksum in submitted.stdout


def test_the_stubs_are_told_where_to_begin_without_the_solver(tmp_path):
    done = student(unzipped(tmp_path, "ladder", sample=False), "check.py")
    assert done.returncode == 1 and "Next step: write one_letter_apart" in done.stdout


def test_a_wrong_search_leaves_a_counterexample_that_runs_without_unix(tmp_path):
    edit = ("driver.py", "        return links\n", "        print('é', file=sys.stderr)\n")
    home = unzipped(tmp_path, "melt", reference("melt", [edit]), kit=light_kit())
    files = files_in((home / "_melt.grader").read_bytes())
    # These are the public cases that would show it.
    files = {name: content for name, content in files.items() if "/sample-same-" not in name}
    script = "ladderkit/running/unconfined.py"
    files[script] = LIKE_WINDOWS.encode() + files[script]
    (home / "_melt.grader").write_bytes(as_one_file(files))
    (home / "check.py").write_text(LIKE_WINDOWS + (home / "check.py").read_text())
    done = student(home, "check.py")
    assert done.returncode == 1 and "freshly drawn puzzle does not" in done.stdout
    assert "(done)" not in done.stdout and "lose all 50 points" in done.stdout.splitlines()[-1]
    puzzle = (home / "counterexample.in").read_text()
    assert student(home, "driver.py", stdin=puzzle).stdout == "No solution found\n"
    assert student(home, "sample.py", stdin=puzzle).stdout.split()[2:] == [puzzle.split()[-1]]


def test_submit_names_each_problem_and_writes_nothing_unless_told(tmp_path):
    home = write_files(unzipped(tmp_path, "ladder"), {"ladder.py": "x = 1\ndef broken(:"})
    done = student(home, "submit.py")
    assert done.returncode == 1 and not list(home.glob("*.zip"))
    assert "ladder.py line 2" in done.stdout and "Name, Date, Hours" in done.stdout
    assert student(home, "submit.py", "--anyway").returncode == 0 and list(home.glob("*.zip"))
    write_files(home, {"ladder.py": "x = 2", "broken.zip": "not a zip"})
    again = student(home, "submit.py", "--anyway")
    assert again.returncode == 0 and "differs" not in again.stdout


def test_submit_points_out_what_would_surprise_the_student(tmp_path):
    home = unzipped(
        tmp_path, "melt", reference("melt", [("driver.py", "", "import os\n")]), kit=light_kit()
    )
    (home / "maze.py").rename(home / "maze.py.txt")
    said = student(write_files(home, {"fixed_array.py": "", "mine.out": ""}), "submit.py").stdout
    assert all(text in said for text in ("for maze.py", "edited fixed_array.py", "style check"))
    assert "mine.out" not in said


def test_sample_names_bad_input(tmp_path):
    done = student(unzipped(tmp_path, "melt"), "sample.py", stdin="2\nab\nab\nab\n")
    assert done.returncode == 2 and "the count is 2" in done.stderr


@BOTH
def test_the_students_tests_pass_on_the_reference_and_all_fail_on_the_stubs(tmp_path, name):
    home = unzipped(tmp_path, name)
    stubs = students_tests(home)
    assert stubs.returncode == 1 and " passed" not in stubs.stdout
    write_files(home, reference(name).files)
    assert students_tests(home).returncode == 0


@pytest.mark.parametrize(
    ("name", "milestone", "old", "new"),
    [
        ("melt", 2, "        twin.assign(self)\n", ""),
        ("melt", 2, "other._unwrapped(len(other._array))", "other._array"),
        ("melt", 2, 'raise IndexError("remove from an empty queue")', "return"),
        ("melt", 1, "str(location) == self._goal", "True"),
        ("melt", 1, "and self._word == other._word", ""),
        ("ladder", 1, "enumerate(first)", "enumerate(first[:-1])"),
        ("ladder", 2, "frontier.popleft()", "frontier.pop()"),
    ],
)
def test_the_students_tests_fail_on_what_they_claim_to_test(tmp_path, name, milestone, old, new):
    (file,) = [file for file, code in reference(name).files.items() if old.encode() in code]
    home = unzipped(tmp_path, name, reference(name, [(file, old, new)]))
    said = students_tests(home, f"tests/test_milestone{milestone}.py").stdout
    assert re.search(r"\d failed, \d passed", said), said


@BOTH
def test_every_example_in_the_handout_runs_as_shown(tmp_path, name):
    home = unzipped(tmp_path, name, reference(name), kit=light_kit())
    handout = (home / "HANDOUT.md").read_text()
    (home / "examples.txt").write_text(handout.replace("```\n", "\n"))
    ran = student(home, "-m", "doctest", "-v", "examples.txt")
    assert ran.returncode == 0 and ran.stdout.count("Trying:") == handout.count("\n>>> "), (
        ran.stdout
    )
    sessions = "".join(re.findall(r"```console\n(.*?)```", handout, re.DOTALL))
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
    env = students_environment(home)
    assert len(examples) >= 8
    for command, shown in examples:
        done = subprocess.run(
            command, shell=True, cwd=home, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, command
        assert doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS), command


@BOTH
def test_the_handouts_figures_are_those_of_assignment_toml(name):
    assignment = KIT.assignment(name)
    assert current_handout(assignment) == (assignment.starter / "HANDOUT.md").read_text()
    assignment.settings = replace(assignment.settings, late=Late(12.5))
    assert "loses 12.5%" in release_files(assignment)["HANDOUT.md"].decode()
