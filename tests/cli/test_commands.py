import json
import shutil
import sys

import pytest
from click.testing import CliRunner

from ladderkit.cli import main, manage
from ladderkit.sandbox import Unavailable
from support import ISOLATION_FLAGS, KIT, ladderkit, reference, write_files


def check(kit, *args):
    return ladderkit("check", *args, "--kit", kit.root, *ISOLATION_FLAGS)


@pytest.mark.parametrize(
    ("args", "stdin", "output"),
    [
        ("ladder SMART stack", "", "smart start stark stack"),
        ("ladder angel devil", "", "There is no path from angel to devil"),
        ("ladder bat hat --words data/tiny-bat.txt --search dfs", "", "bat cat hat"),
        (
            "ladder bat cat --words data/tiny-bat.txt --trace",
            "",
            "add bat (from bat) take bat add cat (from bat) bat cat",
        ),
        ("melt but barn --words data/tiny-but.txt", "", "Solution found: but bat bar barn"),
        ("melt", "2\r\naa\r\nbc\r\n\r\naa\r\nbc", "No solution found"),
    ],
)
def test_solve(args, stdin, output):
    done = ladderkit("solve", *args.split(), stdin=stdin.encode())
    assert (done.stdout.split(), done.returncode) == (output.split(), 0)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("solve ladder stone cat", "differ in length"),
        ("solve ladder st0ne money", "not a word"),
        ("solve ladder stone money --words data", "folder"),
        ("solve melt but zzz --words data/tiny-but.txt", "goal word 'zzz'"),
        ("solve melt but", "both START and GOAL"),
        ("check mlet solution/melt", "choose ladder or melt"),
        ("check melt nowhere", "cannot read nowhere"),
        ("--kit docs check melt solution/melt", "not a kit"),
        ("init docs/..", "not an empty folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(args, cause):
    done = ladderkit(*args.split())
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1


def test_a_header_named_word_is_a_word_when_it_is_an_end(tmp_path):
    write_files(tmp_path, {"list": "word\nward\ncord\n"})
    assert ladderkit("solve", "melt", "word", "ward", "--words", tmp_path / "list").returncode == 0
    done = ladderkit("solve", "ladder", "cord", "ward", "--words", tmp_path / "list")
    assert "no path" in done.stdout and "read as a header" in done.stderr


def test_check_grades_a_zip_into_the_documented_json(small, tmp_path):
    archive = shutil.make_archive(tmp_path / "s01", "zip", KIT.root / "solution", "melt")
    done = check(small, "melt", archive, "--json")
    result = json.loads(done.stdout)
    wanted = {"format": 1, "assignment": "melt", "student": "s01", "score": 50, "max_score": 50}
    assert done.returncode == 0 and wanted.items() <= result.items()
    assert result["isolated"] == (not ISOLATION_FLAGS)
    assert {"name", "hidden", "extra_credit", "verdict", "cause", "message"} <= set(
        result["cases"][0]
    )


def test_failing_extra_credit_does_not_fail_the_check_but_style_does(small, tmp_path):
    files = dict(reference("ladder").files)
    del files["fast_ladder.py"]
    assert check(small, "ladder", write_files(tmp_path, files)).returncode == 0
    files["ladder.py"] += b"\ndef five():\n    return 5\n"
    done = check(small, "ladder", write_files(tmp_path, files))
    assert done.returncode == 1 and "Score: 21.5 / 24, with 4 pending" in done.stdout


def test_passing_the_public_cases_is_not_called_a_grade(small):
    done = check(small, "melt", "solution/melt", "--public")
    assert (
        done.returncode == 0 and "hidden cases remain" in done.stdout and "Score" not in done.stdout
    )


def test_replaying_a_case_shows_input_diff_and_standard_error(small, tmp_path):
    driver = "import sys\nprint('lost')\nprint('an aside \\x1b[2J', file=sys.stderr)"
    folder = write_files(tmp_path, reference("melt", extra={"driver.py": driver}).files)
    done = check(small, "melt", folder, "--case", "input.1")
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("    yearn", "+lost", r"an aside \x1b[2J"))


def test_where_nothing_can_be_confined_it_refuses_unless_told(small, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    args = ["check", "melt", str(small.root / "solution/melt"), "--kit", str(small.root), "--json"]
    refused = CliRunner().invoke(main, args)
    assert refused.exit_code == 2 and "--no-isolation" in refused.stderr
    assert (
        json.loads(CliRunner().invoke(main, [*args, "--no-isolation"]).stdout)["isolated"] is False
    )


def test_an_audit_runs_unconfined_if_webassembly_cannot_be_built(term, monkeypatch):
    def fail(*_):
        raise Unavailable("no interpreter")

    audited = []
    monkeypatch.setattr(manage, "choose", lambda _: "wasm")
    monkeypatch.setattr(manage, "prepare", fail)
    monkeypatch.setattr(manage, "_audit_in_view", lambda _, way, __: audited.append(way) or [])
    CliRunner().invoke(main, ["audit", "--kit", str(term.kit.root)])
    assert audited == ["none"]


def test_checking_one_submission_loads_nothing_for_classes_or_pictures(small, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    flags = ["--case", "puzzles/input.1", "--kit", small.root, *ISOLATION_FLAGS]
    loaded = ladderkit("check", "melt", "solution/melt", *flags).stderr
    assert "ladderkit.judge.grader" in loaded
    assert "ladderkit.course.store" not in loaded and "ladderkit.draw" not in loaded
