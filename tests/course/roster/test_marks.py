"""The sheets in marks/."""

import pytest

from ladderkit.course.intake.students import Student
from ladderkit.course.roster.marks import read_marks, sheet_columns
from ladderkit.course.roster.people import People
from ladderkit.course.roster.spreadsheet import csv_text
from ladderkit.errors import KitError
from support import KIT, write_files

SETTINGS = KIT.assignment("ladder").settings
HEADER = csv_text([sheet_columns(SETTINGS, SETTINGS.writeup)])


def totals(folder, *rows, header=HEADER):
    write_files(folder, {f"{n}.csv": header + row for n, row in enumerate(rows)})
    found = read_marks(folder, SETTINGS, People([Student("ann", "ann")]), {})
    return {student: marking.total for student, marking in found.items()}


def test_a_markers_later_edit_stands_and_an_unfinished_one_is_no_mark(tmp_path):
    assert totals(tmp_path, "ann,A,1,1,1,0.5,,,,t2", "ann,A,0,0,0,0,,,,t1") == {"ann": 3.5}
    assert totals(tmp_path, "ann,A,1,1,1,,,,,t3") == {"ann": None}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["ann,A,1,1,1,1,,,,t2", "ann,B,1,1,1,0,,,,t1"], r"0.csv row 2 and .*1.csv row 2 mark"),
        (["ann,A,1,1,1,1,,,,", "ann,A,1,1,1,0,,,,"], "differently"),
        (["ann,A,1,1,1,2,,,,"], "row 2: a mark is from 0 to 1"),
        (["ann,A,1,1,1,0,5,,,,"], "more cells"),
        (["anne,A,1,1,1,1,,,,"], "unknown student"),
    ],
)
def test_a_doubtful_sheet_is_an_error(tmp_path, rows, message):
    with pytest.raises(KitError, match=message):
        totals(tmp_path, *rows)


def test_a_sheet_for_another_rubric_is_an_error(tmp_path):
    with pytest.raises(KitError, match="it lacks 'Gives name"):
        totals(tmp_path, "", header=HEADER.replace("Gives", "Gave"))


def test_a_dealt_write_up_stays_with_its_marker_and_the_roster_has_the_last_word(course):
    course.hand_in(**{s: course.right("ladder") | {"README.md": s} for s in ("bob", "cy", "di")})
    course.roster("student,marker,writeup\ndi,C,2\n")
    course.grade("ladder", markers=["A", "B"])
    course.hand_in(ann=course.right("ladder"))
    write_files(course.out, {"marks/C.csv": HEADER + f"di,C,1,1,1,1,,,v{'0' * 16},"})
    outcome = course.grade("ladder", markers=["A", "B"])
    assert outcome.markers == {"ann": "A", "bob": "A", "cy": "B", "di": "C"}
    assert course.column()["di"] == "11"
    assert "not the marker&#39;s 4" in (course.out / "report.html").read_text()
    course.roster("student\n")
    course.grade("ladder")
    assert "has changed since it was marked" in course.column("flags")["di"]
