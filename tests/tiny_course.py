"""The smallest kit that has groups, a write-up and a late rule, and a made-up term to use it in.

Its groups a, b and c are worth 1, 2 and 4 points, so a score says which of them passed.
"""

import csv
import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from ladderkit.assignment.kit import Kit
from ladderkit.course.push import planned_push
from ladderkit.course.request import Request
from ladderkit.course.run import grade_class
from ladderkit.course.store.folder import OutFolder
from support import ISOLATION_FLAGS, ladderkit, write_files

DUE = "2026-03-14 23:59"
WRITEUP = """[writeup]
file = "README.md"
points = 10
rubric = [{ title = "Why", points = 5 }, { title = "How", points = 5 }]
"""
_HEAD = """format = 1
title = "Tiny"
milestones = ["All"]
files = { required = ["prog.py"], provided = ["given.py"] }
scoring.rule = "by-group"
"""
_GROUP = '[[groups]]\nname = "{0}"\ntitle = "{0}"\npoints = {1}\nprogram = "prog.py"\n'
_SETTINGS = "grader/assignments/tiny/assignment.toml"


def write_tiny_kit(folder, settings="", last_group="", percent=50):
    """`settings` go above the groups in assignment.toml, and `last_group` into group c."""
    groups = "".join(_GROUP.format(name, 2**n) for n, name in enumerate("abc"))
    files = {
        _SETTINGS: f"{_HEAD}late.percent = {percent}\n{settings}\n{groups}{last_group}",
        "starter/tiny/prog.py": "def answer():\n    raise NotImplementedError\n",
        "starter/tiny/given.py": "",
        "starter/tiny/README.md": "# Form\n",
        "solution/tiny/prog.py": "print('ok')\n",
        "solution/tiny/RUBRIC.md": "No point for a bare claim.\n",
    }
    for name in "abc":
        case = f"grader/assignments/tiny/cases/public/{name}/1"
        files |= {f"{case}.in": f"{name}\n", f"{case}.out": "ok\n"}
    return Kit(write_files(folder, files))


def program(passes, mark="x"):
    """It passes these groups, and on the others crashes at a line that shows its mark."""
    return f'print("ok" if input() in "{passes}" else CODE_{mark})\n'


def work(passes, mark="x", writeup=None):
    return {"prog.py": program(passes, mark)} | ({"README.md": writeup} if writeup else {})


def named(prefix, files):
    return {prefix + name: text for name, text in files.items()}


def blackboard(login, day, files):
    return named(f"HW_{login}_attempt_2026-03-{day:02}-10-00-00_", files)


def moodle(name, files):
    return named(f"{name}_assignsubmission_file/", files)


def worksheet(*rows, more=""):
    """Each row is an id, a name, the day of March on which it was handed in, and any more cells."""
    lines = [f"Identifier,Full name,Last modified (submission){more}"]
    for number, name, day, *rest in rows:
        when = f'"{day} March 2026, 10:00 AM"' if day else "-"
        lines.append(",".join([f"Participant {number}", name, when, *rest]))
    return "\n".join(lines) + "\n"


@dataclass
class Term:
    folder: Path
    kit: Kit = None
    out: Path = None
    downloads: list = field(default_factory=list)

    def __post_init__(self):
        self.out = self.out or self.folder / "out"
        self.kit = self.kit or write_tiny_kit(self.folder / "kit")

    def settings(self, settings="", last_group=""):
        self.kit = write_tiny_kit(self.folder / "kit", settings, last_group)

    def download(self, *parts):
        """A new folder with all of these files in it."""
        files = {name: text for part in parts for name, text in part.items()}
        self.downloads.append(write_files(self.folder / f"download-{len(self.downloads)}", files))
        return self.downloads[-1]

    def file(self, name, text):
        return str(write_files(self.folder, {name: text}) / name)

    def put(self, name, text):
        """Write one of the staff's files in the output folder."""
        write_files(self.out, {name: text})

    def grade(self, download=None, drop=(), accept=(), forget=(), withdraw=(), answers=(), **given):
        """As the command would, with options that the folder remembers."""
        if isinstance(given.get("roster"), str):
            given["roster"] = (given["roster"],)
        assignment = self.kit.assignment("tiny")
        decisions = {"drop": drop, "accept": accept, "withdraw": withdraw, "answers": answers}
        how = {"jobs": 1, "is_unconfined": bool(ISOLATION_FLAGS)}
        if isinstance(download, str):
            download, how["address"] = None, download
        request = Request(assignment, download, self.out, given, forget, **decisions, **how)
        self.outcome = grade_class(request)
        return self.standing()

    def push(self, is_early=False):
        with planned_push(OutFolder(self.out), is_early) as pusher:
            pusher.send(lambda deliveries, _: deliveries)
        return pusher.push

    def answer(self, student, choice):
        """Answer the one question that holds this student's grade."""
        (asked,) = self.of(student).questions
        return self.grade(answers=[f"{asked.id}={choice}"])

    def command(self, *args):
        flags = ["--out", self.out, "--kit", self.kit.root, "--jobs", 1, *ISOLATION_FLAGS]
        return ladderkit("grade", "tiny", *args, *flags)

    def standing(self):
        """Each student's final score, or else their status."""
        grades = self.outcome.grades
        return {
            g.student: g.score if g.is_final and g.score is not None else g.status for g in grades
        }

    def of(self, student):
        return next(grade for grade in self.outcome.grades if grade.student == student)

    def choices(self, student):
        """The score under each choice of the one question that holds this student's grade."""
        (asked,) = self.of(student).questions
        return {choice.name: choice.score for choice in asked.choices}

    def sheet(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text("utf-8")

    def returned(self, system):
        """The text of each file in a hand-back zip."""
        path = self.out / "return" / f"{system}.zip"
        files = {}
        if path.exists():
            with zipfile.ZipFile(path) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
        for name in (name for name in files if name.endswith(".zip")):
            files[name] = zipfile.ZipFile(io.BytesIO(files[name])).read("feedback.html")
        return {name: content.decode() for name, content in files.items()}

    def mark(self, student, why, how, marker="A", edited=1, comment="", sheet=None):
        """Save a sheet of one row, as the marker's page would."""
        version = self.of(student).work.writeup
        row = [student, marker, why, how, comment, f"v{version}", f"t{edited}"]
        header = ["student", "marker", "Why", "How", "comment", "version", "edited"]
        csv.writer(text := io.StringIO()).writerows([header, row])
        self.put(f"marks/{sheet or marker}.csv", text.getvalue())


@pytest.fixture
def term(tmp_path, without_workers):
    return Term(tmp_path)
