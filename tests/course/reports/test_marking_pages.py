"""The marking pages, in Chromium and in Firefox: no mark is lost, and none crosses over."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait

from driven_browser import drive
from tiny_course import WRITEUP, Term, named, work

ODD_TEXT = "👩‍💻 می‌خواهم\u3000漢字\u00a0end"


class Desk:
    """A marker at their browser."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, term, marker="A"):
        self.driver.get((term.out / f"marking/{marker}.html").as_uri())

    def type(self, *values):
        """Each value goes in one box, and is followed by Enter."""
        for value in values:
            self.driver.switch_to.active_element.send_keys(value + Keys.ENTER)

    def ask(self, script):
        return self.driver.execute_script(f"return {script}")

    @property
    def marks(self):
        pairs = "[s.dataset.student, [...s.querySelector('form').elements].map(b => b.value)]"
        return dict(self.ask(f"[...document.querySelectorAll('section')].map(s => {pairs})"))

    @property
    def shown(self):
        return self.driver.find_element("css selector", "section:not([hidden])")

    @property
    def progress(self):
        return self.driver.find_element("id", "progress").text

    def save(self, term, marker="A"):
        self.driver.find_element("id", "save").click()
        sheet = self.downloads / f"{marker}.csv"
        WebDriverWait(self.driver, 30).until(lambda _: sheet.exists() and sheet.stat().st_size)
        shutil.move(sheet, term.out / "marks" / sheet.name)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def desk(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with drive(request.param, downloads) as driver:
        yield Desk(driver, downloads)


def hand_in(term, **essays):
    parts = (named(f"{student}/", work("abc", writeup=text)) for student, text in essays.items())
    return term.grade(term.download(*parts), markers="A")


@pytest.fixture
def term(term):
    term.settings(WRITEUP)
    hand_in(term, bob="By Bob", cy="By Cy")
    return term


def test_marks_stay_with_their_student_when_the_page_gains_a_first_one(desk, term):
    desk.open(term)
    desk.type("1", "2", "For Bob")
    hand_in(term, al="By Al")
    desk.driver.refresh()
    assert desk.marks == {"al": ["", "", ""], "bob": ["1", "2", "For Bob"], "cy": ["", "", ""]}


def test_two_terms_with_the_same_write_up_have_separate_marks(desk, term):
    desk.open(term)
    desk.type("1", "2", "Last term")
    shutil.rmtree(term.out)
    hand_in(term, bob="By Bob")
    desk.open(term)
    other = Term(term.folder / "other", term.kit)
    assert desk.marks == {"bob": ["", "", ""]}
    desk.type("3", "3", "")
    hand_in(other, bob="By Bob")
    desk.open(other)
    assert desk.marks == {"bob": ["", "", ""]}


@pytest.mark.parametrize("is_graded_in", [True, False])
def test_a_write_up_that_changes_keeps_its_marks_but_must_be_confirmed(desk, term, is_graded_in):
    desk.open(term)
    desk.type("1", "1", "", "4", "5", "For Cy")
    if is_graded_in:
        desk.save(term)
    hand_in(term, cy="Rewritten")
    desk.driver.refresh()
    assert desk.progress == "1 of 2 marked" and desk.marks["cy"] == ["4", "5", "For Cy"]
    assert "Rewritten" in desk.shown.text and "has changed since it was marked" in desk.shown.text
    desk.save(term)
    assert term.grade() == {"bob": 9, "cy": "held"}
    desk.shown.find_element("css selector", "input").send_keys(Keys.ENTER)
    desk.save(term)
    assert desk.progress == "2 of 2 marked" and term.grade() == {"bob": 9, "cy": 16}


def test_the_wheel_changes_no_mark_and_a_decimal_comma_is_a_half(desk, term):
    desk.open(term)
    box = desk.driver.switch_to.active_element
    box.send_keys("0,5")
    ActionChains(desk.driver).scroll_from_origin(ScrollOrigin.from_element(box), 0, 120).perform()
    desk.type("", "6")
    assert desk.progress == "0 of 2 marked"  # the second is out of range, and is not passed
    desk.type(Keys.BACKSPACE + "1", "")
    desk.save(term)
    assert term.grade()["bob"] == 8.5


def test_marks_made_in_two_tabs_are_all_saved(desk, term):
    desk.open(term)
    first = desk.driver.current_window_handle
    desk.driver.switch_to.new_window("tab")
    desk.open(term)
    desk.driver.find_element("id", "next").click()
    desk.type("2", "2", "")
    desk.driver.close()
    desk.driver.switch_to.window(first)
    desk.shown.find_element("css selector", "input").click()
    desk.type("1", "1", "")
    desk.save(term)
    assert term.grade() == {"bob": 9, "cy": 11}


def test_marks_for_a_student_who_moves_to_another_marker_are_not_lost(desk, term):
    desk.open(term)
    desk.type("1", "1", "")
    term.put("roster.csv", "student,marker\nbob,B\n")
    term.grade()
    desk.driver.refresh()
    desk.type("2", "2", "")
    desk.save(term)
    assert list(desk.marks) == ["cy"] and term.grade() == {"bob": 9, "cy": 11}


def test_typed_marks_keep_their_share_when_the_rubric_is_reweighted(desk, term):
    desk.open(term)
    desk.type("4", "5", "")
    term.settings(WRITEUP.replace("= 10", "= 20").replace("= 5", "= 10"))
    term.grade()
    desk.driver.refresh()
    desk.save(term)
    assert desk.marks["bob"][:2] == ["8", "10"] and term.grade()["bob"] == 25


def test_an_unanswered_question_leaves_the_grade_pending(desk, term):
    term.settings(WRITEUP, 'extra_credit = true\ndiscuss = "the stack"\n')
    term.grade()
    desk.open(term)
    desk.type("5", "5")
    desk.save(term)
    assert desk.progress == "0 of 2 marked" and term.grade()["bob"] == "pending"


def test_text_in_any_script_reaches_the_marker_and_the_student_as_typed(desk, term):
    hand_in(term, bob=ODD_TEXT)
    desk.open(term)
    assert ODD_TEXT in desk.shown.get_property("textContent")
    # A driver cannot type outside the basic plane.
    desk.ask(f"document.querySelector('textarea').value = {ODD_TEXT!r}")
    desk.type("1", "1", "")
    desk.save(term)
    term.put("roster.csv", f"student,comment\nbob,{ODD_TEXT}\n")
    term.grade()
    assert term.page("bob").count(ODD_TEXT) == 2


def test_a_marker_has_the_rubrics_guidance_and_a_pdf_is_named_for_its_student(desk, term):
    term.grade(term.download(named("bob/", work("a") | {"README.pdf": "%PDF"})))
    desk.open(term)
    assert "No point for a bare claim" in desk.ask("document.querySelector('details').textContent")
    assert desk.shown.find_element("tag name", "a").get_attribute("download") == "bob - README.pdf"
