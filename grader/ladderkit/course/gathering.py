"""Add what one run is given to the evidence: a download, rosters, drops and acceptances."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.course.derive.identity.matching import Matching, match_people
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.identity.rows import NearMisses
from ladderkit.course.intake.students import FOLDERS, Intake
from ladderkit.course.names import bare_words
from ladderkit.course.request import Request
from ladderkit.course.roster.roster import Roster, blank_roster, read_roster
from ladderkit.course.roster.spreadsheet import MAX_SHEET_BYTES
from ladderkit.course.store.evidence import (
    Download,
    Drop,
    EarlierFolder,
    Evidence,
    KeptRoster,
    SpentDays,
    keep_download,
)
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.ledger import Standing
from ladderkit.course.store.options import place_of
from ladderkit.course.systems.reading import OneSubmission, read_class, read_one
from ladderkit.errors import KitError
from ladderkit.limits import read_file
from ladderkit.records import read_table

_NOBODYS_NAME = re.compile(
    r"(hw|homework|assignment|lab|project|submissions?|downloads?|archive|class|src|code|work|files?"
    r"|solution|late|final|fixed|copy|new|my|zip|v)?\d*"
)


def read_download(path: Path, assignment: Assignment) -> Intake | None:
    """Return the students of a download, or None if it is one student's work."""
    try:
        return read_class(path, assignment.settings)
    except OneSubmission:
        return None


