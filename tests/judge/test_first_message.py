"""The first message comes from a recording of the failure, and says only what that shows."""

import ast
from dataclasses import replace

import pytest

from known_faults import FAULTS
from ladderkit.authoring.faults import load_variants
from ladderkit.judge.explain import first_failure
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.workbench import Workbench
from ladderkit.stable_random import StableRandom
from ladderkit.submission.select import Submission
from support import KIT, cases_of, reference
from told import told

LADDER = KIT.assignment("ladder")


@pytest.mark.parametrize(
    ("old", "new", "group", "says"),
    [
        (
            "one_letter_apart(node.word, other.word)\n        ]",
            "near(node.word, other.word)\n        ]\n\n\n"
            "def near(a, b):\n    return a[0] == b[0] and one_letter_apart(a, b)",
            "shortest",
            ["was never queued", "near gave False here, with a = ", "in near: return a[0]"],
        ),
        (
            "if not other.visited and one",
            "if other.word[0] == node.word[0] and not other.visited and one",
            "shortest",
            [
                "The first wrong step: after taking",
                "This line dealt with",
                "other.word[0] ==",
            ],
        ),
        (
            "frontier.popleft()",
            "frontier.pop()",
            "shortest",
            ["is still waiting", "frontier.pop()"],
        ),
        (
            "other.visited = True\n",
            "node.visited = True\n",
            "shortest",
            ["is replaced by one to", "other.ancestor = node"],
        ),
        ("differences == 1", "differences == one", "find", ["NameError", "differences = "]),
        (
            "if one_letter_apart(node.word, goal):",
            "if node == goal:",
            "find",
            ["is queued and taken", "compares a LadderNode with a str"],
        ),
    ],
)
def test_a_ladder_is_told_its_first_wrong_step(runner, old, new, group, says):
    message = told(runner, "ladder", reference("ladder", [("ladder.py", old, new)]), group)
    assert [words for words in says if words not in message] == [], message
    assert "A puzzle of only" in message and len(message) < 1200


@pytest.mark.parametrize(
    ("file", "old", "new", "group", "says"),
    [
        (
            "driver.py",
            "links[neighbor] = here",
            "links[here] = neighbor\n"
            "                if maze.is_end_location(neighbor):\n"
            "                    path_back_from(neighbor, links)",
            "puzzles/input",
            ["KeyError: Location('", "points forward", "links = {Location('"],
        ),
        (
            "maze.py",
            "        count = _next_item",
            "        self = Maze()\n        count = _next_item",
            "maze",
            ["self._start = ''", "read did not set that Maze's _start", "once read has run"],
        ),
        (
            "array_queue.py",
            "        return self._length\n",
            "        return self._length + self._front\n",
            "queue/",
            ["The wrong answer, 3,", "in get_length", "self._front = 1", "print(a.get_length())"],
        ),
        (
            "location.py",
            "        return neighbor\n",
            "        yield neighbor\n",
            "location",
            ["has a yield"],
        ),
        ("location.py", "def is_done", "def finished", "location", ["It has finished"]),
        (
            "location.py",
            "        return self._word\n",
            "        return self._word or 'none'\n",
            "location/sample-values",
            ["The wrong answer, 'none',", "in __str__"],
        ),
        (
            "location.py",
            "        return self._word\n",
            "        return self._word or '{[]}'\n",
            "location/sample-values",
            ["The wrong answer, '{[]}',", "in __str__"],
        ),
    ],
)
def test_a_melt_is_told_the_values_at_its_failure(runner, file, old, new, group, says):
    message = told(runner, "melt", reference("melt", [(file, old, new)]), group)
    assert [words for words in says if words not in message] == [], message
    assert " at 0x" not in message and "does not import" not in message


def test_a_crash_in_a_method_is_never_called_a_failed_import(grade):
    work = reference("melt", [("maze.py", "count.isdecimal()", "count.is_decimal()")])
    assert {
        case.cause for case in grade("melt", work, "driver/", "puzzles/input.1").failures()
    } == {"crash"}
    work = reference("melt", [("maze.py", "class Maze:", "1 / 0\nclass Maze:")])
    for case in grade("melt", work, "driver/", "puzzles/input.1").failures():
        assert case.message.startswith("maze.py does not import")


def test_a_slow_program_is_told_where_its_time_went(runner):
    work = reference("melt", [("maze.py", "in self._words\n\n", "in list(self._words)\n\n")])
    case = next(case for case in cases_of("melt") if case.name == "maze/sample-many-words")
    result = Workbench(KIT.assignment("melt"), runner, work, 1).try_case(case, 0.4)
    assert "most of its time was going in is_valid_location" in result.message


