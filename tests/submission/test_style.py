import itertools
import sys

import pytest

from ladderkit.assignment.settings import FunctionRule, LineRule, Style, StyleRule
from ladderkit.errors import SubmissionError
from ladderkit.running.bytecode import cache_files
from ladderkit.submission.sources import Unparsed, parse, used_sources
from ladderkit.submission.style import check_style

MAGIC = Style(magic_value=StyleRule())
DOCSTRINGS = Style(docstring=StyleRule())
NAMES = ["a" * length for length in range(1, 7)]
LENGTH = Style(function_length=FunctionRule(20))


def findings(text, style):
    return check_style([parse("work.py", text.encode())], style)


@pytest.mark.parametrize(
    "text",
    [
        "size = 5",
        "def f(): return -1, 0, 1, 2, 2.0, True, None, x - 2, '26'",
        "def f():\n LIMIT = 5 * 60\n A, B = 3, 4\n self.MOST: int = 7",
        "def f(x): return f'{x:5d} {x:>10.3f}'",
        "@cache(128)\ndef f(size=5, *, most: Literal[9] = 9): pass",
        "def f():\n @cache(128)\n def g(size=5): pass\n return lambda n=7: n",
        "class A:\n size = 5",
    ],
)
def test_no_false_alarm_about_magic_values(text):
    assert findings(text, MAGIC) == ()


@pytest.mark.parametrize(
    "line",
    [
        "x = 5",
        "x = -2",
        "x = 0.5",
        "return f'{x * 7}'",
        "A, b = 1, 3",
        "def g(): return 3",
        "A[3] = 1",
    ],
)
def test_a_magic_value_is_found_once_with_its_line(line):
    found = findings(f"def f():\n pass\n {line}", MAGIC)
    assert [(f.rule, f.file, f.line) for f in found] == [("magic-value", "work.py", 3)]


@pytest.mark.parametrize(("lines", "times"), [(20, 0), (21, 1), (25, 1), (26, 2), (31, 3)])
def test_a_long_function_is_charged_for_each_five_lines_over(lines, times):
    body = " x = 1  # why\n\n # a comment\n" * lines
    text = f'@decorated\ndef f(\n a,\n):\n """Two\n lines."""\n{body}'
    assert sum(finding.count for finding in findings(text, LENGTH)) == times


def test_a_nested_function_is_measured_by_itself():
    text = "def outer():\n def inner():\n" + "  x = 1\n" * 21 + " y = 1\n" * 20
    assert [finding.message.split()[0] for finding in findings(text, LENGTH)] == ["inner"]


def test_docstrings_are_asked_of_public_things_only():
    text = (
        "class A:\n def __init__(self): pass\n def _own(self): pass\n def public(self):\n"
        "  def nested(): pass\n @size.setter\n def size(self): pass\nclass _B:\n def m(self): pass"
    )
    assert [finding.line for finding in findings(text, DOCSTRINGS)] == [1, 1, 4]


def test_line_length_counts_characters_whatever_the_encoding_and_line_ends():
    text = "\ufeff" + "#" + "é" * 87 + "\r\n" + "#" * 89 + "\r\n"
    assert [f.line for f in findings(text, Style(line_length=LineRule(88)))] == [2]


def test_imported_modules_are_checked_but_scratch_files_are_not():
    files = {
        "a.py": b"from pkg import b",
        "pkg/b.py": b"from . import c",
        "pkg/c.py": b"",
        "play.py": b"",
    }
    assert [source.name for source in used_sources(files, ["a.py"])] == [
        "a.py",
        "pkg/b.py",
        "pkg/c.py",
    ]


@pytest.mark.parametrize(
    "content", [b"\0", b"\xff\xfe", b"# coding: rot13", b"(" * 5000, b"x" + b"+x" * 100_000]
)
def test_source_that_python_rejects_cannot_break_the_check(content):
    assert isinstance(parse("work.py", content), Unparsed)


@pytest.mark.parametrize(
    "start", [b"# caf\xe9\n", b"\n# \x93quoted\x94\n", b"# coding: cp1252 \xe9\n"]
)
def test_a_byte_that_python_allows_in_a_comment_does_not_turn_the_check_off(start):
    (finding,) = check_style([parse("work.py", start + b"def f(): return 26")], MAGIC)
    assert finding.message.startswith("26 is")


def steps_to_check(text):
    """Python calls made, which unlike a clock are the same on every run."""
    source, calls = parse("work.py", text.encode()), itertools.count()
    sys.setprofile(lambda *_: next(calls))
    try:
        check_style([source], Style(StyleRule(), StyleRule(), LineRule(88), FunctionRule(20)))
    finally:
        sys.setprofile(None)
    return next(calls)


@pytest.mark.parametrize(
    "make",
    [
        lambda n: "def f():\n" + " x = 3\n" * n,
        lambda n: "".join(" " * k + "def f():\n" + " " * k + " x = y\n" for k in range(n // 5)),
    ],
)
def test_the_work_grows_only_as_the_source_does(make):
    assert steps_to_check(make(400)) < 4.5 * steps_to_check(make(100))


def test_sixty_thousand_numbers_are_all_charged_but_not_all_listed():
    found = findings("def f():\n return [" + "3," * 60_000 + "]", MAGIC)
    assert sum(finding.count for finding in found) == 60_000 and len(found) < 1000


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.py": b"import a" + b"\\\n.a" * 6000}, "5,000 dots"),
        ({f"{n}.py": f"import {n}a\n#".encode() + b"x" * 250_000 for n in NAMES}, "over 1 MB"),
    ],
)
def test_source_that_would_stall_the_class_is_refused(files, reason):
    with pytest.raises(SubmissionError, match=reason):
        used_sources(files, ["a.py"])


def test_what_could_stall_the_compiler_is_left_to_the_confined_run():
    doubling = b"try: pass\nfinally: pass"
    cached = cache_files({"a.py": b"pass", "b.py": doubling, "c.py": b"#" * 99_000}, {})
    assert [name.partition(".")[0] for name in cached] == ["__pycache__/a"]
