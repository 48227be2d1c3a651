import json
import random
import subprocess
import sys

import pytest

from ladderkit.errors import GraderError
from ladderkit.pythons.syntax import newer_syntax
from support import other_pythons, reference

HERE = sys.version_info[:2]
NEWER = {
    "try:\n    pass\nexcept* (A, B) as e:\n    pass": 11,
    "x = a[*b, 1]": 11,
    "def f(*a: *Ts): pass": 11,
    'print(f"{d["k"]!r:>{w["n"]}} and {x=}")': 12,
    "print(f'{'\\n'.join(path)}')": 12,
    'x = "a" f"{f"{1 # why\n}"}" "b"': 12,
    'x = rf"\\{a["b"]}\\"" + f"\\N{BULLET} {{{a["b"]}}}"': 12,
    "class Q[T](Base):\n    def f[U: int, *V, **W](self): pass": 12,
    "type Path[T] = list[T]\ntype = 3": 12,
    "def f[T = int](): pass": 13,
    "try:\n    pass\nexcept KeyError, IndexError:\n    pass": 14,
    'x = t"{a} and {b!s}"': 14,
    "lazy from os import path": 15,
    "x = [*a for a in b], {**a for a in b}": 15,
}
BROKEN = [
    "def f(:\n    pass",
    "if x\n    pass",
    'print "hello"',
    'print(f"{a")',
    'print(f"{}")',
    'print(f"{a +}")',
    'print(f"a } b")',
    'print(f"{a!x}")',
    'print(f"say "hi" to {a}")',
    "def f[](): pass",
    "def f[1](): pass",
    "def f[a, b]: pass",
    "class Q[T]:\n    def f(self)\n        pass",
    "type x",
    "try:\n    pass\nexcept A, B as e:\n    pass",
    "x = (1",
    "x = [*a for a in b] y  # noqa",
    "except A, B:\n    pass",
    "x = 'a",
    "x = " + "(" * 5000,
]


@pytest.mark.parametrize(("text", "minor"), NEWER.items())
def test_newer_syntax_is_dated(text, minor):
    found = newer_syntax(f"\n{text}\n", HERE)
    assert (found and found.since) == ((3, minor) if (3, minor) > HERE else None)


def test_the_line_is_that_of_the_newest_construct():
    assert newer_syntax("a = 1\nclass Q[T]: pass\nlazy import os\n", (3, 10)).line == 3


@pytest.mark.parametrize("text", BROKEN, ids=range(len(BROKEN)))
def test_a_real_syntax_error_is_not_taken_for_newer_syntax(text):
    assert newer_syntax(f"{text}\n", HERE) is None


ASK = """
import json, sys
def parses(text):
    try:
        return bool(compile(text, "x", "exec"))
    except SyntaxError:
        return False
print(json.dumps([sys.version_info[:2], list(map(parses, json.load(sys.stdin)))]))
"""


def slips_of_the_finger(text, rng):
    for _ in range(150):
        at = rng.randrange(len(text))
        yield text[:at] + rng.choice(["", *"\"'[](){}:,*f"]) + text[at + rng.randrange(2) :]


@pytest.mark.parametrize("python", other_pythons())
def test_whatever_another_python_reads_is_never_called_a_syntax_error(python):
    rng = random.Random(0)
    seeds = [*NEWER, *(text.decode() for text in reference("melt").files.values())]
    texts = [slip + "\n" for seed in seeds for slip in slips_of_the_finger(seed, rng)]

    def ask(interpreter):
        command = [interpreter, "-W", "ignore", "-c", ASK]
        return json.loads(subprocess.check_output(command, input=json.dumps(texts).encode()))

    (version, there), (_, here) = ask(python), ask(sys.executable)
    for text, is_read_there, is_read_here in zip(texts, there, here, strict=True):
        if is_read_there and not is_read_here:
            assert (found := newer_syntax(text, HERE)) and list(found.since) <= version, text


def test_without_ruff_a_syntax_error_gets_no_score(monkeypatch):
    monkeypatch.setitem(sys.modules, "ruff", None)
    with pytest.raises(GraderError, match="ruff"):
        newer_syntax("def f(:", (3, 10))
