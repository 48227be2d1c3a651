import pytest

from ladderkit.assignment.settings import BannedRule, Style
from ladderkit.submission.sources import parse
from ladderkit.submission.style import check_style

STYLE = Style(banned=BannedRule(("heapq", "sorted", "list.sort", "queue.PriorityQueue")))


def uses(text, **others):
    sources = [
        parse(f"{name}.py", code.encode()) for name, code in {"work": text, **others}.items()
    ]
    return [(found.line, found.message.split()[0]) for found in check_style(sources, STYLE)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("import heapq as h", "heapq"),
        ("from heapq import heappush", "heapq"),
        ("import _heapq", "heapq"),
        ("h = __import__('heapq')", "heapq"),
        ("order = sorted", "sorted"),
        ("self.items.sort()", "list.sort"),
        ("import queue; q = queue.PriorityQueue()", "queue.PriorityQueue"),
        ("from queue import PriorityQueue as Q", "queue.PriorityQueue"),
        ("from queue import *; PriorityQueue()", "queue.PriorityQueue"),
    ],
)
def test_a_banned_name_is_found_however_it_is_reached(text, name):
    assert uses(f"pass\n{text}") == [(2, name)]


@pytest.mark.parametrize(
    "text",
    [
        "'import heapq'  # sorted(items)",
        "def sorted(items): pass\nsorted([])",
        "def f(heapq): return heapq[0]",
        "class Heap:\n def sort(self): pass\nHeap().sort()",
        "class PriorityQueue: pass\nPriorityQueue()",
        "import queue\nqueue.Queue()",
    ],
)
def test_the_students_own_names_are_no_use_of_a_banned_one(text):
    assert uses(text) == []


def test_a_module_of_the_students_own_may_have_a_banned_name():
    assert uses("import heapq", heapq="") == []
