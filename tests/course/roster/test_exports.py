"""The sheets and downloads that instructors already hold, unedited."""

import zipfile

import pytest

from ladderkit.course.derive.lookalikes import lookalikes
from ladderkit.course.derive.whose import ClassAsker, match_people
from ladderkit.course.roster.roster import read_roster
from ladderkit.course.store.record import Account, Download
from ladderkit.course.systems.reading import read_class
from ladderkit.errors import KitError
from ladderkit.times import make_clock
from support import KIT, write_files

SETTINGS = KIT.assignment("ladder").settings
CLOCK = make_clock("America/Chicago", None, None)
DUE = {"due": "2026-03-14 23:59", "timezone": "America/Chicago"}
CANVAS = [Account(f"upann_{n}", "upann", "Canvas", {"Canvas": n}) for n in ("11", "12")]
GRADEBOOK = (
    "Student,ID,SIS Login ID,Section,Write-up (7),Team project Final Score\n,,,,Manual Posting,\n"
    '    Points Possible,,,,4,\n"Up, Ann",12,b,A,9,\n"Up, Ann",11,a,A,9,\n"Up, Ann",13,c,A,,\n'
    '"Up, Ann",14,d,A,,\n"Student, Test",99,,A,,\n'
)


def matched(tmp_path, students, *texts):
    paths = [write_files(tmp_path, {f"{n}.csv": t}) / f"{n}.csv" for n, t in enumerate(texts)]
    rosters = [read_roster(path, SETTINGS, CLOCK) for path in paths]
    people = match_people([Download("", tuple(students))], rosters, ClassAsker({}))
    return {person.id: person for person in people.all}


def test_canvas_gradebook_matches_by_id_and_its_grades_are_not_marks(tmp_path):
    rows = matched(tmp_path, CANVAS, GRADEBOOK)
    assert [(p.ids["Canvas"], p.ids["login"], p.row.writeup) for p in rows.values()] == [
        ("13", "c", None),
        ("14", "d", None),
        ("11", "a", None),
        ("12", "b", None),
    ]


def test_rosters_merge_and_a_conflict_names_both_rows(tmp_path):
    rows = matched(
        tmp_path, CANVAS, "student,adjust\nb,2\n", "Student,ID,excused\nAnn Up,12,yes", GRADEBOOK
    )
    assert (rows["upann_12"].row.adjust, rows["upann_12"].row.excused, len(rows)) == (2, True, 4)
    with pytest.raises(KitError, match=r"0.csv row 2 and .*1.csv row 3 disagree on `excused`"):
        matched(tmp_path, CANVAS, "student,excused\n12,no", "student,excused\n11,\nupann_12,yes")


def test_two_students_cannot_share_an_id_and_another_kind_of_id_is_left_alone(tmp_path):
    folders = [Account(name, name, "folders", {"folders": name}) for name in ("ann", "bob")]
    with pytest.raises(KitError, match="row 3: 'bob' has the id 5, which is also ann's"):
        matched(tmp_path, folders, "student,canvas_id\nann,5\nbob,5")
    assert matched(tmp_path, CANVAS, "student,ID\nupann_11,777")["upann_11"].ids == {"Canvas": "11"}


def test_moodles_worksheet_gives_the_times_and_its_partners_are_a_team(course):
    names = {"Pair-1-Ann Up_1": "x", "Pair-1-Bob Up_2": "x", "Mary-Cy Up_3": "y"}
    course.download({f"{n}_assignsubmission_file/": course.right(mark=m) for n, m in names.items()})
    course.roster(
        'Identifier,"Full name",Grade,"Last modified (submission)","Last modified (grade)",'
        '"Feedback comments"\n"Participant 1","Ann Up",,"Friday, 13 March 2026, 8:52 AM",-,\n'
        '"Participant 2","Bob Up",,-,-,\n"Participant 4","Di Up",,-,-,\n'
        '"Participant 3","Mary-Cy Up",,"Monday, 16 March 2026, 9:10 AM",-,\n'
    )
    course.grade(**DUE)
    assert list(course.column().values()) == ["", "16.5", "22", "22"]
    assert [row["queue"] for row in course.sheet()] == ["", "6", "6", "6"]
    assert "Bob" not in (course.out / "similar.csv").read_text()
    returned = zipfile.ZipFile(course.out / "return/moodle.zip").namelist()
    assert returned[0] == "Ann Up_1_assignsubmission_file/feedback.html" and len(returned) == 3


