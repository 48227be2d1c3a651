"""Milestone 3: any words, any number of times."""


def test_the_ends_need_not_be_listed(ladder_of):
    assert ladder_of("shone").find("stone", "shine")


def test_a_word_is_a_ladder_to_itself(ladder_of, capsys):
    ladder = ladder_of("stone shone")
    assert ladder.find("stone", "stone")
    ladder.print()
    assert capsys.readouterr().out == "stone\n"


def test_the_same_question_gets_the_same_answer(ladder_of):
    ladder = ladder_of("stone shone shore share")
    assert ladder.find("stone", "share")
    assert ladder.find("stone", "share")


def test_an_unlisted_end_is_forgotten(ladder_of):
    ladder = ladder_of("stone shine")
    assert ladder.find("shone", "shine")
    assert not ladder.find("stone", "shine")  # only shone could join them


def test_nothing_is_printed_when_there_is_no_ladder(ladder_of, capsys):
    ladder = ladder_of("angel anger devil")
    ladder.find("angel", "anger")
    ladder.print()
    assert capsys.readouterr().out == "angel\nanger\n"
    ladder.find("angel", "devil")
    ladder.print()
    assert capsys.readouterr().out == ""
