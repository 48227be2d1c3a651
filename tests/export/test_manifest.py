"""The manifest agrees with what the code really imports."""

import shutil
import subprocess
import sys

import grimp
import pytest

from ladderkit.export import manifest
from support import ISOLATION_FLAGS, ROOT

GRAPH = grimp.build_graph("ladderkit", cache_dir=None)


def modules_in(parts):
    names = (name for name in manifest.package_files(parts) if name.endswith(".py"))
    return {name[:-3].replace("/", ".").removesuffix(".__init__") for name in names}


@pytest.mark.parametrize(
    ("parts", "starts"),
    [
        (manifest.STUDENT, ["student", "rules"]),
        (manifest.NOTEBOOKS, ["draw.players", "draw.experiments", "draw.called", "rules"]),
        (manifest.GRADESCOPE, ["gradescope", "rules"]),
        (manifest.DECIDES_RUNS, ["judge", "sandbox", "rules"]),
        (f"{manifest.DECIDES_RUNS} {manifest.DECIDES_SCORES} student gradescope", ["course"]),
    ],
)
def test_each_list_holds_all_that_its_commands_import(parts, starts):
    for start in starts:
        is_package = start not in ("rules", "draw.called")
        needed = GRAPH.find_upstream_modules(f"ladderkit.{start}", as_package=is_package)
        assert len(needed) > 3 and needed <= modules_in(parts)


def test_every_module_of_words_is_either_known_to_be_safe_or_is_packed():
    readable = manifest.package_files("words").keys() - manifest.SOLVER
    assert readable == {f"ladderkit/words/{name}.py" for name in ("__init__", "lists", "puzzle")}


@pytest.mark.parametrize(
    ("module", "runs"), [("diagnosis/crashes", 2), ("text", 2), ("course/reports/gradebooks", 1)]
)
def test_a_change_in_the_package_runs_again_only_if_it_could_change_a_verdict(course, module, runs):
    def grade():
        arguments = ["grade", "melt", course.handed_in, "--out", course.out, *ISOLATION_FLAGS]
        command = [sys.executable, "-m", "ladderkit", *arguments, "--kit", course.kit.root]
        return subprocess.run(command, cwd=course.folder, capture_output=True, text=True).stdout

    course.hand_in(ann=course.right())
    package = shutil.copytree(ROOT / "grader/ladderkit", course.folder / "ladderkit")
    grade()
    with (package / f"{module}.py").open("a") as source:
        source.write("# changed\n")
    assert "1 graded or rescored now" in grade() and len(course.runs()) == runs


def test_students_get_no_sandbox():
    assert not [name for name in modules_in(manifest.STUDENT) if "sandbox" in name]


def test_rewording_a_hint_changes_the_feedback_and_no_score(course):
    course.edit_settings("title", "title")  # for a kit of this test's own
    checks = course.kit.assignment("melt").folder / "rules/checks.py"
    own = """
MINE = Cause("mine", "an old summary", "An old hint.")
CHECKS = dict.fromkeys(CHECKS, lambda output: MINE.found("No."))
"""
    checks.write_text(checks.read_text() + own)
    course.hand_in(ann=course.wrong())
    course.command()
    scores = course.column()
    assert "An old hint." in course.page("ann")
    checks.write_text(checks.read_text().replace("n old", " new"))
    course.command()
    assert "A new hint." in course.page("ann") and "a new summary" in course.page("ann")
    assert course.column() == scores
