"""The sheets in marks/, and the write-up that each mark belongs to."""

import pytest

from ladderkit.errors import KitError
from tiny_course import WRITEUP, named, work

HEADER = "student,marker,Why,How,comment,version,edited\n"


@pytest.fixture
def term(term):
    term.settings(WRITEUP)
    term.grade(term.download(named("ann/", work("abc", writeup="By Ann"))))
    return term


def with_sheets(term, *rows, header=HEADER):
    for number, row in enumerate(rows):
        term.put(f"marks/{number}.csv", header + row)
    return term.grade()


def test_a_markers_later_edit_stands_and_an_unfinished_one_is_no_mark(term):
    assert with_sheets(term, "ann,A,5,3.5,,,t2", "ann,A,0,0,,,t1") == {"ann": 15.5}
    assert with_sheets(term, "ann,A,5,,,,t3") == {"ann": "pending"}


@pytest.mark.parametrize(
    ("rows", "readings"),
    [
        (["ann,A,5,5,,,t2", "ann,B,5,0,,,t1"], [17, 12]),
        (["ann,A,5,5,,,", "ann,A,5,0,,,"], [12, 17]),  # with no times, the later sheet leads
    ],
)
def test_two_marks_for_one_write_up_hold_it_until_one_is_deleted(term, rows, readings):
    assert with_sheets(term, *rows) == {"ann": "held"}
    assert list(term.choices("ann").values()) == readings
    (term.out / "marks/0.csv").unlink()
    assert term.grade() == {"ann": 12}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ann,A,5,6,,,", "row 2: a mark is from 0 to 5"),
        ("ann,A,5,0,5,,,", "more cells"),
        ("anne,A,5,5,,,", "row 2: unknown student"),
    ],
)
def test_a_doubtful_sheet_is_an_error(term, row, message):
    with pytest.raises(KitError, match=message):
        with_sheets(term, row)


def test_a_rosters_mark_cannot_pass_the_write_ups_points(term):
    term.put("roster.csv", "student,writeup\nann,11\n")
    with pytest.raises(KitError, match=r"row 2.*from 0 to 10"):
        term.grade()


def test_a_sheet_for_another_rubric_is_an_error_and_clutter_is_not(term):
    term.put("marks/desktop.ini", "[.ShellClassInfo]")
    assert with_sheets(term, "ann,A,5,5,,,") == {"ann": 17}
    with pytest.raises(KitError, match="it lacks 'Why'"):
        with_sheets(term, "", header=HEADER.replace("Why", "Whence"))


def test_a_dealt_write_up_stays_with_its_marker_and_the_roster_has_the_last_word(term):
    term.put("roster.csv", "student,marker,writeup\ndi,C,2\n")
    others = [named(f"{s}/", work("abc", writeup=f"By {s}")) for s in ("bob", "cy", "di")]
    term.grade(term.download(*others), markers="A,B")
    term.mark("di", 5, 5, marker="C")
    assert term.grade(term.download(named("al/", work("a", writeup="By Al"))))["di"] == 9
    assert term.outcome.markers == {"al": "B", "ann": "A", "bob": "B", "cy": "A", "di": "C"}
    assert "not the marker&#39;s 10" in (term.out / "report.html").read_text()


def test_a_mark_outlives_its_sheet_and_can_still_be_taken_back(term):
    term.mark("ann", 5, 4)
    term.grade()
    term.put("marks/A.csv", HEADER)
    assert term.grade() == {"ann": 16}
    assert with_sheets(term, "ann,A,,,,,") == {"ann": "pending"}


def test_a_write_up_that_changes_after_marking_goes_back_to_its_marker(term):
    term.grade(attempt="latest")
    rewritten = "Better, by Ann"
    term.mark("ann", 5, 4)
    assert term.grade(term.download(named("ann/", work("ab", writeup="By Ann")))) == {"ann": 12}
    assert term.grade(term.download(named("ann/", work("ab", writeup=rewritten)))) == {
        "ann": "held"
    }
    assert 'data-student="ann"' in (term.out / "marking/A.html").read_text()
    term.mark("ann", 1, 0, edited=2)
    assert term.grade() == {"ann": 4}


def test_a_copy_of_a_write_up_does_not_get_its_mark_or_its_comment(term):
    term.mark("ann", 5, 5, comment="PRIVATE")
    copier = named("dan/", work("a", writeup="By Ann"))
    standing = term.grade(term.download(copier, named("ann/", work("a", writeup="Anew"))))
    assert standing == {"ann": "held", "dan": "pending"} and "PRIVATE" not in term.page("dan")


def reweighted(term):
    term.settings(
        WRITEUP.replace("= 10", "= 25").replace('"Why", points = 5', '"Why", points = 20')
    )


@pytest.mark.parametrize("where", ["sheet", "roster"])
def test_a_reweighted_rubric_asks_what_becomes_of_the_marks(term, where):
    term.mark("ann", 4, 5) if where == "sheet" else term.put("roster.csv", "student,writeup\nann,9")
    assert term.grade() == {"ann": 16}
    reweighted(term)
    assert term.grade() == {"ann": "held"}
    scaled = 7 + (21 if where == "sheet" else 22.5)
    assert term.choices("ann") == {"scale": scaled, "keep": 16, "remark": 7}
    assert term.answer("ann", "scale") == {"ann": scaled}


def test_a_mark_that_comes_with_a_change_of_rubric_may_be_on_either(term):
    reweighted(term)
    assert with_sheets(term, "ann,A,4,5,,,") == {"ann": "held"}
    assert term.choices("ann") == {"scale": 28, "keep": 16, "remark": 7}
    header = HEADER.replace("Why", "Why [out of 5]").replace("How", "How [out of 5]")
    assert with_sheets(term, "ann,A,2,5,,,", header=header) == {"ann": "held"}
    assert "Marks were given out of 5 + 5" in term.of("ann").questions[0].asks
    assert term.answer("ann", "scale") == {"ann": 20}


def test_extra_credit_waits_for_the_marker_to_say_that_it_is_discussed(term):
    term.settings(WRITEUP, 'extra_credit = true\ndiscuss = "the stack"\n')
    header = "student,marker,Why,How,discusses c,edited\n"
    assert with_sheets(term, "ann,A,5,5,,t1", header=header) == {"ann": "pending"}
    assert term.sheet("canvas.csv") == [] and "not final" in term.page("ann")
    assert with_sheets(term, "ann,A,5,5,no,t2", header=header) == {"ann": 13}
    assert with_sheets(term, "ann,A,5,5,yes,t3", header=header) == {"ann": 17}
