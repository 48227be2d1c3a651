"""The page of `check.py --show`, on which a student steps through their own program."""

import sys

import pytest

from browser import open_page
from known_faults import FAULTS, checked
from support import (
    ISOLATION_FLAGS,
    ladderkit,
    light_kit,
    other_pythons,
    reference,
    student,
    unzipped,
    write_files,
)

PHONE = {"width": 375, "height": 667}


@pytest.mark.parametrize(
    ("fault", "line", "picture"),
    [
        ("melt/queue-copy-shares-array", "vars(twin).update(", "#objects .shared .array"),
        ("ladder/searches-with-a-stack", "frontier.pop()", "#graph > div > img"),
    ],
)
def test_the_page_opens_offline_at_a_clue_with_its_picture(tmp_path, fault, line, picture):
    newest = [sys.executable, *other_pythons()][-1]
    home, said = checked(tmp_path, fault, "--show", python=newest)
    said = " ".join(said.split())
    with open_page(home / "search.html", viewport=PHONE) as page:
        assert page.inner_text("h1") in said
        assert page.locator("#said strong").first.inner_text().strip(". ")[-30:] in said
        assert line in page.inner_text("#source .current.clue")
        drawn = page.locator(picture).locator("visible=true").bounding_box()
        assert drawn["y"] + drawn["height"] <= PHONE["height"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        counter = page.inner_text("#counter")
        page.click("#back")
        assert page.inner_text("#counter") != counter
        page.get_by_role("button", name="Message").click()
        page.locator("#message .link").first.click()
        assert page.locator("#source .clue:is(.current, .looked-at)").is_visible()


@pytest.mark.parametrize(
    ("fault", "line", "says"),
    [
        ("melt/style-magic-value", "FixedArray(8)", "Only the style check fails"),
        ("melt/syntax-error", "def is_done(self) -> bool", "None of your lines ran"),
    ],
)
def test_a_fault_that_no_step_shows_has_its_line_shown(tmp_path, small, fault, line, says):
    home, _ = checked(tmp_path, fault, "--show", kit=small)
    with open_page(home / "search.html", viewport=PHONE) as page:
        assert line in page.inner_text("#source .looked-at") and says in page.inner_text("#said")
        assert page.locator("#message").is_visible()


def test_a_graph_is_taken_away_once_the_queue_has_changed_without_it(tmp_path, small):
    blind = ("driver.py", "here = frontier.get_front()", "here = frontier.remove()")
    home = unzipped(tmp_path, "melt", reference("melt", [blind]), kit=small)
    student(home, "check.py", "--show")
    with open_page(home / "search.html") as page:
        page.locator("#slider").fill("0")
        page.click("#queue-next")
        assert "Waiting, oldest first" in page.inner_text("#graph")
        page.click("#queue-next")
        assert page.locator(".dead").count() and not page.locator("#graph img").count()


def test_the_page_keeps_to_the_lines_of_the_message_and_is_not_part_of_the_work(tmp_path, small):
    home, said = checked(tmp_path, "melt/search-never-starts", "--show", kit=small)
    with open_page(home / "search.html") as page:
        assert page.inner_text("#source .current").strip() in said
        for clue in page.locator("#clues button").all():
            clue.click()
            assert page.inner_text("#source .current").strip() in page.inner_text("#message")
    assert "search.html" not in student(home, "submit.py", "--anyway").stdout


def test_a_students_text_stays_text_on_the_page_of_a_zip_without_the_solver(tmp_path):
    text = "</script><img src=x onerror=fail()>"
    work = reference(
        "ladder", [("ladder.py", "        words = []\n", f"        words = {text!r}\n")]
    )
    home = unzipped(tmp_path, "ladder", work, sample=False)
    assert "Wrote search.html" in student(home, "check.py", "--milestone", "2", "--show").stdout
    with open_page(home / "search.html") as page:
        page.locator("#slider").fill(page.get_attribute("#slider", "max"))
        assert text in page.inner_text("#stack") and text in page.inner_text("#source")
        assert not page.locator("img").count()


def test_office_hours_get_the_same_page_and_the_puzzles_files(tmp_path):
    home, _ = checked(tmp_path, "ladder/prints-backward", "--show")
    work = write_files(tmp_path / "work", FAULTS["ladder/prints-backward"].files)
    flags = ["--public", "--show", "--kit", light_kit().root, *ISOLATION_FLAGS]
    assert "counterexample.in" in ladderkit("check", "ladder", work, *flags, cwd=tmp_path).stdout
    for name in ("search.html", "counterexample.in"):
        assert (tmp_path / name).read_text() == (home / name).read_text()
