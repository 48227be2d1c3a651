"""Lay the staff's files, from fixes/STUDENT/, over a student's work."""

import contextlib
import difflib
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.settings import Settings
from ladderkit.course.derive.belongings.subjects import Subjects
from ladderkit.course.derive.doubts import Candidate
from ladderkit.course.derive.elsewhere import Elsewhere
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.teams import Team
from ladderkit.course.derive.work import Works
from ladderkit.course.intake.attempts import Attempt, pack
from ladderkit.course.store.evidence import About, Evidence, KeptFix
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Fixed
from ladderkit.digests import digest
from ladderkit.errors import KitError, SubmissionError
from ladderkit.submission.select import Submission, gather
from ladderkit.submission.unpack import Unpacker, is_clutter
from ladderkit.text import unicode_text

LINES_COMPARED = 2000  # difflib is quadratic at worst
LINES_SHOWN = 400


class Fixes:
    """The files that the staff lay over each team's work."""

    def __init__(self, settings: Settings, out: OutFolder, works: Works) -> None:
        self._settings, self._out, self._works = settings, out, works
        self._files: dict[Team, dict[str, tuple[bytes, KeptFix]]] = defaultdict(dict)

    def take_in(
        self, evidence: Evidence, people: People, subjects: Subjects, now: Callable[[Person], About]
    ) -> None:
        """Read fixes/, give each file to its team, and add each new one to the evidence.

        `now` gives the work that a person has. Raises KitError for a fix that could not apply.
        """
        known = {(people.known(k.student), k.name, k.content): k for k in evidence.fixes}
        for folder, person, files in self._folders(people):
            for name, content in files.items():
                kept = known.get((person, name, digest(content)))
                if kept is None:
                    about = subjects.last_shown(person, now(person))
                    original = digest(_contents(self._read(about.kept)).get(name))
                    kept = KeptFix(person.id, name, digest(content), original, about.attempts)
                    evidence.fixes.append(kept)
                for team in subjects.teams_with(kept.attempts, kept.student):
                    first_content, _ = self._files[team].setdefault(name, (content, kept))
                    if first_content != content:
                        raise KitError(
                            f"{folder}: another folder has another fix for the same work"
                        )

    def _folders(self, people: People) -> Iterator[tuple[Path, Person, dict[str, bytes]]]:
        if not self._out.fixes.is_dir():
            return
        for folder in sorted(self._out.fixes.iterdir()):
            if is_clutter(folder.name):
                continue
            try:
                if not folder.is_dir() or not (person := people.find(folder.name)):
                    raise KitError("it must be a folder that is named for one of the students")
                yield folder, person, self._files_of(folder)
            except KitError as error:
                raise KitError(f"{folder}: {error}") from None

    def _files_of(self, folder: Path) -> dict[str, bytes]:
        unpacker = Unpacker()
        unpacker.add_path(folder)
        fix = gather(unpacker, self._settings)
        if unpacker.files and not _contents(fix):
            raise KitError(
                f"none of its files is ever graded ({'; '.join(fix.notes)}), so it would change "
                "nothing. A provided file is always replaced by the starter's copy"
            )
        return _contents(fix)

    def _read(self, kept: str) -> Submission:
        """Read kept work. What cannot be read counts as empty, so that the fix is all there is."""
        with contextlib.suppress(SubmissionError):
            if kept:
                return Attempt("", kept=self._out.kept / kept).read(self._settings)
        return Submission({})

    def has_one(self, team: Team) -> bool:
        """Say whether the team has a fix."""
        return bool(self._files[team])

    def outdated(self, team: Team, candidate: Candidate) -> dict[str, KeptFix]:
        """Return the files of the team's fix that were made for another version of this work."""
        if not self.has_one(team):
            return {}
        own = _contents(self._read(candidate.work.kept))
        return {
            name: kept
            for name, (content, kept) in self._files[team].items()
            if digest(own.get(name)) not in (kept.original, digest(content))
        }

    def laid_over(self, team: Team, candidate: Candidate) -> Candidate:
        """Return the candidate with the team's fix, if any, laid over its files."""
        if not self.has_one(team):
            return candidate
        if candidate.work.kept.endswith(".json"):
            raise KitError(f"{candidate.holder} has a fix, but no kept files: give their download")
        handed_in = self._read(candidate.work.kept)
        before = _contents(handed_in)
        fix = {name: content for name, (content, _) in self._files[team].items()}
        unpacker = Unpacker()
        unpacker.files = before | fix
        work = self._works.of(Attempt("", kept=self._out.keep(pack(unpacker))))
        lines = (line for name in fix for line in _diff(name, before.get(name, b""), fix[name]))
        diff = "\n".join(itertools.islice(lines, LINES_SHOWN))
        return replace(
            candidate,
            # A person has looked at this work, so its other files raise no doubt.
            work=replace(work, elsewhere=Elsewhere()),
            about=replace(candidate.about, versions=(work.writeup,) if work.writeup else ()),
            fixed=Fixed(handed_in.checksum if before else "none", diff),
            notes=candidate.notes + handed_in.notes,
        )


def _contents(submission: Submission) -> dict[str, bytes]:
    return {**submission.documents, **submission.files}


def _diff(name: str, old: bytes, new: bytes) -> list[str]:
    was, now = (unicode_text(side).splitlines()[:LINES_COMPARED] for side in (old, new))
    names = f"{name}, as handed in", f"{name}, as graded"
    return list(difflib.unified_diff(was, now, *names, lineterm=""))
