"""Find a student by any of the things that people and systems call them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ladderkit.course.intake.students import Student, folded, student_id
from ladderkit.course.roster.columns import ALIKE
from ladderkit.errors import KitError

MOST_COMPARED = 20


class People:
    """Every look-up takes a fixed time, so that matching a class is linear."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.by_id: dict[str, Student] = {}
        self._by_key: dict[tuple[str, str], dict[str, Student]] = defaultdict(dict)
        self._numbers: dict[tuple[str, str], str] = {}
        for student in students:
            self.add(student)

    def add(self, student: Student) -> None:
        self.by_id[folded(student.id)] = student
        # A spreadsheet drops the zeros from an id such as 00417.
        short = student.id.lstrip("0") if student.id.isdigit() else ""
        self.call(student, student.name, student.number, short, *student.aliases)
        if student.number:
            self.number(student, student.system, student.number)

    def call(self, student: Student, *names: str) -> None:
        for name in filter(None, names):
            for form in _forms(name):
                self._by_key["", form][student.id] = student

    def number(self, student: Student, system: str, number: str) -> None:
        self._by_key[system, number][student.id] = student
        self._numbers[student.id, system] = number

    def numbered(self, system: str, number: str) -> Student | None:
        return _one(number, list(self._by_key.get((system, number), {}).values()))

    def exactly(self, name: str) -> Student | None:
        return self.by_id.get(folded(student_id(name)))

    def named(self, name: str, unnumbered_in: Iterable[str] = ()) -> Student | None:
        """Those whom one of these systems knows by another number are other people."""
        for form in _forms(name):
            found = self._by_key.get(("", form), {}).values()
            free = [s for s in found if not any((s.id, n) in self._numbers for n in unnumbered_in)]
            if free:
                return _one(name, free)
        return None

    def find(self, name: str) -> Student | None:
        return self.exactly(name) or self.named(name)


class NearMisses:
    """Names that are nearly a student's. Those that differ in a digit are classmates'."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._buckets: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
        for student in students:
            for name in {folded(student.id), folded(student.name)}:
                for bucket in _buckets(name):
                    self._buckets[bucket].append((name, student.id))

    def closest(self, typed: str) -> str | None:
        typed = folded(typed)
        near = (pair for b in _buckets(typed) for pair in self._buckets[b][:MOST_COMPARED])
        ratios = [(difflib.SequenceMatcher(None, name, typed).ratio(), id_) for name, id_ in near]
        return max(ratios)[1] if ratios and max(ratios)[0] >= ALIKE else None


def _buckets(name: str) -> Iterator[tuple[str, ...]]:
    digits = re.sub(r"\D", "", name)
    for width in (2, 5):  # one slip leaves one end of a name as it was
        yield from ((digits, "start", name[:width]), (digits, "end", name[-width:]))


def _forms(name: str) -> list[str]:
    """`Example, Ana` is also `Ana Example`, and `exampleana` in a download from Canvas."""
    last, comma, first = folded(name).partition(", ")
    return [folded(name), *([f"{first} {last}", re.sub(r"\W", "", last + first)] if comma else [])]


def _one(name: str, found: list[Student]) -> Student | None:
    if found[1:]:
        choices = " or ".join(student.id for student in found[:5])
        raise KitError(f"{name!r} could be {choices}; write one of those")
    return next(iter(found), None)
