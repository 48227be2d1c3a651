"""`ladderkit practice`: the key is checked by solving each sheet from its printed text alone."""

import re
from html import unescape

import pytest
from click.testing import CliRunner

from browser import open_page
from ladderkit.cli import main
from support import KIT, write_files
from tiny_course import write_tiny_kit

COUNT = 8


def practice(name, out, *flags, kit=KIT):
    command = ["practice", name, "--out", out, "--kit", kit.root, "--count", COUNT, *flags]
    return CliRunner().invoke(main, map(str, command), catch_exceptions=False)


def texts(tag, html):
    found = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", html, re.S)
    return [unescape(re.sub(r"<small>.*?</small>|<[^>]*>", "", text)).strip() for text in found]


@pytest.fixture(scope="module", params=KIT.names())
def written(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("practice") / "new"
    assert practice(request.param, out, "--seed", 7).exit_code == 0
    return request.param, out


def searched(table, start, goal, end):
    """The words that left, the links, the path, and the frontier after each word joined."""
    frontier, links, left, joins = [start], {start: None}, [], [[start]]
    while goal not in links:
        left.append(frontier.pop(end))
        for word in table[left[-1]]:
            if word not in links and goal not in links:
                links[word] = left[-1]
                frontier.append(word)
                joins.append(list(frontier))
    path = [goal]
    while links[path[0]]:
        path.insert(0, links[path[0]])
    return left, links, path, joins


def arrays_after(first, second):
    """The array and front after each of two questions, worked out on a plain list of the items."""
    slots, front = re.search(r"\[(.*)\] and the front is slot (\d)", first).groups()
    slots, front = slots.split(), int(front)
    size, items = len(slots), [item for item in slots[front:] + slots[:front] if item != "_"]
    for question in (first, second):
        for call in re.findall(r"add \w|remove", question):
            if call == "remove":
                items, front = items[1:], (front + 1) % size
                continue
            if len(items) == size:
                assert front != 0 and question == second
                size, front = 2 * size, 0
            items.append(call[-1])
        array = items + ["_"] * (size - len(items))
        yield f"[{' '.join(array[size - front :] + array[: size - front])}], front {front}"
    assert size == 2 * len(slots)


def test_the_key_has_the_answers_that_each_sheets_own_text_gives(written):
    name, out = written
    sheets = re.findall("<section>.*?</section>", (out / "sheets.html").read_text(), re.S)
    keys = re.findall("<article>.*?</article>", (out / "key.html").read_text(), re.S)
    puzzles = set()
    for sheet, key in zip(sheets, keys, strict=True):
        cells, asked, answers = texts("td", sheet), texts("li", sheet)[4:], texts("li", key)
        table = dict(zip(cells[::2], map(str.split, cells[1::2]), strict=True))
        start, goal = texts("code", sheet)[:2]
        puzzles.add((frozenset(table), start))
        left, links, path, joins = searched(table, start, goal, 0)
        *_, stack_path, stacks = searched(table, start, goal, -1)
        number, tie = int(re.search(r"\d+", asked[1])[0]), asked[2].split()[3]
        expected = [left, joins[number - 1], [links[tie]], path, stack_path, stacks[-1]]
        assert [answer.split() for answer in answers[:6]] == expected
        assert len(stack_path) > len(path)
        assert answers[7:] == (list(arrays_after(*asked[7:])) if name == "melt" else [])
        assert not [a for a in answers if " " in a and any(a in text for text in asked)]
    assert len(puzzles) == COUNT


def test_each_sheet_prints_on_one_page(written):
    with open_page(written[1] / "sheets.html") as page:
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == COUNT


def test_a_set_is_new_unless_its_number_is_given(tmp_path):
    def set_written(*flags):
        said = practice("melt", tmp_path, "--count", 2, *flags).stdout
        return re.search(r"--seed (\d+)", said)[1], (tmp_path / "key.html").read_text()

    first, second = set_written(), set_written()
    assert texts("li", first[1]) != texts("li", second[1])
    assert set_written("--seed", first[0]) == first


@pytest.mark.parametrize(
    ("name", "out", "flags", "reason"),
    [
        ("ladder", "new", ["--count", 0], "0 is not in the range"),
        ("ladder", "new", ["--count", 10**9], "is not in the range"),
        ("ladder", "key.html", [], "is not a folder"),
        ("ladder", ".", [], "key.html is not from `ladderkit practice`"),
        ("tiny", "new", [], "needs a group with `search = true`"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(tmp_path, name, out, flags, reason):
    kit = write_tiny_kit(tmp_path / "kit") if name == "tiny" else KIT
    folder = write_files(tmp_path / "out", {"key.html": "mine"})
    done = practice(name, folder / out, *flags, kit=kit)
    assert done.exit_code == 2 and reason in done.stderr
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"key.html": "mine"}
