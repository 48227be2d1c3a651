"""A correction after release keeps the student's work, and says which release it is."""

import re
import zipfile

from ladderkit.assignment.kit import Kit
from support import ladderkit, reference, student, write_files

CASES = "grader/assignments/ladder/cases/public/ladders"


def release(kit, home, *flags):
    done = ladderkit("release", "ladder", "--out", kit / "a.zip", "--kit", kit, *flags)
    with zipfile.ZipFile(kit / "a.zip") as archive:
        archive.extractall(home)
        return re.search(r"release (\w+-\w+)", done.stdout)[1], archive.namelist()


def notes(kit, home):
    student(home, "submit.py", "--anyway")
    (handed_in,) = home.glob("*.zip")
    return ladderkit("check", "ladder", handed_in, "--kit", kit).stdout


def test_an_update_keeps_the_work_and_the_feedback_names_an_older_release(course):
    course.edit_settings("title", "title", "ladder")  # for a kit of this test's own
    kit, home = course.kit.root, course.folder / "home"
    write_files(kit, {f"{CASES}/withdrawn.in": "stone\nmoney\n"})
    assert ladderkit("cases", "ladder", "--kit", kit).returncode == 0
    first, names = release(kit, home)
    assert "HANDOUT.html" in names
    work = {**reference("ladder").files, "README.md": b"Name: Made Up\n"}
    assert f"release {first}" in student(write_files(home, work), "check.py").stdout
    assert "older release" not in notes(kit, home)

    for path in kit.glob(f"{CASES}/withdrawn.*"):
        path.unlink()
    assert f"checked with an older release, {first}" in " ".join(notes(kit, home).split())

    second, names = release(kit, home, "--update")
    assert second != first and set(names).isdisjoint(
        Kit(kit).assignment("ladder").settings.student_files
    )
    assert {name: (home / name).read_bytes() for name in work} == work
    assert f"release {second}" in student(home, "check.py").stdout
    withdrawn = student(home, "check.py", "--case", "ladders/withdrawn")
    assert "does not name one case" in withdrawn.stderr
    assert "older release" not in notes(kit, home)
