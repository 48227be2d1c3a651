"""Write a graded class's quiz: a sheet for each student, and the key."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ladderkit.assignment.kit import Assignment
from ladderkit.course.grading.pool import run_tasks
from ladderkit.course.quiz.own_program import CannotAsk, own_sheet
from ladderkit.course.quiz.plain import plain_sheet
from ladderkit.course.quiz.puzzles import QuizPuzzle, draw_puzzles, require_a_search
from ladderkit.course.quiz.questions import Sheet
from ladderkit.course.reports.pages import template
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.kept_work import KeptWork, graded_files
from ladderkit.course.store.migration import open_record
from ladderkit.course.store.record import Standing
from ladderkit.errors import KitError, PlatformGap, SubmissionError
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from ladderkit.running import calibrate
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
    kept: KeptWork | None  # the files that were graded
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
                work = student.kept.read(self.assignment.settings)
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
    jobs: int | None,
    progress: Callable[[Iterable[Sheet], int], Iterable[Sheet]],
    waiting: Callable[[], None],
) -> list[Sheet]:
    """Write OUT/quiz/sheets.html and key.html, and return the sheets. No grade changes."""
    require_a_search(assignment)
    if not (out.state.exists() and (out.root / "grades.csv").exists()):
        raise KitError(f"{out.root} holds no graded class: run `ladderkit grade` first")
    with out.held(assignment.name, waiting):
        record = open_record(out)
        students = list(_students(assignment, record.standings, out))
        scale = 1 if isolation == "wasm" else record.setup.time_scale or calibrate.time_scale_now()
        maker = _SheetMaker(assignment, out, isolation, scale)
        with contextlib.closing(run_tasks(maker, students, jobs)) as done:
            by_student = {sheet.student: sheet for sheet in progress(done, len(students))}
        sheets = [by_student[student.id] for student in students]
        for page in ("sheets.html", "key.html"):
            text = template(page).generate(title=assignment.settings.title, sheets=sheets)
            out.write(out.root / "quiz" / page, text)
    return sheets


def _students(
    assignment: Assignment, standings: Iterable[Standing], out: OutFolder
) -> Iterator[_Student]:
    """Yield everyone in the class with their puzzle, in the order of grades.csv."""
    in_class = [each for each in standings if each.status != "not in the class"]
    puzzles = draw_puzzles(load_rules(assignment), assignment.name, [s.student for s in in_class])
    for each in in_class:
        kept = None
        with contextlib.suppress(SubmissionError):
            kept = None if each.status in _WHY_NO_WORK else graded_files(each.student, out)
        why = _WHY_NO_WORK.get(each.status, "the folder has no files of theirs")
        yield _Student(each.student, each.name, puzzles[each.student], kept, why)