@dataclass
class Gatherer:
    """Adds one run's inputs to the evidence, and collects facts and warnings for the report.

    It changes the evidence only in memory. The caller stores that once all is found sound.
    """

    request: Request
    evidence: Evidence
    out: OutFolder
    rosters: list[Roster] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def matching(self) -> Matching:
        """Work out who is who, from the evidence and the rosters that have been read so far."""
        return match_people(self.evidence.downloads, self.rosters, self.evidence.accepted)

    def take_rosters(self) -> None:
        """Read the folder's own roster and each named one, of which the folder keeps a copy."""
        settings, clock, out = self.request.assignment.settings, self.request.policy.clock, self.out
        if out.roster.exists():
            own = read_roster(out.roster, settings, clock)
            self.rosters.append(replace(own, is_the_folders=True))
        for path in self.request.rosters:
            if path.resolve() != out.roster.resolve():
                self.rosters.append(read_roster(path, settings, clock, self._copy_of(path)))
        for roster in self.rosters:
            name = roster.path.name
            if roster.encoding:
                self.facts.append(f"{name} is not UTF-8, and was read as {roster.encoding}")
            if roster.unused:
                self.facts.append(
                    f"columns of {name} that were not used: {', '.join(roster.unused)}"
                )

    def _copy_of(self, path: Path) -> Path | None:
        """Keep a copy of a roster and return None, or return the last copy if the file is gone."""
        place = place_of(path, self.out)
        last = next((r for r in reversed(self.evidence.rosters) if r.place == place), None)
        if path.is_file():
            kept = KeptRoster(place, self.out.keep(read_file(path, MAX_SHEET_BYTES), ".csv").name)
            if kept != last:
                self.evidence.rosters.append(kept)
            return None
        is_typed_now = self.request.typed and "roster" in self.request.typed.given
        if last is None or is_typed_now:
            raise KitError(f"there is no {path}: give each --roster again, or --forget roster")
        self.facts.append(f"{path.name} is not where it was, so the folder's copy of it was read")
        return self.out.kept / last.kept

    def write_first_roster(self, people: People) -> None:
        """Write roster.csv with a row for each student who has a submission, unless it exists.

        From then on the file is the user's, and is never rewritten.
        """
        if not self.out.roster.exists():
            having = (p for p in people.all if p.entries and not p.is_a_group)
            names = {person.id: person.entries[0][1].name for person in having}
            text = blank_roster(names, self.request.assignment.settings)
            # With a byte order mark, Excel reads names in any script.
            self.out.write(self.out.roster, "\ufeff" + text, durable=True)

    def take_download(self, path: Path, intake: Intake | None) -> Download:
        """Copy a download into the folder, add it to the evidence, and return its record.

        `intake` is None if the download is one student's work.
        """
        only = intake.students[0] if intake and len(intake.students) == 1 else None
        if intake is None or (only and only.system == FOLDERS and path.is_file()):
            intake = self._one_students(path, intake)
        download = keep_download(path.resolve().name, intake, self.out)
        self.evidence.add_download(download)
        systems = sorted({student.system for student in intake.students})
        kinds = ["folders or zips" if n == FOLDERS else f"a {n} download" for n in systems]
        noun = "submission" if len(intake.students) == 1 else "submissions"
        count = f"{len(intake.students):,} {noun}"
        self.facts[:0] = [f"{count}, read as {' and '.join(kinds)}", *intake.notes]
        self.warnings += [
            f"{name} belongs to no student, and was not graded" for name in intake.strays
        ]
        return download

    def _one_students(self, path: Path, as_a_class: Intake | None) -> Intake:
        """Decide whose work a lone submission is. Raises KitError if that cannot be told.

        It belongs to the student whom its own name gives, unless it is really a class of one, whose
        student is named by the folder inside it. `as_a_class` is that second reading.
        """
        try:
            people = self.matching().people
        except KitError:  # a row may be waiting for this very work
            people = match_people(self.evidence.downloads, []).people
        try:
            own = read_one(path)
        except KitError:
            if as_a_class:
                return as_a_class
            raise
        as_their_own = Intake((own,), (f"{path.name} was taken as the work of {own.id}",))
        if own.system != FOLDERS or people.called(own.name):
            return as_their_own
        words = self._own_words(own.name)
        if as_a_class:
            inner = as_a_class.students[0].name
            if people.called(inner) or self._own_words(inner) or not (words or people.all):
                return as_a_class
        close = people.known(" ".join(words)) or NearMisses(people.all).closest(" ".join(words))
        if words and not close and path.is_file():
            return as_their_own
        example = close.id if close else "STUDENT"
        raise KitError(
            f"{path} looks like one submission, and its name is no student's. Name it "
            f"{example}.zip, with the id that grades.csv has, and give it again"
        )

    def _own_words(self, name: str) -> list[str]:
        """Return the words of a file's name that could be part of a person's name."""
        assignment = self.request.assignment
        ours = {*bare_words(assignment.name), *bare_words(assignment.settings.title)}
        return [w for w in bare_words(name) if w not in ours and not _NOBODYS_NAME.fullmatch(w)]

    def take_decisions(self, people: People, before: Mapping[str, Standing]) -> bool:
        """Record drops and acceptances in the evidence. Return whether anything was accepted."""
        evidence, count = self.evidence, len(self.evidence.downloads)
        restore_all = Drop("", count)
        if self.request.restore and evidence.drops and evidence.drops[-1] != restore_all:
            evidence.drops.append(restore_all)
        for name in self.request.drop:
            evidence.drops.append(Drop(self._named("--drop", name, people).id, count))
        accepted = len(evidence.accepted)
        for name in self.request.accept:
            # The last run's ids come first, since what is accepted is what the last report showed.
            student = name if name in before else self._named("--accept", name, people).id
            doubts = before[student].doubts if student in before else {}
            if not doubts:
                self.warnings.append(f"--accept {name}: the last report does not hold that grade")
            evidence.accepted += [key for key in doubts if key not in evidence.accepted]
        return len(evidence.accepted) > accepted

    def _named(self, flag: str, name: str, people: People) -> Person:
        if person := people.find(name):
            return person
        raise KitError(f"{flag} {name}: {self.out.root} has no such student")

    def earlier_folders(self) -> list[EarlierFolder]:
        """Return the slip days spent in this term's other output folders.

        The evidence keeps a copy, which is used if such a folder is no longer there.
        """
        folders = []
        for path in {path.resolve(): path for path in self.request.earlier}.values():
            place = place_of(path, self.out)
            last = next((f for f in reversed(self.evidence.earlier) if f.place == place), None)
            if place == ".":
                raise KitError("--earlier names the output folder of another assignment, not this")
            if OutFolder(path).state.is_dir():
                now = EarlierFolder(place, tuple(_spent_in(path)))
                if now != last:
                    self.evidence.earlier.append(now)
                last = now
            elif last is None:
                raise KitError(f"--earlier {path}: that is no folder that `ladderkit grade` wrote")
            else:
                self.facts.append(
                    f"{path.name} is not where it was, so its last slip days were used"
                )
            folders.append(last)
        if folders and self.request.assignment.settings.late.slip_budget is None:
            self.warnings.append("--earlier has no effect, since there is no late.slip_budget")
        return folders


def _spent_in(folder: Path) -> Iterator[SpentDays]:
    for path in sorted(folder.glob("results/*.json")):
        if (result := read_table(path)) is None:
            raise KitError(f"{path} is damaged: grade that folder again")
        if result.get("slip_days") and result["status"] != "excused":
            yield SpentDays(path.stem, result["name"], result.get("ids", {}), result["slip_days"])
