"""Summarise what is in each kept attempt. Work is known by its content, however it was packed."""

from dataclasses import dataclass, field
from pathlib import Path

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.course.derive.elsewhere import Elsewhere, work_elsewhere
from ladderkit.course.intake.attempts import Attempt, unpack
from ladderkit.digests import digest
from ladderkit.errors import SubmissionError
from ladderkit.records import read_table
from ladderkit.staff_files import staff_text
from ladderkit.submission.select import gather
from ladderkit.submission.writeup import read_writeup


@dataclass(frozen=True)
class Work:
    """What can be told of one attempt's files without running them."""

    kept: str  # the name of its files in the output folder
    key: str  # the same for the same work
    refusal: str = ""  # why it cannot be read
    checksum: str = ""
    writeup: str = ""  # its checksum; "" if there is none to compare
    has_writeup: bool = False
    lacks: tuple[str, ...] = ()  # required files
    is_empty: bool = False
    elsewhere: Elsewhere = field(default_factory=Elsewhere)


class Works:
    """Reads each kept attempt once."""

    def __init__(self, assignment: Assignment) -> None:
        self._settings = settings = assignment.settings
        asked_for = (assignment.starter / name for name in settings.student_files)
        self._starter = {path.name: read_part(path) for path in asked_for if path.exists()}
        self._read: dict[Path, Work] = {}

    def of(self, attempt: Attempt) -> Work:
        """Return the work in a kept attempt. If it cannot be read, its `refusal` says why."""
        path = attempt.kept
        assert path  # since it is from the evidence
        if path not in self._read:
            try:
                self._read[path] = (
                    _of_result(path) if attempt.is_result_only else self._of_zip(path)
                )
            except SubmissionError as error:
                self._read[path] = Work(path.name, path.name, str(error))
        return self._read[path]

    def _of_zip(self, path: Path) -> Work:
        settings, unpacker = self._settings, unpack(path)
        submission = gather(unpacker, settings)
        elsewhere = work_elsewhere(unpacker.files, submission, self._starter, settings)
        others = [unpacker.files[name] for name in elsewhere.paths]
        contents = sorted(map(digest, [*submission.documents.values(), *others]))
        writeup = None
        if rule := settings.writeup:
            writeup = read_writeup(submission, self._starter.get(rule.file, b""), rule, staff_text)
        remarks = submission.notes + submission.flags
        has_files = submission.files or submission.documents
        expected_remarks = 1 if unpacker.ignored else 0  # the note that lists ignored files
        return Work(
            kept=path.name,
            key=digest(submission.checksum, contents),
            checksum=submission.checksum,
            writeup=writeup.checksum if writeup else "",
            has_writeup=bool(writeup and writeup.present),
            lacks=tuple(name for name in settings.files.required if name not in submission.files),
            is_empty=not has_files and len(remarks) <= expected_remarks,
            elsewhere=elsewhere,
        )


def _of_result(path: Path) -> Work:
    """Return the work that a stored result describes, for an attempt whose files were not kept."""
    result = read_table(path) or {}
    try:
        writeup, checksum = result["writeup"] or {}, result["checksum"]
    except KeyError:
        raise SubmissionError("its stored result is damaged, so its download is needed") from None
    version, is_present = writeup.get("checksum", ""), bool(writeup.get("present"))
    return Work(path.name, path.name, "", checksum, version, is_present)
