"""What a student is told, and whether it is true. The audit has each kind of message."""

import os
import pty
import re
import subprocess
import sys
import zipfile

import pytest

from known_faults import FAULTS, checked
from ladderkit.submission.select import Submission
from support import (
    KIT,
    light_kit,
    other_pythons,
    reference,
    student,
    unzipped,
    write_files,
)


@pytest.mark.parametrize(
    "fault",
    [
        "melt/queue-growth-keeps-front",
        "melt/queue-copy-shares-array",
        "melt/location-no-restart",
        "melt/location-equal-by-position",
        "melt/maze-shared-words",
        "ladder/print-forgets",
        "ladder/fast-keeps-its-index",
    ],
)
def test_the_calls_shown_can_be_pasted_and_give_what_is_said(tmp_path, fault):
    home, said = checked(tmp_path, fault)
    calls = re.search(r"^from .*?# yours: +(.*?)$", said, re.S | re.M)
    assert (
        said.count("\n") <= 24
        and calls[0].count("\n") < 13
        and ".." not in calls[0].partition("#")[0]
    )
    prompt = subprocess.run(
        [sys.executable, "-i"], input=calls[0] + "\n", cwd=home, capture_output=True, text=True
    )
    assert "Error" not in prompt.stderr
    printed = " / ".join(prompt.stdout.splitlines()) or "nothing"
    assert printed.startswith(calls[1].removesuffix("..."))
    assert re.search("# expected: (.*?)( {4}#|$)", said, re.M)[1] != printed


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("melt/search-without-the-queue", "does not search with your three classes"),
        ("melt/search-with-a-stack", "not shortest"),
        ("ladder/searches-with-a-stack", "not shortest"),
        ("ladder/marks-survive", "right alone"),
    ],
)
def test_a_counterexample_is_english_and_its_command_fails_as_the_lead_does(tmp_path, fault, cause):
    home, said = checked(tmp_path, fault)
    assert cause in re.search("Fix this first.*", said)[0]
    done = student(home, *re.search("Run it: python (.*)", said)[1].split())
    assert done.returncode == 1 and cause in done.stdout
    typed = (home / "counterexample.in").read_text()
    assert set(re.findall("[a-z]+", typed)) <= set((KIT.data / "english.txt").read_text().split())
    assert "melt" in fault or typed.count("\n") <= 3


def test_a_milestone_can_be_checked_alone(tmp_path):
    home = unzipped(tmp_path, "melt", FAULTS["melt/queue-is-a-stack"])
    first, second = (student(home, "check.py", "--milestone", number) for number in "12")
    assert (first.returncode, second.returncode) == (0, 1)
    assert first.stdout.endswith("Milestone 1's public cases pass. The others were not checked.\n")
    assert "Milestone 2" not in first.stdout
    assert "invalid choice" in student(home, "check.py", "--milestone", "4").stderr


def test_a_failure_fits_one_screen_and_the_later_cases_run_only_with_all(tmp_path):
    work = reference("melt", [("maze.py", "== self._goal", "!= self._goal")])
    home = unzipped(tmp_path, "melt", work, kit=light_kit())
    said, progress = {}, {}
    for flags in ((), ("--all",)):
        terminal, screen = pty.openpty()
        command = [sys.executable, "check.py", *flags]
        done = subprocess.run(command, cwd=home, stdout=subprocess.PIPE, stderr=screen, text=True)
        said[flags], progress[flags] = done.stdout, os.read(terminal, 9999).decode()
        assert done.returncode == 1 and "Fix this first: Maze" in done.stdout
    assert "Case 1 of" in progress[()] and "puzzles/" not in progress[()]
    assert "Milestone 3: The search (not checked yet)" in said[()] and said[()].count("\n") <= 24
    assert "FAIL puzzles" in said["--all",] and "Also failing" in said["--all",]


