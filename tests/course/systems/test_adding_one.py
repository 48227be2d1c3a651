"""A course system is one module, and the examples of adding one and of adding a question work."""

import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from ladderkit.course.derive import questions
from ladderkit.course.systems import COURSE_SYSTEMS, base
from support import ISOLATION_FLAGS, ROOT
from tiny_course import named, work

PACKAGE = ROOT / "grader/ladderkit"
MAY_NAME_ANY = ("course/systems/", "course/store/migration.py")
MAY_NAME = {
    "Canvas": (
        *("course/canvas/", "course/push.py", "course/derive/canvas_questions.py"),  # its API
        *("course/store/canvas_class.py", "course/store/record.py", "cli/push.py", "cli/grade.py"),
        *("course/reports/slides.py", "course/reports/lecture.py"),  # these draw on a canvas
    ),
    "Gradescope": ("cli/gradescope.py", "cli/__init__.py"),  # the command that writes an autograder
}
# The way to Canvas's API, and the option --canvas-column, which serves every system.
ANYWHERE = re.compile(r"\.canvas\w*|withdraw_canvas|canvasapi|canvas_column")


@pytest.mark.parametrize("name", [system.name for system in COURSE_SYSTEMS])
def test_only_its_own_module_names_a_system(name):
    naming = []
    for path in [*PACKAGE.glob("course/**/*.*"), *PACKAGE.glob("cli/*.py")]:
        place = path.relative_to(PACKAGE).as_posix()
        if path.suffix == ".pyc" or place.startswith((*MAY_NAME_ANY, *MAY_NAME.get(name, ()))):
            continue
        if name.lower() in ANYWHERE.sub("", path.read_text("utf-8")).lower():
            naming.append(place)
    assert naming == []


def example_in(module):
    """The indented lines of a module's docstring."""
    return textwrap.dedent("".join(re.findall(r"^    .*\n", module.__doc__, re.M)))


def put_before(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new + old), "utf-8")


def test_the_examples_of_a_new_system_and_a_new_question_work_as_they_are_written(term):
    def grade(*arguments):
        flags = ["--out", term.out, "--kit", term.kit.root, "--jobs", "1", *ISOLATION_FLAGS]
        command = [sys.executable, "-m", "ladderkit", "grade", "tiny", *arguments, *flags]
        return subprocess.run(command, cwd=term.folder, capture_output=True, text=True)

    course = shutil.copytree(PACKAGE, term.folder / "ladderkit") / "course"
    (course / "systems/slate.py").write_text(example_in(base))
    put_before(course / "systems/__init__.py", "# In the order", "from .slate import Slate\n")
    put_before(course / "systems/__init__.py", "Canvas())", "Slate(), ")
    asking = textwrap.indent(example_in(questions), "    ")
    decision = course / "grading/decision.py"
    put_before(decision, "    circumstances = replace(candidate.circumstances", asking)
    put_before(decision, "def decide(", f"from {questions.__name__} import question\n")

    term.put("roster.csv", "student,adjust\nBo_42,6\n")
    (term.out / ".ladderkit").mkdir()
    done = grade(
        term.download(named("slate--41--Ann--", work("ab")), named("slate--42--Bo--", work("a")))
    )
    assert "To upload to Slate" in done.stdout, done.stderr
    assert term.sheet("slate.csv") == [{"Id": "41", "Tiny": "3"}]
    (row,) = term.sheet("questions.csv")
    assert (row["student"], row["choices"]) == ("Bo_42", "yes (7) | no (1)")
    assert grade("--answer", f"{row['question']}=no").returncode == 0
    assert term.sheet("slate.csv")[1] == {"Id": "42", "Tiny": "1"}
