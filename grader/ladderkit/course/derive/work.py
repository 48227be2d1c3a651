"""Summarise what is in each piece of kept work, which is known by its content, however packed."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.course.derive.elsewhere import Elsewhere, is_untouched, work_elsewhere
from ladderkit.course.store.folder import DamagedCopy, OutFolder
from ladderkit.course.store.kept_work import RESULT, KeptWork, keep_files
from ladderkit.course.store.record import NOTHING
from ladderkit.digests import digest
from ladderkit.errors import SubmissionError
from ladderkit.staff_files import staff_text
from ladderkit.submission.select import Submission, candidates_for, gather, unopened_files
from ladderkit.submission.sources import used_sources
from ladderkit.submission.unpack import Unpacker
from ladderkit.submission.writeup import read_writeup

WRITEUP = "the write-up"


@dataclass(frozen=True)
class WorkSummary:
    """What can be told of one attempt's files without running them."""

    kept: str  # the name of its files in the output folder
    key: str  # the same for the same work
    refusal: str = ""  # why it cannot be read
    is_damaged: bool = False  # if so, the fault is the folder's
    checksum: str = ""
    writeup: str = ""  # its checksum; "" if there is none to compare
    has_writeup: bool = False
    parts: tuple[str, ...] = ()  # the graded files that are not as they were handed out
    lacks: tuple[str, ...] = ()  # required files
    unopened: tuple[str, ...] = ()  # archives that could not be read
    is_empty: bool = False
    is_a_result: bool = False  # its files were not kept
    elsewhere: Elsewhere = field(default_factory=Elsewhere)


NO_WORK = WorkSummary("", NOTHING, is_empty=True)


class WorkReader:
    """Reads each piece of kept work once, and puts together new work from it."""

    def __init__(self, assignment: Assignment, out: OutFolder) -> None:
        self._settings = settings = assignment.settings
        self._out = out
        asked_for = (assignment.starter / name for name in settings.student_files)
        self._starter = {path.name: read_part(path) for path in asked_for if path.exists()}
        self._read: dict[str, WorkSummary] = {}

    def of(self, kept: str) -> WorkSummary:
        """Return the work that is kept under a name. If it cannot be read, `refusal` says why."""
        if kept not in self._read:
            try:
                self._read[kept] = self._summary(kept, KeptWork(self._out, kept).unpacked())
            except SubmissionError as error:
                self._read[kept] = WorkSummary(
                    kept, kept, str(error), isinstance(error, DamagedCopy)
                )
        return self._read[kept]

    def files(self, work: WorkSummary) -> dict[str, bytes]:
        """Return the files and documents that are graded, by name; none if it cannot be read."""
        if work.refusal or not work.kept:
            return {}
        return contents(KeptWork(self._out, work.kept).read(self._settings))

    def with_files(self, work: WorkSummary, laid_over: Mapping[str, bytes]) -> WorkSummary:
        """Return the work with these files laid over it."""
        under = self._sorted_out(work, laid_over) if work.refusal else self.files(work)
        return self.of(keep_files({**under, **laid_over}, self._out))

    def filled_in(self, work: WorkSummary, earlier: Sequence[WorkSummary]) -> WorkSummary:
        """Return the work, with each part that it lacks from the last earlier work that has it."""
        files, parts = self.files(work), set(work.parts)
        for other in reversed(earlier):
            lacking = set(other.parts) - parts
            parts |= lacking
            for name, content in self.files(other).items() if lacking else ():
                if name in lacking or (WRITEUP in lacking and not name.endswith(".py")):
                    files[name] = content
                files.setdefault(name, content)  # those parts may import it
        return self.of(keep_files(files, self._out))

    def can_be_unpacked(self, work: WorkSummary) -> bool:
        """Say whether the files can be listed, even if it is unclear which to grade."""
        try:
            self.handed_in(work)
        except SubmissionError:
            return False
        return True

    def handed_in(self, work: WorkSummary) -> Mapping[str, bytes]:
        """Return all that was handed in, by path."""
        return KeptWork(self._out, work.kept).unpacked().files

    def _sorted_out(self, work: WorkSummary, fix: Mapping[str, bytes]) -> dict[str, bytes]:
        """Return what can be saved of work that has two versions of a file, given a fix for it."""
        found = self.handed_in(work) if self.can_be_unpacked(work) else {}
        replaced = {path for name in fix for path in candidates_for(name, found)}
        flat: dict[str, bytes] = {}
        rivals = {}
        for path in sorted(found.keys() - replaced):
            name = posixpath.basename(path)
            if flat.setdefault(name, found[path]) != found[path]:
                rivals[name] = path
        for source in used_sources(flat | dict(fix), self._settings.files.code):
            if source.name in rivals:
                raise SubmissionError(
                    f"it has two versions of {source.name} too: add one to the fix"
                )
        return flat | {path: found[path] for path in rivals.values()}

    def _summary(self, kept: str, unpacker: Unpacker) -> WorkSummary:
        settings, rule = self._settings, self._settings.writeup
        if RESULT in unpacker.files:
            return _of_result(kept, unpacker.files[RESULT])
        submission = gather(unpacker, settings)
        elsewhere = work_elsewhere(unpacker.files, submission, self._starter, settings)
        others = sorted(digest(unpacker.files[path]) for path in elsewhere.paths)
        writeup = None
        if rule:
            writeup = read_writeup(submission, self._starter.get(rule.file, b""), rule, staff_text)
        version = writeup.checksum if writeup else ""
        has_writeup = bool(writeup and writeup.present)
        parts = []
        for name in settings.files.code:
            if not is_untouched(submission.files.get(name, b""), self._starter.get(name, b"")):
                parts.append(name)
        if has_writeup:
            parts.append(WRITEUP)
        remarks = submission.notes + submission.flags
        has_files = submission.files or submission.documents
        expected_remarks = 1 if unpacker.ignored else 0  # the note that lists ignored files
        return WorkSummary(
            kept=kept,
            key=digest(submission.checksum, version, others),
            checksum=submission.checksum,
            writeup=version,
            has_writeup=has_writeup,
            parts=tuple(parts),
            lacks=tuple(name for name in settings.files.required if name not in submission.files),
            unopened=tuple(unopened_files(unpacker)),
            is_empty=not has_files and len(remarks) <= expected_remarks,
            elsewhere=elsewhere,
        )


def contents(submission: Submission) -> dict[str, bytes]:
    """Return a submission's files and documents together."""
    return {**submission.documents, **submission.files}


def _of_result(kept: str, content: bytes) -> WorkSummary:
    result = json.loads(content)
    writeup, checksum = result["writeup"] or {}, result["checksum"]
    version = writeup.get("checksum", "")
    key = digest(checksum, version, [])
    is_written = bool(writeup.get("present"))
    return WorkSummary(
        kept, key, checksum=checksum, writeup=version, has_writeup=is_written, is_a_result=True
    )
