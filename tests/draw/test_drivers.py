"""A reader's driver, beside the right search."""

import shutil
from pathlib import Path

import pytest

from ladderkit import draw
from ladderkit.draw.players.comparison import MAX_STEPS, compare, first_parting
from ladderkit.submission.select import read_submission
from ladderkit.words.puzzle import Puzzle
from ladderkit.words.trace import Step
from ladderkit.words.watched import Watched
from support import KIT

SOLUTION = Path(__file__).parents[2] / "solution" / "melt"
WORDS = "hear head heard her herd"
PUZZLE = Puzzle(WORDS.split(), "hear", "herd")


def steps(script):
    """Steps from a script such as `+hear -hear`."""
    return tuple(Step("add" if s[0] == "+" else "take", s[1:], "hear") for s in script.split())


def test_the_reference_driver_takes_the_same_steps_as_the_right_search():
    verdict, player = draw.play_driver(SOLUTION, WORDS, "hear", "herd").parts()
    assert repr(verdict) == "Your driver printed the right answer."
    for frame in player.frames:
        right, yours = frame.caption.split(" Your driver: ")
        assert right == f"The right search: {yours}"


def test_a_driver_that_forgets_its_marks_is_shown_the_first_repeat(tmp_path):
    folder = shutil.copytree(SOLUTION, tmp_path / "mine")
    driver = folder / "driver.py"
    marked = "if neighbor not in links:\n                links[neighbor] = here"
    unmarked = "if True:\n                links.setdefault(neighbor, here)"
    assert marked in driver.read_text()
    driver.write_text(driver.read_text().replace(marked, unmarked))
    shown = draw.play_driver(folder, f"{WORDS} bear", "hear", "herd")
    assert "adds “hear” a second time" in repr(shown)


@pytest.mark.parametrize(
    ("printing", "passes"),
    [
        (r'print("", "Solution found:", *path, sep="\n")', False),
        (r'print("Solution found:", "", *path, sep="\n")', False),
        (r'print("Solution found:", *path, sep="\n\n")', False),
        (r'print("Solution found:", *path, sep="\x0c\n")', False),
        (r'print("Solution found:", *path, "step add -> herd", sep="\n")', False),
        (r'print("Solution found:", *path, "", sep=" \r\n")', True),
    ],
)
def test_the_verdict_on_the_output_is_the_graders(tmp_path, grade, printing, passes):
    folder = shutil.copytree(SOLUTION, tmp_path / "mine")
    driver = folder / "driver.py"
    right = r'print("Solution found:", *path_back_from(last, links), sep="\n")'
    assert right in driver.read_text()
    printing = f"path = path_back_from(last, links); {printing}"
    driver.write_text(driver.read_text().replace(right, printing))
    work = read_submission(folder, KIT.assignment("melt").settings)
    (case,) = grade("melt", work, "puzzles/input.1").cases
    said = repr(draw.play_driver(folder, WORDS, "hear", "herd"))
    assert (not case.failed) == ("printed the right answer" in said) == passes


def test_back_links_that_were_not_seen_are_not_drawn():
    _, player = draw.play_driver(SOLUTION, WORDS, "hear", "herd").parts()
    right, yours = (panel.svg() for panel in player.frames[-1].panels)
    assert 'class="link"' in right and 'class="link"' not in yours
    assert yours.count('class="route"') == 2 and "back-links are not drawn" in player.html()


def test_a_missing_folder_still_shows_the_right_search(tmp_path):
    problem, _, player = draw.play_driver(tmp_path / "none", WORDS, "hear", "herd").parts()
    assert "none" in problem.quoted
    assert player.frames[-1].caption == "hear → head → herd: 2 steps."


def test_a_goal_outside_the_puzzle_gets_a_message():
    assert "not among the puzzle's words" in repr(draw.play_driver(SOLUTION, WORDS, "hear", "ox"))


@pytest.mark.parametrize(
    "script",
    [
        "+hear -hear +head +heard +her -head",
        "+hear +head +heard +her -hear +herd",
        "+hear -hear +head +heard +her -head +herd -heard -her -herd",
    ],
)
def test_every_allowed_way_to_stop_or_remove_is_in_step(script):
    assert first_parting(steps(script), PUZZLE) == ""


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ("+hear -hear +her", "adds “her” where the right search adds “head”"),
        (
            "+hear -hear +head +heard -heard",
            "is given “heard” by ArrayQueue.get_front, though “head” was added earlier and is "
            "still waiting. So the queue is at fault, and not the driver",
        ),
        ("+hear -hear +head", "stops where the right search adds “heard”"),
        ("+hear -hear +head -head", "takes “head” where the right search adds “heard”"),
        ("+hear -hear +aear", "adds “aear”, which is not a word of the puzzle"),
    ],
)
def test_the_first_wrong_step_is_named(script, finding):
    assert first_parting(steps(script), PUZZLE) == finding


def test_a_driver_need_not_queue_the_start():
    watched = Watched(steps("+head +heard +her -head"), "Solution found:\nhear\nhead\nherd\n")
    verdict, _ = compare(watched, PUZZLE).parts()
    assert repr(verdict) == "Your driver printed the right answer."


def test_items_that_hold_no_word_are_not_called_wrong_steps():
    shown = repr(compare(Watched(steps("+? -? +?"), "No solution found\n"), PUZZLE))
    assert shown.startswith("Your driver was not seen to put any word on an ArrayQueue.")
    assert "It should be:\nSolution found:" in shown


def test_a_runaway_driver_is_cut_short_and_its_text_stays_text():
    watched = Watched(steps("+<i>hear</i> " * 5000), problem="<script>x</script>")
    *messages, player = compare(watched, PUZZLE).parts()
    assert len(player.frames) == MAX_STEPS + 1
    assert "&lt;script&gt;x" in messages[-1].html()
    assert "<i>" not in player.html() + player.frames[-1].panels[1].svg()
