"""Files that the staff lay over a submission, from fixes/STUDENT/."""

import contextlib
import difflib
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.attempts import Attempt, pack
from ladderkit.course.intake.students import Student
from ladderkit.course.roster.people import People
from ladderkit.course.store.folder import OutFolder
from ladderkit.digests import digest
from ladderkit.errors import KitError, SubmissionError
from ladderkit.submission.select import Submission, read_submission
from ladderkit.submission.unpack import Unpacker, is_clutter
from ladderkit.text import unicode_text

LINES_COMPARED = 2000  # difflib is quadratic at worst
LINES_SHOWN = 400

Contents = Mapping[str, bytes]


@dataclass(frozen=True)
class Fixed:
    original: str = ""  # the checksum of what was handed in
    diff: str = ""
    digests: dict[str, str] = field(default_factory=dict)  # by file: the fix's, and the student's


def read_fixes(
    out: OutFolder, settings: Settings, people: People, leaders: Mapping[str, str]
) -> dict[str, Contents]:
    """For each team's leader. A fix that would not be applied is an error."""
    fixes: dict[str, Contents] = {}
    folders = sorted(out.fixes.iterdir()) if out.fixes.is_dir() else []
    for folder in (folder for folder in folders if not is_clutter(folder.name)):
        try:
            if not folder.is_dir() or not (student := people.find(folder.name)):
                raise KitError("it must be a folder that is named for one of the students")
            fix = read_submission(folder, settings)
            files = {**fix.documents, **fix.files}
            if student.id in leaders and fixes.setdefault(leaders[student.id], files) != files:
                raise KitError("another folder has another fix for the same student or team")
        except KitError as error:
            raise KitError(f"{folder}: {error}") from None
    return fixes


def fixed_attempts(
    student: Student, fix: Contents, settings: Settings, out: OutFolder
) -> list[tuple[Attempt, Fixed]]:
    if any(attempt.is_result_only for attempt in student.attempts):
        raise KitError(f"{student.id} has a fix, but no kept files: give their download again")
    attempts = student.attempts or [Attempt("the staff's files")]
    return [_with_fix(attempt, fix, settings, out) for attempt in attempts]


def _with_fix(
    attempt: Attempt, fix: Contents, settings: Settings, out: OutFolder
) -> tuple[Attempt, Fixed]:
    """If the attempt cannot be read, the fix is all that there is."""
    handed_in = Submission({})
    with contextlib.suppress(SubmissionError):
        handed_in = attempt.read(settings)
    before = {**handed_in.documents, **handed_in.files}
    unpacker = Unpacker()
    unpacker.files = before | dict(fix)
    lines = (line for name in fix for line in _diff(name, before.get(name, b""), fix[name]))
    fixed = Fixed(
        handed_in.checksum if before else "none",
        "\n".join(itertools.islice(lines, LINES_SHOWN)),
        {name: f"{digest(fix[name])} {digest(before.get(name))}" for name in fix},
    )
    return replace(attempt, kept=out.keep(pack(unpacker)), notes=handed_in.notes), fixed


def as_first_seen(now: Mapping[str, str], last: Mapping[str, str]) -> dict[str, str]:
    """A fix stays tied to the file that it was made for, until it is itself edited."""
    same = {n: pair for n, pair in last.items() if pair.split()[:1] == now.get(n, "").split()[:1]}
    return {**now, **same}


def _diff(name: str, old: bytes, new: bytes) -> list[str]:
    was, now = (unicode_text(side).splitlines()[:LINES_COMPARED] for side in (old, new))
    names = f"{name}, as handed in", f"{name}, as graded"
    return list(difflib.unified_diff(was, now, *names, lineterm=""))
