"""Which work counts, across downloads, teams, drops and fixes."""

import json
import shutil

import pytest

from ladderkit.errors import KitError
from ladderkit.export.zips import zipped
from tiny_course import DUE, WRITEUP, blackboard, moodle, named, program, work, worksheet


def gradescope(*submissions):
    """Each is an id, an hour, the files, and the names of those who share it."""
    files, lines = {}, []
    for number, hour, own, *names in submissions:
        files |= named(f"submission_{number}/", own)
        lines += [f"submission_{number}:", f"  :created_at: 2026-03-01 {hour}:00:00.0 -06:00"]
        lines += ["  :submitters:", *(f"  - {{':name': {n}, ':email': {n}@x.edu}}" for n in names)]
    return files | {"submission_metadata.yml": "\n".join(lines)}


def test_a_download_given_again_does_not_undo_mailed_work(term):
    first = term.download(blackboard("ana", 1, work("a")), blackboard("bob", 1, work("a")))
    term.grade(first)
    assert term.grade(term.download(named("ana/", work("abc"))))["ana"] == 7
    assert term.grade(first)["ana"] == 7 and "earlier work" in term.outcome.warnings[0]
    assert term.grade(shutil.copytree(first, term.folder / "another name"))["ana"] == 7


def test_an_older_canvas_download_in_the_same_place_undoes_nothing(term):
    for number, passes in ((9001, "a"), (9100, "abc"), (9001, "a"), (8000, "ab")):
        shutil.rmtree(term.folder / "download-0", ignore_errors=True)
        term.downloads.clear()
        term.grade(term.download(named(f"ana_5_{number}_", work(passes))))
    assert term.standing() == {"ana_5": 7}


def test_a_student_who_goes_back_to_their_first_file_gets_its_grade(term):
    for number, passes in ((1, "abc"), (2, "a"), (3, "abc")):
        term.grade(term.download(named(f"ana_5_900{number}_", work(passes))))
    assert term.standing() == {"ana_5": 7}


def test_going_back_is_read_from_a_worksheet_and_is_held_without_one(term):
    for day, passes in ((1, "abc"), (2, "a"), (3, "abc")):
        sheet = term.file("sheet.csv", worksheet((5, "Ana", day)))
        term.grade(term.download(moodle("Ana_5", work(passes))), roster=sheet)
    assert term.standing() == {"Ana_5": 7}
    shutil.rmtree(term.out)
    for download in term.downloads:
        term.grade(download)
    assert term.standing() == {"Ana_5": "held"}
    assert term.of("Ana_5").questions[0].asks.startswith("download-2 undoes")
    assert term.grade(accept=["Ana_5"]) == {"Ana_5": 7}


def test_an_old_download_under_a_new_name_is_one_question(term):
    for passes in ("a", "ab", "a"):
        term.grade(
            term.download(*(named(f"{s}/", work(passes, s)) for s in ("ana", "bob"))),
            attempt="latest",
        )
    assert len(term.sheet("questions.csv")) == 1 and term.choices("bob") == {"current": 1, "old": 3}
    assert term.answer("bob", "old") == {"ana": 3, "bob": 3}


@pytest.mark.parametrize("form", ["HW_ana_attempt_2026-03-0{}-10-00-00_", "ana_5_900{}_", "ana/"])
def test_dropping_a_student_and_giving_earlier_work_goes_back_to_it(term, form):
    first, second = named(form.format(1), work("abc")), named(form.format(2), work("a"))
    term.grade(term.download(first))
    (student,) = term.grade(term.download(first if "HW" in form else {}, second))
    assert term.grade(drop=[student]) == term.grade(term.downloads[1]) == {}
    assert term.grade(term.downloads[0]) == term.grade(term.downloads[1]) == {student: 7}


def test_the_same_files_again_are_not_late_whoever_packs_them_and_however(term):
    term.put("roster.csv", "student,team\nana,T\nbob,T\n")
    again = {"other name.zip": zipped({"hw/prog.py": program("abc").encode()})}
    parts = [blackboard("ana", 10, work("abc")), blackboard("bob", 16, again)]
    parts += [blackboard("cy", 10, work("ab")), blackboard("cy", 16, work("ab"))]
    parts += [blackboard("di", 10, work("ab")), blackboard("di", 16, work("ab", "changed"))]
    assert term.grade(term.download(*parts), due=DUE, attempt="latest") == {
        "ana": 7,
        "bob": 7,
        "cy": 3,
        "di": 1.5,
    }


def test_a_partner_who_is_moved_takes_no_work_with_them(term):
    cy, bob = work("abc", "cy"), work("", "bob")
    term.grade(term.download(gradescope((1, 10, cy, "Cy"), (2, 12, bob, "Bob", "Ana"))))
    term.grade(
        term.download(gradescope((1, 10, cy, "Cy", "Ana"), (2, 12, bob, "Bob"))), attempt="latest"
    )
    standing = term.answer("Ana_Ana@x.edu", "current")
    assert list(standing.values()) == [7, 0, 7]
    assert not any("CODE_bob" in term.page(f"{name}_{name}@x.edu") for name in ("Ana", "Cy"))
    assert "held" in term.grade(shutil.copytree(term.downloads[0], term.folder / "old")).values()
    assert term.answer("Ana_Ana@x.edu", "old") == standing


