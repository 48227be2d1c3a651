from datetime import UTC, datetime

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


def read_deadline(tmp_path, due):
    late = f'percent = 25\ntimezone = "America/Chicago"\ndue = {due}'
    (tmp_path / "assignment.toml").write_text(TEXT.replace("percent = 25", late))
    return read_settings(tmp_path / "assignment.toml").late.deadline


@pytest.mark.parametrize(
    "due",
    [
        '"14 March 2026 23:59"',
        '"2026-03-14 11:59 PM"',
        "2026-03-14T23:59:00",
        '"2026-03-15 04:59Z"',
    ],
)
def test_the_deadline_is_read_as_the_command_line_reads_it(tmp_path, due):
    assert read_deadline(tmp_path, due) == datetime(2026, 3, 15, 4, 59, tzinfo=UTC)


@pytest.mark.parametrize("due", ['"2026-03-14 -05:00"', '"03/04/2026"', '"2026-03-08 02:30"'])
def test_an_unclear_deadline_is_refused(tmp_path, due):
    with pytest.raises(KitError, match=r"late\.due: .*(not a date|could be|clocks change)"):
        read_deadline(tmp_path, due)


def test_settings_that_windows_saved_keep_their_letters(tmp_path):
    text = TEXT.replace('title = "Word melt"', 'title = "Mots fondus à Noël"')
    (tmp_path / "assignment.toml").write_bytes(text.encode("cp1252"))
    assert read_settings(tmp_path / "assignment.toml").title == "Mots fondus à Noël"
