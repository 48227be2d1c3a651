"""Milestone 2: print shows a shortest ladder.

pytest's capsys catches what is printed, so that a test can look at it.
"""


def test_the_ladder_runs_from_start_to_goal(ladder_of, capsys):
    ladder = ladder_of("share stone shore shone")
    ladder.find("stone", "share")
    ladder.print()
    assert capsys.readouterr().out == "stone\nshone\nshore\nshare\n"


def test_the_short_way_beats_the_long_way(ladder_of, capsys):
    ladder = ladder_of("store shore shire shone stone stoke spoke spike spine shine")
    ladder.find("stone", "shine")
    ladder.print()
    assert capsys.readouterr().out.split() == ["stone", "shone", "shine"]
