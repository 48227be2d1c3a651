"""Everyone whose work the output folder holds. A download adds to them."""

import contextlib
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import Student, folded
from ladderkit.course.store.earlier_class import earlier_student
from ladderkit.course.store.folder import OutFolder
from ladderkit.digests import digest


@dataclass
class KeptClass:
    students: dict[str, Student] = field(default_factory=dict)  # by folded id
    sources: dict[str, str] = field(default_factory=dict)  # the download that each came from
    replaced: dict[str, tuple[str, ...]] = field(default_factory=dict)  # their earlier work
    dropped: dict[str, str] = field(default_factory=dict)  # the work that each had then

    def add(self, students: Sequence[Student], source: Path, out: OutFolder) -> Iterator[str]:
        """Keep a download's files. Gives a warning for each student whose newer work stands."""
        by_number = {(s.system, s.number): key for key, s in self.students.items() if s.number}
        for student in students:
            attempts = [replace(a, parts=(), kept=out.keep(a.packed())) for a in student.attempts]
            new = replace(student, attempts=tuple(attempts))
            key = by_number.get((new.system, new.number), folded(new.id))
            self._forget_results_of(new)
            old, place = self.students.get(key), digest(source.resolve())
            if old and place != self.sources.get(key) and self._is_older(new, old, key):
                yield f"{old.id}: {source.name} has earlier work, so the later work still counts"
                continue
            new = _merged(old, new) if old else new
            if old and _work(old) != _work(new):
                earlier = {*self.replaced.get(key, ()), _work(old)} - {_work(new)}
                self.replaced[key] = tuple(sorted(earlier))
            if self.dropped.get(key, _work(new)) != _work(new):
                del self.dropped[key]
            self.students[key], self.sources[key] = new, place

    def drop(self, student: Student) -> None:
        """They come back only with other work, so that the same download can be given again."""
        self.dropped[folded(student.id)] = _work(self.students.get(folded(student.id), student))

    def _is_older(self, new: Student, old: Student, key: str) -> bool:
        if key in self.dropped or _has_times(new):
            return False
        orders = [max((a.order for a in s.attempts), default=0) for s in (new, old)]
        return 0 < orders[0] < orders[1] or _work(new) in self.replaced.get(key, ())

    def _forget_results_of(self, student: Student) -> None:
        """An earlier version may have known this student by the name of a file or folder."""
        for name in student.aliases:
            other = self.students.get(folded(name))
            if other and any(attempt.is_result_only for attempt in other.attempts):
                del self.students[folded(name)]


def _work(student: Student) -> str:
    return digest([attempt.kept.name for attempt in student.attempts if attempt.kept])


def _has_times(student: Student) -> bool:
    return bool(student.attempts) and all(
        a.stamp and not a.is_result_only for a in student.attempts
    )


def _merged(old: Student, new: Student) -> Student:
    if new.system == "folders" != old.system:  # as when a straggler's files come by mail
        return replace(old, attempts=new.attempts, in_order=new.in_order, others=(), flags=())
    if new.system == old.system and _has_times(old) and _has_times(new):
        by_time: dict[Any, Attempt] = {a.stamp: a for a in (*old.attempts, *new.attempts)}
        new = replace(new, attempts=tuple(by_time[stamp] for stamp in sorted(by_time)))
    return new if folded(new.id) == folded(old.id) else replace(new, id=old.id)


def read_kept_class(out: OutFolder, graded: Collection[str]) -> KeptClass:
    """`graded` are the last run's students. Any who were not kept carry on from their results."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads((out.state / "class.json").read_bytes())
        students = {key: _student(data, out) for key, data in stored["students"].items()}
        return KeptClass(**stored | {"students": students})
    earlier = filter(None, (earlier_student(student, out) for student in graded))
    return KeptClass({folded(student.id): student for student in earlier})


def write_kept_class(kept: KeptClass, out: OutFolder) -> None:
    def plain(value: object) -> object:
        if isinstance(value, Path | datetime):
            return value.name if isinstance(value, Path) else value.isoformat()
        return vars(value)

    out.update(out.state / "class.json", json.dumps(kept, default=plain), durable=True)


def _student(data: dict[str, Any], out: OutFolder) -> Student:
    attempts = []
    for facts in data["attempts"]:
        stamp = facts["stamp"] and datetime.fromisoformat(facts["stamp"])
        attempts.append(Attempt(**_fields(facts, stamp=stamp, kept=out.kept / facts["kept"])))
    return Student(**_fields(data, attempts=attempts))


def _fields(data: dict[str, Any], **read: object) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in (data | read).items()}
