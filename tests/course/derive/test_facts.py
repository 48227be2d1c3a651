"""A grade is exported only when each fact that it needs is known, and one answer gives a fact."""

import shutil
from datetime import datetime

import pytest

from ladderkit.errors import KitError
from made_up_course import Course
from made_up_sites import Blackboard, Brightspace, Canvas, Folders, Gradescope, Moodle
from made_up_term import Made, Pupil, Sent
from tiny_course import DUE, WRITEUP, Term, blackboard, moodle, named, program, work, worksheet

SECTIONS = """late.timezone = "UTC"
late.sections = { "Lab Mon" = "2026-03-14 23:59", "Lab Fri" = "2026-03-18 23:59" }
"""


def gradebook(term, *rows):
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Tiny (8)\nPoints Possible,,,,,7\n"
    return term.file("gradebook.csv", header + "\n".join(rows))


@pytest.mark.parametrize("site", [Folders, Canvas, Moodle, Blackboard, Brightspace, Gradescope])
def test_a_clean_class_has_no_question_and_only_its_own_import_file(term, site):
    site, time = site(), datetime(2026, 3, 10, 9)
    sent = [Sent(n, Made(n, n, "ab", n), time, n, site, False) for n in (1, 2, 3)]
    sheet = site.sheet([Pupil(has_left=True), *(Pupil(sent=[each]) for each in sent)])
    options = {} if isinstance(site, Folders) else {"due": DUE, "timezone": "UTC"}
    if sheet:
        rows = [sheet[0], *sheet[1][-3:]]
        text = "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)
        options["roster"] = term.file("sheet.csv", text)
    assert list(term.grade(term.download(site.download(sent)), **options).values()) == [3, 3, 3]
    files = {"canvas.csv", "moodle.csv", "brightspace.csv"} & {p.name for p in term.out.iterdir()}
    assert term.sheet("questions.csv") == [] and files == {site.import_file} - {""}


def test_a_canvas_class_of_180_with_20_late_has_20_questions(term):
    sections = '{ A = "2026-03-14 23:59", B = "2026-03-15 23:59", C = "2026-03-16 23:59" }'
    term.settings(f'late.per_day = true\nlate.timezone = "UTC"\nlate.sections = {sections}')
    rows = [f'"Up{n}, Made",{1000 + n},,,{"ABC"[n % 3]},' for n in range(180)]
    names = [f"up{n}made{'_LATE' * (n < 20)}_{1000 + n}_{9000 + n}_" for n in range(180)]
    download = term.download(*(named(name, work("c")) for name in names))
    term.grade(download, roster=gradebook(term, *rows))
    questions = term.sheet("questions.csv")
    assert len(questions) == 20 and len(term.sheet("canvas.csv")) == 160
    standing = term.grade(answers=[f"{row['question']}=2026-03-16 10:00" for row in questions])
    assert [standing[f"up{n}made_{1000 + n}"] for n in range(3)] == [0, 2, 4]
    assert len(term.sheet("canvas.csv")) == 180


def test_an_anonymous_canvas_class_gets_no_import_file(term):
    assert term.grade(term.download(named("anon_x9Yz_345_", work("a")))) == {"anon_x9Yz": 1}
    assert not (term.out / "canvas.csv").exists() and "anonymous" in term.outcome.warnings[0]


# Whose work it is


def test_a_mistyped_number_gives_nobody_anothers_grade(term):
    sent = Sent(3, Made(3, 1, "abc", 1), datetime(2026, 3, 1), 1, None, False)
    rows = '"Müstér, Zoë",12,702,,,', '"O\'Neil, Jean-Luc",13,703,,,'
    download = term.download(Gradescope(is_mistyped=True).download([sent]))
    term.grade(download, roster=gradebook(term, *rows), zero_missing=True)
    assert term.sheet("canvas.csv") == []
    term.answer("Jean-Luc O'Neil_702", "13")
    assert {row["ID"]: row["Tiny (8)"] for row in term.sheet("canvas.csv")} == {
        "12": "0",
        "13": "7",
    }


