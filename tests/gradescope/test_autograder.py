"""The autograder zip's own scripts, run in a replica of Gradescope's folders."""

import importlib.util
import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from ruff import find_ruff_bin

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.settings import Late
from ladderkit.gradescope.metadata import lateness
from newer_programs import ADDED, newer_melt
from support import ladderkit, needs_confinement, write_files

pytestmark = needs_confinement
DUE = "2026-03-14T23:00:00.000000-07:00"
ON_TIME, LATE = "2026-03-14T22:59:59.365935-07:00", "2026-03-15T06:10:00.000000Z"

# Stands in for the network: `pip install` copies the packages named in WANTED.
PYTHON3 = """#!/bin/sh
case "$*" in
  "-m pip --version") ;;
  "-m pip install"*) [ -d packages ] && exit
    mkdir -p packages/bin && cp -r $WANTED packages && ln -s "$RUFF" packages/bin ;;
  *) exec {python} "$@" ;;
esac
"""


def find_python():
    """Python 3.10, as on Gradescope, if there is one. Best is one that anybody can run."""
    named = os.environ.get("LADDERKIT_PYTHONS", "").split(os.pathsep)
    found = []
    for python in filter(None, map(shutil.which, [*filter(None, named), "python3.10"])):
        ask = "import sys; sys.version_info[:2] == (3, 10) and print(sys.executable)"
        found += subprocess.run([python, "-c", ask], capture_output=True, text=True).stdout.split()
    return next(filter(is_public, found), (found or [sys.executable])[0])


def is_public(python):
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in Path(python).resolve().parents)


