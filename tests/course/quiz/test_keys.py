"""Each answer of the key is checked against a plain run of the program, with prints added."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass

import pytest

from ladderkit.authoring.faults import load_variants
from ladderkit.course.quiz.own_program import CannotAsk, own_sheet
from ladderkit.course.quiz.plain import FILE, PROGRAM, plain_sheet
from ladderkit.course.quiz.puzzles import QuizPuzzle, draw_puzzles
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from support import KIT, reference, write_files


@dataclass(frozen=True)
class Prints:
    """The statement that queues a word, and Python for what can be printed just after it."""

    add: str
    queue: str
    word: str
    parent: str
    test: str  # what turns a word away the second time


NODES = ("other.word", "other.ancestor.word", "not other.visited")
WAYS = {
    "ladder/reference": Prints("frontier.append(other)", "[n.word for n in frontier]", *NODES),
    "ladder/from-the-goal": Prints("queue.append(other)", "[n.word for n in queue]", *NODES),
    "ladder/slow-and-plain": Prints(
        "queue.append(other)", "[n.word for n in queue]", *NODES[:2], "not o.visited"
    ),
    "ladder/reverse-scan": Prints(
        "waiting.append(other)", "waiting", "other", "ancestors[other]", "other not in ancestors"
    ),
    "melt/reference": Prints(
        "frontier.add(neighbor)",
        "drained(frontier)",
        "neighbor",
        "links[neighbor]",
        "neighbor not in links",
    ),
    "melt/lists-and-strings": Prints(
        "queue.add(str(n))", "drained(queue)", "n", "links[str(n)]", "str(n) not in links"
    ),
    "melt/slow-state-machine": Prints(
        "queue.add(other)", "drained(queue)", "other", "links[other]", "other not in links"
    ),
    "melt/thread-and-tuples": Prints(
        'queue.add((other, f"{text}{other}\\n"))',
        "[pair[0] for pair in drained(queue)]",
        "other",
        "links[other]",
        "other not in links",
    ),
}
WITH_TWO_QUEUES = ("ladder/level-by-level", "melt/script-with-arithmetic")
WORKS = {f"{name}/reference": reference(name) for name in KIT.names()} | {
    f"{name}/{variant.name}": variant.submission
    for name in KIT.names()
    for variant in load_variants(KIT.assignment(name))
}
# Runs a program with the two functions that the prints call. Without its test a search may
# never end, so it is stopped once it has queued the tie twice.
STARTER = """
import builtins, os, runpy, sys
told = []
def tell(word, parent, queue):
    told.append(str(word))
    print("@", word, parent, *queue, file=sys.stderr, flush=True)
    if told.count(os.environ["TIE"]) > 1:
        os._exit(0)
def drained(queue):
    items = []
    for _ in range(queue.get_length()):
        items.append(queue.get_front())
        queue.remove()
        queue.add(items[-1])
    return items
builtins.tell, builtins.drained, sys.argv = tell, drained, sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
A_STACK = """
class ArrayQueue(list):
    add, get_length = list.append, list.__len__
    get_front, remove = lambda self: self[-1], list.pop
"""


ITS_OWN_NEIGHBOR = [("differences == 1", "differences <= 1"), ("node.word == start", "False")]


def backward(word):
    return word[::-1]


def check_the_key(sheet, files, file, prints, run):
    """`run` gives the printed path of these files, and the words that each print told."""

    def edited(old, new, text=files[file]):
        assert text.count(old) == 1
        return text.replace(old, new)

    def line_of(code):
        return files[file][: files[file].index(code)].count("\n") + 1

    telling = edited(
        prints.add, f"{prints.add}; tell({prints.word}, {prints.parent}, {prints.queue})"
    )
    _, adds = run(files | {file: telling})
    tie = sheet.puzzle.tie
    assert len({question.topic for question in sheet.questions}) == 4
    for text, topic, answer in sheet.questions:
        if topic == "queue":
            line, times, word = re.search(
                r"line (\d+) has (?:run (\d+)|queued `(\w+))", text
            ).groups()
            add = adds[int(times) - 1] if times else next(add for add in adds if add[0] == word)
            assert (int(line), answer.split()) == (line_of(prints.add), add[2:])
        elif topic == f"{tie} from":
            assert [add[1] for add in adds if add[0] == tie] == [answer]
        elif topic == "test":
            _, unguarded = run(files | {file: edited(prints.test, "True", telling)})
            assert [add[0] for add in unguarded].count(tie) > 1
            assert answer.split(" (")[0] == f"line {line_of(prints.test)}"
        elif topic == "stack" and "`pop()`" in text:
            take = "popleft()" if "popleft()" in files[file] else "pop(0)"
            assert f"line {line_of(take)} " in text
            assert answer.split() == run(files | {file: edited(take, "pop()")})[0] != run(files)[0]
        elif topic == "stack":
            assert answer.split() == run(files | {"array_queue.py": A_STACK})[0] != run(files)[0]
        else:
            assert (topic, answer.split()) == ("path", run(files)[0])