def test_students_in_no_moodle_group_are_no_team(term):
    none = '"Not a member of any group, so unable to make submissions."'
    sheet = term.file(
        "sheet.csv", worksheet((1, "Ann", 1, none), (2, "Bo", 0, none), more=",Group")
    )
    assert term.grade(term.download(moodle("Ann_1", work("abc"))), roster=sheet) == {
        "Ann_1": 7,
        "Bo": "missing",
    }


def test_a_moodle_group_is_known_by_the_name_that_its_folder_has(term):
    rows = (1, "Ann", 1, "R&D: A"), (2, "Bo", 0, "Other")
    sheet = term.file("sheet.csv", worksheet(*rows, more=",Group"))
    standing = term.grade(term.download(moodle("Ramp;D A_2", work("abc"))), roster=sheet)
    assert standing == {"Ann": 7, "Bo": "missing"}


def test_moodles_default_group_is_settled_by_one_answer(term):
    rows = (1, "Ann", 1, "Default group"), (2, "Bo", 1, "Default group")
    sheet = term.file("sheet.csv", worksheet(*rows, more=",Group"))
    term.grade(term.download(moodle("Default group", work("abc"))), roster=sheet)
    assert term.sheet("moodle.csv") == []
    term.answer("Default group", "1")
    assert [(row["Identifier"], row["Grade"]) for row in term.sheet("moodle.csv")] == [
        ("Participant 1", "7")
    ]


def test_blind_marking_in_moodle_needs_no_names(term):
    sheet = term.file(
        "sheet.csv",
        'Identifier,Grade,Last modified (submission)\nParticipant 8,,"16 March 2026, 10:00 AM"\n',
    )
    term.grade(term.download(moodle("Participant_8", work("c"))), roster=sheet, due=DUE)
    assert [(row["Identifier"], row["Grade"]) for row in term.sheet("moodle.csv")] == [
        ("Participant 8", "2")
    ]


def test_a_moodle_draft_is_not_taken_as_handed_in(term):
    sheet = term.file(
        "sheet.csv", worksheet((1, "Ann", 1, "Draft (not submitted)"), more=",Status")
    )
    term.grade(term.download(moodle("Ann_1", work("abc"))), roster=sheet)
    assert term.choices("Ann_1") == {"grade": 7, "missing": None}
    assert term.answer("Ann_1", "missing") == {"Ann_1": "missing"}


@pytest.mark.parametrize("name", ["ana", "zed"])
def test_an_emailed_zip_of_several_folders_is_one_students(term, name):
    term.grade(term.download(named("ana/", work("a")), named("bob/", work("a"))))
    files = named("code/", work("abc")) | {"docs/plan.txt": "A plan"}
    assert term.grade(Course.zip(term.folder / f"{name}.zip", files)) == {
        "ana": 1,
        "bob": 1,
        name: 7,
    }


def test_a_dropped_student_stays_dropped_under_a_new_name(term):
    download = term.download(named("upann_1_9_", work("a")))
    term.grade(download, roster=gradebook(term, '"Up, Ann",1,,,,', '"Up, Bo",2,,,,'), drop=["2"])
    gradebook(term, '"Up, Ann",1,,,,', '"Down, Bo",2,,,,')
    assert term.grade(zero_missing=True) == {"upann_1": 1}


# Which work counts


def test_a_resubmission_that_scores_less_is_a_question_unless_the_rule_is_given(term):
    download = term.download(blackboard("ana", 10, work("abc")), blackboard("ana", 16, work("ab")))
    term.grade(download, due=DUE)
    assert term.choices("ana") == {"attempt-2": 1.5, "attempt-1": 7}
    assert term.grade(attempt="latest") == {"ana": 1.5} and term.grade(attempt="best") == {"ana": 7}
    term.grade(forget=["attempt"])
    assert term.answer("ana", "attempt-1") == term.grade(download) == {"ana": 7}


