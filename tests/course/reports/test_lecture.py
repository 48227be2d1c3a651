"""The lecture page, made of the results of known faults."""

from base64 import b64decode
from pathlib import Path

import pytest

from browser import open_page
from ladderkit.assignment.cases import load_cases
from ladderkit.authoring.faults import load_faults
from ladderkit.course.reports.class_report import Tally
from ladderkit.course.reports.lecture import best_frames, lecture_page
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.results import Result
from support import KIT, ROOT, reference

FAULTS = {
    "marks-on-leaving": ("ladder", "shortest/sample-detour"),
    "prints-backward": ("ladder", "ladders/first"),
    "location-no-insertion-at-end": ("melt", "location/and"),
    "location-less-by-length": ("melt", "location/sample-values"),
    "queue-copy-shares-array": ("melt", "queue-copy/sample-copy-2-separate"),
    "queue-shifts-on-remove": ("melt", "queue-cost/sample-fill-and-empty"),
}
LONG_LABEL = "<b>a cause</b> with a name that goes on for as long as any that the kit has, or more"
MEASURE = Path(__file__).with_name("measure_frame.js").read_text()


def graded(name, submission, case_name, runner):
    assignment = KIT.assignment(name)
    cases = [case for case in load_cases(assignment) if case.name == case_name]
    result = Grader(assignment, cases, runner).grade(submission, effort=Effort(counterexample=True))
    return Result.from_json(result.to_json())


def frames_of(result):
    return best_frames([result], load_rules(KIT.assignment(result.assignment)))


@pytest.fixture(scope="module")
def results(runner):
    faults = {
        name: {fault.name: fault.submission for fault in load_faults(KIT.assignment(name))}
        for name in ("ladder", "melt")
    }
    return {
        fault: graded(name, faults[name][fault], case, runner)
        for fault, (name, case) in FAULTS.items()
    }


@pytest.fixture(scope="module")
def page_file(results, tmp_path_factory):
    slides = [(Tally(LONG_LABEL, 108, 1200), frames_of(r)) for r in results.values()]
    path = tmp_path_factory.mktemp("lecture") / "lecture.html"
    path.write_text(lecture_page("Word melt", slides * 2), "utf-8")
    return path


def drawn(results, fault):
    drawing = results[fault].failures()[0].drawing
    rows = (
        [" ".join(row.items).strip() for row in side] for side in (drawing.right, drawing.wrong)
    )
    return drawing.story, *rows


def test_wrong_neighbors_stand_beside_the_right_ones(results):
    assert drawn(results, "location-no-insertion-at-end") == (
        "Listing the neighbors of “and”.",
        ["anyd anzd anda andb andc andd"],
        ["anyd anzd nd ad an (end)"],
    )


def test_a_wrong_array_stands_beside_a_right_one_with_the_calls_in_english(results):
    story, right, wrong = drawn(results, "queue-copy-shares-array")
    assert story == (
        "Add 61, 62 to A. Make B, a copy of A. Add 63 to A. Add 67 to B. "
        "From there, take 2 items out of A, and ask for the front."
    )
    assert (right, wrong) == (["61 62 63", "63"], ["61 62 67", "67"])
    moved = results["queue-shifts-on-remove"].failures()[0].drawing
    assert moved.story == "Add 1–5. Remove 1 item."
    assert (moved.right[0].items[:2], moved.wrong[0].items[:2]) == (("", "2"), ("2", "3"))


def test_a_link_is_drawn_in_the_turn_that_makes_it_and_a_replaced_one_is_captioned(results):
    answers, first, second, *_ = frames_of(results["marks-on-leaving"])
    assert answers.right.caption.count(",") < answers.wrong.caption.count(",")
    assert first.wrong.picture.svg() == first.right.picture.svg()
    assert first.wrong.picture.svg().count('class="link"') == first.wrong.caption.count(",")
    assert "Replaces" in second.wrong.caption and "Replaces" not in second.right.caption


def test_a_search_with_no_wrong_step_shows_only_its_answer(results):
    (frame,) = frames_of(results["prints-backward"])
    right, wrong = (side.caption[len("Prints ") : -1].split(", ") for side in frame[1:3])
    assert right == wrong[::-1] != wrong


def test_a_cause_with_no_picture_is_only_counted(results):
    frames = frames_of(results["location-less-by-length"])
    page = lecture_page("Word melt", [(Tally("a cause", 1, 2), frames)])
    assert frames == [] and "1 of 2" in page and page.count("<section") == 1


@pytest.mark.parametrize(
    ("file", "method", "case"),
    [
        ("location.py", "next_neighbor", "location/and"),
        ("array_queue.py", "get_front", "queue/sample-1-order"),
    ],
)
def test_text_that_a_students_code_gives_is_not_drawn(runner, file, method, case):
    kind = {"location.py": "Location", "array_queue.py": "ArrayQueue"}[file]
    given = 'Location("zelda")' if kind == "Location" else '"zelda"'
    source = reference("melt").files[file].decode()
    source += f"def {method}(self): return {given}\n{kind}.{method} = {method}\n"
    result = graded("melt", reference("melt", extra={file: source}), case, runner)
    assert "zelda" in result.to_json()
    assert "zelda" not in repr(result.failures()[0].drawing)


def test_two_keys_go_through_every_frame_and_each_fills_the_screen_in_large_letters(page_file):
    with open_page(page_file, viewport={"width": 1280, "height": 720}) as page:
        every = page.locator("section").evaluate_all("all => all.map(frame => frame.id)")
        assert every[:3] == ["counts-1", "counts-2", "cause-1-1"] and len(every) > 14
        for name in every:
            seen = page.evaluate(MEASURE)
            assert (seen["shown"], seen["size"], seen["cut"]) == ([name], [1280, 720], [])
            assert seen["smallest"] >= 22 and seen["pictures"] == 2 * name.startswith("cause")
            page.keyboard.press("PageDown")
        for name in reversed(every):
            assert page.evaluate("document.querySelector('section:not([hidden])').id") == name
            page.keyboard.press("PageUp")
        page.get_by_role("link").nth(1).click()
        page.locator("#cause-2-1").wait_for()
        assert page.locator("b").count() == 0
        sources = page.locator("figure img").evaluate_all("all => all.map(image => image.src)")
        pictures = [b64decode(source.partition(",")[2]).decode() for source in set(sources)]
        assert page.evaluate((ROOT / "tests/draw/clashes.js").read_text(), pictures) == []
