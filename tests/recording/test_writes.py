"""The recording knows which line last set each variable, attribute, slot and item."""

import ast

import pytest

from ladderkit.judge.workbench import Workbench
from ladderkit.recording.origins import Origins
from ladderkit.recording.writes import Writes
from ladderkit.running.runner import Job
from ladderkit.submission.select import Submission
from support import KIT

PROGRAM = """\
from collections import deque
LIMIT = 3
class Box:
    def __init__(self):
        self.size = 0
        self.items = deque()
    def empty(self):
        self.size = 0
def fill(box, word):
    box.items.append("old")
    for number in range(COUNT):
        box.items.append(number)
    box.items.append(word)
    box.items.popleft()
    links = {"a": 1, "b": 2}
    links["a"] = 3
    box.empty()
    return [word for _ in range(LIMIT)]
fill(Box(), "new")
"""


def recorded(runner, source):
    work = Submission({"ladder.py": source.encode()})
    job = Job("ladder.py", (), b"", {}, 2, 512, 100_000)
    return Workbench(KIT.assignment("ladder"), runner, work, 1).record(job)


@pytest.mark.parametrize("count", [100, 2000], ids=["whole", "with gaps"])
def test_each_value_is_traced_to_the_line_that_set_it(runner, count):
    source = PROGRAM.replace("COUNT", str(count)).replace("append(number)", "append(\\\n number)")
    recording = recorded(runner, source)
    assert any(event.follows_gap for event in recording.events) == (count == 2000)
    writes = Writes(recording, {"ladder.py": ast.parse(source)})
    end = next(e for e in recording.events if (e.kind, e.function) == ("return", "fill"))
    box, links = end.variables["box"], end.variables["links"]
    items = box.fields["items"]
    assert items.items == [*range(count), "new"]

    def text(line):
        return line and source.splitlines()[writes.statements.at(line).lineno - 1].strip()

    assert text(writes.of_variable(end, "word")) == 'fill(Box(), "new")'
    assert text(writes.of_variable(end, "number")).startswith("for number")
    assert text(writes.of_part(box, "items")) == "self.items = deque()"
    assert writes.of_part(box, "size").function == "empty"  # though the value stayed the same
    assert text(writes.of_part(items, count)) == "box.items.append(word)"  # though it has moved
    assert text(writes.of_part(items, count - 1)).startswith("box.items.append(\\")
    assert text(writes.of_part(links, 0)) == 'links["a"] = 3'
    assert text(writes.of_part(links, 1)).startswith("links = {")
    # What was set in a gap has no line, rather than a wrong one.
    assert (writes.of_part(items, 50) is None) == (count == 2000)


def test_an_item_that_equals_the_one_before_it_was_set_by_its_own_line(runner):
    source = "items = []\nitems.append(1)\nitems.append(1)\nend = items"
    recording = recorded(runner, source)
    writes = Writes(recording, {"ladder.py": ast.parse(source)})
    items = recording.events[-1].variables["items"]
    assert [writes.of_part(items, place).line for place in (0, 1)] == [2, 3]


def test_a_parameter_that_a_comprehension_reads_was_passed_and_not_set(runner):
    source = "def f(word):\n return list(x for x in 'ab' if x == word)\nfound = f('b')"
    recording = recorded(runner, source)
    origins = Origins(Writes(recording, {"ladder.py": ast.parse(source)}))
    line = next(event for event in recording.events if event.is_unnamed and event.kind == "line")
    assert {one.how for one in origins.of(line, None) if one.line.line == 3} == {"called"}
