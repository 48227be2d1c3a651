"""A slip in the source is shown only when it is behind the failure."""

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


def slips(runner, text, expected="True"):
    """The slips shown for a script, which should print what is expected."""
    settings = LADDER.settings
    files = replace(settings.files, required=("main.py",), optional=())
    script = copy.copy(LADDER)
    script.settings = replace(settings, files=files, groups=(GROUP,))
    case = Case("find/script", GROUP, b"", expected.encode())
    return Grader(script, [case], runner).grade(Submission({"main.py": text.encode()})).slips


NODE = "class A:\n def __init__(self, word): self.word = word\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("class A:\n def done(self): return True\nprint(A().done)", 3, "not called"),
        ("word = ' a'.strip\nprint(word == 'a')", 1, "not called"),
        ("seen = False\nseen == True\nprint(seen)", 2, "compares"),
        ("n = 1\nn + 1\nprint(n == 2)", 2, "throws it away"),
        ("w = ' a'\nw.strip()\nprint(w == 'a')", 2, "new value"),
        ("n = 1\nn =+ 1\nprint(n == 2)", 2, "not +="),
        ("try:\n IndexError('empty')\nexcept IndexError:\n print(True)", 2, "does not raise"),
        ("a, b = [1], [1]\nprint(a is b)", 2, "one object"),
        ("k = 3\nprint(not (k == 1 or 2))", 2, "always true"),
        ("p = [1]\np = p.reverse()\nprint(p == [1])", 2, "returns nothing"),
        ("def f(s=[]): s.append(1); return s\nf()\nprint(f() == [1])", 1, "shared by every call"),
        (
            "class A:\n w = []\n def __init__(self): self.w.append(1)\nA()\nprint(A().w == [1])",
            2,
            "shares",
        ),
        (
            "class A:\n def __init__(self): on = True\n def f(self): return self.on"
            "\nprint(A().f())",
            2,
            "local",
        ),
        ("def f(): pass\nprint(f())", 1, "never returns"),
        ("def main(): print(True)", 1, "nothing calls it"),
        ("w = [1, 2]\nfor n in w: w.remove(n)\nprint(not w)", 2, "skips"),
        ("for n in (1, 2):\n break\nprint(n == 2)", 2, "first turn"),
        (f"{NODE}a = A('x')\na.wrod = True\nprint(a.word)", 4, "never read"),
        (f"{NODE}a = A('x')\nprint(a == 'x')", 4, "with a str"),
        ("class A:\n def f(s): return True\n def f(s):\n  return 0\nprint(A().f())", 3, "twice"),
    ],
)
def test_a_slip_is_shown_only_if_mending_it_helps(runner, text, line, words):
    (slip,) = slips(runner, text)
    assert slip.line == line and words in slip.message
    # These two are behind a None or a crash, whatever should have been printed.
    if words not in ("never returns", "local"):
        assert slips(runner, text, expected="something else") == ()


@pytest.mark.parametrize("name", KIT.names())
def test_correct_programs_have_no_fault_of_interface(name):
    assignment = KIT.assignment(name)
    for work in [reference(name), *(variant.submission for variant in load_variants(assignment))]:
        reading = SourceReview(assignment, work)
        assert not any(map(reading.interface_finding, assignment.settings.groups))


def test_a_slip_in_a_program_that_passes_is_not_shown_and_costs_nothing(grade):
    edit = ("ladder.py", "        words = []\n", "        words = []\n        words == 1\n")
    result = grade("ladder", reference("ladder", [edit]), "ladders/first")
    assert (result.score, result.slips) == (4, ())
