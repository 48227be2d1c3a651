"""When a question is open, and how long its answer lasts."""

from dataclasses import dataclass

from ladderkit.course.derive import questions
from ladderkit.course.derive.questions import Asker, explore, own_id, question, question_id
from ladderkit.digests import digest
from made_up_plans import account, matched

YES_OR_NO = {"yes": "it is", "no": "it is not"}
FIRST, SECOND = (question(topic, "ann", "Is it?", YES_OR_NO) for topic in ("first", "second"))


@dataclass(frozen=True)
class Scored:
    shown_score: float

    @property
    def as_exported(self):
        return self.shown_score


def still_open(score_of, **answers):
    """`score_of` is told whether the answers to the two questions are yes."""

    def decide(asker):
        return Scored(score_of(asker.ask(FIRST) == "yes", asker.ask(SECOND) == "yes"))

    by_id = {question_id(topic, "ann"): answer for topic, answer in answers.items()}
    _, asked = explore(decide, Asker(by_id))
    return {each.topic: [choice.score for choice in each.choices] for each in asked}


def test_a_question_is_open_only_if_its_choices_give_different_grades():
    assert still_open(lambda first, second: 5) == {}
    assert still_open(lambda first, second: 5 + second) == {"second": [6, 5]}
    assert still_open(lambda first, second: 2 * first + second) == {
        "first": [3, 1],
        "second": [3, 2],
    }


def test_a_question_that_matters_only_under_another_answer_keeps_the_grade_held():
    assert still_open(max) == {"first": [1, 1]}
    assert still_open(max, first="yes") == {}
    assert still_open(max, first="no") == {"second": [1, 0]}


def test_an_answer_that_is_no_longer_a_choice_answers_nothing():
    assert still_open(lambda first, second: first, first="perhaps") == {"first": [1, 0]}


def test_with_too_many_combinations_to_try_a_question_stays_open(monkeypatch):
    monkeypatch.setattr(questions, "MOST_TRIED", 1)
    assert "first" in still_open(lambda first, second: 5)


def test_one_students_answer_to_a_shared_question_is_theirs_alone():
    shared = question("shared", (), "Is it?", YES_OR_NO, is_shared=True)
    answers = {own_id(shared.id, "ann"): "no"}
    assert [Asker(answers, student).answer(shared) for student in ("ann", "bo")] == ["no", None]


def test_the_ids_that_stored_answers_are_under_never_change():
    folder = account("Team 1", "Moodle", "2")
    assert FIRST.id == "q8668eb54"
    assert matched([folder])[1][0].id == "qa9f7000b"
    assert (
        digest((folder,)) == "8e7e5f079c6b5a2b605c"
    )  # a question about a whole download holds this
    assert folder.key_of(folder.attempts[0]) == "1211d906e3789038754d"
