"""Write searches from a seed, as a class might edit notebook 1's, and log what they really do.

A line that ends in `#!` is only in the instrumented copy. Nothing here uses the kit's drawing.
"""

import heapq
import linecache
import queue
import textwrap
from collections import deque
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ladderkit.words.graph import LadderGraph

HELPERS = """
def path_to(goal, links):
    if goal not in links:
        return None
    path = [goal]
    while links.get(path[0]) not in (None, *path):
        path.insert(0, links[path[0]])
    return path

class Line:
    def __init__(self):
        self._items = []
    def join(self, item):
        self._items.append(item)
    def leave(self):
        return self._items.pop(0)
    def __len__(self):
        return len(self._items)
"""


class Container(NamedTuple):
    make: str
    add: str  # with {} for the item
    take: str  # sets `item`
    takes: str  # oldest, newest or best
    add_all: str = ""
    size: str = "len(todo)"


CONTAINERS = [
    Container("deque()", "todo.append({})", "item = todo.popleft()", "oldest", "todo.extend({})"),
    Container("deque()", "todo.append({})", "item = todo.pop()", "newest", "todo.extend({})"),
    Container(
        "deque()", "todo.appendleft({})", "item = todo.pop()", "oldest", "todo.extendleft({})"
    ),
    Container("deque()", "todo.appendleft({})", "item = todo.popleft()", "newest"),
    Container("[]", "todo.append({})", "item = todo.pop(0)", "oldest", "todo += {}"),
    Container("[]", "todo.append({})", "item = todo.pop()", "newest"),
    Container("[]", "todo.insert(0, {})", "item = todo.pop()", "oldest"),
    Container("[]", "todo = todo + [{}]", "item, *todo = todo", "oldest", "todo = todo + {}"),
    Container("[]", "todo = [{}] + todo", "item, todo = todo[0], todo[1:]", "newest"),
    Container("Line()", "todo.join({})", "item = todo.leave()", "oldest"),
    Container("queue.Queue()", "todo.put({})", "item = todo.get()", "oldest", "", "todo.qsize()"),
    Container(
        "queue.LifoQueue()", "todo.put({})", "item = todo.get()", "newest", "", "todo.qsize()"
    ),
    Container("[]", "heapq.heappush(todo, {})", "item = heapq.heappop(todo)", "best"),
    Container("[]", "todo.append({})", "item = min(todo)\ntodo.remove(item)", "best"),
    Container("[]", "todo.append({})", "todo.sort()\nitem = todo.pop()", "best"),
    Container("set()", "todo.add({})", "item = max(todo)\ntodo.discard(item)", "best"),
]
RANKS = ["depth[there]", "-depth[there]", "sum(a != b for a, b in zip(there, goal))"]
# The start's item, a neighbour's item, and how to get `here` and `parent` from an item.
ITEMS = [
    ("start", "there", "here = item"),
    ("(start, start)", "(there, here)", "here, parent = item"),
    ("(start, start)", "(here, there)", "parent, here = item"),
    ("(start,)", "(*item, there)", "here, parent = item[-1], item[-2:][0]"),
]
STYLES = ["plain"] * 6 + ["counted", "peek", "levels", "two queues", "index", "recursive"]
HAS_ONE_FRONTIER = ("plain", "counted", "peek", "recursive")


@dataclass
class Log:
    """What the instrumented copy did. A fact is an action, a word and a link's target."""

    takes: str
    facts: list = field(default_factory=list)
    states: list = field(default_factory=list)  # after each fact: waiting, depths, links
    waiting: list = field(default_factory=list)  # oldest first: item, word, depth
    links: dict = field(default_factory=dict)
    places: list = field(default_factory=list)  # of each word that left: its index, of how many
    depth: int = -1

    def _note(self, *fact):
        self.facts.append(fact)
        words, depths = ([entry[n] for entry in self.waiting] for n in (1, 2))
        self.states.append((words, depths, dict(self.links)))

    def _place(self, item):
        places = [n for n, entry in enumerate(self.waiting) if entry[0] == item]
        return places[-1 if self.takes == "newest" else 0]

    def add(self, item, word):
        self.waiting.append((item, word, self.depth + 1))
        self._note("add", word, "")

    def peek(self, item):
        self.depth = self.waiting[self._place(item)][2]

    def leave(self, item):
        self.peek(item)
        self.places.append((self._place(item), [entry[1] for entry in self.waiting]))
        self._note("leave", self.waiting.pop(self._place(item))[1], "")

    def link(self, word, target):
        old = self.links.get(word)
        if target != old:
            self.links[word] = target
            self._note("relink" if old else "link", word, target)

    def ask(self, word):
        self._note("ask", word, "")


@dataclass
class MadeUpSearch:
    source: str
    style: str
    takes: str
    adds_at_once: bool
    graph: LadderGraph
    start: str
    goal: str

    def function(self, log=None):
        """The search as a reader would have it, or with a log the instrumented copy."""
        lines = [line for line in self.source.splitlines(True) if log or "#!" not in line]
        names = {"__name__": "cell", "deque": deque, "heapq": heapq, "queue": queue, "log": log}
        linecache.cache["<cell>"] = (0, None, lines, "<cell>")
        exec(compile("".join(lines), "<cell>", "exec"), names)
        return names["search"]

    def truth(self):
        """The log of the instrumented copy, and what that returned."""
        log = Log(self.takes)
        return log, self.function(log)(self.start, self.goal, self.graph.neighbors)


