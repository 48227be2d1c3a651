"""Who a student is: by ids where there are any, and by a name only where it is theirs alone."""

import shutil

import pytest

from ladderkit.errors import KitError
from made_up_course import Course
from tiny_course import DUE, WRITEUP, blackboard, moodle, named, work

ALEX = "501-7 - Alex Example - Mar 10, 2026 905 AM - "
NAMESAKES = ["#901,Example,Alex,#", "#902,Example,Alex,#"]
BRIGHTSPACE = "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
GRADEBOOK = 'Student,ID,SIS Login ID,Tiny (88)\n"Fox, Fay",1006,ff,\n"Hall, Hal",1007,hh,\n'


@pytest.mark.parametrize("rows", [NAMESAKES, NAMESAKES[::-1]])
def test_work_whose_name_fits_two_rows_is_held_whatever_their_order(term, rows):
    export = term.file("export.csv", BRIGHTSPACE + "\n".join(rows))
    standing = term.grade(term.download(named(ALEX, work("abc"))), roster=export, zero_missing=True)
    assert set(standing.values()) == {"held"} and term.sheet("brightspace.csv") == []
    assert term.choices("Alex Example_501") == {"901": 7, "902": 7, "nobody": 7}
    assert "CODE" not in term.page("Alex Example_501") and "7 / 7" not in term.page(
        "Alex Example_501"
    )
    term.grade(accept=["Alex Example_501"])
    assert {r["OrgDefinedId"]: r["Tiny Points Grade"] for r in term.sheet("brightspace.csv")} == {
        "901": "7",
        "902": "0",
    }


@pytest.mark.parametrize("by_a_row", [False, True])
def test_an_answer_or_an_id_in_the_roster_settles_a_namesake(term, by_a_row):
    export = term.file("export.csv", BRIGHTSPACE + "\n".join(NAMESAKES))
    term.grade(term.download(named(ALEX, work("abc"))), roster=export)
    if by_a_row:
        term.put("roster.csv", "student,OrgDefinedId\nAlex Example_501,902\n")
    else:
        term.answer("Alex Example_501", "902")
    assert term.grade() == {"Alex Example": "missing", "Alex Example_501": 7}
    assert [row["OrgDefinedId"] for row in term.sheet("brightspace.csv")] == ["902"]


def test_two_submissions_of_one_name_are_never_both_given_to_one_row(term):
    twins = named(ALEX, work("a")), named(ALEX.replace("501", "502"), work("ab"))
    export = term.file("export.csv", BRIGHTSPACE + NAMESAKES[0])
    term.grade(term.download(*twins), roster=export)
    assert term.sheet("brightspace.csv") == [] and len(term.sheet("questions.csv")) == 1
    term.grade(accept=["Alex Example_501", "Alex Example_502"])
    assert [list(row.values()) for row in term.sheet("brightspace.csv")] == [["901", "1", "#"]]


@pytest.mark.parametrize("typed", ["Zoe Muster", "MÜSTÉR, zoë", "5101"])
@pytest.mark.parametrize("is_added_to_the_first_roster", [False, True])
def test_an_excusal_finds_its_student_without_accents(term, typed, is_added_to_the_first_roster):
    term.grade(term.download(moodle("Zoë Müstér_5101", work(""))))
    first = (term.out / "roster.csv").read_text("utf-8")
    row = f'"{typed}",,,,,yes,\n'
    term.put(
        "roster.csv", (first if is_added_to_the_first_roster else first.split("\n")[0] + "\n") + row
    )
    assert term.grade() == {"Zoë Müstér_5101": "excused"}


@pytest.mark.parametrize("typed", ["Muster Z", "Zoe Mustre"])
def test_an_excusal_that_nearly_matches_is_never_a_new_student(term, typed):
    term.grade(term.download(moodle("Zoë Müstér_5101", work(""))))
    term.put("roster.csv", (term.out / "roster.csv").read_text("utf-8") + f"{typed},,,,,yes,\n")
    assert set(term.grade().values()) == {"held"} and term.sheet("moodle.csv") == []
    term.put("roster.csv", f"student,excused\n{typed},yes\n")
    assert set(term.grade().values()) == {"held"}
    assert term.answer(typed, "Zoë Müstér_5101") == {"Zoë Müstér_5101": "excused"}