def test_an_earlier_attempt_that_was_chosen_gives_way_once_the_latest_scores_more(term):
    term.grade(
        term.download(blackboard("ana", 10, work("bc")), blackboard("ana", 16, work("abc"))),
        due=DUE,
    )
    assert term.answer("ana", "attempt-1") == {"ana": 6}
    term.put("roster.csv", "student,due\nana,2026-03-20\n")
    assert term.grade() == {"ana": 7}


@pytest.mark.parametrize("rule", ["", "latest", "best"])
def test_new_code_alone_does_not_silently_lose_the_write_up(term, rule):
    term.settings(WRITEUP)
    term.grade(term.download(blackboard("ana", 1, work("a", writeup="Mine"))), attempt=rule)
    term.mark("ana", 5, 4)
    assert term.grade(term.download(blackboard("ana", 2, work("abc")))) == {"ana": "held"}
    assert term.answer("ana", "both") == {"ana": 16}


def test_the_best_attempt_is_found_by_marking_each_that_could_be(term):
    term.settings(WRITEUP)
    first, second = work("ab", writeup="Good"), work("abc", writeup="Poor")
    term.grade(
        term.download(blackboard("ana", 1, first), blackboard("ana", 2, second)), attempt="best"
    )
    term.mark("ana", 1, 0, sheet="second")
    assert term.grade() == {"ana": "pending"}
    term.mark("ana", 5, 5, edited=2, sheet="first")
    assert term.grade() == {"ana": 13}


def test_under_best_an_adjustment_for_one_attempt_does_not_hide_a_better(term):
    term.put("roster.csv", "student,adjust\nana,2\n")
    term.grade(term.download(blackboard("ana", 1, work("ab"))), attempt="best")
    term.grade(term.download(blackboard("ana", 2, work("c")), blackboard("ana", 3, work("ab"))))
    assert term.choices("ana") == {"applies": 6, "outdated": 5}


def test_under_best_every_attempt_is_asked_about(term):
    hidden = work("") | {"prog (1).py": program("abc")}
    term.grade(
        term.download(blackboard("ana", 1, hidden), blackboard("ana", 2, work("a"))), attempt="best"
    )
    assert term.choices("ana") == {"as-named": 1, "prog-1-.py": 7}


def test_a_withdrawn_download_is_as_if_it_had_never_been_given(term):
    term.put("roster.csv", "student,team\nana,T\nbob,T\n")
    right = term.download(blackboard("ana", 1, work("abc")))
    before = term.grade(right)
    wrong = term.download(blackboard("bob", 9, work("")), blackboard("zed", 9, work("a")))
    assert term.grade(wrong) != before
    assert term.grade(withdraw=[str(wrong)]) == term.grade(withdraw=[wrong.name]) == before
    assert not (term.out / "feedback/zed.html").exists()
    with pytest.raises(KitError, match=r"no such download\. It has: 1, download-0$"):
        term.grade(withdraw=["other.zip"])


def test_of_two_downloads_with_one_name_either_can_be_withdrawn(term):
    for name in ("ana", "bob"):
        term.grade(Course.zip(term.folder / "all.zip", blackboard(name, 1, work("a"))))
    with pytest.raises(KitError, match="give its number"):
        term.grade(withdraw=["all.zip"])
    assert term.grade(withdraw=["1"]) == {"bob": 1}


def test_a_fix_for_two_versions_of_a_file_keeps_the_write_up(term):
    term.settings(WRITEUP)
    files = {"old/prog.py": program("a"), "new/prog.py": program("abc"), "README.md": "Mine"}
    assert term.grade(
        term.download(blackboard("ana", 1, {"w.zip/" + n: t for n, t in files.items()}))
    ) == {"ana": "refused"}
    term.put("fixes/ana/prog.py", program("abc"))
    assert term.grade() == {"ana": "pending"}
    term.put("roster.csv", "student,writeup\nana,3\n")
    assert term.grade() == {"ana": 10}


def test_a_damaged_copy_of_an_earlier_attempt_gives_no_other_grade(term):
    term.grade(first := term.download(blackboard("ana", 1, work("abc"))), attempt="best")
    (kept,) = term.out.glob(".ladderkit/kept/*.zip")
    kept.write_bytes(kept.read_bytes().replace(b"abc", b"abd"))
    assert term.grade(term.download(blackboard("ana", 2, work("a")))) == {"ana": "held"}
    assert term.grade(first) == {"ana": 7}


