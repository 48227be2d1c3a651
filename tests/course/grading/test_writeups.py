"""A write-up is never lost, whatever it is called and however it is saved."""

import pytest

from support import KIT

BLANK = (KIT.root / "starter/ladder/README.md").read_bytes()
WRITTEN = "Name: Zoë\nDate: today\nHours: 3\nCollaborators: none\n"
WRITTEN += "## Why my ladder is shortest\nIt’s the “oldest” node that leaves the queue each time.\n"


@pytest.mark.parametrize("form", [{}, {"README.md": BLANK}], ids=["alone", "beside the form"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("writeup.md", WRITTEN),
        ("docs/answers.txt", WRITTEN),
        ("README.pdf", b"%PDF-1.4 with no zero byte"),
        ("README.docx", b"PK\3\4"),
        ("ladder.pdf", b"%PDF" + bytes(2**21)),
    ],
    ids=lambda value: value[:16],
)
def test_a_writeup_elsewhere_is_pending_and_named(course, form, name, content):
    course.hand_in(ann={"ladder.py": course.right("ladder")["ladder.py"], name: content, **form})
    course.grade("ladder")
    assert course.column("status") == {"ann": "pending"} and course.sheet("canvas.csv") == []
    report = (course.out / "report.html").read_text()
    assert name in report.partition('id="writeups"')[2] and name in course.column("flags")["ann"]
    for claim in ("Nothing was found", "blank form", "not written<", "not used: " + name):
        assert claim not in report + course.page("ann")


def test_the_kits_own_documents_and_a_word_list_are_no_writeup(course):
    others = {"README.md": BLANK, "HANDOUT.md": "Do this.", "words.txt": "stone\n" * 99}
    course.hand_in(ann={"ladder.py": course.right("ladder")["ladder.py"]} | others)
    course.grade("ladder")
    assert course.column("status") == {"ann": "graded"}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_writeup_reads_as_it_was_typed(course, encoding):
    saved = WRITTEN.replace("\n", "\r\n").encode(encoding)
    course.hand_in(ann=course.right("ladder") | {"README.md": saved})
    course.grade("ladder")
    assert course.result("ann")["writeup"]["text"] == WRITTEN


@pytest.mark.parametrize("run_between", [True, False])
def test_a_writeup_that_changes_after_marking_is_held_until_it_is_marked_anew(course, run_between):
    def flags():
        course.grade("ladder", attempt="latest")
        return course.column("flags")["ann"]

    course.hand_in(ann=course.right("ladder"))
    flags()
    course.roster("student,writeup\nann,3\n")
    if run_between:
        course.hand_in(ann=course.right("ladder", mark="only the code changes"))
        assert flags() == ""
    course.hand_in(ann={"README.md": WRITTEN})
    asks = "has changed since it was marked" if run_between else "came with two versions"
    assert asks in flags() and asks in flags() and course.column("status") == {"ann": "held"}
    assert "+Name: Zoë" in (course.out / "report.html").read_text()
    course.roster("student,writeup\nann,2\n")
    assert flags() == ""
