import pytest

from ladderkit.judge.feedback import feedback
from ladderkit.judge.message import first_to_fix
from support import KIT, reference

CRASHES = {
    "None.word": "a value is None",
    "len.word": "used without being called",
    "unknown": "not defined",
    "'a'.word": "not of the type",
    "Maze().word": "no such attribute",
    "Maze.read(sys.stdin)": "do not match the parameters",
    "{[]}": "cannot be a dict key",
    "'a' + 1": "wrong type",
    "[][1]": "out of range",
    "{}[1]": "key is not in",
    "int('a')": "not a number",
    "main()": "calls itself",
}


def crashing(code):
    return reference("melt", [("driver.py", "    maze = read_maze()\n", f"    {code}\n")])


@pytest.mark.parametrize("code", CRASHES)
def test_a_crash_is_explained_by_its_kind_at_the_students_line(grade, code):
    (case,) = grade("melt", crashing(code), "puzzles/input.1").cases
    assert CRASHES[code] in case.summary and f"in main: {code}" in case.message


def test_an_error_raised_just_outside_the_students_code_is_put_at_their_def(grade):
    edit = ("location.py", "        return self._word\n", "        print(self._word)\n")
    (case,) = grade("melt", reference("melt", [edit]), "location/and").cases
    assert "special method" in case.summary and "def __str__(self)" in case.message


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("raise ValueError(sys.stdin.read())", "ValueError at driver.py line "),
        (
            "raise type(sys.stdin.read().split()[1], (Exception,), {})",
            "It stopped at driver.py line ",
        ),
        ("exec(compile('1/0', sys.stdin.read().split()[1] + '.py', 'exec'))", "at driver.py line "),
    ],
)
def test_a_hidden_crash_gives_its_type_and_line_and_nothing_of_the_input(grade, code, told):
    secret = (
        (KIT.root / "grader/assignments/melt/cases/hidden/puzzles/winding.in")
        .read_text()
        .split()[1]
    )
    result = grade("melt", crashing(code), "puzzles/winding")
    assert secret in result.to_json()
    safe = result.for_student()
    assert told in first_to_fix(safe).message and "withheld" in first_to_fix(safe).message
    assert secret not in safe.to_json() + feedback(safe, KIT.assignment("melt").settings)
