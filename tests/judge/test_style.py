import pytest

from ladderkit.judge.settings import FunctionRule, LineRule, Style, StyleRule
from ladderkit.judge.sources import Unparsed, parse, used_sources
from ladderkit.judge.style import check_style

MAGIC = Style(magic_value=StyleRule())
DOCSTRINGS = Style(docstring=StyleRule())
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
