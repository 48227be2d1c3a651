"""An odd line in the source is shown only when it is behind the failure."""

import copy
from dataclasses import replace

import pytest

from ladderkit.assignment.cases import Case
from ladderkit.authoring.faults import load_variants
from ladderkit.judge.explain.source_review import SourceReview
from ladderkit.judge.grader import Grader
from ladderkit.submission.select import Submission
from support import KIT, reference

LADDER = KIT.assignment("ladder")
GROUP = replace(LADDER.settings.groups[0], program="main.py", check="", needs=("main.py",))


def slips(runner, text):
    return graded(runner, text).slips


def graded(runner, text):
    """The result of a script, which should print True."""
    settings = LADDER.settings
    files = replace(settings.files, required=("main.py",), optional=())
    script = copy.copy(LADDER)
    script.settings = replace(settings, files=files, groups=(GROUP,))
    case = Case("find/script", GROUP, b"", b"True")
    return Grader(script, [case], runner).grade(Submission({"main.py": text.encode()}))


NODE = "class A:\n def __init__(self, word): self.word = word\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("class A:\n def done(self): return False\nif A().done:\n print(0)", 3, "not called"),
        ("seen = False\nseen == True\nprint(seen)", 2, "compares"),
        ("n = 1\nn + 1\nprint(n == 2)", 2, "throws it away"),
        ("p = [1]\np = p.reverse()\nprint(p == [1])", 2, "gives None"),
        ("w = ' a'\nw.strip()\nprint(w == 'a')", 2, "new value"),
        ("try:\n IndexError('empty')\n print(0)\nexcept IndexError:\n print(True)", 2, "not raise"),
        ("a, b = 'ab', ''.join('a b'.split())\nprint(a is b)", 2, "one object"),
        (
            "def f(s=[]):\n s.append(1)\n return s\nf()\nprint(f() == [1])",
            3,
            "shared by every call",
        ),
        (
            "class A:\n w = []\n def f(self):\n  self.w.append(1)\n  return self.w\n"
            "A().f()\nprint(A().f() == [1])",
            5,
            "at line 2, for all objects",
        ),
        (
            "class A:\n def __init__(self):\n  on = True\n def f(self):\n  return self.on"
            "\nprint(A().f())",
            3,
            "local",
        ),
        ("w = [1, 2]\nfor n in w:\n w.remove(n)\nprint(not w)", 2, "skips"),
        ("def f():\n for n in (1, 2):\n  return n == 2\nprint(f())", 3, "first turn"),
        (f"{NODE}a = A('x')\na.wordd = True\nprint(a.word)", 4, "never read"),
        (f"{NODE}a = A('x')\nprint(a == 'x')", 4, "with a str"),
    ],
)
def test_an_odd_line_behind_the_failure_is_shown(runner, text, line, words):
    (slip,) = slips(runner, text)
    assert slip.line == line and words in slip.message


@pytest.mark.parametrize(
    "aside",
    [
        "def f(other):\n other == 1\nf(1)",
        "def f(other=[]):\n other.append(1)\nf()",
        "def f():\n for other in (1, 2):\n  return other\nf()",
        "def never():\n seen == True",
    ],
)
def test_an_odd_line_that_had_no_part_in_the_failure_is_not_shown(runner, aside):
    assert slips(runner, f"{aside}\nseen = False\nprint(seen)") == ()


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("n = 1\nn =+ 1\nprint(n == 2)", 2, "n became 1 here"),
        ("def f():\n pass\nprint(f())", 2, "f ends here without a return"),
        (
            "def f():\n word = ' a'.strip\n return word == 'a'\nprint(f())",
            2,
            "word became <builtin_function_or_method>",
        ),
        ("class A:\n def f(s): return True\n def f(s):\n  return 0\nprint(A().f())", 4, "f gave 0"),
    ],
)
def test_the_trail_needs_no_pattern_for_these(runner, text, line, words):
    said = {clue.line: clue.message for clue in graded(runner, text).trail}
    assert words in said[line]


def test_a_main_that_nothing_calls_is_named(runner):
    (case,) = graded(runner, "def main():\n print(True)").cases
    assert "main is defined, but nothing calls it" in case.told.message


@pytest.mark.parametrize("name", KIT.names())
def test_correct_programs_have_no_fault_of_interface(name):
    assignment = KIT.assignment(name)
    for work in [reference(name), *(variant.submission for variant in load_variants(assignment))]:
        reading = SourceReview(assignment, work)
        assert not any(map(reading.interface_finding, assignment.settings.groups))


def test_an_odd_line_in_a_program_that_passes_is_not_shown_and_costs_nothing(grade):
    edit = ("ladder.py", "        words = []\n", "        words = []\n        words == 1\n")
    result = grade("ladder", reference("ladder", [edit]), "ladders/first")
    assert (result.score, result.slips) == (4, ())