# How late it is


def test_canvass_label_settles_a_flat_penalty_unless_the_student_has_extra_time(term):
    term.put("roster.csv", "student,due\n2,2026-03-20\n")
    download = term.download(named("ann_LATE_1_91_", work("c")), named("bo_LATE_2_92_", work("c")))
    assert term.grade(download) == {"ann_1": 2, "bo_2": "held"}
    assert term.answer("bo_2", "2026-03-21 10:00")["bo_2"] == 2
    assert term.grade(grace="1h")["ann_1"] == "held"


def test_a_label_from_before_the_deadline_was_moved_settles_nothing(term):
    assert term.grade(term.download(named("ann_LATE_1_91_", work("c"))), due=DUE) == {"ann_1": 2}
    assert term.grade(due="2026-03-20 23:59") == {"ann_1": "held"}


def test_a_worksheet_that_was_older_than_its_download_can_be_put_right(term):
    sheet = term.file("sheet.csv", worksheet((5, "Bo", 13)))
    term.grade(term.download(moodle("Bo_5", work("c"))), roster=sheet, due=DUE)
    term.file("sheet.csv", worksheet((5, "Bo", 16)))
    term.grade()
    assert term.choices("Bo_5") == {"same": 4, "wait": None, "later": 2}


def test_each_section_has_its_deadline_which_is_no_extension(term):
    term.settings(SECTIONS)
    term.put("roster.csv", "student,section\nana,lab mon\nbob,Lab Fri\ncy,\ndi,\ned,Lab Fry\n")
    days = {"ana": 16, "bob": 16, "cy": 16, "di": 10, "ed": 16}
    standing = term.grade(
        term.download(*(blackboard(s, day, work("c")) for s, day in days.items()))
    )
    assert standing == {"ana": 2, "bob": 4, "cy": "held", "di": 4, "ed": "held"}
    assert "Due 2026-03-18 23:59" in term.page("bob") and "extension" not in term.page("bob")
    assert term.choices("cy") == {"lab-mon": 2, "lab-fri": 4}


@pytest.mark.parametrize(
    ("listed", "standing"), [("Lab Fri", [2, 4]), ("Lab Fry", ["held", "held"])]
)
def test_an_unlisted_section_has_the_class_deadline_unless_a_listed_one_is_nobodys(
    term, listed, standing
):
    term.settings(f'late.timezone = "UTC"\nlate.sections."{listed}" = "2026-03-18 23:59"')
    term.put("roster.csv", "student,section\nana,Lab Mon\nbob,Lab Fri\n")
    download = term.download(blackboard("ana", 16, work("c")), blackboard("bob", 16, work("c")))
    assert list(term.grade(download, due=DUE).values()) == standing


@pytest.mark.parametrize(
    ("cell", "grade"),
    [("Fri, 9am and Lecture", 4), ("Fri, 9pm", "held"), ("Fri", "held"), ("Monday", 2)],
)
def test_a_section_is_found_among_several_and_one_that_is_nearly_listed_is_a_question(
    term, cell, grade
):
    term.settings('late.timezone = "UTC"\nlate.sections."Fri, 9am" = "2026-03-18 23:59"')
    term.put("roster.csv", f'student,section\nana,"{cell}"\nbob,"Fri, 9am"\n')
    download = term.download(blackboard("ana", 16, work("c")), blackboard("bob", 16, work("c")))
    assert term.grade(download, due=DUE) == {"ana": grade, "bob": 4}


def test_a_blank_due_date_in_moodle_is_not_taken_for_none(term):
    own = '"18 March 2026, 11:59 PM"'
    rows = [
        (1, "Ann", 16, "Submitted - 1 day 10 hours late", ""),
        (2, "Bo", 16, "", own),
        (3, "Cy", 19, "", ""),
    ]
    sheet = term.file("sheet.csv", worksheet(*rows, more=",Status,Due date"))
    download = term.download(*(moodle(f"{name}_{n}", work("c")) for n, name, *_ in rows))
    assert list(term.grade(download, roster=sheet).values()) == [2, 4, "held"]


