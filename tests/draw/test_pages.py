"""The committed notebooks, and the pages that are made of them."""

import re
from base64 import b64decode
from pathlib import Path

import nbformat
import pytest

from browser import open_page
from ladderkit import draw
from ladderkit.draw.pages import site_pages
from ladderkit.draw.wordlists import blocked
from support import write_files

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PICTURE = re.compile(r"data:image/svg\+xml;base64,([\w+/=]+)")
each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    books = {path.name: nbformat.read(path, as_version=4) for path in NOTEBOOKS}
    return write_files(tmp_path_factory.mktemp("site"), site_pages(books))


def page_of(site, notebook):
    return site / f"{notebook.stem}.html"


def pictures(page):
    return [b64decode(data).decode() for data in PICTURE.findall(page.read_text("utf-8"))]


@each_notebook
def test_a_notebook_has_the_parts_of_a_lesson_and_stays_small(notebook):
    cells = nbformat.read(notebook, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "**You will learn**" in cells[0].source
    assert "**Time:**" in cells[0].source
    assert prose.index("**Predict.**") < prose.index("## Your words") < prose.index("## Exercises")
    questions = re.findall(r"\*\*(?:Predict|\d)\.\*\*", prose)
    assert len(questions) == prose.count("<summary>Answer</summary>")
    assert notebook.stat().st_size < 1_000_000


@each_notebook
def test_a_page_holds_no_blocked_word_local_path_or_line_of_a_solution(site, notebook):
    page = page_of(site, notebook)
    html = re.sub(r"base64,[\w+/=]+", "", page.read_text("utf-8"))
    text = re.sub(r"<[^>]*>", " ", " ".join([html, *pictures(page)]))
    assert blocked().isdisjoint(re.findall("[a-z]+", text.lower()))
    assert not re.search(rf"/(home|Users|tmp)/|{re.escape(str(ROOT))}/", text)

    def lines(folder):
        files = (ROOT / folder).rglob("*.py")
        return {line.strip() for file in files for line in file.read_text("utf-8").splitlines()}

    answers = {line for line in lines("solution") - lines("starter") if len(line) > 30}
    saved = notebook.read_text("utf-8")
    assert [line for line in answers if line in saved and "import" not in line] == []


def test_a_player_steps_by_keys_buttons_and_slider_with_the_network_off(site):
    with open_page(site / "index.html") as page:
        page.get_by_role("link", name="Why breadth-first search is shortest").click()
        player, other = (page.locator(".ladderkit-player").nth(at) for at in (0, 1))
        shown = player.locator(".ladderkit-frame:visible")
        assert shown.inner_text().strip().startswith("Start at cold")
        shown.locator("img").first.click()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
        assert shown.inner_text().strip().startswith("bold is new")
        player.get_by_role("button", name="Back").click()
        assert shown.inner_text().strip().startswith("Take cold")
        player.get_by_role("slider").fill(player.get_by_role("slider").get_attribute("max"))
        player.get_by_role("button", name="Next").click()
        assert shown.inner_text().strip() == "cold → cord → word → worm → warm: 4 steps."
        assert other.locator("output").inner_text().startswith("1 of")
        for notebook in NOTEBOOKS[1:]:
            page.locator("nav").last.get_by_role("link").click()
            page.wait_for_url(f"**/{notebook.stem}.html")
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_a_presenters_remote_goes_forward_and_enter_keeps_pressing_next(site):
    with open_page(page_of(site, NOTEBOOKS[0])) as page:
        player = page.locator(".ladderkit-player").first
        player.get_by_role("button", name="Next").click()
        steps = []
        for key in ("Enter", "Enter", "Space", "PageDown", "PageUp", "Home"):
            page.keyboard.press(key)
            steps.append(int(player.get_by_role("slider").input_value()))
        player.get_by_role("slider").press("PageDown")
        assert [*steps, int(player.get_by_role("slider").input_value())] == [3, 4, 5, 6, 5, 1, 2]


@pytest.mark.parametrize("width", [360, 1280])
def test_on_every_page_text_is_12_px_or_more_and_nothing_overflows(site, width):
    with open_page(site / "index.html", viewport={"width": width, "height": 720}) as page:
        for path in sorted(site.iterdir()):
            page.goto(path.as_uri())
            seen = page.evaluate(Path(__file__).with_name("measure.js").read_text())
            assert seen["smallest"] >= 12 and seen["overflowing"] == [], path.name
            assert seen["pictures"] > 10 or path.name == "index.html"
            assert width == 360 or seen["tallest"] <= 720, path.name


@each_notebook
def test_no_marks_of_emphasis_are_left_in_the_prose(site, notebook):
    html = page_of(site, notebook).read_text("utf-8")
    prose = re.sub(r"<(style|script|pre|code)>.*?</\1>", "", html, flags=re.DOTALL)
    assert re.findall(r".{0,20}\*.{0,20}", prose) == []


def test_without_scripts_every_step_shows(site):
    with open_page(page_of(site, NOTEBOOKS[0]), java_script_enabled=False) as page:
        frames = page.locator(".ladderkit-frame").count()
        assert page.locator(".ladderkit-frame:visible").count() == frames > 20


def test_no_label_in_any_step_overlaps_another_or_is_cut_off(site):
    every = [picture for notebook in NOTEBOOKS for picture in pictures(page_of(site, notebook))]
    assert len(every) > 200
    largest = [
        draw.play_both_ends(draw.knuth(), "amigo", "signs"),
        draw.play_queue("add wombat," * 9),
        draw.play_queue("add lynx," * 8, capacity=8),
        draw.play_queue("add wombat," * 6, capacity=6),
    ]
    every += [panel.svg() for player in largest for panel in player.frames[-1].panels]
    with open_page(site / "index.html") as page:
        assert page.evaluate(Path(__file__).with_name("clashes.js").read_text(), every) == []
