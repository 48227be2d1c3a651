"""Rank pairs of similar programs for a person to read. Nothing here touches a score."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.students import Attempt, read_class
from ladderkit.course.similarity.fingerprints import (
    WINDOW,
    Print,
    cached,
    code_lines,
    fingerprints,
    sources,
)
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.keys import KitVersion
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission

Kind = Literal["classmate", "earlier term", "reference", "starter"]

# Code that more programs than this share is the assignment's natural shape. The upper
# bound also keeps each look-up short, so the time grows only as the class does.
COMMON_FEWEST, COMMON_MOST = 5, 50
MIN_SHARED = 10
MIN_SHARE = 0.3
MATCHES_EACH = 3
DOUBT = 20  # a few fingerprints prove little, even if all of them match


@dataclass(frozen=True)
class Program:
    """One program. A student's is read again when it is needed, rather than kept."""

    name: str
    kind: Kind
    checksum: str
    source: Attempt | Submission

    @property
    def window(self) -> int:
        return 1 if self.kind == "starter" else WINDOW

    def files(self, settings: Settings) -> Mapping[str, bytes]:
        return (
            self.source.read(settings) if isinstance(self.source, Attempt) else self.source
        ).files

    def prints(self, settings: Settings, out: OutFolder) -> list[Print]:
        known = cached(self.checksum, out, self.window)
        return fingerprints(self.files(settings), out, self.window) if known is None else known


@dataclass(frozen=True)
class SimilarPair:
    student: Program
    other: Program
    shared: int
    size: int  # the fingerprints that count, in the program that has fewer

    @property
    def share(self) -> float:
        return self.shared / self.size

    @property
    def weight(self) -> float:
        return self.shared / (self.size + DOUBT)


def other_programs(version: KitVersion, prior: Sequence[Path]) -> tuple[list[Program], list[str]]:
    """What the class is compared with, and a warning for each piece that cannot be read."""
    programs, unread = [], []
    own: dict[Kind, Submission] = {
        "starter": Submission(version.starter_files()),
        "reference": Submission(version.reference_files()),
    }
    for kind, submission in own.items():
        programs.append(Program(f"the {kind}", kind, submission.checksum, submission))
    for path in prior:
        for student in read_class(path, version.settings).students:
            name = f"{path.resolve().name}/{student.id}"
            for attempt in student.attempts[-1:]:
                try:
                    checksum = attempt.read(version.settings).checksum
                    programs.append(Program(name, "earlier term", checksum, attempt))
                except SubmissionError as error:
                    unread.append(f"{name} was not compared: {error}")
    return programs, unread


Listing = dict[str, list[tuple[str, bool]]]  # for each file, its lines and whether each matches


class Comparison:
    def __init__(self, programs: Sequence[Program], settings: Settings, out: OutFolder) -> None:
        self._settings, self._out = settings, out
        self._starter = {
            found[0] for w in programs if w.kind == "starter" for found in w.prints(settings, out)
        }
        self._references = [(w, self._own(w)) for w in programs if w.kind == "reference"]
        # Programs with the same fingerprints are indexed once, so that a ring of copies
        # cannot pass for the natural shape.
        self._twins: dict[frozenset[int], list[Program]] = defaultdict(list)
        for kind in ("classmate", "earlier term"):
            for program in (program for program in programs if program.kind == kind):
                self._twins[self._own(program)].append(program)

    def pairs(self) -> list[SimilarPair]:
        """The likeliest first."""
        found = [*self._same(), *self._alike(), *self._like_the_reference()]
        kept = [p for p in found if p.shared >= MIN_SHARED and p.share >= MIN_SHARE]
        return sorted(kept, key=lambda pair: (-pair.weight, pair.student.name, pair.other.name))

    def side_by_side(self, pair: SimilarPair) -> list[Listing]:
        shared = self._own(pair.student) & self._own(pair.other)
        return [self._listing(program, shared) for program in (pair.student, pair.other)]

    def _own(self, program: Program) -> frozenset[int]:
        prints = program.prints(self._settings, self._out)
        return frozenset(found[0] for found in prints) - self._starter

    def _same(self) -> Iterator[SimilarPair]:
        for prints, (first, *others) in self._twins.items():
            if first.kind == "classmate":
                yield from (SimilarPair(first, other, len(prints), len(prints)) for other in others)

    def _alike(self) -> Iterator[SimilarPair]:
        programs = [twins[0] for twins in self._twins.values()]
        holders = defaultdict(list)
        for number, prints in enumerate(self._twins):
            for value in prints:
                holders[value].append(number)
        most = max(COMMON_FEWEST, min(COMMON_MOST, len(programs) // 4))
        rare = [[v for v in prints if len(holders[v]) <= most] for prints in self._twins]
        pairs = {}
        for number, program in enumerate(programs):
            if program.kind == "classmate":
                counts = Counter(o for v in rare[number] for o in holders[v] if o != number)
                size = {other: min(len(rare[number]), len(rare[other])) for other in counts}
                ranked = sorted(counts, key=lambda o: (-counts[o] / (size[o] + DOUBT), o))
                for other in ranked[:MATCHES_EACH]:
                    low, high = sorted((number, other))  # classmates come first
                    pairs[low, high] = SimilarPair(
                        programs[low], programs[high], counts[other], size[other]
                    )
        yield from pairs.values()

    def _like_the_reference(self) -> Iterator[SimilarPair]:
        """Common code counts here: a leaked answer is common."""
        for reference, answer in self._references:
            for prints, twins in self._twins.items():
                shared, size = len(prints & answer), min(len(prints), len(answer))
                yield from (
                    SimilarPair(w, reference, shared, size) for w in twins if w.kind == "classmate"
                )

    def _listing(self, program: Program, shared: frozenset[int]) -> Listing:
        matched: dict[str, set[int]] = defaultdict(set)
        for value, name, first, last in program.prints(self._settings, self._out):
            if value in shared:
                matched[name].update(range(first, last + 1))
        listing = {}
        for name, text in sources(program.files(self._settings)).items():
            if marked := matched[name].intersection(code_lines(text)):
                lines = enumerate(text.split("\n"), 1)
                listing[name] = [(line, number in marked) for number, line in lines]
        return listing
