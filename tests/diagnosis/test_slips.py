"""Slips and the interface are read from the source, and must not cry wolf."""

import ast

import pytest

from ladderkit.authoring.faults import load_variants
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.slips import find_slips
from ladderkit.judge.explain.reading import Reading
from support import KIT, reference


def slips(text):
    return find_slips(OwnCode({"a.py": text.encode()}, {"a.py": ast.parse(text)}), [], ["a.py"])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("class A:\n def done(self): return 1\nwhile not A().done: pass", 3, "not called"),
        ("word = line.strip", 1, "not called"),
        ("node.seen == True", 1, "compares"),
        ("count + 1", 1, "throws it away"),
        ("line.strip()", 1, "new value"),
        ("count =+ 1", 1, "not +="),
        ("IndexError('empty')", 1, "does not raise"),
        ("same = a.word is b.word", 1, "one object"),
        ("if kind == 1 or 2: pass", 1, "always true"),
        ("path = path.reverse()", 1, "returns nothing"),
        ("def f(seen=set()): seen.add(1)\nf()", 1, "shared by every call"),
        ("class A:\n words = []\n def __init__(self): self.words.append(1)", 2, "shares"),
        (
            "class A:\n def __init__(self): size = 0\n def __len__(self): return self.size",
            2,
            "local",
        ),
        ("def f(): pass\nx = f()", 1, "never returns"),
        ("def main(): pass", 1, "nothing calls it"),
        ("for word in words: words.remove(word)", 1, "skips"),
        ("while queue:\n break", 2, "first turn"),
        ("a.visted = True\nprint(a.visited)", 1, "never read"),
    ],
)
def test_a_slip_is_found_at_its_line(text, line, words):
    (slip,) = slips(text)
    assert (slip.line, slip.is_sure) == (line, True) and words in slip.message


@pytest.mark.parametrize("name", KIT.names())
def test_correct_programs_have_no_sure_slip_and_no_fault_of_interface(name):
    assignment = KIT.assignment(name)
    for work in [reference(name), *(variant.submission for variant in load_variants(assignment))]:
        reading = Reading(assignment, work)
        for group in assignment.settings.groups:
            assert reading.interface_finding(group) is None
            everything = [g.name for g in assignment.settings.groups]
            assert not [slip for slip in reading.slips(group, everything) if slip.is_sure]


def test_a_slip_in_a_program_that_passes_is_not_shown_and_costs_nothing(grade):
    edit = ("ladder.py", "        words = []\n", "        words = []\n        words == 1\n")
    result = grade("ladder", reference("ladder", [edit]), "ladders/first")
    assert (result.score, result.slips) == (4, ())