def test_brightspace_attempts_have_times_and_its_roster_gives_an_import_file(course):
    course.download(
        {
            "1-7 - Ann Up - Mar 9, 2026 1205 AM - ": course.wrong(),
            "1-7 - Ann Up - Mar 14, 2026 1105 PM/": course.right(),
            "2-7 - Bob Up-Down - Mar 15, 2026 105 AM - ": course.right(),
            "": {"index.html": ""},
        }
    )
    course.roster(
        "OrgDefinedId,Last Name,First Name,Due work Points Grade <Numeric>,"
        "Word melt Points Grade,End-of-Line Indicator\n#007,Up,Ann,,,#\n#008,Up-Down,Bob,,,#\n"
    )
    assert course.grade(**DUE).warnings in ([], ["submissions ran without isolation"])
    assert (course.out / "brightspace.csv").read_text().splitlines() == [
        "OrgDefinedId,Word melt Points Grade,End-of-Line Indicator",
        "007,22,#",
        "008,16.5,#",
    ]


def test_gradescopes_export_gives_names_partners_and_times(course):
    facts = (
        "submission_1:\n  :submitters:\n  - {':name': Ann Up, ':sid': 007}\n"
        "  - {':name': Bob Up, ':email': b@example.edu}\n  :results: !binary aGk=\n"
        "  :created_at: 2026-03-15 04:58:57.297916000 Z\n"
        "submission_2:\n  :submitters: []\n  :created_at: 2026-03-15 05:00:00.000000000 Z\n"
    )
    work = {f"export/submission_{n}/": course.right(mark=n) for n in (1, 2)}
    course.download(work | {"export/": {"submission_metadata.yml": facts}})
    course.grade(**DUE)
    scores = {"Ann Up_007": "22", "Bob Up_b@example.edu": "22", "submission_2": "16.5"}
    assert course.column() == scores and course.result("Ann Up_007")["team"]
    course.download(work | {"export/": {"submission_metadata.yml": "a: ["}})
    with pytest.raises(KitError, match="not as Gradescope writes it"):
        course.grade()


@pytest.mark.parametrize("others", [[], ["upcy_105_9005_w.py"]])
@pytest.mark.parametrize(
    "name", ["team_1_104_9004_w.py", "lab_2_3_LATE_104_9004_w.py", "ann_104_9004_12_w.py"]
)
def test_digits_in_a_groups_or_a_files_name_are_not_taken_for_the_id(course, name, others):
    course.download({"": dict.fromkeys([name, *others], b"")})
    assert read_class(course.handed_in, SETTINGS).students[0].ids["Canvas"] == "104"


def test_loose_files_get_their_feedback_from_canvas_as_text(course):
    course.download(
        {f"ann_1_9{k}_": {n: data} for k, (n, data) in enumerate(course.wrong().items())}
    )
    course.grade()
    with zipfile.ZipFile(course.out / "return/canvas.zip") as returned:
        text = returned.read("feedback_1_93_feedback.py").decode()
    assert "0 / 22" in text and "<td" not in text


def test_the_latest_of_a_teams_submissions_counts_and_no_order_is_guessed(course):
    course.hand_in(ann=course.wrong(), bob=course.right())
    course.roster("student,team\nann,t\nbob,T\n")
    course.grade()
    assert set(course.column("status").values()) == {"held"}
    course.roster("student,team,submitted\nann,t,2026-03-01 10:00\nbob,T,2026-03-02 10:00\n")
    course.grade()
    assert course.column() == {"ann": "22", "bob": "22"}


@pytest.mark.parametrize(
    ("names", "found"),
    [
        ("ann_2026-03-10_0905 ann_2026-03-14_2305 bob_2026-03-10_0905", 2),
        ("ann ann-final ann(1) bob", 3),
        ("ann_1 ann_2 bob_1", 2),
        ("ann@x.edu_1_melt ann@x.edu_2_melt bob@x.edu_1_melt", 2),
        ("chen_mark1 chen_julia2 chen_may1 chen_june2 bob", 0),
        ("made-up-1 made-up-2 made-up-3 straggler", 0),
        ("ann_1 ann_2 ann_3 bob_1", 3),
        ("team_1 team_2 bob", 0),
        ("made-up-1 made-up-2 made-up-3", 0),
        ("s20260301 s20260302 mayra mara", 0),
    ],
)
def test_entries_that_look_like_one_persons_attempts_are_noticed(names, found):
    assert sum(map(len, lookalikes(names.split()))) == found


def test_marks_for_an_id_that_handed_nothing_in_are_never_dropped(tmp_path):
    with pytest.raises(KitError, match="unknown student"):
        matched(tmp_path, CANVAS, "student,canvas_id,adjust\nupann,21,3")