def block(head, *body):
    return "\n".join([head, textwrap.indent("\n".join(filter(None, body)), "    ")])


def made_up_search(seed):
    rng = Random(seed)
    words = sorted({"".join(rng.choices("abc", k=3)) for _ in range(rng.randint(8, 14))})
    rng.shuffle(words)
    style = rng.choice(STYLES)
    if style == "recursive":
        body, takes, at_once = _recursive(rng), "newest", False
    else:
        body, takes, at_once = _looping(rng, style)
    source = block("def search(start, goal, neighbors):", *body, "return path_to(goal, links)")
    graph = LadderGraph(words)
    start = max(words[:2], key=lambda word: len(graph.neighbors(word)))
    return MadeUpSearch(source + HELPERS, style, takes, at_once, graph, start, rng.choice(words))


def _link(word, target):
    return f"links[{word}] = {target}\nlog.link({word}, {target})  #!"


def _recursive(rng):
    is_new = rng.choice(["there not in links", "there not in links and goal not in links"])
    visit = block(
        "def visit(here):",
        "log.add(here, here)  #!",
        "log.ask(here)  #!",
        block(
            "for there in neighbors(here):",
            block(f"if {is_new}:", "log.peek(here)  #!", _link("there", "here"), "visit(there)"),
        ),
        "log.leave(here)  #!",
    )
    return ["links = {}", _link("start", "start"), visit, "visit(start)"]


def _looping(rng, style):
    """Return the lines of a search with a loop, its order, and whether it adds words at once."""
    box = rng.choice(CONTAINERS) if style in ("plain", "counted") else CONTAINERS[0]
    if style in ("levels", "index"):
        box = CONTAINERS[4]
    first, item, unpack = rng.choice(ITEMS)
    marks = ["on adding", "on adding", "in a set", "last link wins"]
    if box.make != "set()":
        marks += ["adds again"] + ["on taking"] * 2 * ("parent" in unpack and style != "peek")
    mark = rng.choice(marks)
    stop = rng.choice(["linked", "seen", "added", "taken", "never", "gives up"])
    at_once = bool(box.add_all) and style == "plain" and stop != "added" and rng.random() < 0.4
    if "heapq" in box.add:
        rank = rng.choice(RANKS)
        first, item = f"({rank}, {first})", f"({rank}, {item})"
        unpack = f"item = item[1]\n{unpack}"
    into = box.add.replace("todo", "later") if style in ("levels", "two queues") else box.add
    add = f"{into.format(item)}\nlog.add({item}, there)  #!"
    if at_once:
        add = f"fresh.append({item})\nwords.append(there)  #!"
    done = "return path_to(goal, links)"

    found = [_link("there", "here"), add]
    if rng.random() < 0.3 and stop != "seen":
        found.reverse()
    if stop in ("seen", "added"):
        found.insert(1 if stop == "seen" else 2, block("if there == goal:", done))
    if mark == "on taking":
        found.remove(_link("there", "here"))
    is_new = "there not in links"
    if mark == "in a set":
        is_new, found = "there not in seen", ["seen.add(there)", *found]
    meet = [block(f"if {is_new}:", "depth[there] = depth[here] + 1", *found)]
    if mark == "last link wins":
        meet.append(block("elif there not in tried:", _link("there", "here")))
    if mark == "adds again":
        meet.append(block("elif here not in tried and there != start:", add))

    turn = [unpack]
    if mark == "on taking":
        turn += [block("if here in links:", "continue"), _link("here", "parent")]
    if stop == "taken":
        turn.append(block("if here == goal:", done))
    if stop == "gives up":
        turn.append(block(f"if len(tried) == {rng.randint(1, 3)}:", "return None"))
    turn += ["fresh = []\nwords = []  #!"] * at_once
    turn += ["log.ask(here)  #!", block("for there in neighbors(here):", *meet), "tried.add(here)"]
    if at_once:
        turn += [box.add_all.format("fresh"), "list(map(log.add, fresh, words))  #!"]

    leave = "log.leave(item)  #!"
    going = box.size + (" and goal not in links" if stop == "linked" else "")
    taking = [box.take, leave, *turn]
    loops = {
        "plain": taking,
        "counted": [block(f"for _ in range({box.size}):", *taking)],
        "peek": ["item = todo[0]", "log.peek(item)  #!", *turn, "todo.popleft()", leave],
        "levels": ["later = []", block("for item in todo:", leave, *turn), "todo = later"],
        "two queues": ["later = deque()", block("while todo:", *taking), "todo = later"],
        "index": [block("for item in todo:", leave, *turn), "break"],
    }
    body = [
        f"todo, links, depth, there = {box.make}, {{}}, {{start: 0}}, start",
        "seen, tried = {start}, set()",
        f"{box.add.format(first)}\nlog.add({first}, start)  #!",
        "" if mark == "on taking" else _link("start", "start"),
        block(f"while {going}:", *loops[style]),
    ]
    return body, box.takes, at_once