def test_a_download_with_no_times_is_asked_about_once(term):
    term.put("roster.csv", "student,submitted\nana,\nbob,\ncy,2026-03-16 10:00\n")
    term.grade(term.download(*(named(f"{s}/", work("c")) for s in ("ana", "bob", "cy"))), due=DUE)
    (asked,) = term.of("ana").questions
    assert term.answer("bob", "on-time") == {"ana": 4, "bob": 4, "cy": 2}
    term.grade(answers=[f"{asked.id}=each"])
    assert [row["student"] for row in term.sheet("questions.csv")] == ["ana", "bob"]


def test_a_typed_time_overrides_a_downloads_and_does_not_move_to_newer_work(term):
    term.grade(term.download(named("ana/", work("a"))), due=DUE)
    term.put("roster.csv", "student,submitted\nana,2026-03-13 10:00\n")
    assert term.grade(term.download(named("ana/", work("abc")))) == {"ana": "held"}
    assert term.choices("ana") == {"typed": 7, "on-time": 7, "1-day": 3.5}
    assert term.answer("ana", "1-day") == {"ana": 3.5}


def test_an_earlier_folder_keeps_its_slip_days_without_its_results(term):
    first = Term(term.folder / "first")
    first.put("roster.csv", "student,slip_days\nana,2\n")
    first.grade(first.download(blackboard("ana", 1, work("a"))))
    shutil.rmtree(first.out / "results")
    term.settings("late.slip_budget = 2")
    term.put("roster.csv", "student,slip_days\nana,2\n")
    download = term.download(blackboard("ana", 16, work("c")))
    assert term.grade(download, due=DUE, earlier=(str(first.out),)) == {"ana": "held"}


# The staff's entries, and the marks


@pytest.mark.parametrize(("column", "with_it"), [("adjust", 13), ("score", 6)])
def test_points_for_old_work_do_not_move_to_new(term, column, with_it):
    term.grade(term.download(blackboard("ana", 1, work(""))))
    term.put("roster.csv", f"student,{column}\nana,6\n")
    assert term.grade() == {"ana": 6}
    term.grade(term.download(blackboard("ana", 2, work("abc"))))
    assert term.choices("ana") == {"applies": with_it, "outdated": 7}
    assert term.answer("ana", "outdated") == {"ana": 7}


def test_a_score_stands_in_for_any_other_and_leaves_nothing_to_ask(term):
    term.settings(WRITEUP)
    term.put("roster.csv", "student,score\nana,5\nbad,0\nabsent,2.5\n")
    download = term.download(named("ana/", work("abc", writeup="Mine")), {"bad.zip": "no zip"})
    assert term.grade(download, due=DUE) == {"absent": 2.5, "ana": 5, "bad": 0}
    assert "set to 5 by the instructor" in term.page("ana") and "2.5 / 17" in term.page("absent")


def test_the_chosen_markers_whole_row_stands_even_if_the_other_is_saved_again(term):
    term.settings(WRITEUP, 'extra_credit = true\ndiscuss = "the stack"\n')
    term.grade(term.download(named("ana/", work("abc", writeup="Mine"))))
    header = "student,marker,Why,How,discusses c,comment,edited\n"
    term.put("marks/A.csv", header + "ana,A,5,5,yes,GOOD,t1\n")
    term.put("marks/B.csv", header + "ana,B,1,1,no,POOR,t2\n")
    term.grade()
    (asked,) = term.of("ana").questions
    assert term.answer("ana", "a") == {"ana": 17} and "POOR" not in term.page("ana")
    term.put("marks/B (1).csv", header + "ana,B,1,1,no,POOR,t3\n")
    assert term.grade(term.download(named("ana/", work("abc", "anew", "Mine")))) == {"ana": 17}
    assert term.grade(answers=[f"{asked.id}=b"]) == {"ana": 5}
    assert term.sheet("grades.csv")[0]["c"] == "0"


