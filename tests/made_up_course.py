"""A kit cut down until a submission grades in a blink, and classes to grade with it."""

import csv
import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from ladderkit.assignment.kit import Kit
from ladderkit.course.request import Request
from ladderkit.course.run import grade_class
from support import ISOLATION_FLAGS, copy_kit, ladderkit, reference, write_files

KEPT_GROUPS = {"melt": ("queue", "puzzles"), "ladder": ("find", "ladders", "stack")}


def cut_down(folder):
    kit = copy_kit(folder)
    for name, kept in KEPT_GROUPS.items():
        home = kit.assignment(name).folder
        head, *groups = (home / "assignment.toml").read_text().split("\n[[groups]]\n")
        groups = [text for text in groups if text.split('"')[1] in kept]
        (home / "assignment.toml").write_text("\n[[groups]]\n".join([head, *groups]))
        for cases in home.glob("cases/*/*/"):
            if cases.name not in kept:
                shutil.rmtree(cases)
    return kit


@pytest.fixture(scope="session")
def tiny_kit(tmp_path_factory):
    return cut_down(tmp_path_factory.mktemp("kit"))


@dataclass
class Course:
    """One test's class: what was handed in, the kit, and the output folder."""

    folder: Path
    kit: Kit

    def __post_init__(self):
        self.handed_in = self.folder / "class"
        self.out = self.folder / "out"

    @staticmethod
    def right(name="melt", mark=""):
        """A correct program. Each mark gives a different checksum."""
        file = "driver.py" if name == "melt" else "ladder.py"
        files = dict(reference(name).files)
        return files | {file: files[file] + f"# {mark}\n".encode()}

    @staticmethod
    def wrong(mark=""):
        """Passes melt's queue cases and fails its puzzles."""
        return Course.right() | {"driver.py": f'"""Wrong."""\nprint("no {mark}")\n'.encode()}

    @staticmethod
    def zip(path, files):
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path

    def hand_in(self, **students):
        for student, files in students.items():
            write_files(self.handed_in / student, files)

    def download(self, prefixes):
        """A bulk zip, in which each student's files get their prefix."""
        named = {p + name: data for p, files in prefixes.items() for name, data in files.items()}
        self.handed_in = self.zip(self.folder / "download.zip", named)

    def roster(self, text):
        write_files(self.out, {"roster.csv": text})

    def edit_settings(self, old, new, name="melt"):
        """Change assignment.toml, in a copy of the kit that is this test's own."""
        if self.folder not in self.kit.root.parents:
            self.kit = Kit(shutil.copytree(self.kit.root, self.folder / "kit"))
        path = self.kit.assignment(name).folder / "assignment.toml"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def grade(self, name="melt", jobs=1, drop=(), forget=(), accept=(), kit_is_named=True, **given):
        how = {"drop": drop, "accept": accept, "jobs": jobs, "is_unconfined": bool(ISOLATION_FLAGS)}
        assignment, how["kit_is_named"] = self.kit.assignment(name), kit_is_named
        return grade_class(Request(assignment, self.handed_in, self.out, given, forget, **how))

    def arguments(self, *flags, name="melt"):
        places = [self.handed_in, "--out", self.out, "--kit", self.kit.root]
        return ["grade", name, *map(str, places), *ISOLATION_FLAGS, *map(str, flags)]

    def command(self, *flags, name="melt"):
        return ladderkit(*self.arguments(*flags, name=name))

    def sheet(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, title="score"):
        return {row["student"]: row[title] for row in self.sheet()}

    def result(self, student):
        return json.loads((self.out / "results" / f"{student}.json").read_text())

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text()

    def runs(self):
        """When each stored run was written."""
        return {p.name: p.stat().st_mtime_ns for p in self.out.glob(".ladderkit/cache/runs/*")}


@pytest.fixture
def course(tmp_path, tiny_kit, measured_once):
    return Course(tmp_path, tiny_kit)
