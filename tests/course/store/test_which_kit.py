"""The right kit grades: never a student's, and never another course's by accident."""

import shutil

import pytest

from support import ISOLATION_FLAGS, ROOT, ladderkit, write_files


def plant_kit(course, folder, parts=("grader", "starter", "solution", "data")):
    """A kit whose rules leave a mark if they are ever run."""
    for part in parts:
        shutil.copytree(course.kit.root / part, folder / part)
    with (folder / "grader/assignments/melt/rules/checks.py").open("a") as rules:
        rules.write(f"open({str(course.folder / 'ran')!r}, 'w')\n")


@pytest.mark.parametrize(
    ("kit", "cwd", "args", "status"),
    [
        ("ann", "ann", "check melt . --case input.1", 0),
        ("ann", "ann/grader", "check melt .. --case input.1", 0),
        ("ann", "ann", "check melt ../bob", 2),
        ("ann", "ann", "check melt solution/melt", 2),
        ("ann", "ann", "release melt --out x.zip", 2),
        ("ann", ".", "check melt ann --kit ann", 2),
        (".", ".", "check melt bob", 2),
        (".", "bob", "check melt .", 2),
    ],
)
def test_a_kit_among_students_files_is_never_used(course, kit, cwd, args, status):
    course.hand_in(ann=course.right(), bob=course.right())
    plant_kit(course, course.handed_in / kit)
    flags = ISOLATION_FLAGS if args.startswith("check") else []
    done = ladderkit(*args.split(), *flags, cwd=course.handed_in / cwd)
    assert done.returncode == status and not (course.folder / "ran").exists()
    assert (
        f"Kit: {ROOT} (the package's own)" in done.stdout if status == 0 else "kit" in done.stderr
    )


def test_a_student_named_grader_does_not_make_the_class_a_kit(course):
    course.hand_in(ann=course.right())
    plant_kit(course, course.handed_in, ["grader", "starter"])
    assert ladderkit("check", "melt", "ann", cwd=course.handed_in).returncode == 2


def test_a_courses_own_kit_may_hold_a_class_and_a_stray_submission(course):
    plant_kit(course, home := course.folder / "course")
    for folder in ("ann", "class/bob", "class/cy", "../dee"):
        write_files(home / folder, course.right())
    done = ladderkit("check", "melt", ".", *ISOLATION_FLAGS, cwd=home / "class/bob")
    assert done.stdout.startswith(f"Kit: {home}\n") and "Score: 22 / 22" in done.stdout


def test_an_output_folder_follows_its_kit_and_refuses_another(course):
    def grade_in(cwd, *flags):
        places = [course.handed_in, "--out", course.out]
        return ladderkit("grade", "melt", *places, *ISOLATION_FLAGS, *flags, cwd=cwd)

    course.hand_in(ann=course.right())
    other = shutil.copytree(course.kit.root, course.folder / "other")
    for case in other.glob("grader/assignments/melt/cases/hidden/*/*.in"):
        case.write_text(case.read_text() + "\n")
    course.edit_settings("points = 16", "points = 17")
    assert f"Kit: {course.kit.root}\n" in grade_in(course.kit.root).stdout
    for elsewhere in (course.folder, other):
        done = grade_in(elsewhere)
        assert done.returncode == 2 and "another kit" in done.stderr and "--kit" in done.stderr
        assert course.column() == {"ann": "23"}
    course.edit_settings("points = 17", "points = 18")
    assert grade_in(course.kit.root).returncode == 0 and course.column() == {"ann": "24"}
    course.edit_settings("points = 18", "points = 19")
    moved = course.kit.root.rename(course.folder / "moved")
    assert grade_in(moved).returncode == 0 and course.column() == {"ann": "25"}
    assert grade_in(moved, "--kit", other).returncode == 0 and course.column() == {"ann": "22"}
