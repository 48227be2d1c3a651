"""Times, deadlines and slip days."""

import shutil
import subprocess
import sys

import pytest

from ladderkit.course.store.folder import OutFolder
from ladderkit.errors import KitError
from support import ISOLATION_FLAGS
from tiny_course import DUE, Term, blackboard, moodle, named, work, worksheet


def test_new_work_does_not_keep_the_time_of_the_old(term):
    sheet = term.file("sheet.csv", worksheet((5, "Bo", 13)))
    term.grade(term.download(moodle("Bo_5", work("a"))), roster=sheet, due=DUE)
    assert term.grade(term.download(moodle("Bo_5", work("abc")))) == {"Bo_5": "held"}
    assert term.choices("Bo_5") == {"on-time": 7, "1-day": 3.5} and term.returned("moodle") == {}
    term.file("sheet.csv", worksheet((5, "Bo", 16)))
    assert term.grade() == {"Bo_5": 3.5}


def test_a_typed_time_stays_with_its_attempt(term):
    term.put("roster.csv", "student,submitted\nana,2026-03-13 10:00\n")
    assert term.grade(term.download(blackboard("ana", 15, work("a"))), due=DUE) == {"ana": 1}
    assert term.grade(term.download(blackboard("ana", 16, work("ab")))) == {"ana": 1.5}
    term.put("roster.csv", "student,submitted\nana,2026-03-14 10:00\n")
    assert term.grade() == {"ana": 3}


def test_a_worksheet_that_is_ahead_of_the_download_holds_the_grade(term):
    sheet = term.file("sheet.csv", worksheet((5, "Bo", 13)))
    term.grade(term.download(moodle("Bo_5", work("a"))), roster=sheet, due=DUE)
    term.file("sheet.csv", worksheet((5, "Bo", 16)))
    assert term.grade() == {"Bo_5": "held"}
    assert term.grade(term.download(moodle("Bo_5", work("ab")))) == {"Bo_5": 1.5}


def test_mailed_work_cannot_pass_for_on_time_after_a_late_attempt(term):
    term.grade(term.download(blackboard("ana", 16, work("a"))), due=DUE)
    assert term.grade(term.download(named("ana/", work("abc")))) == {"ana": "held"}
    assert term.answer("ana", "2026-03-17 09:00") == {"ana": 3.5}


def test_an_extension_before_the_deadline_is_held_only_where_it_would_cost(term):
    term.put("roster.csv", "student,due\nana,2026-02-25\nbob,2026-03-12\n")
    download = term.download(blackboard("ana", 13, work("abc")), blackboard("bob", 11, work("abc")))
    assert term.grade(download, due=DUE) == {"ana": "held", "bob": 7}
    assert term.choices("ana") == {"class-deadline": 7, "own": 3.5}


def across_a_change_of_the_clocks(term):
    facts = "s:\n  :created_at: 2026-11-02 05:30:00.0 Z\n  :submitters:\n  - :name: Ana\n"
    term.put("roster.csv", "student,slip_days\nAna,1\n")
    return term.download(named("s/", work("abc")), {"submission_metadata.yml": facts})


def test_an_hour_that_turns_on_the_zone_is_held_until_the_course_names_one(term):
    term.settings('late.due = "2026-10-31 23:59-05:00"')
    assert term.grade(across_a_change_of_the_clocks(term)) == {"Ana": "held"}
    assert term.choices("Ana") == {"1-day": 3.5, "on-time": 7}
    term.settings('late.due = "2026-10-31 23:59"\nlate.timezone = "America/Chicago"')
    assert term.grade() == term.grade(due="2026-10-31 23:59") == {"Ana": 7}
    assert term.grade(timezone="America/Bogota") == {"Ana": 3.5}


def test_an_offset_holds_nobody_where_no_clock_changes(term):
    late = named("HW_ana_attempt_2026-07-02-00-10-00_", work("abc"))
    assert term.grade(term.download(late), due="2026-07-01 23:59-05:00") == {"ana": 3.5}


def test_lateness_costs_no_more_than_its_cap(term):
    term.settings("late.per_day = true\nlate.max_percent = 75")
    days = {"ana": 15, "bob": 20}
    download = term.download(*(blackboard(s, day, work("c")) for s, day in days.items()))
    assert term.grade(download, due=DUE) == {"ana": 2, "bob": 1}


def test_one_who_overspends_the_terms_slip_days_is_held(term):
    first = Term(term.folder / "first")
    first.put("roster.csv", "student,slip_days\nAna Up,2\nBo Up,1\n")
    first.grade(first.download(moodle("Ana Up_1", work("a")), moodle("Bo Up_2", work("a"))))
    term.settings("late.slip_budget = 3")
    term.put("roster.csv", "student,slip_days\nAna Up,2\nBo Up,2\n")
    sheet = term.file("sheet.csv", worksheet((2, "Ana Up", 16), (1, "Bo Up", 16)))  # numbered anew
    download = term.download(moodle("Ana Up_2", work("abc")), moodle("Bo Up_1", work("abc")))
    standing = term.grade(download, roster=sheet, due=DUE, earlier=(str(first.out),))
    assert standing == {"Ana Up_2": "held", "Bo Up_1": 7}
    assert term.choices("Ana Up_2") == {"all": 7, "within-budget": 3.5}
    shutil.rmtree(first.out)
    assert term.grade() == standing
    term.put("roster.csv", "student,slip_days\nAna Up,1\nBo Up,4\n")
    assert term.grade() == {"Ana Up_2": 3.5, "Bo Up_1": 7}  # the two that Bo has left are enough
    with pytest.raises(KitError, match="no folder that `ladderkit grade` wrote"):
        term.grade(earlier=(str(term.folder / "nowhere"),))


def test_runs_that_wait_for_the_folder_each_keep_their_option(term):
    term.put("roster.csv", "student,submitted\nana,2026-03-16 10:00\n")
    term.grade(term.download(named("ana/", work("abc"))))
    common = ["grade", "tiny", "--out", term.out, "--kit", term.kit.root, *ISOLATION_FLAGS]
    with OutFolder(term.out).held("tiny", lambda: None):
        runs = [
            subprocess.Popen(
                [sys.executable, "-m", "ladderkit", *common, *option],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
            for option in (["--due", DUE], ["--canvas-column", "HW3"])
        ]
        assert all(b"Waiting" in run.stderr.readline() for run in runs)
    assert [run.communicate() and run.returncode for run in runs] == [0, 0]
    assert term.sheet("canvas.csv")[0]["HW3"] == "3.5"


def test_a_left_over_extension_does_not_hide_the_one_that_moodle_granted(term):
    granted = '"Extension granted until: Wednesday, 18 March 2026, 11:59 PM"'
    sheet = term.file("sheet.csv", worksheet((5, "Bo", 16, granted), more=",Status"))
    term.put("roster.csv", "student,due\nBo,2026-02-25\n")
    download = term.download(moodle("Bo_5", work("abc")))
    assert term.grade(download, roster=sheet, due=DUE) == {"Bo_5": "held"}
    assert term.choices("Bo_5") == {"class-deadline": 7, "own": 3.5}
