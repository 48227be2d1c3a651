"""The grader's trouble is never the student's grade."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading

import pytest

from ladderkit.errors import KitError
from support import ISOLATION_FLAGS, WAITS_TO_BE_KILLED, kill_the_run_in


def contents(out):
    """Without what differs from one run of a program to the next."""
    kept = [*out.glob("*.*"), *out.glob("feedback/*"), *out.glob("kits/*")]
    return {path.name: path.read_bytes() for path in kept if path.is_file()}


@pytest.mark.parametrize("share", [0, 0.5])
def test_any_file_that_is_cut_short_is_rebuilt_or_else_refused(course, share):
    course.hand_in(ann=course.right("ladder"), bob={"ladder.py": "pass"})
    course.grade("ladder")
    course.roster("student,writeup\nann,3\n")
    course.grade("ladder")
    course.grade("ladder")
    whole, sound = contents(course.out), shutil.copytree(course.out, course.folder / "sound")
    names = [path.relative_to(sound) for path in sound.rglob("*") if path.is_file()]
    assert len(names) > 20
    for name in (name for name in names if name.name not in ("roster.csv", "questions.csv")):
        shutil.rmtree(course.out)
        shutil.copytree(sound, course.out)
        os.truncate(course.out / name, int((sound / name).stat().st_size * share))
        if name.name == "record.sqlite":
            with pytest.raises(KitError, match="restore it from a copy"):
                course.grade("ladder")
            assert contents(course.out) == whole
            continue
        course.grade("ladder")
        assert contents(course.out) == whole, name
        assert (course.result("ann")["score"], course.result("bob")["score"]) == (12, 0)


@pytest.mark.parametrize(("kills", "status"), [(1, "graded"), (2, "error")])
def test_a_run_killed_from_outside_is_tried_again_and_is_never_stored(
    course, monkeypatch, kills, status
):
    scratch = course.folder / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    course.edit_settings("seconds = 2", "seconds = 20")
    pause = WAITS_TO_BE_KILLED.replace("50", "0.7") + "\nos.chdir('..')\n"
    driver = course.right()["driver.py"].decode()
    head, _, rest = driver.partition("\n")
    course.hand_in(ann=course.right() | {"driver.py": f"{head}\n{pause}{rest}"})

    def kill():
        seen = set()
        while len(seen) < kills:
            seen.add(kill_the_run_in(scratch, signal.SIGKILL))

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    course.grade()
    assert not killer.is_alive() and course.column("status") == {"ann": status}
    course.grade()
    assert course.column() == {"ann": "22"}


STOP_AS_THE_FOLDER_APPEARS = """
import os, sys, time
from ladderkit.cli import main
parent, make = os.getpid(), os.mkdir
def mkdir(path, *args, **named):
    make(path, *args, **named)
    if os.path.basename(path).startswith("ladderkit-"):
        os.kill(parent, int(os.environ["STOP"]))
        time.sleep(30)
os.mkdir = mkdir
main(sys.argv[1:])
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", ["check", "grade"])
def test_stopping_during_start_up_leaves_no_scratch_folder(course, command, number):
    course.hand_in(ann=course.right())
    (scratch := course.folder / "scratch").mkdir()
    check = ["check", "melt", course.handed_in / "ann", *ISOLATION_FLAGS]
    arguments = check if command == "check" else course.arguments()
    done = subprocess.run(
        [sys.executable, "-c", STOP_AS_THE_FOLDER_APPEARS, *arguments],
        env=os.environ | {"TMPDIR": str(scratch), "STOP": str(int(number))},
        capture_output=True,
    )
    assert done.returncode in (130, -number) and b"Traceback" not in done.stderr
    assert list(scratch.iterdir()) == []
