"""What a student is told about a failure never changes what it costs."""

import json
from dataclasses import replace

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.settings import Scoring
from ladderkit.authoring.faults import load_faults
from ladderkit.diagnosis import causes, path_faults
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import CaseResult, Result
from ladderkit.judge.scoring import score
from support import KIT, cases_of, reference

LADDER = KIT.assignment("ladder")
NEVER_FINDS = """
    def find(self, start, goal):
        return False

    def print(self):
        pass
"""
TWICE = "\n    def helper(self):\n        return 1\n" * 2


def by_case(result, settings):
    return score(result, replace(settings, scoring=Scoring("by-case")))


def ladder_that_says_no_path(more=""):
    load = "class Ladder:\n    def load(self, path):\n        pass\n"
    source = reference("ladder").files["ladder.py"].decode()
    head = source.partition("class Ladder(")[0]
    program = head + load.replace("Ladder:", "Ladder(EitherSpelling):") + NEVER_FINDS + more
    files = {"ladder.py": program.encode()}
    return replace(reference("ladder"), files=files)


def test_a_helper_defined_twice_earns_a_blind_guess_nothing(runner):
    grader = Grader(LADDER, cases_of("ladder"), runner)
    effort = Effort(counterexample=False)
    plain, odd = (grader.grade(ladder_that_says_no_path(more), "", effort) for more in ("", TWICE))
    assert first_to_fix(odd).cause == first_to_fix(plain).cause == "false-no-path"
    assert [case.cause for case in odd.cases] == [case.cause for case in plain.cases]
    assert by_case(odd, LADDER.settings).score == by_case(plain, LADDER.settings).score == 0


@pytest.mark.parametrize("name", ["ladder", "melt"])
def test_scores_are_the_same_with_all_diagnosis_switched_off(small, runner, name):
    assignment = small.assignment(name)
    one_a_group = {case.group.name: case for case in load_cases(assignment)}
    grader = Grader(assignment, list(one_a_group.values()), runner)
    slow = {"too-slow", "out-of-memory"}
    faults = [f for f in load_faults(assignment) if slow.isdisjoint(f.expected.causes)]
    explained = 0
    for fault in [f for f in faults if f.expected.causes[0] in EXPLAINED] + faults[::8]:
        on, off = (
            by_case(grader.grade(fault.submission, "", effort), assignment.settings)
            for effort in (Effort(counterexample=False), Effort(explain=False))
        )
        assert (on.score, on.groups) == (off.score, off.groups), fault.name
        assert [c.has("says-no-path") for c in on.cases] == [
            c.has("says-no-path") for c in off.cases
        ], fault.name
        assert not any(case.explanation for case in off.cases) and not off.counterexample
        explained += any(case.explanation for case in on.cases)
    assert explained >= 3


EXPLAINED = ("interface", "stale-state", "protocol", "ended-early", "wrong-format")


def test_rewording_a_cause_changes_nothing_but_its_words(monkeypatch, grade):
    endless = reference("melt", extra={"driver.py": "while True:\n    pass\n"})
    reworded = replace(causes.ENDLESS_LOOP, summary="round and round it goes")
    monkeypatch.setattr(causes, "ENDLESS_LOOP", reworded)
    result = grade("melt", endless, "puzzles/input.1", counterexample=True)
    assert result.cases[0].summary == reworded.summary and result.counterexample


def test_an_explanation_of_a_hidden_case_is_withheld_too():
    case = CaseResult("g/secret", "g", True, False, "wrong", "wrong-output", message="SECRET")
    told = case.explained_by(causes.ENDED_EARLY.found("SECRET", "SECRET", safe="At line 3."))
    result = Result(assignment="a", student="s", isolated=True, cases=(told,))
    assert "SECRET" not in result.for_student().to_json().upper()
    assert first_to_fix(result.for_student()).message.startswith("At line 3.")
    assert Result.from_json(result.to_json()) == result


def test_a_result_or_a_cause_from_before_traits_is_known_by_its_name():
    old = CaseResult("g/1", "g", False, False, "wrong", path_faults.FALSE_NO_PATH.name)
    assert old.has("says-no-path") and not replace(old, cause="a-courses-own").has("says-no-path")


def test_the_search_of_a_result_of_1_2_0_is_still_read():
    search = {"start": "at", "goal": "it", "moves": [["add", "at", ""]], "printed": ["it"]}
    example = {"words": 2, "files": {}, "command": "", "cause": "", "message": ""}
    stored = {"assignment": "a", "student": "s", "isolated": True}
    stored["counterexample"] = example | {"search": search | {"has_ended": True}}
    read = Result.from_json(json.dumps(stored)).counterexample
    assert (read.ends, read.moves, read.printed) == (("at", "it"), (("add", "at", ""),), ("it",))
