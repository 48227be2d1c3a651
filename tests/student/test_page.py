"""The page of `check.py --show`, on which a student steps through their own program."""

import sys

import pytest

from browser import open_page
from ladderkit.authoring.faults import load_faults
from support import (
    ISOLATION_FLAGS,
    KIT,
    ladderkit,
    light_kit,
    other_pythons,
    reference,
    student,
    unzipped,
    write_files,
)

FAULTS = {
    f"{a}/{f.name}": f.submission for a in KIT.names() for f in load_faults(KIT.assignment(a))
}


def checked(tmp_path, fault, *flags, python=sys.executable, kit=None):
    home = unzipped(tmp_path, fault.partition("/")[0], FAULTS[fault], kit=kit or light_kit())
    return home, student(home, "check.py", *flags, python=python).stdout


@pytest.mark.parametrize(
    ("fault", "line", "beside"),
    [
        ("melt/search-sorts-neighbours", "def add(", "img"),
        ("melt/search-never-removes", "", "img"),
        ("melt/search-reads-empty-queue", "raise IndexError", "img"),
        ("melt/queue-is-a-stack", "return self._array[", ".array"),
        ("melt/location-right-to-left", "return neighbor", ""),
        ("ladder/searches-with-a-stack", "frontier.pop()", "img"),
        ("ladder/compares-for-assigning", "", "img"),
    ],
)
def test_the_page_opens_offline_at_the_first_wrong_step(tmp_path, small, fault, line, beside):
    kit = light_kit() if "empty-queue" in fault else small  # which has no puzzle without a path
    newest = [sys.executable, *other_pythons()][-1]
    home, said = checked(tmp_path, fault, "--show", python=newest, kit=kit)
    assert "Wrote search.html" in said
    with open_page(home / "search.html", viewport={"width": 360, "height": 640}) as page:
        assert page.locator("h1").inner_text() in said
        assert "It goes wrong here" in page.locator("#said").inner_text()
        assert line in page.locator("#source .current").inner_text()
        assert not beside or page.locator(f"#picture {beside}").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        counter = page.locator("#counter").inner_text()
        page.click("#back")
        assert page.locator("#counter").inner_text() != counter


def test_the_page_is_not_taken_for_part_of_the_work(tmp_path, small):
    home, said = checked(tmp_path, "melt/location-right-to-left", "--show", kit=small)
    assert "Wrote search.html" in said
    assert "search.html" not in student(home, "submit.py", "--anyway").stdout


def test_a_students_text_stays_text_on_the_page_of_a_zip_without_the_solver(tmp_path):
    text = "</script><img src=x onerror=fail()>"
    work = reference(
        "ladder", [("ladder.py", "        words = []\n", f"        words = {text!r}\n")]
    )
    home = unzipped(tmp_path, "ladder", work, sample=False)
    assert "Wrote search.html" in student(home, "check.py", "--milestone", "2", "--show").stdout
    with open_page(home / "search.html") as page:
        assert text in page.locator("#variables").inner_text() and not page.locator("img").count()


def test_office_hours_get_the_same_page_and_the_puzzles_files(tmp_path):
    home, _ = checked(tmp_path, "ladder/prints-backward", "--show")
    work = write_files(tmp_path / "work", FAULTS["ladder/prints-backward"].files)
    flags = ["--public", "--show", "--kit", light_kit().root, *ISOLATION_FLAGS]
    assert "counterexample.in" in ladderkit("check", "ladder", work, *flags, cwd=tmp_path).stdout
    for name in ("search.html", "counterexample.in"):
        assert (tmp_path / name).read_text() == (home / name).read_text()