def test_one_who_leaves_later_work_of_their_own_to_join_a_partner_is_held(term):
    cy = work("abc", "cy")
    term.grade(term.download(gradescope((1, 10, cy, "Cy"), (2, 12, work("a"), "Ana"))))
    assert "held" in term.grade(term.download(gradescope((1, 10, cy, "Cy", "Ana")))).values()


@pytest.fixture
def marked_team(term):
    """Ana has no work of her own. The team's mark and fix are filed under her."""
    term.settings(WRITEUP)
    term.put("roster.csv", "student,team\nana,T1\nbob,T1\ncy,T2\n")
    bob, cy = work("a", "bob", "By Bob"), work("ab", "cy", "By Cy")
    term.grade(term.download(named("bob/", bob), named("cy/", cy)))
    term.mark("ana", 1, 0, comment="PRIVATE", sheet="1")
    term.mark("cy", 5, 5, sheet="2")
    term.put("fixes/ana/prog.py", program("ac", "bob"))
    return term


@pytest.mark.parametrize("is_graded_in_first", [True, False])
def test_a_mark_stays_with_its_write_up_when_a_team_changes(marked_team, is_graded_in_first):
    term = marked_team
    if is_graded_in_first:
        assert term.grade() == {"ana": 6, "bob": 6, "cy": 13}
    else:
        shutil.rmtree(term.out / "fixes")
    term.put("roster.csv", "student,team\nana,T2\nbob,T1\ncy,T2\n")
    assert term.grade() == {"ana": 13, "bob": 6 if is_graded_in_first else 2, "cy": 13}
    assert not any(s in term.page(name) for name in ("ana", "cy") for s in ("PRIVATE", "CODE_bob"))


@pytest.mark.parametrize(("dropped", "partner"), [("ana", "bob"), ("bob", "ana")])
def test_dropping_a_member_leaves_the_work_the_mark_and_the_fix(marked_team, dropped, partner):
    assert marked_team.grade(drop=[dropped]) == {partner: 6, "cy": 13}


def test_a_fix_is_for_the_work_that_it_was_made_for(term):
    term.grade(term.download(blackboard("ana", 10, work("")), blackboard("ana", 16, work("a"))))
    term.put("fixes/ana/prog.py", program("abc"))
    assert term.grade(due=DUE, attempt="best") == {"ana": 3.5}  # and not 7, on the earlier attempt
    assert term.grade(term.download(blackboard("ana", 17, work("b"))), attempt="latest") == {
        "ana": "held"
    }
    assert term.choices("ana") == {"applies": 3.5, "outdated": 1}
    shutil.rmtree(term.out / "fixes")
    assert term.grade() == {"ana": 1}


def test_a_fix_that_would_change_nothing_is_an_error(term):
    term.grade(term.download(named("ana/", work("a"))))
    term.put("fixes/ana/given.py", "X = 1")
    with pytest.raises(KitError, match=r"none of its files is ever graded.*given\.py"):
        term.grade()


STARTER = {"prog.py": "def answer():\n    raise NotImplementedError\n"}
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": [program("abc")]}]})


@pytest.mark.parametrize(
    ("files", "scores"),
    [
        (STARTER | {"prog-LAPTOP-AB12.py": program("abc")}, [0, 7, None]),
        (STARTER | {"prog (Fay's conflicted copy).py": program("ab")}, [0, 3, None]),
        (work("a") | {"prog (1).py": program("abc")}, [1, 7]),
        (STARTER | {"scratch.py": program("abc")}, [0, 7]),
        ({"hw3.py": program("")}, [0, 0, None]),
        ({"answer.txt": program("abc")}, [0, 7, None]),
        ({"hw.ipynb": NOTEBOOK}, [0, None]),
        (STARTER | {"hw.ipynb": NOTEBOOK}, [0, None]),
        ({"code.docx": "PK"}, [0, None]),
    ],
)
def test_work_that_seems_to_be_in_another_file_is_held_and_the_file_is_named(term, files, scores):
    assert term.grade(term.download(named("ana_5_9_hw.zip/", files))) == {"ana_5": "held"}
    assert list(term.choices("ana_5").values()) == scores and term.sheet("canvas.csv") == []
    assert list(files)[-1] in term.sheet("grades.csv")[0]["flags"]
    term.put("fixes/ana_5/prog.py", program("ab", "mended"))
    assert term.grade() == {"ana_5": 3}


@pytest.mark.parametrize(
    ("files", "score"),
    [
        (work("ab") | {"prog_old.py": program("a"), "notes.ipynb": NOTEBOOK}, 3),
        (STARTER | {"scratch.py": "x = 1"}, 0),
        ({"notes.txt": "I ran out of time."}, 0),
    ],
)
def test_other_files_that_are_plainly_not_the_work_hold_nothing(term, files, score):
    assert term.grade(term.download(named("ana_5_9_hw.zip/", files))) == {"ana_5": score}


def test_accepting_covers_the_question_that_was_shown_and_no_later_one(term):
    def doubtful(mark):
        return term.download(named("ana/", work("a") | {"prog (1).py": program("abc", mark)}))

    done = term.command(doubtful("first"))
    assert done.returncode == 1 and "Choices: as-named (1); prog-1-.py (7)" in done.stdout
    assert term.command("--accept", "ana").returncode == 0 and term.grade() == {"ana": 1}
    assert term.grade(doubtful("second"), accept=["ana"]) == {"ana": "held"}
    assert "does not hold that grade" in term.outcome.warnings[0]
    with pytest.raises(KitError, match="no such student"):
        term.grade(accept=["nobody"])