def test_untouched_extra_credit_is_no_failure_when_the_base_class_is_broken(grade):
    stubs = {n: (LADDER.starter / n).read_text() for n in LADDER.settings.files.optional}
    result = grade(
        "ladder",
        reference("ladder", [("ladder.py", "self.nodes = [L", "self.nodez = [L")], stubs),
        "stack",
        "fast/methods",
    )
    assert result.failures() and not [case for case in result.cases if case.is_to_fix]


def with_oddities(source):
    """The same program, with lines added at the end of its last class and of the file."""
    tree = ast.parse(source)
    owner = [node for node in tree.body if isinstance(node, ast.ClassDef)][-1]
    twice = (
        "    def spare(self, seen=[]):\n        seen.append(1)\n        return\n        pass\n" * 2
    )
    dead = "def unused(word):\n    word.strip()\n    word == 1\n    return word is 'x'\n"
    harmless = (
        "def ran(items=[]):\n    items == 1\n    for item in [1]:\n        return item\n_ = ran()\n"
    )
    lines = source.splitlines(True)
    # The class moves to the end, so that the lines before it keep their numbers.
    rest = "".join(lines[owner.end_lineno :])
    room = len(rest) - len(rest.lstrip("\n"))
    if room >= 2:
        twice = "    def spare(self, seen=[]): return seen.append(1); pass\n" * 2
        rest = rest[2:]
    return "".join([*lines[: owner.end_lineno], twice, rest, dead, harmless])


@pytest.mark.parametrize(
    ("fault", "file", "group"),
    [
        ("ladder/prints-backward", "ladder.py", "ladders/first"),
        ("ladder/ignores-last-letter", "ladder.py", "find"),
        ("ladder/method-not-called", "ladder.py", "find"),
        ("ladder/keeps-the-goal-in-a-local", "ladder.py", "find"),
        ("ladder/marks-on-leaving", "ladder.py", "shortest"),
        ("melt/queue-growth-keeps-front", "array_queue.py", "queue/"),
        ("melt/maze-keeps-newlines", "maze.py", "maze/sample-a"),
        ("melt/search-omits-start", "location.py", "puzzles/input"),
    ],
)
def test_a_harmless_oddity_leaves_the_first_message_unchanged(runner, fault, file, group):
    name, work = fault.partition("/")[0], FAULTS[fault]
    odd = Submission({**work.files, file: with_oddities(work.files[file].decode()).encode()})
    assert told(runner, name, odd, group) == told(runner, name, work, group) != ""


SEARCH = """
from collections import deque
from wordfile import read_words
class Ladder:
    def load(self, path):
        self.words = read_words(path)
    def near(self, a, goal):
        return [b for b in {{*self.words, goal}} if sum(x != y for x, y in zip(a, b)) == 1]
    def find(self, start, goal):
        self.path = None
        {}
        return bool(self.path)
    def print(self):
        print(*self.path, sep="\\n")
"""
OTHER_WAYS = {
    "paths, marked on removal": """queue, seen = [[start]], set()
        while queue and not self.path:
            path = queue.pop(0)
            seen.add(path[-1])
            self.path = path if path[-1] == goal else None
            queue += [path + [w] for w in self.near(path[-1], goal) if w not in seen]""",
    "looks first, from the other end": """queue, paths = deque([start]), {start: [start]}
        while queue and goal not in paths:
            for w in self.near(queue[-1], goal):
                if w not in paths:
                    paths[w] = paths[queue[-1]] + [w]
                    queue.appendleft(w)
            queue.pop()
        self.path = paths.get(goal)""",
    "two queues": """now, paths = deque([start]), {start: [start]}
        while now:
            later = deque()
            while now:
                here = now.popleft()
                for w in self.near(here, goal):
                    if w not in paths:
                        paths[w] = paths[here] + [w]
                        later.append(w)
            now = later
        self.path = paths.get(goal)""",
}


def right_searches():
    yield reference("ladder")
    yield from (variant.submission for variant in load_variants(LADDER))
    yield from (Submission({"ladder.py": SEARCH.format(w).encode()}) for w in OTHER_WAYS.values())


@pytest.mark.parametrize("work", list(right_searches()))
def test_no_step_of_a_right_search_is_called_wrong_even_if_its_answer_is(runner, work):
    bench, rules, rng = Workbench(LADDER, runner, work, 1), load_rules(LADDER), StableRandom("x")
    for number in range(2, 9):
        trial = rules.trials.random_trial(rng, number)
        trial = Trial(trial.words, trial.pairs[:1])
        case = rules.trials.as_case(trial, LADDER.settings.group("ladders"))
        recording = bench.record(bench.job(case))
        assert bench.try_case(case).verdict == "pass"
        prompt, *answer, closing = recording.output.splitlines()
        # As if a fault in the printing had spoilt the answer, in each way that is judged apart.
        for spoilt in (answer, answer[1:], answer + answer[::-1][1:] + answer[1:], ["wrong"] * 2):
            recording.output = "\n".join([prompt, *(spoilt or answer), closing])
            assert rules.follow(trial, recording).wrong is None


