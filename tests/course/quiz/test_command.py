"""`ladderkit quiz` and lecture.html, on one made-up class."""

import re
from html import unescape

import pytest

from browser import open_page
from ladderkit.assignment.cases import load_cases
from made_up_course import Course
from support import ISOLATION_FLAGS, ladderkit, reference

OWN_NAME = "frontier_of_zelda"
STACK = ("ladder.py", "frontier.popleft()", f"({OWN_NAME} := frontier).pop()")
ROSTER = "student,name,team\nada,Ada <b>Lovelace,pair\nbob,Bob Quux,pair\nnobody,No Body,\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory, tiny_kit):
    course = Course(tmp_path_factory.mktemp("quiz"), tiny_kit)
    crash = ("ladder.py", "differences == 1", f"differences == {OWN_NAME}")
    course.hand_in(
        ada=Course.right("ladder"),
        zelda=reference("ladder", [STACK]).files,
        yorick=reference("ladder", [crash]).files,
    )
    course.roster(ROSTER + "zelda,Zelda Quux,\nyorick,Yorick Quux,\n")
    assert course.command(name="ladder").returncode == 0
    return course


def quiz(course, out=None):
    return ladderkit(
        "quiz", "ladder", out or course.out, "--kit", course.kit.root, *ISOLATION_FLAGS
    )


def test_each_student_gets_one_page_and_the_key_says_whose_is_plain(graded):
    before = (graded.out / "grades.csv").read_bytes()
    assert "5 sheets: 2 about the student's own program" in quiz(graded).stdout
    sheets, key = ((graded.out / "quiz" / name).read_text() for name in ("sheets.html", "key.html"))
    assert "they handed in nothing" in key and "<b>Lovelace" not in sheets + key
    assert len(set(re.findall(r'<table class="neighbors">.*?</table>', sheets, re.S))) == 5
    assert OWN_NAME not in sheets and (graded.out / "grades.csv").read_bytes() == before
    with open_page(graded.out / "quiz/sheets.html") as page:
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 5
    quiz(graded)
    assert (graded.out / "quiz/sheets.html").read_text() == sheets


def test_a_folder_that_was_never_graded_is_an_error(graded, tmp_path):
    done = quiz(graded, tmp_path)
    assert done.returncode == 2 and "run `ladderkit grade` first" in done.stderr


def test_the_lecture_has_counts_and_examples_but_nothing_private(graded):
    text = unescape((graded.out / "lecture.html").read_text())
    assert [word for word in ("zelda", "yorick", "quux", "pop()") if word in text.lower()] == []
    hidden = [case for case in load_cases(graded.kit.assignment("ladder")) if case.hidden]
    assert hidden and [case.name for case in hidden if case.name in text] == []
    with open_page(graded.out / "lecture.html", viewport={"width": 1280, "height": 720}) as page:
        assert "valid, but not shortest" in page.inner_text("body")
        assert page.locator("#cause-1-1 img, #cause-2-1 img").count() >= 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
