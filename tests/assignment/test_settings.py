import pytest

from ladderkit.assignment.settings import read_settings
from ladderkit.errors import KitError
from support import KIT

TEXT = (KIT.root / "grader/assignments/melt/assignment.toml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("percent =", "precent =", "unknown key 'late.precent'; did you mean 'percent'"),
        ("[limits]", "[limit]", "unknown key 'limit'"),
        ("points = 5", "pionts = 5", r"unknown key 'groups\[2\].pionts'"),
        ("points = 10", 'points = "10"', r"groups\[1\].points must be a number"),
        ("points = 10", "points = true", "must be a number"),
        ("points = 10", "points = nan", "must be a number"),
        pytest.param("points = 10", "points = 1" + "0" * 400, "must be a number", id="huge"),
        ("points = 10", "points = -1", "negative"),
        ("points = 10", "", r"'groups\[1\].points' is missing"),
        ('"all-or-nothing"', '"all"', "scoring.rule must be 'all-or-nothing' or 'by-group'"),
        ("percent = 25", "percent = 250", "from 0 to 100"),
        ('name = "maze"', 'name = "queue"', "two groups"),
        ('name = "maze"', 'name = "../maze"', "not a plain"),
        ("seconds = 2", "seconds = 0", "limits.seconds"),
        ('needs = ["location.py"]', 'needs = ["place.py"]', "place.py"),
        ("format = 1", "format = 2", "format must be 1"),
        ("format = 1", "format 1", "line 2"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(tmp_path, old, new, message):
    (tmp_path / "assignment.toml").write_text(TEXT.replace(old, new, 1))
    with pytest.raises(KitError, match=message):
        read_settings(tmp_path / "assignment.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notepads_encodings_are_read(tmp_path, encoding):
    (tmp_path / "assignment.toml").write_text(TEXT, encoding, newline="\r\n")
    assert read_settings(tmp_path / "assignment.toml") == KIT.assignment("melt").settings
