"""The caches of runs and of grades, by which a second run does only what has changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest
from ladderkit.judge.results import Result
from ladderkit.submission.select import Submission


@dataclass(frozen=True)
class _StoredRun:
    result: Result
    is_whole: bool  # no case was skipped or hurried because another had passed a limit


def load_run(submission: Submission, version: KitVersion, out: OutFolder) -> Result | None:
    """Return an earlier run of this submission, if there is one to use."""
    stored = out.cached_item(_StoredRun, _run_path(submission, version, out))
    if stored is None or (version.settings.scoring.rule == "by-case" and not stored.is_whole):
        return None
    return stored.result


def save_run(result: Result, submission: Submission, version: KitVersion, out: OutFolder) -> None:
    """Store the result of running a submission."""
    passed_a_limit = any(case.verdict in ("timeout", "memory") for case in result.cases)
    is_whole = version.settings.scoring.rule == "by-case" or not passed_a_limit
    out.cache_item(_run_path(submission, version, out), _StoredRun(result, is_whole))


def _run_path(submission: Submission, version: KitVersion, out: OutFolder) -> Path:
    key = digest(version.run_key, submission.checksum, submission.own_check)
    return out.cache / "runs" / f"{key}.json"


@dataclass(frozen=True)
class _StoredGrade:
    grade: Grade
    consulted: tuple[str, ...]  # the ids of the questions whose answers it depends on
    stamp: str


@dataclass(frozen=True)
class GradeCache:
    """Stores each grade with a digest of all that it came from, and of the files made from it."""

    version: KitVersion
    out: OutFolder
    answers: Mapping[str, str]

    def save(self, plan: object, grade: Grade, consulted: Iterable[str]) -> None:
        """Store a grade whose result and feedback page have been written."""
        ids = tuple(sorted(consulted))
        cached = _StoredGrade(grade, ids, self._stamp(plan, grade.student, ids))
        self.out.cache_item(self.out.cached_grade(grade.student), cached)

    def load(self, plan: object, student: str) -> Grade | None:
        """Return a student's grade, unless its inputs, result or feedback page have changed."""
        cached = self.out.cached_item(_StoredGrade, self.out.cached_grade(student))
        is_current = cached and cached.stamp == self._stamp(plan, student, cached.consulted)
        return cached.grade if cached and is_current else None

    def _stamp(self, plan: object, student: str, consulted: Iterable[str]) -> str:
        key = digest(self.version.key_of(plan), [self.answers.get(each) for each in consulted])
        return self.out.stamp(
            key,
            self.out.result(student),
            self.out.feedback(student),
            self.out.early_feedback(student),
        )
