"""The cache of grades, by which a run redoes only the students for whom something has changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest


@dataclass(frozen=True)
class _Cached:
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
        cached = _Cached(grade, ids, self._stamp(plan, grade.student, ids))
        self.out.cache_item(self.out.cached_grade(grade.student), cached)

    def load(self, plan: object, student: str) -> Grade | None:
        """Return a student's grade, unless its inputs, result or feedback page have changed."""
        cached = self.out.cached_item(_Cached, self.out.cached_grade(student))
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
