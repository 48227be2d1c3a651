"""Add what one run is given to the record: a download, rosters, drops and earlier folders."""

import contextlib
import difflib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.course.derive.people import People, Person
from ladderkit.course.derive.whose import ClassAsker, match_people
from ladderkit.course.intake.students import FOLDERS, Intake
from ladderkit.course.names import ALIKE, bare_words, listed
from ladderkit.course.request import Request
from ladderkit.course.roster.roster import Roster, blank_roster, read_roster
from ladderkit.course.roster.spreadsheet import sheet_bytes
from ladderkit.course.store.canvas_class import PULL
from ladderkit.course.store.folder import DamagedCopy, OutFolder
from ladderkit.course.store.kept_work import keep_download
from ladderkit.course.store.migration import standings_in
from ladderkit.course.store.options import Options, place_of
from ladderkit.course.store.record import Download, Drop, EarlierFolder, KeptRoster, Record
from ladderkit.course.systems.reading import OneSubmission, read_class, read_one
from ladderkit.errors import KitError
from ladderkit.times import Clock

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


def _id_like(name: str, people: People) -> str:
    """Return the id of the student whose name or id is most like this one, or "" if none is."""
    ids = {" ".join(bare_words(text)): p.id for p in people.all for text in (p.id, *p.names)}
    for person in people.called(name):
        ids[name] = person.id
    close = difflib.get_close_matches(name, ids, 1, ALIKE)
    return ids[close[0]] if close else ""