def test_links_that_are_turned_round_are_not_called_a_circle(runner):
    turned = """node, after = self._last_rung, None
        while node is not None:
            before = node.ancestor
            node.ancestor = after
            after, node = node, before
        return after is not None and (after.ancestor is None or after.wrod)"""
    work = reference("ladder", [("ladder.py", "return self._last_rung is not None", turned)])
    message = told(runner, "ladder", work, "ladders")
    assert "wrod" in message and "circle" not in message


def test_a_case_that_has_passed_is_never_reported_as_not_run(runner):
    first, second = [c for c in cases_of("ladder") if c.name.startswith("ladders/")][:2]
    large = replace(first, hidden=False, input=b"stone hangs\n" + b" " * 3000)
    hang = ("ladder.py", "frontier = ", "while goal == 'hangs': pass\n        frontier = ")
    grader = Grader(LADDER, [large, replace(second, hidden=False)], runner)
    result = grader.grade(reference("ladder", [hang]), effort=Effort(stop_at_timeout=True))
    assert [case.verdict for case in result.cases] == ["timeout", "pass"]


def test_nothing_is_recorded_on_a_hidden_case(runner, monkeypatch):
    inputs = []
    real = Workbench.record
    monkeypatch.setattr(
        Workbench,
        "record",
        lambda b, job, *a, **k: inputs.append(job.stdin) or real(b, job, *a, **k),
    )
    work = FAULTS["melt/queue-growth-keeps-front"]
    for hidden in (False, True):
        cases = [replace(c, hidden=hidden) for c in cases_of("melt") if c.group.name == "queue"]
        inputs.clear()
        result = Grader(KIT.assignment("melt"), cases, runner).grade(work)
        assert first_to_fix(result) and bool(inputs) != hidden


@pytest.mark.parametrize("variant", load_variants(KIT.assignment("melt")), ids=lambda v: v.name)
def test_no_step_of_a_right_melt_is_called_wrong(runner, variant):
    assert wrong_steps_of_a_melt(runner, variant.submission) == []


def test_a_queued_pair_is_read_from_the_end_that_fits(runner):
    pairs = [
        ("driver.py", "frontier.add(start)", "frontier.add((start, start))"),
        ("driver.py", "frontier.add(neighbor)", "frontier.add((here, neighbor))"),
        ("driver.py", "here = frontier.get_front()", "_, here = frontier.get_front()"),
    ]
    assert wrong_steps_of_a_melt(runner, reference("melt", pairs)) == []


def wrong_steps_of_a_melt(runner, work):
    melt = KIT.assignment("melt")
    bench, rules = Workbench(melt, runner, work, 1), load_rules(melt)
    trial = Trial(("at", "it", "an", "in", "on"), (("at", "on"),))
    case = rules.trials.as_case(trial, melt.settings.group("puzzles"))
    search = rules.follow(trial, bench.record(bench.job(case), rules.followed))
    assert search.moves
    return [search.wrong] if search.wrong else []


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ('"""Should return the length."""', "get_length ends here without a return"),
        ("def helper(): pass", "in get_length: def helper"),
    ],
)
def test_a_method_that_returns_nothing_is_quoted_truly(runner, body, says):
    queue = reference("melt").files["array_queue.py"].decode() + (
        f"    def get_length(self):\n        {body}\n"
    )
    work = reference(
        "melt", extra={"array_queue.py": queue.replace("def get_length", "def old", 1)}
    )
    assert says in told(runner, "melt", work, "queue/")


@pytest.mark.parametrize(
    ("fault", "group"),
    [("melt/queue-shrinks", "queue-cost"), ("ladder/stack-is-a-queue", "stack/detours")],
)
def test_a_fault_of_a_whole_long_run_does_not_wait_for_a_full_recording(
    runner, monkeypatch, fault, group
):
    monkeypatch.delattr(Workbench, "record")
    # A student's zip has no drawings for the lecture page, which do take a recording.
    monkeypatch.setattr(first_failure, "with_drawing", lambda case, result, bench: result)
    assert f"Case {group}" in told(runner, fault.partition("/")[0], FAULTS[fault], group)


def test_a_slip_is_still_found_behind_a_fault_of_a_whole_long_run(runner):
    growth = "self._array = self._unwrapped(2 * len(self._array))"
    misspelt = (
        "self._stepp = self._length; self._array = self._unwrapped(self._length + self._step)"
    )
    edits = [("self._length = 0", "self._length, self._step = 0, 1"), (growth, misspelt)]
    work = reference("melt", [("array_queue.py", *edit) for edit in edits])
    assert "_stepp is set but never read" in told(runner, "melt", work, "queue-cost")
