"""Define what a course system can do. Each overrides only the parts that it has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.download import Part, Upload
from ladderkit.course.intake.students import Student
from ladderkit.course.names import student_id

Table = list[list[str | float | None]]
Values = dict[str, Any]  # the cells of a roster's row that are filled in, by column

# The kinds of id that are no course system's own. A system's own goes by the system's name.
SIS, LOGIN, ORG, USERNAME = "student number", "login", "OrgDefinedId", "Username"


@dataclass(frozen=True)
class FinalGrade:
    """What a course system is told of one student."""

    name: str
    ids: Mapping[str, str]
    score: float | None  # None for a student who is excused
    upload: str = ""  # the file by which Canvas returns feedback


@dataclass(frozen=True)
class GradeColumn:
    """An assignment in a system's own gradebook."""

    heading: str  # as an import file must have it
    title: str
    points: float | None
    at: int  # its place in each row


class System:
    """A course system, such as Canvas: how to read what it exports and write what it imports."""

    name = ""
    shows_only_current = False  # an earlier submission can become the current one again
    gradebook_file = ""  # the name of its import file, if it has one
    returns_to_whole_groups = False  # feedback on a group's work reaches every member

    # Its download

    def uploads(self, parts: Sequence[Part]) -> list[Upload]:
        """Return an Upload for each part that is named in this system's way.

        A team's part may come once for each member.
        """
        raise NotImplementedError

    def student(self, uploads: Sequence[Upload]) -> Student:
        """Return one student's entry, made from all of their uploads."""
        first = uploads[0]
        files = [upload for upload in uploads if upload.file is not None]
        times = {upload.when for upload in files}
        # A receipt is part of its attempt, unless that attempt has nothing else.
        others = [u for u in uploads if u.file is None and not (u.when and u.when in times)]
        return Student(
            student_id(first.label),
            first.name,
            self.name,
            {self.name: first.key} | first.other_ids,
            tuple(self.attempts(files)),
            tuple(upload.part.name for upload in others),
            first.team,
            tuple(dict.fromkeys(alias for upload in uploads for alias in upload.aliases)),
            misread_as=tuple(dict.fromkeys(student_id(n) for u in uploads for n in u.misread_as)),
        )

    def attempts(self, files: Sequence[Upload]) -> Iterable[Attempt]:
        """Group a student's files into attempts, the oldest first."""
        times = {upload.when: upload.stamp for upload in files}
        for when in sorted(times, key=lambda when: (str(times[when] or ""), when)):
            label = f"the attempt of {times[when] or when}" if when else "the submission"
            yield attempt_of(label, [upload for upload in files if upload.when == when])

    # Its own sheet, given as a roster

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        """Say whether a sheet with this header and these first rows is this system's export."""
        return False

    def column(self, title: str) -> str | None:
        """Return the roster's column for a title: "" for one to pass over, None if unknown."""
        return None

    def cells(self, column: str, text: str) -> dict[str, str]:
        """Return what a cell says, by the roster's columns. One cell may say several things."""
        return {column: text}

    def is_nobody(self, cells: Mapping[str, str]) -> bool:
        """Say whether a row is one of the system's own, and no student's."""
        return False

    def grade_columns(
        self, header: Sequence[str], below: Sequence[Sequence[str]]
    ) -> list[GradeColumn]:
        """Return the assignments that the sheet has."""
        return []

    # What goes back to it

    def can_import(self, ids: Mapping[str, str]) -> bool:
        """Say whether its import file can name a student who has these ids."""
        return self.name in ids

    def gradebook(self, grades: Sequence[FinalGrade], heading: str) -> Table:
        """Return the rows of its import file, with the grades under `heading`."""
        return []

    def cautions(self, grades: Sequence[FinalGrade], max_score: float) -> Iterable[str]:
        """Return what the instructor should know before they import that file."""
        return ()

    def can_reach(self, grade: FinalGrade) -> bool:
        """Say whether `hand_back` can give this student a page."""
        return False

    def heading(self, title: str) -> str:
        """Return the heading of an assignment's column, for when no sheet of its own gives it."""
        return title

    def hand_back(self, pages: Sequence[tuple[FinalGrade, bytes]]) -> dict[str, bytes]:
        """Return the files of the zip that gives each student their feedback page."""
        return {}


def attempt_of(label: str, uploads: Sequence[Upload], notes: Sequence[str] = ()) -> Attempt:
    """Return these uploads as one attempt, which has the time and lateness of the last."""
    parts = tuple((upload.file or "", upload.part) for upload in uploads)
    last = uploads[-1]
    return Attempt(label, parts, last.late, last.stamp, tuple(notes), last.order, last.holder)


def plain_title(title: str) -> str:
    """Return a column's title without case, spaces, punctuation or anything in parentheses."""
    return re.sub(r"\(.*\)|[\W_]", "", title.casefold())


def points_in(text: str) -> float | None:
    """Return the number that a text is, with a decimal point or comma, or else None."""
    match = re.fullmatch(r"\d{1,6}([.,]\d+)?", text.strip())
    return float(match[0].replace(",", ".")) if match else None