@dataclass
class Inputs:
    """Adds one run's inputs to the record, and collects facts and warnings for the report.

    It changes the record only in memory. The caller stores that once all is found sound.
    """

    request: Request
    options: Options
    record: Record
    out: OutFolder
    rosters: list[Roster] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def people(self) -> People:
        """Work out who is who, from the record and the rosters as they now are."""
        asker = ClassAsker(self.record.latest_answers(), self.record.settled)
        try:
            return match_people(self.record.downloads, self.rosters, asker)
        except KitError:  # a row may be waiting for this run's download
            return match_people(self.record.downloads, [], asker)

    def named(self, flag: str, name: str, among: People | None = None) -> Person:
        """Return the student whom an option names. Raises KitError if there is none."""
        if person := (among or self.people()).find(name):
            return person
        raise KitError(f"{flag} {name}: {self.out.root} has no such student")

    def take_rosters(self, clock: Clock) -> None:
        """Read the folder's own roster and each named one, of which the folder keeps a copy."""
        settings, out = self.request.assignment.settings, self.out
        if out.roster.exists():
            self.rosters.append(
                replace(read_roster(out.roster, settings, clock), is_the_folders=True)
            )
        named = {Path(path).resolve(): Path(path) for path in self.options.roster}
        named.pop(out.roster.resolve(), None)
        self.rosters += [
            read_roster(path, settings, clock, self._content_of(path)) for path in named.values()
        ]
        self.rosters += [fetched.as_a_roster() for fetched in self.record.canvas]
        for roster in self.rosters:
            name = roster.path.name
            if roster.encoding:
                self.facts.append(f"{name} is not UTF-8, and was read as {roster.encoding}")
            if roster.unused:
                self.facts.append(
                    f"columns of {name} that were not used: {', '.join(roster.unused)}"
                )

    def _content_of(self, path: Path) -> bytes:
        """Return a roster's content and keep a copy. If the file is gone, return the copy."""
        place = place_of(path, self.out)
        copies = {roster.place: roster for roster in self.record.rosters}
        if path.is_file():
            content = sheet_bytes(path)
            copies[place] = KeptRoster(place, self.out.keep(content, ".csv"))
            self.record.rosters = list(copies.values())
            return content
        if place in copies and "roster" not in self.request.given:
            self.facts.append(
                f"{path.name} is not where it was, so the folder's copy of it was read"
            )
            with contextlib.suppress(DamagedCopy):
                return self.out.read_kept(copies[place].kept)
        raise KitError(f"there is no {path}: give each --roster again, or --forget roster")

    def write_first_roster(self, people: People) -> None:
        """Write roster.csv with a row for each student who has a submission, unless it exists.

        From then on the file is the user's, and is never rewritten.
        """
        if not self.out.roster.exists():
            having = (p for p in people.all if p.accounts and not p.is_a_group)
            names = {person.id: person.accounts[0][1].name for person in having}
            text = blank_roster(names, self.request.assignment.settings)
            # With a byte order mark, Excel reads names in any script.
            self.out.write(self.out.roster, "\ufeff" + text, durable=True)

    def take_downloads(self, intake: Intake | None, deadlines: str) -> None:
        """Withdraw what is to be taken back, and add this run's download if there is one.

        `intake` is None if that is one student's work.
        """
        path, downloads = self.request.submissions, self.record.downloads
        given = self._kept(path, intake) if path else None
        for name in (name for name in self.request.withdraw if name != PULL):
            self._withdraw(name, given)
        if given is None:
            return
        again = [
            n for n, old in enumerate(downloads) if old.name == given.name and not old.is_withdrawn
        ]
        if not again or downloads[again[-1]].accounts != given.accounts:
            downloads.append(replace(given, deadlines=deadlines))
        elif any(drop.after > again[-1] for drop in self.record.drops):
            downloads.append(replace(given, is_repeat=True))
        elif again[-1] < len(downloads) - 1:
            self.warnings.append(
                f"{given.name} was given before, so later work still counts. To go back to its "
                "earlier work, --drop the student and give it again"
            )

    def _kept(self, path: Path, intake: Intake | None) -> Download:
        """Copy a download into the folder, and return its record."""
        is_a_plain_zip = (
            intake and path.is_file() and all(s.system == FOLDERS for s in intake.students)
        )
        if intake is None or is_a_plain_zip:
            intake = self._one_students(path, intake)
        systems = sorted({student.system for student in intake.students})
        kinds = ["folders or zips" if n == FOLDERS else f"a {n} download" for n in systems]
        noun = "submission" if len(intake.students) == 1 else "submissions"
        self.facts[:0] = [
            f"{len(intake.students):,} {noun}, read as {' and '.join(kinds)}",
            *intake.notes,
        ]
        self.warnings += [
            f"{name} belongs to no student, and was not graded" for name in intake.strays
        ]
        return keep_download(path.resolve().name, intake, self.out)

    def _withdraw(self, name: str, given: Download | None) -> None:
        """Take back the download with this name or number, and whatever was tied to it alone."""
        downloads = dict(enumerate(self.record.downloads, 1))
        named = [d for d in downloads.values() if d.name == Path(name).resolve().name]
        if not named and name.isdecimal() and int(name) in downloads:
            named = [downloads[int(name)]]
        if not named:
            raise KitError(
                f"--withdraw {name}: the folder has no such download. {self._downloads()}"
            )
        # The right download may have the wrong one's name, and come in the same command.
        wrong = [d for d in named if not (given and d.accounts == given.accounts)]
        if any(download.accounts != wrong[0].accounts for download in wrong):
            raise KitError(
                f"--withdraw {name}: several have that name: give its number. {self._downloads()}"
            )
        if wrong:
            self.record.withdraw(wrong[0])

    def _downloads(self) -> str:
        numbered = enumerate(self.record.downloads, 1)
        return "It has: " + listed(
            (f"{n}, {d.name}" for n, d in numbered if not d.is_withdrawn), 50
        )

    def _one_students(self, path: Path, as_a_class: Intake | None) -> Intake:
        """Decide whose work a lone submission is. Raises KitError if that cannot be told.

        It belongs to the student whom its own name gives, unless it is really a class, whose
        students are named by the folders inside it. `as_a_class` is that second reading.
        """
        people = self.people()
        try:
            own = read_one(path)
        except KitError:
            if as_a_class:
                return as_a_class
            raise
        as_their_own = Intake((own,), (f"{path.name} was taken as the work of {own.id}",))
        if own.system != FOLDERS or people.called(own.name):
            return as_their_own
        name = " ".join(self._own_words(own.name))
        if as_a_class and self._is_a_class(as_a_class, name, people):
            return as_a_class
        near = _id_like(name, people)
        if name and not near and path.is_file():
            return as_their_own
        raise KitError(
            f"{path} looks like one submission, and its name is no student's. Name it "
            f"{near or 'STUDENT'}.zip, with the id that grades.csv has, and give it again"
        )

    def _is_a_class(self, intake: Intake, outer_name: str, people: People) -> bool:
        """Say whether a zip that no student is named for has students' folders inside it."""
        inner = [student.name for student in intake.students]
        if not intake.may_be_one or any(map(people.called, inner)):
            return True
        if any(map(self._own_words, inner)):  # a folder inside may bear a person's name
            return len(inner) == 1 or not people.all
        return not people.all and not outer_name

    def _own_words(self, name: str) -> list[str]:
        """Return the words of a file's name that could be part of a person's name."""
        assignment = self.request.assignment
        ours = {*bare_words(assignment.name), *bare_words(assignment.settings.title)}
        return [w for w in bare_words(name) if w not in ours and not _NOBODYS_NAME.fullmatch(w)]

    def take_drops(self) -> None:
        """Record whom this run drops, after restoring everyone if that was asked for."""
        drops, count = self.record.drops, len(self.record.downloads)
        if "drop" in self.request.forget and drops and drops[-1].who:
            drops.append(Drop((), count))
        people = self.people() if self.request.drop else None
        for name in self.request.drop:
            drop = Drop(self.named("--drop", name, people).handles, count)
            if drop not in drops[-1:]:
                drops.append(drop)

    def take_earlier_folders(self) -> None:
        """Note the slip days spent in this term's other folders. If one is gone, its last stand."""
        last = {folder.place: folder for folder in self.record.earlier}
        paths = {place_of(Path(path), self.out): Path(path) for path in self.options.earlier}
        for place, path in paths.items():
            if place == ".":
                raise KitError("--earlier names the output folder of another assignment, not this")
            if OutFolder(path).state.is_dir():
                spenders = (each for each in standings_in(OutFolder(path)) if each.slip_days)
                last[place] = EarlierFolder(place, tuple(spenders))
            elif place in last:
                self.facts.append(
                    f"{path.name} is not where it was, so its last slip days were used"
                )
            else:
                raise KitError(f"--earlier {path}: that is no folder that `ladderkit grade` wrote")
        self.record.earlier = [last[place] for place in paths]
        if paths and self.request.assignment.settings.late.slip_budget is None:
            self.warnings.append("--earlier has no effect, since there is no late.slip_budget")