def test_names_that_differ_in_their_accents_are_two_people(term):
    term.put("roster.csv", "student,excused\nHùng Vo,\nHưng Vo,yes\n")
    assert term.grade(term.download(named("Hùng Vo/", work("a")))) == {
        "Hùng Vo": 1,
        "Hưng Vo": "excused",
    }


def test_a_roster_in_another_code_page_or_language_is_told_the_cause(term):
    download = term.download(moodle("Łucja Przykład_1", work("a")))
    term.put("roster.csv", "student;excused\nŁucja Przykład;yes\n".encode("cp1250"))
    assert set(term.grade(download).values()) == {"held"}
    assert "CSV UTF-8" in term.sheet("questions.csv")[0]["asks"]
    term.put("roster.csv", "ID,Vollständiger Name\nTeilnehmer/in1,Łucja Przykład\n")
    with pytest.raises(KitError, match="in English"):
        term.grade(download)


def test_a_row_in_the_form_of_a_download_is_the_gradebooks_student(term):
    term.put("roster.csv", "student,team\nfoxfay_1006,T\nhallhal_1007,T\n")
    download = term.download(named("hallhal_1007_9001_", work("ab")))
    term.grade(download, roster=term.file("gradebook.csv", GRADEBOOK))
    assert {row["ID"]: row["Tiny (88)"] for row in term.sheet("canvas.csv")} == {
        "1006": "3",
        "1007": "3",
    }


def test_the_folders_roster_is_written_and_read_beside_a_systems_sheet(term):
    download = term.download(named("foxfay_1006_9001_", work("a")))
    term.grade(download, roster=term.file("gradebook.csv", GRADEBOOK))
    assert [row["student"] for row in term.sheet("roster.csv")] == ["foxfay_1006"]
    assert term.grade(download) and term.outcome.redone == 0
    term.put("roster.csv", "student,adjust\nFay Fox,2\n")
    assert term.grade()["foxfay_1006"] == 3 and term.of("foxfay_1006").who.name == "Fox, Fay"


def test_a_list_of_names_can_be_told_apart_although_they_hold_commas(term):
    download = term.download(named("other_1_9_", work("a")))
    done = term.command(download, "--roster", term.file("gradebook.csv", GRADEBOOK))
    assert "Fox, Fay; Hall, Hal: missing" in done.stdout


def test_a_colleague_carries_on_from_a_copy_of_the_folder_and_the_kit(term, tmp_path_factory):
    staff = term.file("elsewhere/staff.csv", "student,due\nann,2026-03-20\n")
    download = term.download(blackboard("ann", 16, work("abc")), blackboard("bob", 16, work("ab")))
    before = term.grade(
        download, roster=staff, due=DUE, prior=(str(term.download(named("x/", work("a")))),)
    )
    laptop = tmp_path_factory.mktemp("laptop")
    for name in ("out", "kit"):
        shutil.copytree(term.folder / name, laptop / name)
    shutil.rmtree(term.folder)
    colleague = type(term)(laptop)
    assert colleague.grade() == before == {"ann": 7, "bob": 1.5}
    assert "the folder's copy of it was read" in " ".join(colleague.outcome.facts)


def test_folders_that_differ_in_case_are_two_people_only_if_one_download_has_both(term):
    term.grade(term.download(named("Lee/", work("a")), named("lee/", work("ab"))))
    assert list(term.grade(term.download(named("lee/", work("abc")))).values()) == [1, 7]
    shutil.rmtree(term.out)
    term.grade(term.download(named("Lee/", work("a"))))
    assert list(term.grade(term.downloads[1]).values()) == ["held", "held"]
    assert list(term.grade(drop=["Lee"]).values()) == [7]


def test_numbered_folders_may_be_one_persons_attempts(term):
    names = {"ana_1_hw": "a", "ana_2_hw": "ab", "bo_1_hw": "a", "bo_2_hw": "a", "cy_1_hw": "a"}
    download = term.download(*(named(f"{n}/", work(passes, n)) for n, passes in names.items()))
    assert list(term.grade(download).values()) == ["held"] * 4 + [1]
    term.answer("ana_1_hw", "only-ana_2_hw")
    assert list(term.grade(accept=["bo_1_hw"]).values()) == ["not in the class", 3, 1, 1, 1]


