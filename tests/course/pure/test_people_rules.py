"""Who is who, given one download and the rosters."""

import pytest

from ladderkit.errors import KitError
from made_up_plans import account, matched

GRADEBOOK = 'Student,ID,SIS Login ID\n"Up, Ann",1,aup\n"Up, Bo",2,bup\n'
NAMESAKES = 'Student,ID,SIS Login ID\n"Up, Ann",1,aup\n"Up, Ann",2,aup2\n'


def owners(people):
    """The Canvas id of each download's name."""
    return {each.name: p.ids.get("Canvas") for p in people.all for _, each in p.accounts}


def names_of_choices(asked):
    return [choice.name for choice in asked.choices]


def test_a_systems_id_decides_whatever_the_name():
    people, questions = matched([account("upann", "Canvas", "2")], GRADEBOOK)
    assert people.find("bup").accounts and not people.find("aup").accounts and not questions


@pytest.mark.parametrize("folder", ["aup", "AUP", "Ann Up", "up_ann", "Ánn Up", "upann"])
def test_a_login_or_a_name_that_fits_one_row_is_certain(folder):
    people, questions = matched([account(folder)], GRADEBOOK)
    assert owners(people) == {folder: "1"} and not questions


def test_a_likeness_orders_the_choices_and_never_answers():
    people, (asked,) = matched([account("Bob Up")], GRADEBOOK)
    assert owners(people) == {"Bob Up": None} and names_of_choices(asked) == ["2", "1", "nobody"]


def test_a_name_that_fits_two_rows_waits_for_an_answer():
    people, (asked,) = matched([account("Ann Up")], NAMESAKES)
    assert owners(people) == {"Ann Up": None}
    people, questions = matched([account("Ann Up")], NAMESAKES, answers={asked.id: "2"})
    assert owners(people) == {"Ann Up": "2"} and not questions


def test_two_namesakes_are_one_question():
    _, (asked,) = matched([account("Ann Up"), account("Up Ann")], NAMESAKES)
    assert names_of_choices(asked) == ["1+2", "2+1"]


def test_a_stranger_is_a_student_of_their_own_if_no_row_lacks_work():
    people, questions = matched([account("aup"), account("bup"), account("cy")], GRADEBOOK)
    assert owners(people) == {"aup": "1", "bup": "2", "cy": None} and not questions


def test_a_groups_folder_is_known_by_the_worksheet_and_is_a_question_without_it():
    folder = account("Team 1", "Moodle", "2")
    worksheet = "Identifier,Full name,Group\nParticipant 1,Ann,Team 1\nParticipant 2,Bo,Team 2\n"
    people, questions = matched([folder], worksheet)
    teams = {person.id: person.team for person in people.all}
    assert teams == {"Ann": "Team 1", "Bo": "Team 2", "Team 1_2": "Team 1"} and not questions
    assert names_of_choices(matched([folder])[1][0]) == ["student", "another-group"]


def test_two_rosters_that_disagree_are_an_error():
    with pytest.raises(KitError, match=r"0\.csv row 2 and 1\.csv row 2 disagree on `adjust`"):
        matched([account("ann")], "student,adjust\nann,1\n", "student,adjust\nann,2\n")
