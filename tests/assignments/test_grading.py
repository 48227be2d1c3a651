"""Whole gradings of known submissions. `ladderkit audit` covers every fault and variant."""

import pytest

from ladderkit.judge.feedback import feedback, first_to_fix
from ladderkit.judge.submission import Submission, read_submission
from ladderkit.kit.faults import load_faults, load_variants
from support import KIT, reference

FAULTS = {(a, f.name): f.submission for a in KIT.names() for f in load_faults(KIT.assignment(a))}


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
    lead = first_to_fix(grade("ladder", FAULTS["ladder", "searches-with-a-stack"], "ladders/first"))
    assert (lead.cause, lead.message) == (
        "longer",
        "From stone to share, yours has 5 words, but the shortest has 4.",
    )
    assert "--- expected\n+++ yours" in lead.diff


def test_a_wrong_neighbour_is_named(grade):
    lead = first_to_fix(grade("melt", FAULTS["melt", "location-insertions-first"], "location/and"))
    assert lead.message == "Neighbour 1 of and is aand, where bnd is due."


def test_a_crash_shows_only_the_students_frames(grade):
    lead = first_to_fix(grade("melt", FAULTS["melt", "search-reads-empty-queue"], "driver/first"))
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
    faulty = FAULTS["melt", "search-sorts-neighbours"]
    example = grade("melt", faulty, "puzzles/input", counterexample=True).counterexample
    assert example.words == int(example.files["counterexample.in"].split()[0]) == 4
    due, yours = example.steps.splitlines()[-1].split()[1:4:2]
    assert "first wrong step" in example.steps and yours < due


def test_a_right_queue_order_points_to_the_printing(grade):
    faulty = FAULTS["melt", "search-prints-backward"]
    example = grade("melt", faulty, "puzzles/input", counterexample=True).counterexample
    assert example.words == 2 and "keeps the right order" in example.steps


def test_a_driver_that_misses_the_goal_is_not_sent_to_its_printing(grade):
    faulty = reference("melt", [("driver.py", "    location.start()\n", "")])
    example = grade("melt", faulty, "puzzles/input", counterexample=True).counterexample
    assert "which should reach" in example.steps and "printing" not in example.steps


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
    assert secret not in shown and "winding" not in shown and "ValueError" not in shown


def test_one_cause_is_told_once(grade):
    result = grade("ladder", FAULTS["ladder", "prints-backward"], "ladders", "ends")
    assert len(result.failures()) > 15
    assert feedback(result, KIT.assignment("ladder").settings).count("printed backward") == 1
