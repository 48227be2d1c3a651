"""Unfinished work and pasted text are named as what they are, not as a bug in a right line."""

import pytest

from ladderkit.submission.select import Submission
from support import KIT, reference
from told import told

HELPER = "    return sum(a != b for a, b in zip(first, second)) == 1"
VALUES = {
    "__init__": "self.word = word",
    "__eq__": "return self.word == other.word",
    "__lt__": "return self.word < other.word",
    "__hash__": "return hash(self.word)",
    "__str__": "return self.word",
}


def starter(name, file, written):
    """The starter, with these bodies in the place of the stubs that are named."""
    assignment = KIT.assignment(name)
    files = {f: (assignment.starter / f).read_text() for f in assignment.settings.files.required}
    for stub, body in written.items():
        files[file] = files[file].replace(f'raise NotImplementedError("{stub}")', body.strip())
    return Submission({name: text.encode() for name, text in files.items()})


def without(*kinds):
    return reference(
        "melt", [("location.py", f"    yield from {kind}(word)\n", "") for kind in kinds]
    )


NO_GROWING = """        if self._length == len(self._array):
            self._array = self._unwrapped(2 * len(self._array))
            self._front = 0
"""


@pytest.mark.parametrize(
    ("name", "work", "group", "task", "done"),
    [
        ("ladder", starter("ladder", "ladder.py", {}), "find", "write one_letter_apart", ""),
        (
            "ladder",
            starter("ladder", "ladder.py", {"one_letter_apart": HELPER}),
            "find",
            "write find",
            "one_letter_apart",
        ),
        ("melt", starter("melt", "location.py", {}), "location", "str and comparisons", ""),
        (
            "melt",
            starter("melt", "location.py", {f"Location.{k}": v for k, v in VALUES.items()}),
            "location",
            "write the changes",
            "str and comparisons",
        ),
        (
            "melt",
            without("_with_an_insertion", "_with_a_deletion"),
            "location",
            "insertions",
            "changes",
        ),
        ("melt", without("_with_a_deletion"), "location", "write the deletions", "the insertions"),
        (
            "melt",
            reference("melt", [("array_queue.py", NO_GROWING, "")]),
            "queue/",
            "write the queue's growing",
            "without growing",
        ),
    ],
)
def test_the_next_task_is_named_after_those_that_are_done(runner, name, work, group, task, done):
    message = told(runner, name, work, group)
    headline, _, rest = message.partition(" Done so far: ")
    assert headline.startswith("Next step: ") and task in headline, message
    assert done in rest.partition(".")[0] and bool(rest) == bool(done), message
    assert "wrong" not in message


def test_a_helper_that_is_written_wrongly_is_told_before_find_is_asked_for(runner):
    work = starter("ladder", "ladder.py", {"one_letter_apart": HELPER.replace("== 1", "<= 2")})
    message = told(runner, "ladder", work, "find")
    assert "one_letter_apart('stone', 'shore')) # expected: False # yours: True" in message


def test_growing_that_is_written_but_never_reached_is_a_bug(runner):
    edit = (
        "array_queue.py",
        "self._length == len(self._array):",
        "self._length > len(self._array):",
    )
    assert told(runner, "melt", reference("melt", [edit]), "queue/").startswith("Fix this first")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("        words = []\n", "        words = [\u2018\u2019]\n", "curly"),
        ("differences == 1", "differences \u2013 1 == 0", "long dash"),
        ("        words = []\n", "        words =\xa0[]\n", "special space"),
        (
            "        words = []\n",
            "<<<<<<< HEAD\n        words = []\n=======\n>>>>>>> main\n",
            "merge",
        ),
        ('"""Word ladders', '```python\n"""Word ladders', "fence"),
        ("class LadderNode:", ">>> class LadderNode:", "prompt"),
        ("        first = L", "        breakpoint()\n        first = L", "debugger"),
        ("        first = L", "        import pdb; pdb.set_trace()\n        first = L", "debugger"),
        ("class LadderNode:", "name = input('Word file? ')\nclass LadderNode:", "imports the file"),
    ],
)
def test_what_is_not_logic_is_named_at_its_own_line(runner, old, new, says):
    work = reference("ladder", [("ladder.py", old, new)])
    source = work.files["ladder.py"].decode()
    line = source[: source.index(new.strip().partition("\n")[0])].count("\n") + 1
    message = told(runner, "ladder", work, "find", "ladders/first")
    assert says in message and f"ladder.py line {line}" in message, message
    assert "missing colon" not in message and "\\u20" not in message


def test_a_renamed_method_is_named_among_other_helpers(runner):
    edits = [("def find(", "def look_for_it("), ("def _take_from(", "def take_from(")]
    work = reference("ladder", [("ladder.py", *edit) for edit in edits])
    assert "has no method find. It has look_for_it," in told(runner, "ladder", work, "find")