def test_a_shell_that_stays_open_after_the_check_can_import_the_work(tmp_path):
    home = unzipped(tmp_path, "ladder", reference("ladder"), kit=light_kit())
    command = [sys.executable, "-i", "check.py", "--milestone", "1"]
    typed = "from ladder import Ladder; print(Ladder.__name__ * 2)\n"
    done = subprocess.run(command, input=typed, cwd=home, capture_output=True, text=True)
    assert "LadderLadder" in done.stdout


@pytest.mark.parametrize("python", [sys.executable, *other_pythons()])
def test_an_endless_loop_is_named_on_every_python(tmp_path, python):
    home = unzipped(tmp_path, "melt", FAULTS["melt/search-never-removes"])
    said = student(home, "check.py", "--case", "input.1", python=python).stdout
    assert "a loop never ends" in said and "while frontier.get_length() > 0:" in said


PUZZLE = "2\r\nab\r\nac\r\nab\r\nac\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "command", "text", "answer"),
    [
        ("melt", "sample.py", PUZZLE, b"found:\nab\nac\n"),
        ("melt", "sample.py input", PUZZLE, b"found:\nab\nac\n"),
        ("melt", "driver.py", PUZZLE, b"found:\nab\nac\n"),
        ("ladder", "sample.py data/tiny5.dat", "stone shone\r\n", b"\nstone\nshone\n"),
        ("ladder", "sample.py data/tiny5.dat input", "stone shone\r\n", b"\nstone\nshone\n"),
        ("ladder", "doladder.py data/tiny5.dat", "stone shone\r\n", b"\nstone\nshone\n"),
    ],
)
def test_input_as_powershell_saves_it_is_read(tmp_path, name, command, text, answer, encoding):
    home = write_files(unzipped(tmp_path, name, reference(name)), {"input": text.encode(encoding)})
    piped = b"" if command.endswith("input") else text.encode(encoding)
    env = {"PYTHONIOENCODING": "cp1252"}  # as Windows reads a pipe
    run = [sys.executable, *command.split()]
    assert answer in subprocess.run(run, input=piped, cwd=home, env=env, capture_output=True).stdout


def test_sample_answers_a_typed_puzzle_without_waiting_for_the_end_of_input(tmp_path):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"2\nab\nac\nab\nac\n")
    command = [sys.executable, "sample.py"]
    done = subprocess.run(
        command, stdin=terminal, cwd=unzipped(tmp_path, "melt"), capture_output=True
    )
    assert done.stdout == b"Solution found:\nab\nac\n" and b"Type the count" in done.stderr


def test_no_command_that_a_student_is_given_needs_a_redirection(tmp_path):
    texts = [checked(tmp_path / "m", "melt/search-with-a-stack")[1]]
    texts += [(KIT.assignment(name).starter / "HANDOUT.md").read_text() for name in KIT.names()]
    texts += [path.read_text() for path in KIT.root.glob("starter/*/*.py")]
    commands = re.findall(r"python \S+\.py[^`\n]*", "\n".join(texts))
    assert len(commands) > 20 and not [command for command in commands if "<" in command]


def test_an_old_python_is_told_to_install_a_newer_one(tmp_path):
    old = "import runpy, sys; sys.version_info = (3, 9, 6); runpy.run_path('check.py')"
    done = student(unzipped(tmp_path, "melt"), "-c", old)
    assert done.returncode == 1 and "Python 3.9" in done.stderr and "Install a newer" in done.stderr


def test_both_zips_in_one_folder_get_a_message(tmp_path):
    home = unzipped(tmp_path, "melt")
    unzipped(tmp_path / "other", "ladder")
    zipfile.ZipFile(tmp_path / "other/kit.zip").extractall(home)
    done = student(home, "check.py")
    assert done.returncode == 2 and "both ladder and melt" in done.stderr


def test_a_file_in_a_legacy_encoding_is_told_to_be_saved_as_utf_8(grade):
    files = dict(reference("ladder").files)
    files["ladder.py"] = files["ladder.py"].replace(b"Word ladders", b"Jos\xe9's ladders")
    case = grade("ladder", Submission(files), "find/first").cases[0]
    assert "Save it as UTF-8" in case.hint and "ladder.py line 1" in case.message
