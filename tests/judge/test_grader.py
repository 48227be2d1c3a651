"""Whole gradings of known submissions. `ladderkit audit` covers every fault and variant."""

import itertools
import re

import pytest

from known_faults import FAULTS
from ladderkit.authoring.faults import load_variants
from ladderkit.judge.feedback import feedback
from ladderkit.judge.message import first_to_fix
from ladderkit.submission.select import Submission, read_submission
from ladderkit.words.graph import LadderGraph
from ladderkit.words.trace import trace_search
from support import KIT, cases_of, reference


@pytest.mark.parametrize(("name", "score", "pending"), [("ladder", 26, 4), ("melt", 50, 0)])
def test_reference_has_full_marks_and_starter_none(grade, name, score, pending):
    result = grade(name, reference(name))
    assert (result.score, result.pending, result.passed) == (score, pending, True)
    assignment = KIT.assignment(name)
    result = grade(name, read_submission(assignment.starter, assignment.settings))
    assert (result.score, result.pending, result.style) == (0, 0, ())
    assert {case.cause for case in result.cases} == {"not-written"}
    assert {"ladder.py: Ladder.find", "maze.py: Maze.read"} & set(result.unwritten)


def test_there_are_enough_faults_and_variants():
    assert len(FAULTS) >= 40
    assert sum(len(load_variants(KIT.assignment(name))) for name in KIT.names()) >= 8


@pytest.mark.parametrize("variant", ["reverse-scan", "from-the-goal"])
def test_another_shortest_ladder_passes(grade, variant):
    variants = {v.name: v.submission for v in load_variants(KIT.assignment("ladder"))}
    assert grade("ladder", variants[variant], "shortest", "queries", "methods", "ends").passed


def test_capitalised_methods_may_stand_beside_the_stubs(grade):
    stub = "    def find(self, a, b):\n        raise NotImplementedError\n\n    def Find(self,"
    edits = [("ladder.py", "    def find(self,", stub), ("ladder.py", "def print(", "def Print(")]
    result = grade("ladder", reference("ladder", edits), "methods", "stack/there")
    assert not result.failures() and not result.unwritten


def test_a_longer_ladder_gets_both_lengths(grade):
    lead = first_to_fix(grade("ladder", FAULTS["ladder/searches-with-a-stack"], "ladders/first"))
    assert (lead.cause, lead.message) == (
        "longer",
        "From stone to share, yours has 5 words, but the shortest has 4.",
    )
    assert "--- expected\n+++ yours" in lead.diff


def test_a_wrong_neighbour_is_named(grade):
    result = grade("melt", FAULTS["melt/location-insertions-first"], "location/and")
    lead = first_to_fix(result)
    assert lead.message == "Neighbor 1 of and should be bnd: a change at index 0."
    assert lead.calls.endswith("# expected: bnd    # yours: aand")
    assert result.trail[0].message.startswith("The wrong answer, Location('aand'), comes out here")


def test_a_crash_shows_only_the_students_frames(grade):
    lead = first_to_fix(grade("melt", FAULTS["melt/search-reads-empty-queue"], "driver/first"))
    assert "IndexError" in lead.message and "driver.py line" in lead.message
    assert "probes" not in lead.message and "ladderkit" not in lead.message + lead.stderr


def test_a_file_that_does_not_import_is_named_with_its_line(grade):
    broken = reference("melt", [("maze.py", "", "import location\nlimit = unknown\n")])
    lead = first_to_fix(grade("melt", broken, "puzzles/input.1"))
    assert lead.cause == "import-error" and "maze.py line 2" in lead.message


def test_a_missing_file_costs_only_the_groups_that_need_it(grade):
    files = {name: text for name, text in reference("melt").files.items() if name != "maze.py"}
    result = grade("melt", Submission(files), "location/and", "puzzles/input.1")
    assert [case.verdict for case in result.cases] == ["pass", "missing"]


def test_a_wrong_search_gets_a_counterexample_and_its_first_wrong_step(grade):
    faulty = FAULTS["melt/search-sorts-neighbours"]
    example = grade("melt", faulty, "puzzles/input", counterexample=True).counterexample
    assert example.words == int(example.files["counterexample.in"].split()[0]) == 4
    due, yours = re.search(r"'(\w+)' is queued, but '(\w+)' should", example.steps).groups()[::-1]
    assert "first wrong step" in example.steps and yours < due


