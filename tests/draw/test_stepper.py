"""What the student's page draws of a recording, and how it moves through one."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from browser import open_page
from ladderkit.diagnosis.clues import SeenClue
from ladderkit.draw.stepper.page import Stepper
from ladderkit.judge.explain.repeat import calls_job
from ladderkit.judge.explain.scene import Scene
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.writes import Writes
from support import KIT, cases_of, reference

QUEUE = "from array_queue import ArrayQueue\na = ArrayQueue()\n"
SHARES = ("array_queue.py", "other._unwrapped(len(other._array))", "other._array")
NODES = """\
from collections import deque
class Node:
    def __init__(self, word):
        self.word, self.ancestor, self.visited = word, None, False
def link(node, before):
    node.ancestor = before
    node.visited = False
def search():
    first, second, twin = Node("cat"), Node("cot"), Node("cat")
    waiting = deque([first])
    link(second, twin)
    waiting.append(second)
    first.visited = True
    return waiting.popleft()
"""


@pytest.fixture
def stepping(runner, tmp_path):
    """Open the page of some calls, at its last step. `own` is a module that they may import."""

    @contextmanager
    def stepping(calls, edits=(), own=None, clue=None, **options):
        work = reference("melt", edits, {"maze.py": own} if own else None)
        bench = Workbench(KIT.assignment("melt"), runner, work, 1)
        case = next(case for case in cases_of("melt") if not case.hidden)
        recording = bench.record(calls_job(case, calls, bench))
        writes = Writes(recording, bench.code.trees)
        scene = Scene(case, recording, writes, calls, opening=recording.events[-1].at)
        clues = [clue(recording)] if clue else []
        if clues:
            scene = replace(scene, opening=clues[0].at)
        path = tmp_path / "search.html"
        path.write_text(Stepper("Melt", None, "", bench.code, scene, clues).html(), "utf-8")
        with open_page(path, **options) as page:
            yield page

    return stepping


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def line(page):
    return page.locator("#source .current").inner_text().strip()


def go_to_line(page, number):
    page.click(f'.number[data-line="{number}"]')


def test_an_array_shows_its_front_back_and_dead_slots_as_it_wraps_and_grows(stepping):
    calls = "for n in range(7): a.add(n)\nfor n in range(6): a.remove()\n"
    with stepping(QUEUE + calls + "for n in range(7, 15): a.add(n)") as page:
        assert texts(page, ".slot:has(.end)") == ["0 6 front ↑_front", "8 14 back"]
        for _ in range(6):
            page.click("#queue-back")
        assert texts(page, ".slot:has(.end)") == ["0 8 back", "6 6 front ↑_front"]
        assert texts(page, ".live .value") == ["8", "6", "7"]
        assert texts(page, ".dead .value") == ["1", "2", "3", "4", "5"]


def test_the_marks_come_from_the_calls_and_not_from_what_an_attribute_says(stepping):
    stuck = ("array_queue.py", "self._front = self._slot_of(1)", "pass")
    with stepping(QUEUE + "a.add(5)\na.add(5)\na.add(6)\na.remove()", [stuck]) as page:
        assert texts(page, ".slot:has(.end, .index)") == ["0 5 ↑_front", "1 5 front", "2 6 back"]
        assert texts(page, ".dead") == ["0 5 ↑_front"]


def test_no_slot_is_marked_once_calls_have_gone_unrecorded(stepping):
    own = QUEUE + "def turn():\n    for n in range(600):\n        a.add(n)\n        a.remove()\n"
    with stepping("import maze\nmaze.a.add(-1)\nmaze.turn()", own=own) as page:
        assert texts(page, ".array .slot") and not texts(page, ".end, .live, .dead, .lost")
        page.locator("#slider").fill("0")
        page.click("#queue-next")
        assert texts(page, ".live") == ["0 -1 front back ↑_front"]


@pytest.mark.parametrize("edits", [[], [SHARES]])
def test_an_array_that_two_queues_share_is_drawn_once(stepping, edits):
    with stepping(QUEUE + "a.add(1); a.copy(); b = a.copy()\na.add(2); b.add(3)", edits) as page:
        assert page.locator(".array").count() == (1 if edits else 2)
        assert texts(page, ".shared h3 b") == (["a._array = b._array"] if edits else [])
        lost = ["2 should be waiting in a, but is in no slot."]
        assert texts(page, ".lost") == (lost if edits else [])


def test_an_item_that_the_queue_wraps_is_not_said_to_be_lost(stepping):
    with stepping(QUEUE + "a.add(1)", [("array_queue.py", "] = item", "] = (item, 0)")]) as page:
        assert texts(page, ".slot")[0].startswith("0 (1, 0)") and not texts(page, ".lost, .live")


def test_a_list_that_is_queued_twice_is_seen_to_be_shared(stepping):
    own = "def go():\n    path = ['a']\n    todo = [path, ['a'], path]\n    return 1\n"
    with stepping("import maze\nmaze.go()", own=own) as page:
        assert texts(page, ".shared h3 b") == ["path = todo[0] = todo[2]"]
        assert "1 ['a']" in texts(page, ".card:not(.shared) .slot")


def test_nodes_show_their_marks_and_links_and_namesakes_are_told_apart(stepping):
    with stepping("import maze\nmaze.search()", own=NODES) as page:
        assert texts(page, "#objects tr") == [
            "word ancestor visited",
            "cat None True ← first = (the result)",
            "cot cat2 False ← second",
            "cat2 None False ← twin",
        ]


def test_a_click_on_a_value_goes_to_the_line_that_set_it_and_the_browser_goes_back(stepping):
    with stepping("import maze\nmaze.search()", own=NODES) as page:
        for value, setter in [
            (page.locator("#objects tr").nth(2).get_by_text("False"), "node.visited = False"),
            (page.locator("#objects .slot .value"), "waiting.append(second)"),
            (page.locator("#stack .named", has_text="waiting").locator(".value"), "waiting = "),
        ]:
            value.click()
            assert line(page).startswith(setter)
            page.go_back()
            page.get_by_text("search returns").wait_for()


def test_stepping_over_into_and_out_of_a_call_and_to_the_queues_next_change(stepping):
    with stepping("import maze\nmaze.search()", own=NODES) as page:
        go_to_line(page, 11)
        assert "second.ancestor becomes Node('cat')" in page.inner_text("#said")
        page.click("#over")
        assert line(page) == "waiting.append(second)"
        go_to_line(page, 11)
        page.keyboard.press("ArrowRight")
        assert texts(page, ".frame h3") == [
            "link maze.py line 5",
            "inside search maze.py line 11",
            "inside the pasted calls line 2 maze.search()",
        ]
        page.click("#out")
        assert page.inner_text("#said") == "link returns None."
        page.click("#queue-next")
        assert texts(page, ".slot") == ["0 cat", "1 cot"] and texts(page, ".slot .new") == ["cot"]


def test_a_long_list_opens_at_the_item_of_a_clue_whose_sentence_is_shown(stepping):
    def clue(recording):
        end = recording.events[-1]
        return SeenClue("maze.py", 2, "", "It is here:", at=end.at, part=(end.value.number, 76))

    own = "def go():\n    return [*range(100, 300)]\n"
    with stepping("import maze\nmaze.go()", own=own, clue=clue) as page:
        assert page.inner_text("#said strong").strip() == "It is here."
        assert texts(page, ".slot:has(.in-question)") == ["76 176"]
        assert texts(page, ".more") == ["… 64 more", "… 120 more"]
        page.locator(".more").last.click()
        assert "199 299" in texts(page, ".slot")


def test_a_clue_about_what_a_line_changed_is_drawn_as_that_line_left_it(stepping):
    def clue(recording):
        made = next(e for e in recording.events if e.function == "assign" and e.kind == "line")
        part = made.variables["self"].number, "_array"
        return SeenClue(made.file, made.line, "", "Two hold it:", at=made.at, part=part)

    with stepping(QUEUE + "b = a.copy()", [SHARES], clue=clue) as page:
        assert line(page) == "self._array = other._array" and "just after" in page.inner_text(
            "#said"
        )
        assert texts(page, ".shared .tag") == ["FixedArray #1"]
        page.click("#back")
        page.click("#next")
        assert "is about to run" in page.inner_text("#said") and not texts(page, ".shared")


def test_a_yield_and_an_errors_way_out_are_not_called_returns(stepping):
    own = "def ones():\n    yield 1\n    raise KeyError('k')\ndef go():\n    return list(ones())\n"
    with stepping("import maze\nmaze.go()", own=own) as page:
        assert texts(page, ".frame h3 b") == ["ones", "go"]
        said = []
        while page.is_enabled("#back"):
            page.click("#back")
            said.append(page.inner_text("#said"))
        assert {"ones yields 1.", "ones goes on from line 2.", "The error ends go."} <= set(said)
        assert not [sentence for sentence in said if "returns" in sentence]


def test_a_caller_whose_line_was_not_recorded_shows_none_of_its_old_numbers(stepping):
    own = (
        "def look(m):\n    if m == 3000:\n        m = 'rare'\n"
        "def go():\n    for n in range(4000):\n        look(n)\n"
    )
    with stepping("import maze\nmaze.go()", own=own) as page:
        go_to_line(page, 3)
        inner, outer, _ = texts(page, ".frame")
        assert inner.endswith("m 3000")
        assert outer == "inside go maze.py This turn of it was not recorded."


@pytest.mark.parametrize("size", [(1366, 768), (375, 667)])
def test_code_and_picture_are_on_the_first_screen_and_stay_where_they_are(stepping, size):
    width, height = size
    calls = QUEUE + "for n in range(9): a.add(n)\nb = a.copy()"
    with stepping(calls, viewport={"width": width, "height": height}) as page:
        places = page.evaluate(
            """() => steps.map((step) => {
                go(step);
                const box = (name) => document.querySelector(name).getBoundingClientRect();
                const [code, line] = [box("#source"), box(".current")];
                const isInView = line.top >= code.top && line.bottom <= code.bottom;
                return JSON.stringify([isInView, code, box("#objects"), box("#next")]);
            })"""
        )
        assert len(places) > 100 and len(set(places)) == 1 and places[0].startswith("[true")
        for pane in ("#code", "#objects"):
            box = page.locator(pane).bounding_box()
            assert box["height"] > 150 and box["y"] + box["height"] <= height
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        colours = page.locator("#source :is(.k, .s, .c, .d)").evaluate_all(
            "spans => spans.map((span) => getComputedStyle(span).color)"
        )
        assert len(set(colours)) == 4
