"""The output folder. One run holds it at a time, and each file appears whole or not at all."""

import contextlib
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.digests import digest, sha256_prefix
from ladderkit.errors import KitError, SubmissionError
from ladderkit.judge.results import Result
from ladderkit.limits import read_file
from ladderkit.records import T, build, read_record, read_table

FORMAT: Literal[3] = 3

_LETTERS = 24  # of a kept file's digest, in its name
_WRITTEN = (
    *("grades.csv", *(system.gradebook_file for system in COURSE_SYSTEMS if system.gradebook_file)),
    *("changes.csv", "history.csv", "similar.csv", "questions.csv", "report.html", "lecture.html"),
    *("results", "feedback", "kits", "marking", "return"),
)


@dataclass(frozen=True)
class _Label:
    format: Literal[1, 2, 3]  # an earlier release refuses a folder whose number it does not know
    assignment: str
    name: str = ""


class DamagedCopy(SubmissionError):
    """A file that the folder kept is lost, or has changed."""


class OutFolder:
    """The paths in an output folder, and safe ways to read and write them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.roster = root / "roster.csv"
        self.report = root / "report.html"
        self.lecture = root / "lecture.html"
        self.state = root / ".ladderkit"
        self.cache = self.state / "cache"  # can be deleted at the cost of time alone
        self.questions = root / "questions.csv"
        self.record = self.state / "record.sqlite"
        self.label = self.state / "folder.json"
        self.kept = self.state / "kept"  # the files that were graded, by their digests
        self.fixes, self.marks = root / "fixes", root / "marks"  # these two are the staff's
        self._partial = self.state / "partial"

    def result(self, student: str) -> Path:
        """Return the path of a student's result."""
        return self.root / "results" / f"{student}.json"

    def feedback(self, student: str) -> Path:
        """Return the path of a student's feedback page."""
        return self.root / "feedback" / f"{student}.html"

    def early_feedback(self, student: str) -> Path:
        """Return the path of the page on a student's newest work that gives no grade."""
        return self.state / "early" / f"{student}.html"

    def hand_back(self, system: str) -> Path:
        """Return the path of the zip of feedback for a course system."""
        return self.root / "return" / f"{system.lower()}.zip"

    def cached_grade(self, student: str) -> Path:
        """Return the path of a student's cached grade."""
        return self.cache / "grades" / f"{student}.json"

    @contextlib.contextmanager
    def held(self, assignment: str, waiting: Callable[[], None]) -> Iterator[None]:
        """Lock the folder for one run, calling `waiting` if another run must finish first.

        The lock goes when its holder dies. Raises KitError if the folder is another assignment's,
        or has files that grading did not write and would overwrite.
        """
        # Look for these before the state folder, since a run that has just begun makes that first.
        foreign = [name for name in _WRITTEN if (self.root / name).exists()]
        if foreign and not self.state.exists():
            raise KitError(f"{self.root / foreign[0]} would be overwritten: choose another --out")
        if self.root.exists() and not self.root.is_dir():
            raise KitError(f"--out must be a folder, but {self.root} is a file")
        self.state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            waiting()
            lock.acquire()
        try:
            shutil.rmtree(self._partial, ignore_errors=True)
            self._claim(assignment)
            yield
        finally:
            lock.release()

    def _claim(self, assignment: str) -> None:
        """Label the folder with its assignment, or check the label that it has."""
        path = self.label
        if read_table(path) is None:  # new, or damaged
            results = filter(None, map(read_table, self.root.glob("results/*.json")))
            graded = next(results, {}).get("assignment", assignment)
            self.save(path, _Label(1, graded), durable=True)
        label = read_record(_Label, path)
        if label is None:
            raise KitError(
                f"{self.root} is in a newer format: use a newer ladderkit or a new --out"
            )
        if label.assignment != assignment:
            raise KitError(f"{self.root} holds the grades of {label.assignment}: use a new --out")

    def mark_as_current(self, assignment: str) -> None:
        """Label the folder as being in today's format. Its record must have been stored."""
        self.save(self.label, _Label(FORMAT, assignment), durable=True)

    def write(self, path: Path, content: bytes | Iterable[str], durable: bool = False) -> None:
        """Write a file so that it appears whole or not at all.

        `durable` also flushes it to the disk, for what could not be rebuilt after a power cut.
        """
        self._partial.mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = self._partial / str(os.getpid())
        pieces = [content] if isinstance(content, str | bytes) else content
        with partial.open("wb") as file:
            file.writelines(map(_bytes, pieces))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(partial, path)

    def update(self, path: Path, content: bytes | str, durable: bool = False) -> None:
        """Write a file only if its content would change, since a spreadsheet may have it open."""
        if not path.is_file() or path.read_bytes() != _bytes(content):
            self.write(path, content, durable)

    def keep(self, content: bytes, ending: str = ".zip") -> str:
        """Store the content under a name made from its digest, and return that name."""
        name = sha256_prefix(content, _LETTERS) + ending
        self.update(self.kept / name, content, durable=True)
        return name

    def read_kept(self, name: str) -> bytes:
        """Return a kept file. Raises DamagedCopy if it is lost, or is not what was kept."""
        with contextlib.suppress(OSError, KitError):
            content = read_file(self.kept / Path(name).name)
            if name.startswith(sha256_prefix(content, _LETTERS)):
                return content
        raise DamagedCopy("the kept copy of it is damaged or lost, so it is needed again")

    def cache_item(self, path: Path, item: object) -> None:
        """Store a dataclass in the cache, below a line with its digest."""
        text = json.dumps(item, default=vars).encode()
        self.update(path, digest(text).encode() + b"\n" + text)

    def cached_item(self, kind: type[T], path: Path) -> T | None:
        """Return what `cache_item` stored, or None if it is absent or damaged."""
        with contextlib.suppress(OSError, KitError):
            checksum, _, text = read_file(path).partition(b"\n")
            if checksum == digest(text).encode():
                return build(kind, json.loads(text))
        return None

    def remove_all_but(self, students: Collection[str], earlier: Iterable[str]) -> None:
        """Delete the result, feedback and cached grade of anyone who is not among `students`.

        Those files could be taken for current ones. `earlier` is the last run's students.
        """
        cached = (path.stem for path in self.cached_grade("").parent.glob("*.json"))
        # Where case is ignored, a renamed student's new files keep their old names.
        current = {student.casefold(): self.feedback(student) for student in students}
        for gone in {*earlier, *cached}.difference(students):
            page, namesake = self.feedback(gone), current.get(gone.casefold())
            if not (namesake and page.exists() and page.samefile(namesake)):
                for path in (
                    self.result(gone),
                    page,
                    self.early_feedback(gone),
                    self.cached_grade(gone),
                ):
                    path.unlink(missing_ok=True)

    def save(self, path: Path, record: object, durable: bool = False) -> None:
        """Store a dataclass as JSON, unless the file already holds just that."""
        self.update(path, json.dumps(record, default=vars), durable)

    def stamp(self, key: str, *paths: Path) -> str:
        """Return a digest of a key and of the files that were written from it.

        If it equals the stored one, the files are up to date and none is lost or damaged.
        """
        return digest(key, *(path.read_bytes() if path.is_file() else None for path in paths))

    def page_digests(self, student: str) -> tuple[str, ...]:
        """Return digests of a student's feedback and early page, with "" for one that is absent."""
        pages = self.feedback(student), self.early_feedback(student)
        return tuple(digest(page.read_bytes()) if page.is_file() else "" for page in pages)

    def read_result(self, student: str) -> Result:
        """Return a student's stored result. Raises KitError if it is damaged."""
        return Result.from_json(self.result(student).read_text("utf-8"))

    def result_table(self, student: str) -> dict[str, Any]:
        """Return a student's stored result as plain JSON, which is much quicker to load."""
        return read_table(self.result(student)) or {}


def _bytes(content: object) -> bytes:
    return content if isinstance(content, bytes) else str(content).encode(errors="backslashreplace")
