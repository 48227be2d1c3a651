"""The output folder remembers its options, its students and the staff's fixes."""

import pytest

from ladderkit.errors import KitError
from support import ISOLATION_FLAGS, ladderkit, write_files


def again(course, *flags):
    places = ["--out", course.out, "--kit", course.kit.root, *ISOLATION_FLAGS]
    return ladderkit("grade", "melt", *places, *flags)


def test_an_option_is_remembered_replaced_and_forgotten(course):
    course.hand_in(ann=course.right())
    write_files(course.folder, {"times.csv": "student,submitted\nann,2026-03-15 10:00\n"})
    course.command("--due", "2026-03-14", "--roster", course.folder / "times.csv")
    assert "--due 2026-03-14" in course.command().stdout
    assert course.column() == {"ann": "16.5"}
    assert again(course, "--due", "soon").returncode == 2
    again(course, "--grace", "1d")
    assert course.column() == {"ann": "22"}
    again(course, "--grace", "1h")
    assert course.column() == {"ann": "16.5"}
    assert "--due" not in again(course, "--forget", "due").stdout.splitlines()[1]
    assert course.column() == {"ann": "22"}


def test_only_drop_removes_a_student_and_only_new_work_brings_them_back(course):
    course.hand_in(ann=course.right(), bob=course.wrong())
    course.roster("student,adjust\nbob,1\n")
    course.grade(drop=["bob"])
    course.grade()
    assert list(course.column()) == ["ann"] and not (course.out / "feedback/bob.html").exists()
    course.grade(forget=["drop"])
    assert course.column()["bob"] == "1"
    course.grade(drop=["bob"])
    course.hand_in(bob=course.right())
    course.grade()
    course.grade(accept=["bob"])
    assert course.column()["bob"] == "23"
    with pytest.raises(KitError, match="no such student"):
        course.grade(drop=["nobody"])


@pytest.mark.parametrize("form", ["ann/", "ann_7_{}0{}_", "Ann_7_assignsubmission_file/"])
def test_giving_the_first_download_again_does_not_undo_a_later_one(course, form):
    def download(number, work):
        files = {form.format(number, k) + n: data for k, (n, data) in enumerate(work.items())}
        return course.zip(course.folder / f"{number}.zip", files)

    first, second = download(1, course.wrong()), download(2, course.right())
    scores = []
    for course.handed_in in (first, second, first):
        outcome = course.grade()
        scores += course.column().values()
    assert scores == ["0", "22", "22"] and "earlier work" in outcome.warnings[0]


def test_a_fix_is_shown_and_is_held_once_the_students_file_changes(course):
    course.hand_in(ann=course.wrong())
    course.grade()
    original = course.result("ann")["checksum"]
    write_files(course.out, {"fixes/ann/Driver.py": course.right()["driver.py"]})
    course.grade()
    assert (course.column(), course.column("flags")) == ({"ann": "22"}, {"ann": ""})
    assert original in course.page("ann") and "-print(&#34;no" in course.page("ann")
    course.hand_in(ann=course.wrong("again"))
    for _ in range(2):
        course.grade()
        assert "fixes/ann may be for other work" in course.column("flags")["ann"]
    write_files(course.out, {"fixes/ann/Driver.py": course.right(mark="seen")["driver.py"]})
    course.grade()
    assert course.column("flags") == {"ann": ""}
    write_files(course.out, {"fixes/anne/driver.py": ""})
    with pytest.raises(KitError, match="anne: it must be a folder that is named for"):
        course.grade()


def test_a_change_gives_only_the_reasons_that_moved_it_and_is_shown_only_once(course):
    course.hand_in(ann=course.right())
    course.grade()
    course.edit_settings("percent = 25", "percent = 50")
    course.edit_settings("limit = 88", "limit = 99")
    course.hand_in(ann=course.right(mark="more"))
    course.edit_settings("points = 16", "points = 17")
    again(course, course.handed_in, "--timezone", "Asia/Kolkata", "--attempt", "latest")
    assert [row["why"] for row in course.sheet("changes.csv")] == ["the points changed"]
    assert "+05:30" in (course.out / "report.html").read_text()
    course.grade()
    assert "changed in this run" not in (course.out / "report.html").read_text()
