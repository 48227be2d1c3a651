"""Find groups of similar programs for a person to read. Nothing here touches a score."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.students import Attempt
from ladderkit.course.similarity.closeness import DisjointSets, close_pairs, share
from ladderkit.course.similarity.fingerprints import (
    Fingerprint,
    cached,
    fingerprints,
    sources,
)
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.kept_work import KeptWork
from ladderkit.course.store.keys import KitVersion
from ladderkit.course.systems.reading import read_class
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission
from ladderkit.text import unicode_text

Kind = Literal["classmate", "earlier term", "reference", "starter"]

LIKE_THE_REFERENCE = 0.7  # common code counts in this, since a leaked answer is common


@dataclass(frozen=True)
class Program:
    """One program. A student's is read again when it is needed, rather than kept."""

    name: str
    kind: Kind
    checksum: str
    source: Attempt | KeptWork | Submission
    author: str = ""  # the same for programs that may be one person's

    def files(self, settings: Settings) -> Mapping[str, bytes]:
        """Return the program's files, reading them again if it is a student's."""
        if isinstance(self.source, Submission):
            return self.source.files
        return self.source.read(settings).files

    def fingerprints(self, settings: Settings, out: OutFolder) -> list[Fingerprint]:
        """Return the program's fingerprints, without reading its files if they are cached."""
        known = cached(self.checksum, out)
        return fingerprints(self.files(settings), out) if known is None else known


@dataclass(frozen=True)
class SimilarPair:
    """A student's program, and another that is much like it."""

    student: Program
    other: Program
    shared: int  # how many fingerprints both have
    size: int  # how many the smaller program has
    group: int = 0  # pairs that are linked have the same number

    @property
    def share(self) -> float:
        """Return the fraction of the smaller program's fingerprints that the two share."""
        return self.shared / self.size


def other_programs(version: KitVersion, prior: Sequence[Path]) -> tuple[list[Program], list[str]]:
    """Return the programs that the class is compared with, and a warning for each unreadable one.

    They are the starter, the reference, and each student's last attempt in the `prior` downloads.
    """
    programs, unread = [], []
    own: dict[Kind, Submission] = {
        "starter": Submission(version.starter_files()),
        "reference": Submission(version.reference_files()),
    }
    for kind, submission in own.items():
        programs.append(Program(f"the {kind}", kind, submission.checksum, submission))
    for path in prior:
        if not path.exists():  # as on a colleague's computer
            unread.append(f"there is no {path}, so the class was not compared with it")
            continue
        for student in read_class(path, version.settings).students:
            name = f"{path.resolve().name}/{student.id}"
            for attempt in student.attempts[-1:]:
                try:
                    checksum = attempt.read(version.settings).checksum
                    programs.append(Program(name, "earlier term", checksum, attempt))
                except SubmissionError as error:
                    unread.append(f"{name} was not compared: {error}")
    return programs, unread


MatchedLines = dict[
    str, list[tuple[str, bool]]
]  # for each file, its lines and whether each matches


class Comparison:
    """Compares programs with each other and with the reference, ignoring the starter's code."""

    def __init__(self, programs: Sequence[Program], settings: Settings, out: OutFolder) -> None:
        self._settings, self._out = settings, out
        starters = [program for program in programs if program.kind == "starter"]
        self._starter = {found[0] for p in starters for found in p.fingerprints(settings, out)}
        given = (code for program in starters for code in program.files(settings).values())
        self._given = {line.strip() for code in given for line in _lines(code)}
        self._references = [program for program in programs if program.kind == "reference"]
        self._programs = [p for k in ("classmate", "earlier term") for p in programs if p.kind == k]
        self._values: dict[int, int] = {}  # one int object for each fingerprint, to save memory

    def pairs(self) -> list[SimilarPair]:
        """Return the closest pairs that link each group of similar programs, and no more.

        The closest group comes first, and programs that are like the reference come last.
        """
        programs, groups, links = self._programs, DisjointSets(), []
        prints = list(map(self._own, programs))
        for _, a, b in close_pairs(prints):
            is_one_person = programs[a].author and programs[a].author == programs[b].author
            if programs[a].kind == "classmate" and not is_one_person and groups.join(a, b):
                links.append((a, b))
        numbers: dict[object, int] = {}

        def pair(a: int, other: Program, theirs: frozenset[int], group: object) -> SimilarPair:
            shared, size = len(prints[a] & theirs), min(len(prints[a]), len(theirs))
            number = numbers.setdefault(group, len(numbers) + 1)
            return SimilarPair(programs[a], other, shared, size, number)

        found = [pair(a, programs[b], prints[b], groups.of(a)) for a, b in links]
        for reference in self._references:
            answer = self._own(reference)
            found += [
                pair(a, reference, answer, reference.name)
                for a, program in enumerate(programs)
                if program.kind == "classmate" and share(prints[a], answer) >= LIKE_THE_REFERENCE
            ]
        return sorted(found, key=lambda pair: pair.group)

    def side_by_side(self, pair: SimilarPair) -> list[MatchedLines]:
        """Return a listing of each program of a pair, with the lines that they share marked."""
        shared = self._own(pair.student) & self._own(pair.other)
        return [self._listing(program, shared) for program in (pair.student, pair.other)]

    def _own(self, program: Program) -> frozenset[int]:
        """Return the values of a program's fingerprints, less those that the starter has."""
        values = (found[0] for found in program.fingerprints(self._settings, self._out))
        return frozenset(self._values.setdefault(v, v) for v in values if v not in self._starter)

    def _listing(self, program: Program, shared: frozenset[int]) -> MatchedLines:
        """Return the files that hold shared code, with each line and whether it is marked.

        A statement is marked if most of its fingerprints are shared, not counting the starter's. A
        line that the starter has is never marked.
        """
        votes: Counter[tuple[str, int, int]] = Counter()
        for value, name, first, last in program.fingerprints(self._settings, self._out):
            if value in shared:
                votes[name, first, last] += 1
            elif value not in self._starter:
                votes[name, first, last] -= 1
        matched: dict[str, set[int]] = defaultdict(set)
        for (name, first, last), balance in votes.items():
            if balance > 0:
                matched[name].update(range(first, last + 1))
        return {
            name: [
                (line, number in matched[name] and line.strip() not in self._given)
                for number, line in enumerate(_lines(code), 1)
            ]
            for name, code in sources(program.files(self._settings)).items()
            if matched[name]
        }


def _lines(code: bytes) -> list[str]:
    return [unicode_text(line) for line in code.splitlines()]
