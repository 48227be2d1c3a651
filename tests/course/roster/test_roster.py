"""The roster, as spreadsheets save it."""

from datetime import UTC, datetime

import pytest

from ladderkit.course.derive.whose import ClassAsker, match_people
from ladderkit.course.roster.roster import Row, blank_roster, read_roster
from ladderkit.course.store.record import Account, Download
from ladderkit.errors import KitError
from ladderkit.times import Clock
from support import KIT

SETTINGS = KIT.assignment("ladder").settings
CLASS = (
    Account("00417", "00417", "folders", {"folders": "00417"}),
    Account("madeup_11", "madeup", "Canvas", {"Canvas": "11"}),
    Account("madeup_12", "madeup", "Canvas", {"Canvas": "12"}),
    Account("élève", "élève", "folders", {"folders": "élève"}),
)
PLAIN = 'student,due,writeup,adjust,comment\nélève,2026-03-14 23:59,3.5,-1,"a, b; c"\n'
SEMICOLONS = 'student;due;writeup;adjust;comment\nélève;14.03.2026 23:59;3,5;−1;"a, b; c"\n'


@pytest.fixture
def rows(tmp_path):
    def read(text):
        path = tmp_path / "roster.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        rosters = [read_roster(path, SETTINGS, Clock())]
        people = match_people([Download("", CLASS)], rosters, read.asker)
        return {person.id: person.row for person in people.all}

    read.asker = ClassAsker({})
    return read


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "Student marks, spring;;;;\n;;;;\n" + SEMICOLONS + ";;;;\n\n",
        "Student\n" + PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",\n"),
        PLAIN.encode("cp1252"),
        PLAIN.encode("utf-16"),
        SEMICOLONS.replace(";", "\t", 8).encode("utf-16"),
        PLAIN.replace("student,due,writeup", " STUDENT ,Extension,Write-up (4)"),
        PLAIN.replace("2026-03-14 23:59", "3/14/26 11:59 PM"),
    ],
)
def test_every_way_of_saving_reads_the_same(rows, saved):
    due = datetime(2026, 3, 14, 23, 59, tzinfo=UTC)
    assert rows(saved)["élève"] == Row(due=due, writeup=3.5, adjust=-1, comment="a, b; c")


@pytest.mark.parametrize(
    ("typed", "student"), [("ÉLÈVE", "élève"), ("417", "00417"), ("12", "madeup_12")]
)
def test_a_student_is_found_in_any_case_or_by_number(rows, typed, student):
    assert rows(f"student,adjust\n{typed},2\n")[student].adjust == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Marks\nstudent,due\nélève,03/04/2026 10:00",
            "row 3: `due`.*4 March 2026 or 3 April 2026",
        ),
        ("student,submitted\nélève,2026-03-14", "row 2.*no time of day"),
        ("student,submitted\nélève,46095.5", "row 2.*not a date"),
        ("student,score\nélève,-1", "row 2.*cannot be negative"),
        ("student,adjust\n11,1\nmadeup_11,2", "row 3.*also in row 2"),
        ("student,excused\n2.026E+11,yes", "row 2.*rounded an id"),
        ("student,adjust\nélève,nan", "row 2.*not a number"),
        ("student;adjust\nélève;1,250", "row 2.*not a number"),
        ("student,writeup,adjust\nélève,2,5,", "row 2.*more cells"),
        ("student,excused\nélève,maybe", "row 2.*neither yes nor no"),
        ("student,adjust\n,2", "row 2.*names no student"),
        ("student,adjust\n---,", "row 2.*names no student"),
        ('student,comment\nélève,"open\n417,x', "row 2.*quotes"),
        ("student,adjsut\nélève,2", "row 1.*did you mean `adjust`"),
        ("student,write-up mark\nélève,2", "row 1.*did you mean `writeup`"),
        ("student,due,extension\n", "row 1.*two columns"),
        ("student,format\nélève,2", "row 2.*format 1"),
        ("name,mark\nélève,2", "no header row"),
        (b"PK\x03\x04\x00\x00", "save it as CSV"),
    ],
)
def test_a_doubtful_roster_is_an_error_that_names_the_row(rows, text, message):
    with pytest.raises(KitError, match=message):
        rows(text)


@pytest.mark.parametrize(
    ("row", "likeliest"),
    [
        ("writeup\nélèvve,3", "élève"),
        ("due\n00471,2026-03-14", "00417"),
        ("adjust\nmadeup,1", "madeup_11"),
    ],
)
def test_a_row_that_names_nobody_for_certain_is_a_question(rows, row, likeliest):
    found = rows(f"student,{row}")
    (asked,) = rows.asker.open
    assert [choice.name for choice in asked.question.choices[:2]] == ["nobody", likeliest]
    assert found[likeliest] == Row()


def test_someone_with_no_submission_joins_the_class(rows):
    found = rows("student,excused\nabsent,\nmadeup_13,Yes\n")
    assert (found["absent"].excused, found["madeup_13"].excused) == (False, True)


def test_the_blank_roster_reads_back_with_a_row_for_everyone(rows):
    found = rows(blank_roster({student.id: student.name for student in CLASS}, SETTINGS))
    assert found == {student.id: Row() for student in CLASS}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_an_encoding_that_no_spreadsheet_saves_is_refused(rows, encoding):
    with pytest.raises(KitError, match="save it as CSV"):
        rows(PLAIN.encode(encoding))
