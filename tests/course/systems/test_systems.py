"""What is particular to each course system."""

import pytest

from ladderkit.course.systems.reading import read_class
from tiny_course import DUE, moodle, named, work, worksheet

CANVAS = (
    "Student,ID,SIS Login ID,Tiny quiz (7),{} (88123)\nPoints Possible,,,5.00,{}\n"
    '"Up, Ann",1,a,,\n"Up, Bob",2,b,,\n'
)


def with_a_column(term, title, points, **options):
    gradebook = term.file("gradebook.csv", CANVAS.format(title, points))
    return term.grade(term.download(named("upann_1_9_", work("a"))), roster=gradebook, **options)


@pytest.mark.parametrize(
    ("title", "option"), [("Tiny", ""), ("HW3: tiny", ""), ("Project 3", "Project 3")]
)
def test_canvas_gets_its_own_column_and_keeps_it_once_that_has_grades(term, title, option):
    with_a_column(term, title, "7.00", canvas_column=option)
    term.file("gradebook.csv", CANVAS.format(title, 7).replace("a,,", "a,,1"))
    assert term.grade()["upann_1"] == 1
    assert list(term.sheet("canvas.csv")[0].items())[-1] == (f"{title} (88123)", "1")


@pytest.mark.parametrize(
    ("title", "points", "option"),
    [
        ("Tiny", "100", ""),
        ("Project 3", "7", ""),
        ("Project 3", "7", "Projet 3"),
        ("Tiny 2", "7", ""),
    ],
)
def test_any_other_column_is_a_question_and_gets_no_import_file(term, title, points, option):
    assert with_a_column(term, title, points, canvas_column=option)["upann_1"] == "held"
    assert not (term.out / "canvas.csv").exists()
    term.answer("upann_1", f"{title} (88123) of {points}")
    assert list(term.sheet("canvas.csv")[0].items())[-1] == (f"{title} (88123)", "1")


def test_a_column_that_only_ends_with_the_title_and_has_grades_is_a_question(term):
    gradebook = term.file("g.csv", CANVAS.format("Quiz on tiny", 7).replace("b,,", "b,,4"))
    assert (
        term.grade(term.download(named("upann_1_9_", work("a"))), roster=gradebook)["upann_1"]
        == "held"
    )


def test_a_gradebook_with_odd_spaces_and_a_total_gives_the_same_class_and_points(term):
    text = CANVAS.format("Tiny", 9).replace("Points Possible", "Points\xa0Possible") + "Total,,,,\n"
    term.grade(term.download(named("upann_1_9_", work("a"))), roster=term.file("g.csv", text))
    assert len(term.standing()) == 2 and "tiny-88123-of-9" in term.choices("upann_1")


def test_one_odd_entry_does_not_stop_a_download_from_being_canvass(term):
    names = ["upann_41_9001_", "mockann_41_9001_", "upbob_42_9002_", "upcy_LATE_43_9003_"]
    for count in (3, 4):
        download = term.download(*(named(name, work("ab")) for name in names[:count]))
        students = read_class(download, term.kit.assignment("tiny").settings).students
        assert sorted(s.ids["Canvas"] for s in students) == ["41", "42", "43"][: count - 1]
    assert list(term.grade(download).values()) == [3, 3, 1.5]


@pytest.mark.parametrize("row", ["1,T,PRIVATE,,", "1,T,,yes,", "1,T,,,2026-03-20", "1,,PRIVATE,,"])
def test_what_canvas_returns_to_a_group_has_nothing_of_one_members(term, row):
    team = row.split(",")[1]
    term.put("roster.csv", f"student,team,comment,excused,due,adjust\n{row},1.25\n2,{team},,,,\n")
    gradebook = term.file("gradebook.csv", CANVAS.format("Tiny", 7))
    term.grade(term.download(named("pandas_LATE_1_9_", work("ab"))), roster=gradebook)
    term.grade(accept=["pandas_1"])
    (page,) = term.returned("canvas").values()
    assert "3 / 7" in page and "CODE_x" in page
    assert not any(own in page for own in ("PRIVATE", "Excused", "extension", "1.25", "Ann"))
    assert any("whole group" in text for text in term.outcome.warnings) == bool(team)