def test_a_correction_from_an_older_page_is_not_ignored(term):
    term.settings(WRITEUP)
    term.grade(term.download(named("ana/", work("abc", writeup="First"))), attempt="latest")
    term.mark("ana", 4, 4, edited=9, sheet="old page")
    correction = (term.out / "marks/old page.csv").rename(term.folder / "later.csv")
    term.grade(term.download(named("ana/", work("abc", writeup="Second"))))
    term.mark("ana", 1, 1, edited=2)
    assert term.grade() == {"ana": 9}
    shutil.copy(correction, term.out / "marks")
    assert term.grade() == {"ana": "held"} and sorted(term.choices("ana").values()) == [9, 15]


def test_extra_credit_that_no_write_up_discusses_is_a_question(term):
    term.settings(WRITEUP, 'extra_credit = true\ndiscuss = "the stack"\n')
    term.grade(term.download(named("ana/", work("abc"))))
    assert term.choices("ana") == {"yes": 7, "no": 3}


def test_a_zero_for_a_syntax_error_needs_a_person(term):
    term.grade(term.download(named("ana/", {"prog.py": "if True\n    pass\n"})))
    assert any(flag.step and "cannot read" in flag.text for flag in term.of("ana").flags)


# A zero for nothing, and where it goes


def test_a_zero_overwrites_nothing_in_the_gradebook(term):
    rows = [
        f'"Up, {name}",{n},,,,{cell}'
        for n, (name, cell) in enumerate(zip("ABCDE", ["EX", "EX", "6", "", "0.00"], strict=True))
    ]
    download = term.download(named("upa_0_9_", work("a")))
    standing = term.grade(download, roster=gradebook(term, *rows), zero_missing=True)
    assert list(standing.values()) == ["held", "held", 0, 0, "held"]
    term.answer("Up, B", "leave")
    assert term.answer("upa_0", "excused")["upa_0"] == "excused"
    assert [row["Tiny (8)"] for row in term.sheet("canvas.csv")] == ["0", "0", "EX"]


@pytest.mark.parametrize(("due", "stray"), [("2199-01-01", "notes.csv"), ("2026-01-01", "prog.py")])
def test_no_zero_is_given_while_the_work_may_yet_come_or_be_a_stray_file(term, due, stray):
    term.put("roster.csv", f"student,due\nana,\nbob,{due}\n")
    download = term.download(blackboard("ana", 1, work("a")), {stray: "x"})
    assert term.grade(download, zero_missing=True, due="2026-01-01")["bob"] == "held"
    assert term.answer("bob", "zero")["bob"] == 0


def test_points_that_are_granted_to_someone_with_no_work_are_not_lost_in_a_zero(term):
    term.put("roster.csv", "student,adjust\n2,3\n")
    roster = gradebook(term, '"Up, Ann",1,,,,', '"Up, Bo",2,,,,')
    assert (
        term.grade(term.download(named("upann_1_9_", work("a"))), roster=roster, zero_missing=True)[
            "Up, Bo"
        ]
        == 3
    )


def test_a_students_first_work_is_one_change_although_their_id_changes(term):
    roster = gradebook(term, '"Up, Ann",1,,,,', '"Up, Bo",2,,,,')
    term.grade(term.download(named("upann_1_9_", work("a"))), roster=roster, zero_missing=True)
    term.grade(term.download(named("upbo_2_10_", work("c"))))
    assert [(c.student, c.old, c.new) for c in term.outcome.changes] == [("upbo_2", 0, 4)]


def test_one_who_has_left_the_class_is_not_exported(term):
    download = term.download(named("upann_1_9_", work("a")), named("upbo_2_8_", work("a")))
    assert term.grade(download, roster=gradebook(term, '"Up, Ann",1,,,,'))["upbo_2"] == "held"
    assert term.answer("upbo_2", "left")["upbo_2"] == "not in the class"
    assert [row["ID"] for row in term.sheet("canvas.csv")] == ["1"]