@pytest.mark.parametrize("name", ["foxfay_1006", "1006", "Fay Fox", "ff", "foxfay_1006_9100_hw"])
@pytest.mark.parametrize("inside", ["", "hw/", "my stuff/"])
def test_one_emailed_zip_is_graded_into_the_folder(term, name, inside):
    download = term.download(named("foxfay_1006_9001_", work("a")))
    term.grade(download, roster=term.file("gradebook.csv", GRADEBOOK))
    mail = Course.zip(term.folder / f"{name}.zip", named(inside, work("abc")))
    assert term.grade(mail) == term.grade(download) == {"foxfay_1006": 7, "Hall, Hal": "missing"}
    assert term.sheet("canvas.csv")[0]["ID"] == "1006"


@pytest.mark.parametrize(
    ("name", "example"), [("tiny-submission", "STUDENT"), ("anna late", "ann")]
)
def test_an_emailed_zip_that_names_nobody_is_an_error(term, name, example):
    term.grade(term.download(named("ann/", work("a"))))
    with pytest.raises(KitError, match=f"Name it {example}.zip"):
        term.grade(Course.zip(term.folder / f"{name}.zip", work("abc")))
    assert term.grade(Course.zip(term.folder / "zed.zip", work("ab"))) == {"ann": 1, "zed": 3}


def test_zero_missing_exports_a_zero_unless_some_work_may_be_theirs(term):
    gradebook = term.file("gradebook.csv", GRADEBOOK)
    term.grade(term.download(named("foxfay_1006_9001_", work("a"))), roster=gradebook)
    assert [row["ID"] for row in term.sheet("canvas.csv")] == ["1006"]
    assert term.grade(zero_missing=True) == term.grade() == {"foxfay_1006": 1, "Hall, Hal": 0}
    assert term.sheet("canvas.csv")[1]["Tiny (88)"] == "0" and "0 / 7" in term.page("Hall, Hal")
    assert term.grade(term.download(named("Harold/", work("ab"))))["Hall, Hal"] == "held"
    assert term.grade(forget=["zero-missing"])["Hall, Hal"] == "missing"


def test_a_row_cannot_join_two_students_who_have_ids_of_their_own(term):
    gradebook = term.file("canvas.csv", GRADEBOOK)
    term.grade(term.download(named("foxfay_1006_5_", work("abc"))), roster=gradebook)
    term.put("roster.csv", 'student,canvas_id,moodle_id\n"Hall, Hal",1007,7\n')
    other = term.file("other.csv", 'student,canvas_id,moodle_id\n"Fox, Fay",1006,7\n')
    with pytest.raises(KitError, match=r"row 2: .* has the Canvas id 100[67], and not 100[67]"):
        term.grade(roster=(gradebook, other))


def gradescope(name, email, number, files):
    person = f"{{':name': {name}, ':email': {email}, ':sid': '{number}'}}"
    facts = f"s_{email}:\n  :created_at: 2026-03-01 10:00:00.0 Z\n  :submitters:\n  - {person}\n"
    return named(f"s_{email}/", files) | {"submission_metadata.yml": facts}


@pytest.mark.parametrize(("name", "scores"), [("Bo", [1, 7]), ("Ana", [1, 7])])
def test_a_number_that_students_type_joins_no_two_addresses_by_itself(term, name, scores):
    term.grade(term.download(gradescope("Ana", "ana@x.edu", 111, work("a"))))
    later = term.download(gradescope(name, "new@x.edu", 111, work("abc")))
    assert list(term.grade(later).values()) == scores


def test_one_chance_match_does_not_make_a_column_of_ids_canvass(term):
    works = (named(f"{who}_5_", work("a")) for who in ("foxfay_1", "hallhal_77", "ivyida_78"))
    rows = "student,ID,adjust\nhallhal,1,2\nfoxfay,2,\nivyida,3,\n"
    standing = term.grade(term.download(*works), roster=term.file("own.csv", rows))
    assert standing == {"foxfay_1": 1, "hallhal_77": 3, "ivyida_78": 1}


def test_a_mark_of_zero_in_the_row_that_grading_wrote_counts(term):
    term.settings(WRITEUP)
    term.grade(term.download(named("ana/", work("abc", writeup="Mine."))))
    (row,) = term.sheet("roster.csv")
    row["writeup"] = "0"
    term.put("roster.csv", f"{','.join(row)}\n{','.join(row.values())}\n")
    assert term.standing() == {"ana": "pending"}
    assert term.grade() == {"ana": 7}