def test_moodle_reads_an_extension_and_each_students_own_due_date(term):
    usual, own = '"14 March 2026, 11:59 PM"', '"18 March 2026, 11:59 PM"'
    granted = (
        '"Submitted for grading - Extension granted until: Wednesday, 18 March 2026, 11:59 PM"'
    )
    rows = [(1, "Ann", 16, granted, usual), (2, "Bo", 16, "Submitted", own)]
    rows += [(3, "Cy", 16, "Submitted - 1 day late", usual), (4, "Di", 16, "", usual)]
    sheet = term.file("sheet.csv", worksheet(*rows, more=",Status,Due date"))
    download = term.download(*(moodle(f"{name}_{n}", work("abc")) for n, name, *_ in rows))
    term.put("roster.csv", "student,due\nDi,2026-03-17\n")
    assert list(term.grade(download, roster=sheet).values()) == [7, 7, 3.5, 7]
    assert list(term.grade(due="2026-03-16 12:00").values()) == [7, 7, "held", 7]
    assert term.choices("Cy_3") == {"ours": 7, "theirs": 3.5}


def test_a_moodle_groups_folder_goes_to_its_members_and_never_to_a_stranger(term):
    download = term.download(moodle("Team 1_3", work("ab")))
    assert term.grade(download) == {"Team 1_3": "held"} and not (term.out / "moodle.csv").exists()
    rows = [(1, "Ann", 16, "Team 1"), (2, "Bo", 16, "Team 1"), (3, "Cy", 0, "Default group")]
    standing = term.grade(roster=term.file("sheet.csv", worksheet(*rows, more=",Group")), due=DUE)
    assert standing == {"Ann": 1.5, "Bo": 1.5, "Cy": "missing"}
    assert [row["Identifier"][-1] for row in term.sheet("moodle.csv")] == ["1", "2"]
    assert [name.split("_")[1] for name in term.returned("moodle")] == ["1", "2"]


def test_a_number_with_two_names_in_moodle_is_held(term):
    sheet = term.file("sheet.csv", worksheet((3, "Cy Up", 0)))
    standing = term.grade(term.download(moodle("Pandas_3", work("a"))), roster=sheet)
    assert standing["Pandas_3"] == "held" and term.sheet("moodle.csv") == []


def test_a_hyphen_in_a_name_makes_no_team(term):
    names = ["Jean-Luc Example", "Jean-Paul Sample"]
    term.grade(term.download(*(moodle(f"{name}_{n}", work("a")) for n, name in enumerate(names))))
    assert [(g.who.name, g.who.team) for g in term.outcome.grades] == [(name, "") for name in names]


@pytest.mark.parametrize(
    "form",
    [
        "5-7 - Ana Up - {} March, 2026 1105 PM - ",
        "5-7 - Ana Up - March {}, 2026 2305/",
        "5-7 - 900123 - Ana Up- {} March, 2026 1105 PM - ",
        "5-7 - 900123_Ana_Up_Mar {}, 2026 1105 PM_",
    ],
)
def test_brightspaces_other_names_give_one_student_with_times(term, form):
    download = term.download(named(form.format(9), work("a")), named(form.format(15), work("ab")))
    assert term.grade(download, due=DUE) == {"Ana Up_5": 1.5}
    assert ("900123" in form) == (term.out / "brightspace.csv").exists()


def test_a_brightspace_time_in_another_language_holds_work_that_may_be_late(term):
    download = term.download(named("5-7 - Ana Up - 15 mars 2026 2305 - ", work("ab")))
    assert term.grade(download) == {"Ana Up_5": 3} and term.grade(due=DUE) == {"Ana Up_5": "held"}


def test_brightspaces_own_sheet_is_never_checked_for_spelling(term):
    export = term.file(
        "export.csv",
        "OrgDefinedId,Last Name,First Name,HW3 Tiny Points Grade <Numeric MaxPoints:7 Weight:1>,"
        "HW Subtotal Numerator,Adjusted Final Grade Numerator,Excusal,End-of-Line Indicator\n"
        "#9,Ana,Up,,,,,#\n",
    )
    term.grade(
        term.download(named("5-7 - Ana Up - Mar 1, 2026 905 AM - ", work("a"))), roster=export
    )
    assert term.sheet("brightspace.csv")[0]["HW3 Tiny Points Grade"] == "1"


def test_the_summary_names_the_files_to_upload(term):
    said = term.command(term.download(named("foxfay_1006_5_", work("abc")))).stdout
    assert f"{term.out / 'canvas.csv'} and {term.out / 'return/canvas.zip'}" in said