def plain_run(folder, files, command, typed, puzzle):
    words = puzzle.table
    write_files(folder, files)
    done = subprocess.run(
        [sys.executable, "-B", "-c", STARTER, *command],
        cwd=folder,
        input=typed,
        capture_output=True,
        env=os.environ | {"TIE": puzzle.tie},
        timeout=20,
    )
    assert done.returncode == 0, done.stderr
    lines = [line.split() for line in done.stdout.decode().splitlines()]
    path = [word for line in lines if set(line) <= set(words) for word in line]
    return path, [line.split()[1:] for line in done.stderr.decode().splitlines()]


def test_every_correct_variant_is_covered():
    assert WORKS.keys() == {*WAYS, *WITH_TWO_QUEUES}


@pytest.mark.parametrize("work", WAYS)
def test_the_key_is_true_of_the_students_own_program(runner, tmp_path, work):
    assignment = KIT.assignment(name := work.partition("/")[0])
    rules, bench = load_rules(assignment), Workbench(assignment, runner, WORKS[work], 1, False)
    sheet = own_sheet("id", "", draw_puzzles(rules, name, [work])[work], bench)
    assert sheet.is_backward == (work == "ladder/from-the-goal")
    group = next(group for group in assignment.settings.groups if group.search)
    case = rules.trials.as_case(sheet.puzzle.trial(sheet.is_backward), group)
    write_files(tmp_path, {**assignment.support_files, **case.files})
    files = {file: content.decode() for file, content in WORKS[work].files.items()}

    def run(files):
        command = [group.program, *group.args]
        return plain_run(tmp_path, files, command, case.input, sheet.puzzle)

    file = "ladder.py" if name == "ladder" else "driver.py"
    check_the_key(sheet, files, file, WAYS[work], run)
    for number, text in sheet.listing[file]:
        line = re.sub(r"^(class \w+)\(.*\)", r"\1", files[file].splitlines()[number - 1])
        assert line.startswith(text) and "  # " not in text


@pytest.mark.parametrize(
    ("edits", "order", "has_itself"),
    [
        (ITS_OWN_NEIGHBOR, None, True),
        (
            [("in self.nodes\n", "in sorted(self.nodes, key=lambda n: n.word[::-1])\n")],
            backward,
            False,
        ),
    ],
)
def test_the_table_has_the_programs_own_order_for_every_word(runner, edits, order, has_itself):
    assignment = KIT.assignment("ladder")
    work = reference("ladder", [("ladder.py", *edit) for edit in edits])
    puzzle = draw_puzzles(load_rules(assignment), "ladder", ["id"])["id"]
    sheet = own_sheet("id", "", puzzle, Workbench(assignment, runner, work, 1, False))
    for word, beside in puzzle.table.items():
        tried = [
            other for other in puzzle.table if other in beside or (has_itself and other == word)
        ]
        assert sheet.puzzle.table[word] == (sorted(tried, key=order) if order else tried)


def test_no_table_is_given_for_a_program_whose_order_keeps_changing(runner):
    assignment = KIT.assignment("ladder")
    edit = "in self.nodes\n", "in self.nodes[:: -1 if node.ancestor else 1]\n"
    bench = Workbench(assignment, runner, reference("ladder", [("ladder.py", *edit)]), 1, False)
    rows = {
        "stone": "shone store",
        "shone": "stone shore",
        "store": "stone shore stare spore",
        "shore": "shone store spore share",
        "stare": "store share",
        "spore": "store shore",
        "share": "shore stare",
    }
    puzzle = QuizPuzzle({w: row.split() for w, row in rows.items()}, "stone", "share", "shore")
    with pytest.raises(CannotAsk, match="order"):
        own_sheet("id", "", puzzle, bench)


@pytest.mark.parametrize("work", WITH_TWO_QUEUES)
def test_nothing_is_asked_about_a_search_with_two_queues(runner, work):
    assignment = KIT.assignment(name := work.partition("/")[0])
    puzzle = draw_puzzles(load_rules(assignment), name, [work])[work]
    with pytest.raises(CannotAsk, match="one queue"):
        own_sheet("id", "", puzzle, Workbench(assignment, runner, WORKS[work], 1, False))


@pytest.mark.parametrize("name", KIT.names())
def test_the_key_is_true_of_the_plain_exercise(tmp_path, name):
    prints = Prints("queue.append(other)", "queue", "other", "links[other]", "other not in links")
    for puzzle in draw_puzzles(load_rules(KIT.assignment(name)), name, "abc").values():
        given = f"neighbors, start, goal = {(puzzle.table, puzzle.origin, puzzle.target)}; "

        def run(files, given=given, puzzle=puzzle):
            return plain_run(tmp_path, {FILE: given + files[FILE]}, [FILE], b"", puzzle)

        check_the_key(plain_sheet("id", "", puzzle, "why"), {FILE: PROGRAM}, FILE, prints, run)


@pytest.mark.parametrize("name", KIT.names())
def test_puzzles_differ_between_students_and_not_between_runs(name):
    rules, students = load_rules(KIT.assignment(name)), [f"s{n}" for n in range(60)]
    puzzles = draw_puzzles(rules, name, students)
    assert puzzles == draw_puzzles(rules, name, students[::-1])
    assert len({(frozenset(p.table), p.origin) for p in puzzles.values()}) == len(students)
    assert all(
        len(p.table) == 7 and set(p.table) <= set(rules.trials.ENGLISH) for p in puzzles.values()
    )