class Replica:
    def __init__(self, root, course, python):
        self.root, self.course, self.python = root, course, python
        write_files(
            root, {"bin/python3": PYTHON3.format(python=python), "bin/apt-get": "#!/bin/sh"}
        )
        for tool in (root / "bin").iterdir():
            tool.chmod(0o755)

    def build(self, *flags, name="melt", packages=("landlock", "pyseccomp"), setup="source"):
        packed = self.course.folder / "autograder.zip"
        done = ladderkit("gradescope", name, "--out", packed, "--kit", self.course.kit.root, *flags)
        assert done.returncode == 0
        with zipfile.ZipFile(packed) as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, self.root / "source"), entry.external_attr >> 16)
        for script in ("run_autograder", "setup.sh"):
            shutil.copy(self.root / "source" / script, self.root)
        origins = [
            Path(importlib.util.find_spec(package).origin) for package in (*packages, "ruff")
        ]
        wanted = " ".join(str(p.parent if p.stem == "__init__" else p) for p in origins)
        return self._run(f"{setup}/setup.sh", WANTED=wanted, RUFF=find_ruff_bin())

    def submit(self, files, when=ON_TIME):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        write_files(self.root / "submission", files)
        facts = {"created_at": when, "assignment": {"due_date": DUE}, "users": [{"id": 1}]}
        write_files(self.root, {"submission_metadata.json": json.dumps(facts)})
        self.log = self._run("run_autograder")
        results = json.loads((self.root / "results/results.json").read_text())
        assert type(results["score"]) in (int, float)
        assert {part["output_format"] for part in (results, *results["tests"])} == {"text"}
        assert results["stdout_visibility"] == "hidden"
        return results

    def _run(self, script, **variables):
        env = os.environ | {"PATH": f"{self.root / 'bin'}:{os.environ['PATH']}"} | variables
        done = subprocess.run([self.root / script], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr


@pytest.fixture(scope="module")
def python():
    return find_python()


@pytest.fixture
def replica(course, python):
    # Open to everyone, unlike pytest's folders, so that only the zip's own care protects it.
    with tempfile.TemporaryDirectory() as root:
        os.chmod(root, 0o755)
        yield Replica(Path(root), course, python)


def test_scores_are_those_of_class_grading_late_rule_included(course, replica):
    work = {
        "a": (course.right(), ON_TIME),
        "b": (course.right(), LATE),
        "c": (course.wrong(), LATE),
    }
    course.hand_in(**{student: files for student, (files, _) in work.items()})
    course.roster("student,submitted\n" + "".join(f"{s},{t}\n" for s, (_, t) in work.items()))
    course.command("--due", DUE)
    assert "landlock+seccomp" in replica.build(setup=".")
    scores = {student: f"{replica.submit(*pair)['score']:g}" for student, pair in work.items()}
    assert scores == course.column() == {"a": "22", "b": "16.5", "c": "0"}


def test_credit_by_group_extra_credit_and_the_grace_carry_over(course, replica):
    course.edit_settings("percent = 0", "percent = 50", name="ladder")
    replica.build("--grace", "15m", name="ladder")
    results = replica.submit(course.right("ladder"), LATE)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 9
    assert "4 pending" in results["output"]


def test_students_see_each_hidden_group_but_nothing_of_its_cases(course, replica):
    replica.build()
    echo = b'"""Echo."""\nimport sys\nprint("ECHO" + sys.stdin.read().replace("\\n", "_"))\n'
    results = replica.submit(course.right() | {"driver.py": echo})
    shown = [(test["status"], test["visibility"]) for test in results["tests"]]
    assert shown == [("passed", "visible"), ("failed", "visible")]
    for case in load_cases(course.kit.assignment("melt")):
        if case.hidden:
            assert case.name not in json.dumps(results)
            assert "ECHO" + case.input.decode().replace("\n", "_")[:20] not in json.dumps(results)
    assert not any("solution" in path.parts for path in replica.root.rglob("*"))


def test_with_hidden_results_off_nothing_shown_depends_on_a_hidden_case(course, replica):
    replica.build("--hidden-results", "after-published")
    passing = replica.submit(course.right())
    next(replica.root.glob("source/grader/**/hidden/queue/*.out")).write_text("other\n")
    failing = replica.submit(course.right())
    assert (passing["score"], failing["score"]) == (22, 0)
    assert passing["output"] == failing["output"]
    assert {test["visibility"] for test in failing["tests"]} == {"after_published"}


def test_whatever_goes_wrong_the_results_are_valid_and_say_so(course, replica):
    replica.build()
    outputs = [replica.submit({"work.zip": b"not a zip"})]
    golden = next(replica.root.glob("source/grader/**/hidden/puzzles/*.out"))
    golden.unlink()
    outputs.append(replica.submit(course.right()))
    assert golden.name in replica.log
    (replica.root / "bin/python3").write_text("#!/bin/sh\nexit 9\n")
    outputs.append(replica.submit(course.right()))
    for results, reason in zip(outputs, ["readable zip", "failed", "did not finish"], strict=True):
        assert results["output"].startswith("NOT GRADED")
        assert reason in results["output"]
        assert golden.stem not in results["output"]


@pytest.mark.parametrize("packages", [(), ("pyseccomp",)])
def test_without_landlock_a_program_cannot_read_goldens_or_write_results(course, replica, packages):
    if os.geteuid() != 0 or not is_public(replica.python):
        pytest.skip("needs root, and a Python in LADDERKIT_PYTHONS that `nobody` can run")
    replica.build(packages=packages)
    golden = next(replica.root.glob("source/grader/**/hidden/puzzles/*.out"))
    root = replica.root
    tries = [(golden, "r"), (root / "submission_metadata.json", "r")]
    tries += [(root / "results/results.json", "w"), (root / "results/new", "w")]
    program = f"""import os
def refused(path, mode):
    try:
        open(path, mode)
    except PermissionError:
        return True
print("user", os.getuid(), [refused(*pair) for pair in {[(str(p), m) for p, m in tries]}])
raise SystemExit
"""
    assert replica.submit(course.right())["score"] == 22
    results = replica.submit(course.right() | {"driver.py": program})
    assert "user 65534 [True, True, True, True]" in results["output"]
    assert "landlock" not in results["extra_data"]["confinement"]


@pytest.mark.parametrize(
    ("facts", "days"),
    [
        ({"assignment": {"due_date": DUE}}, 1),
        ({"assignment": {"due_date": DUE}, "users": [{"assignment": {"due_date": LATE}}, {}]}, 0),
        ({"assignment": {"due_date": None}}, None),
        ({"assignment": None, "users": None}, None),
    ],
)
def test_lateness_comes_from_the_metadata_and_honours_an_extension(tmp_path, facts, days):
    write_files(tmp_path, {"facts.json": json.dumps(facts | {"created_at": LATE})})
    assert lateness(tmp_path / "facts.json", timedelta()) == days


@pytest.mark.parametrize(("own", "days"), [(None, 2), ("2026-03-01", 15), ("2026-03-20", 0)])
def test_a_students_own_date_comes_before_the_kits_deadline(tmp_path, own, days):
    facts = {
        "created_at": "2026-03-16T10:00:00Z",
        "assignment": {"due_date": f"{own or '2026-03-01'}T12:00:00Z"},
        "users": [{"assignment": {"due_date": own and f"{own}T12:00:00Z"}}],
    }
    write_files(tmp_path, {"facts.json": json.dumps(facts)})
    due = Late(due="2026-03-14 23:59 -05:00").deadline
    assert lateness(tmp_path / "facts.json", timedelta(), due) == days


def test_right_work_in_newer_python_gets_full_marks_or_is_told_at_once_to_resubmit(replica):
    replica.build("--hidden-results", "after-due")
    minor = int(subprocess.check_output([replica.python, "-V"], text=True).split(".")[1])
    for name in ADDED:
        files, since = newer_melt(name)
        results = replica.submit(files)
        if since <= (3, minor):
            assert results["score"] == 22, name
        else:
            assert results["extra_data"] == {"graded": False} and results["visibility"] == "visible"
            assert f"new in 3.{since[1]}, and this grader has Python 3.{minor}" in results["output"]
            assert "submit again" in results["output"]
    broken = replica.submit(newer_melt("type-parameters")[0] | {"array_queue.py": "class Q[T]"})
    assert broken["extra_data"]["graded"] and broken["score"] == 0
    on_windows = replica.submit(newer_melt("latin-1-comment")[0] | {"maze.py": "import msvcrt"})
    assert on_windows["extra_data"] == {"graded": False} and "needs msvcrt" in on_windows["output"]


@pytest.mark.parametrize(("when", "minutes"), [("now", 20), ("after-due", 30)])
def test_the_timeout_to_choose_allows_for_half_a_cpu(tmp_path, when, minutes):
    done = ladderkit("gradescope", "ladder", "--out", tmp_path / "a.zip", "--hidden-results", when)
    assert f"Set the timeout to {minutes} minutes, with 0.5 CPU." in done.stdout


def refusing_seccomp(python):
    """A command that starts Python under a filter that lets no other filter be applied."""
    return (
        f"{sys.executable} -c 'import os, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW); "
        f'f.add_rule(s.ERRNO(22), "prctl", s.Arg(0, s.EQ, 22)); f.load(); '
        f"os.execv(sys.argv[1], sys.argv[1:])' {python}"
    )


def test_a_kernel_that_cannot_apply_seccomp_grades_all_or_fails_the_build(course, replica):
    script = PYTHON3.format(python=refusing_seccomp(replica.python))
    write_files(replica.root, {"bin/python3": script})
    if os.geteuid() == 0 and is_public(replica.python):  # so that programs can run as nobody
        assert "WARNING: without seccomp" in replica.build()
        assert replica.submit(course.right())["score"] == 22
    else:
        with pytest.raises(AssertionError, match=r"cannot grade.*cannot apply seccomp"):
            replica.build()


def test_the_build_fails_if_a_run_cannot_be_confined(replica):
    replica.build()
    lockdown = replica.root / "source/ladderkit/sandbox/linux/lockdown.py"
    lockdown.write_text(lockdown.read_text() + "def restrict_calls(_): raise OSError('no')\n")
    with pytest.raises(AssertionError, match="This machine cannot grade: could not confine a run"):
        replica._run("source/setup.sh")
