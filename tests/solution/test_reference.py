import contextlib
import io
import subprocess
import sys
from collections import deque
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderkit.words.graph import LadderGraph
from ladderkit.words.puzzle import Puzzle
from ladderkit.words.solve import ladder_path, melt_answer
from support import KIT, ROOT, cases_of, solution_module

ArrayQueue = solution_module("melt", "array_queue").ArrayQueue
FIVE = st.text("abz", min_size=5, max_size=5)
OPERATIONS = st.sampled_from(["add", "add", "add", "remove", "copy", "assign", "self-assign"])


def run(assignment, *args, stdin=b""):
    folder = ROOT / "solution" / assignment
    return subprocess.run([sys.executable, *args], input=stdin, capture_output=True, cwd=folder)


def printed_by(action):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        action()
    return output.getvalue()


@given(st.lists(st.tuples(OPERATIONS, st.integers(0, 1), st.integers(1, 9)), max_size=40))
def test_array_queue_behaves_as_a_deque(script):
    queues, models = [ArrayQueue(), ArrayQueue()], [deque(), deque()]
    for step, (operation, mine, count) in enumerate(script):
        queue, model, other = queues[mine], models[mine], 1 - mine
        if operation == "add":
            for item in range(count):
                queue.add((step, item))
                model.append((step, item))
        elif operation == "remove":
            for _ in range(min(count, len(model))):
                assert queue.get_front() == model.popleft()
                queue.remove()
        elif operation == "copy":
            queues[other], models[other] = queue.copy(), model.copy()
        else:
            source = mine if operation == "self-assign" else other
            queue.assign(queues[source])
            models[mine] = models[source].copy()
    for queue, model in zip(queues, models, strict=True):
        assert queue.get_length() == len(model)
        for item in model:
            assert queue.get_front() == item
            queue.remove()
        with pytest.raises(IndexError):
            queue.get_front()


@given(st.lists(st.text("abz", min_size=2, max_size=4), min_size=1, max_size=30), st.booleans())
def test_melt_agrees_with_the_independent_solver_step_for_step(words, steps):
    driver = solution_module("melt", "driver")
    puzzle = Puzzle(words, words[0], words[-1])
    with (
        mock.patch("sys.stdin", io.StringIO(puzzle.text())),
        mock.patch.object(driver, "SHOW_STEPS", steps),
    ):
        assert printed_by(driver.main) == melt_answer(puzzle, steps)


@given(words=st.lists(FIVE, min_size=1, max_size=70), pairs=st.lists(st.tuples(FIVE, FIVE)))
def test_ladders_agree_with_the_independent_solver(tmp_path_factory, words, pairs):
    path = tmp_path_factory.getbasetemp() / "random.dat"
    path.write_text("\n".join(words))
    plain = solution_module("ladder", "ladder").Ladder()
    fast = solution_module("ladder", "fast_ladder").FastLadder()
    plain.load(path)
    fast.Load(path)
    for pair in pairs:
        due = ladder_path(LadderGraph(words), *pair) or []
        assert plain.find(*pair) == fast.Find(*pair) == bool(due)
        assert printed_by(plain.print).split() == due
        assert len(printed_by(fast.Print).split()) == len(due)


def test_a_plain_run_of_the_driver_gives_every_golden_byte_for_byte():
    puzzles = [case for case in cases_of("melt") if case.group.name == "puzzles"]
    public = [case.name for case in puzzles if not case.hidden]
    assert public[:4] == [f"puzzles/input.{number}" for number in (1, 2, 3, 4)]
    for case in puzzles:
        done = run("melt", "driver.py", stdin=case.input)
        assert (done.stdout, done.returncode) == (case.expected, 0), case.name


def test_doladder_asks_for_its_file_and_echoes_piped_input():
    typed = f"{KIT.data / 'tiny5.dat'}\nSTONE\nshone angel devil\nend\n"
    assert run("ladder", "doladder.py", stdin=typed.encode()).stdout.decode().splitlines()[1:] == [
        "Enter two 5-letter words (length != 5 to end): stone shone",
        "stone",
        "shone",
        "Enter two 5-letter words (length != 5 to end): angel devil",
        "There is no path from angel to devil",
        "Enter two 5-letter words (length != 5 to end): end",
    ]


@pytest.mark.parametrize(
    ("assignment", "args", "stdin", "cause"),
    [
        ("melt", ["driver.py"], b"", "ends before"),
        ("melt", ["driver.py"], b"two\n", "count of words"),
        ("melt", ["driver.py"], b"3\nab\nac\nab\nac\n", "ends before"),
        ("melt", ["driver.py"], b"1\nab\nab\nab\nab\n", "more words"),
        ("melt", ["driver.py"], b"1\nab\nab\nac\n", "'ac' is not among"),
        ("ladder", ["doladder.py", "absent.dat"], b"", "cannot read absent.dat"),
        ("ladder", ["doladder.py", "--slow"], b"", "usage"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(assignment, args, stdin, cause):
    done = run(assignment, *args, stdin=stdin)
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1 and cause in done.stderr.decode()