def test_a_right_queue_order_points_to_the_printing(grade):
    faulty = FAULTS["melt/search-prints-backward"]
    example = grade("melt", faulty, "puzzles/input", counterexample=True).counterexample
    assert example.words == 2 and "keeps the right order" in example.steps


def test_a_driver_that_misses_the_goal_is_not_sent_to_its_printing(grade):
    faulty = reference("melt", [("driver.py", "    location.start()\n", "")])
    example = grade("melt", faulty, "puzzles/input", counterexample=True).counterexample
    assert (
        "its neighbor 'bat' is not queued" in example.steps and "right order" not in example.steps
    )


def test_students_see_nothing_of_a_hidden_case_even_if_their_program_prints_it(grade):
    leak = (
        "import sys\ntext = sys.stdin.read()\nprint(text)\nif 'z' in text: raise ValueError(text)"
    )
    result = grade(
        "melt", reference("melt", extra={"driver.py": leak}), "puzzles/winding", "puzzles/a-"
    )
    secret = (
        (KIT.root / "grader/assignments/melt/cases/hidden/puzzles/winding.in")
        .read_text()
        .split()[1]
    )
    assert secret in result.to_json()
    safe = result.for_student()
    shown = safe.to_json() + feedback(safe, KIT.assignment("melt").settings)
    assert secret not in shown and "winding" not in shown and "ValueError:" not in shown


def test_one_cause_is_told_once(grade):
    result = grade("ladder", FAULTS["ladder/prints-backward"], "ladders", "ends")
    assert len(result.failures()) > 15
    assert feedback(result, KIT.assignment("ladder").settings).count("printed backward") == 1


@pytest.mark.parametrize(
    ("name", "fault", "group"),
    [
        ("melt", "queue-decoy-array", "queue-cost"),
        ("melt", "queue-answers-from-a-list", "queue-cost"),
        ("melt", "location-equal-by-position", "location"),
        ("melt", "search-misses-start-as-goal", "puzzles"),
        ("melt", "search-gives-up", "puzzles"),
        ("ladder", "gives-up-after-many-words", "ladders"),
        ("ladder", "fast-keeps-its-index", "fast"),
        ("ladder", "ignores-last-letter", "find"),
    ],
)
def test_subtly_wrong_work_fails_its_group_in_public_and_in_hidden(grade, name, fault, group):
    result = grade(name, FAULTS[f"{name}/{fault}"], f"{group}/")
    assert {case.hidden for case in result.failures()} == {False, True}


@pytest.mark.parametrize(
    "edits",
    [
        [("return self._array[self._front]", "return deepcopy(self._array[self._front])")],
        [
            ("        self._length += 1\n", "        self._length += 1\n        self._peek()\n"),
            ("        self._length -= 1\n", "        self._length -= 1\n        self._peek()\n"),
            ("return self._array[self._front]", "return self._first"),
            ("    def copy(", "    def _peek(s): s._first = s._array[s._front]\n    def copy("),
        ],
    ],
)
def test_a_queue_may_copy_its_front_or_keep_it_at_hand(grade, edits):
    edits = [("array_queue.py", *edit) for edit in [("", "from copy import deepcopy\n"), *edits]]
    assert not grade("melt", reference("melt", edits), "queue-cost").failures()


@pytest.mark.parametrize("hidden", [False, True])
def test_a_required_ladder_takes_over_a_thousand_words_whichever_way_it_is_sought(hidden):
    (case,) = [c for c in cases_of("ladder") if "/wide" in c.name and c.hidden == hidden]
    words, ends = case.files["case.words"].decode().split(), case.input.decode().split()[:2]
    assert not case.group.extra_credit and len(words) < 1200
    for scan, pair in itertools.product((words, words[::-1], sorted(words)), (ends, ends[::-1])):
        steps = trace_search(*pair, LadderGraph(scan).neighbours).steps
        assert sum(step.action == "take" for step in steps) > 1000


@pytest.mark.parametrize(
    ("variant", "lacks"),
    [
        ("level-by-level", ["deque", "nodes"]),
        ("reverse-scan", ["nodes"]),
        ("from-the-goal", []),
        ("slow-and-plain", []),
    ],
)
def test_a_right_ladder_without_a_queue_or_nodes_is_only_remarked_on(grade, variant, lacks):
    variants = {v.name: v.submission for v in load_variants(KIT.assignment("ladder"))}
    result = grade("ladder", variants[variant], "find")
    assert result.score == 3 and len(result.flags) == len(result.notes) == len(lacks)
    for word, flag, note in zip(lacks, result.flags, result.notes, strict=True):
        assert word in flag and word in note
