"""Write a graded class's quiz: a sheet for each student, and the key."""

import contextlib
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.course.grading.pool import run_tasks
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.quiz.own_program import CannotAsk, own_sheet
from ladderkit.course.quiz.plain import plain_sheet
from ladderkit.course.quiz.puzzles import QuizPuzzle, draw_puzzles
from ladderkit.course.quiz.questions import Sheet
from ladderkit.course.reports.pages import template
from ladderkit.course.roster.spreadsheet import unguarded
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.ledger import read_ledger
from ladderkit.course.store.migration import earlier_ledger
from ladderkit.course.store.time_scale import class_time_scale
from ladderkit.errors import KitError, PlatformGap, SubmissionError
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from ladderkit.running.runner import Runner
from ladderkit.sandbox import Isolation, open_runner

_WHY_NO_WORK = {
    "missing": "they handed in nothing",
    "held": "their grade is held, so the work may not be theirs",
    "refused": "their files could not be read",
    "error": "their work could not be graded",
}


@dataclass(frozen=True)
class _Student:
    id: str
    name: str
    puzzle: QuizPuzzle
    kept: Path | None  # the files that were graded
    why_none: str  # for the key, if `kept` is None


@dataclass
class _SheetMaker:
    """The worker that makes sheets. Each process has its own, and with it one runner."""

    assignment: Assignment
    out: OutFolder
    isolation: Isolation
    time_scale: float
    _runner: Runner | None = None

    def do(self, student: _Student) -> Sheet:
        """Return the sheet about a student's own program, or else the plain one."""
        why = student.why_none
        if student.kept:
            secrets = [self.assignment.kit.root, self.out.root]
            self._runner = self._runner or open_runner(secrets, self.isolation)
            try:
                work = Attempt("", kept=student.kept).read(self.assignment.settings)
                bench = Workbench(self.assignment, self._runner, work, self.time_scale, False)
                return own_sheet(student.id, student.name, student.puzzle, bench)
            except (CannotAsk, PlatformGap, SubmissionError) as reason:
                why = str(reason)
        return plain_sheet(student.id, student.name, student.puzzle, why)

    def after_dying(self, student: _Student) -> Sheet:
        """Return the plain sheet, for a student whose task killed the worker's process."""
        return self.do(replace(student, kept=None, why_none="their program could not be run"))

    def close(self) -> None:
        if self._runner:
            self._runner.close()


def write_quiz(
    assignment: Assignment,
    out: OutFolder,
    isolation: Isolation,
    jobs: int | None = None,
    progress: Callable[[Iterable[Sheet], int], Iterable[Sheet]] = lambda done, _: done,
    waiting: Callable[[], None] = lambda: None,
) -> list[Sheet]:
    """Write OUT/quiz/sheets.html and key.html, and return the sheets. No grade changes."""
    _require_a_search(assignment)
    if not out.ledger.exists():
        raise KitError(f"{out.root} holds no graded class: run `ladderkit grade` first")
    with out.held(assignment.name, waiting):
        students = list(_students(assignment, out))
        scale = 1 if isolation == "wasm" else class_time_scale(out)
        maker = _SheetMaker(assignment, out, isolation, scale)
        with contextlib.closing(run_tasks(maker, students, jobs)) as done:
            by_student = {sheet.student: sheet for sheet in progress(done, len(students))}
        sheets = [by_student[student.id] for student in students]
        for page in ("sheets.html", "key.html"):
            text = template(page).generate(title=assignment.settings.title, sheets=sheets)
            out.write(out.root / "quiz" / page, text)
    return sheets


def _require_a_search(assignment: Assignment) -> None:
    """Raise KitError unless the assignment has a search that its rules can follow."""
    has_group = any(group.search for group in assignment.settings.groups)
    if not (has_group and load_rules(assignment).follow):
        raise KitError(
            f"a quiz is about a search, so {assignment.name} needs a group with `search = true`, "
            "and `follow` in its rules/trials.py"
        )


def _students(assignment: Assignment, out: OutFolder) -> Iterator[_Student]:
    """Yield everyone in the class with their puzzle, in the order of grades.csv."""
    ledger = read_ledger(out) or earlier_ledger(out)
    if ledger is None:
        raise KitError(f"the record of {out.root} is damaged: run `ladderkit grade` on it again")
    standings = ledger.standings
    in_class = [student for student in standings if standings[student].status != "not in the class"]
    puzzles = draw_puzzles(load_rules(assignment), assignment.name, in_class)
    names = _names(out)
    for student in in_class:
        status = standings[student].status
        kept = out.kept / str(out.result_table(student).get("kept", ""))
        has_work = status not in _WHY_NO_WORK and kept.suffix == ".zip" and kept.is_file()
        why = _WHY_NO_WORK.get(status, "the folder has no files of theirs")
        name = names.get(student, "")
        yield _Student(student, name, puzzles[student], kept if has_work else None, why)


def _names(out: OutFolder) -> dict[str, str]:
    """Return each student's name by id, from grades.csv.

    If that file cannot be read, there are no names, and a sheet has the id alone.
    """
    with contextlib.suppress(OSError, ValueError, KeyError, csv.Error):
        rows = csv.DictReader(
            io.StringIO((out.root / "grades.csv").read_text("utf-8-sig")), restval=""
        )
        return {unguarded(row["student"]): unguarded(row["name"]) for row in rows}
    return {}
