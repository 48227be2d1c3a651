"""The first message shows where a wrong value was made, and says only what is true of each line."""

import pytest

from ladderkit.judge.message import first_message
from support import reference
from told import checked, told

QUEUE = "array_queue.py"
FINDS_BY_PATHS = """paths, seen = deque([[start]]), {start}
        while paths:
            path = paths.popleft()
            last = path[-1]
            if last == goal:
                return True
            for node in self.nodes:
                if node.word not in seen and one_letter_apart(last, node.word):
                    seen.add(node.word)
                    path.append(node.word)
                    paths.append(path)
        return False
        first = LadderNode(start)"""


@pytest.mark.parametrize(
    ("name", "edits", "group", "maker", "says"),
    [
        pytest.param(
            "melt",
            [(QUEUE, "self._front = self._slot_of(1)", "self._front = (self._front + 1) % 8")],
            "queue/",
            "remove",
            ["self._front went from 7 to 0 here", "# expected: 9 # yours: 1", "get_front()))"],
            id="an index that wraps at the old capacity",
        ),
        pytest.param(
            "melt",
            [(QUEUE, "twin.assign(self)", "vars(twin).update(vars(self))")],
            "queue-copy/",
            "copy",
            ["two places hold the very same FixedArray"],
            id="a shared array",
        ),
        pytest.param(
            "melt",
            [(QUEUE, "        return twin", "        return self")],
            "queue-copy/",
            "copy",
            ["the very same ArrayQueue", "in copy: return self"],
            id="a copy that is the original",
        ),
        pytest.param(
            "ladder",
            [("ladder.py", "enumerate(first):", "list(enumerate(first))[1:]:")],
            "find/",
            "one_letter_apart",
            ["This test was false", "if letter != second[position]"],
            id="a variable that a test kept from being set",
        ),
        pytest.param(
            "ladder",
            [
                (
                    "ladder.py",
                    "frontier.append(other)",
                    "frontier.append(other)\n                break",
                )
            ],
            "shortest/",
            "_search",
            ["This left the loop", "in _search: break"],
            id="a scan that stops early",
        ),
        pytest.param(
            "melt",
            [(QUEUE, "        self._length += 1\n", "")],
            "queue/",
            "add",
            ["This call of add did not set self._length"],
            id="a value that is never set",
        ),
        pytest.param(
            "melt",
            [(QUEUE, "        return array\n", "")],
            "queue/",
            "add",
            ["self._array went from", "_unwrapped ends here without a return"],
            id="a None that crashes a right line",
        ),
        pytest.param(
            "melt",
            [
                ("location.py", "return hash(self._word)", "return len(self._word)"),
                (
                    "maze.py",
                    "{_next_item(stream, wanted) for",
                    "{Location(_next_item(stream, wanted)) for",
                ),
            ],
            "maze/sample-many",
            "__hash__",
            ["too slow", "__hash__ gave 4 for both 'aaaa' and 'aaab'", "words that hash alike"],
            id="equal hashes",
        ),
        pytest.param(
            "ladder",
            [("ladder.py", "first = LadderNode(start)", FINDS_BY_PATHS)],
            "find/",
            "find",
            ["the very same list", "paths.append(path)"],
            id="one list for every path",
        ),
        pytest.param(
            "ladder",
            [
                (
                    "ladder.py",
                    "self.nodes: list",
                    "self.waiting = deque()\n        self.nodes: list",
                ),
                ("ladder.py", "deque([first])", "self.waiting\n        frontier.append(first)"),
            ],
            "queries/",
            "_take_from",
            ["after an earlier call", "The earlier query left self.waiting as deque(["],
            id="a queue that outlives its search",
        ),
    ],
)
def test_the_line_that_made_the_value_is_shown_next(runner, name, edits, group, maker, says):
    result = checked(runner, name, reference(name, edits), group)
    message = " ".join(first_message(result).text(most_lines=18).split())
    assert [words for words in says if words not in message] == [], message
    assert maker in [clue.function for clue in result.trail[:2]], message
    assert len(result.trail) <= 4 and "goes wrong here" not in message


def test_a_search_that_gives_up_on_a_large_input_is_told_what_still_waited(runner):
    capped = "turns = 0\n        while frontier and turns < 200:\n            turns += 1"
    work = reference("ladder", [("ladder.py", "while frontier:", capped)])
    message = told(runner, "ladder", work, "ladders/wide")
    assert "still waiting in frontier" in message and "turns = 200" in message


def test_a_value_is_given_as_the_line_left_it_and_not_as_it_was_later(runner):
    work = reference(
        "ladder", [("ladder.py", "words.append(node.word)", "words += [node.word] * 2")]
    )
    result = checked(runner, "ladder", work, "ladders/first")
    said = {clue.source: clue.message for clue in result.trail}
    assert "words += [node.word] * 2" in said
    assert said.get("words = []", "words became [] here:") == "words became [] here:"


def test_a_constructor_that_set_a_value_is_not_said_to_have_left_it(runner):
    work = reference(
        "melt", [("location.py", "self._word == other._word", "self._word >= other._word")]
    )
    message = told(runner, "melt", work, "location/sample-values")
    assert "in __eq__" in message and "did not set" not in message


def test_a_find_that_says_yes_and_prints_nothing_is_not_said_to_say_no(runner):
    edit = ("ladder.py", "        words = []\n", "        return\n        words = []\n")
    work = reference("ladder", [edit, ("ladder.py", "first if start == goal else ", "")])
    message = told(runner, "ladder", work, "ladders/first")
    assert "nothing was printed" in message and "there is no path" not in message


def test_the_calls_for_a_second_print_hold_the_find_that_it_needs(runner):
    edit = ("ladder.py", "node = node.ancestor", "node = self._last_rung = node.ancestor")
    message = told(runner, "ladder", reference("ladder", [edit]), "methods/")
    assert "ladder.find(" in message and "ladder.print(); ladder.print()" in message


def test_a_line_that_only_reorders_a_list_is_not_said_to_put_an_item_in(runner):
    edit = ("ladder.py", "for word in reversed(words):", "words.sort()\n        for word in words:")
    message = told(runner, "ladder", reference("ladder", [edit]), "ladders/first")
    assert "words was changed to ['shore', " in message and "in print: words.sort()" in message


def test_an_attribute_goes_by_the_name_that_its_own_line_gives_it(runner):
    edit = (QUEUE, "self._length = other._length", "self._length = other._front + other._length")
    result = checked(runner, "melt", reference("melt", [edit]), "queue-copy/")
    said = [clue.message for clue in result.trail if clue.function in ("add", "remove")]
    assert said and not [sentence for sentence in said if "other." in sentence]
