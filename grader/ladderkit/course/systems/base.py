"""Define what a course system can do. Each overrides only the parts that it has.

To add one, write a module like this beside this one, and put `Slate()` in COURSE_SYSTEMS, in
`__init__.py`. Nothing else names a system. Its test goes in tests/course/systems.

    from ladderkit.course.intake.download import Upload
    from ladderkit.course.systems.base import System

    class Slate(System):
        name = "Slate"
        gradebook_file = "slate.csv"

        def uploads(self, parts):  # its download has files such as `slate--41--Ann--driver.py`
            found = []
            for part in parts:
                match part.name.split("--"):
                    case ["slate", key, name, file]:
                        found.append(Upload(part, self.name, key, f"{name}_{key}", name, file))
            return found

        def gradebook(self, grades, heading):
            return [["Id", heading], *([grade.ids[self.name], grade.score] for grade in grades)]

Give each Upload its `when` and `stamp` if the download has times. If one file of it says whose the
others are, name that in `index_file`, as gradescope.py does. To read the system's own sheet as a
roster, add `id_column`, `wrote` and `column`. To return feedback, add `can_reach` and `hand_back`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.intake.students import Attempt, Student
from ladderkit.course.names import student_id
from ladderkit.errors import KitError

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
    upload: str = ""  # the file of theirs that the system files feedback under


@dataclass(frozen=True)
class GradeColumn:
    """An assignment in a system's own gradebook."""

    heading: str  # as an import file must have it
    title: str
    points: float | None
    at: int  # its place in each row


class System:
    """A course system, such as Canvas: how to read what it exports and write what it imports."""

    name = ""  # as people write it. Its own ids are stored under this, so it must never change.

    # Its download

    index_file = ""  # a file of the download that says whose the others are
    shows_only_current = False  # an earlier submission can become the current one again
    times_name_a_zone = False  # so they cannot be compared with a deadline that names none
    ids_are_typed = False  # people know them, as they do an email address
    ids_last_a_term = True  # a student has the same one for every assignment
    aliases_are_names = False  # otherwise, an Upload's aliases are logins or addresses
    names_groups_like_students = False  # so a folder's name does not show which of them it is for
    default_group = ""  # the group that holds whoever is in no other

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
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

    def spellings(self, name: str) -> list[str]:
        """Return the ways in which its download may write a person's name, as one word each."""
        return []

    def group_as_written(self, group: str) -> str:
        """Return a group's name as its download writes it."""
        return group

    def gives_only_the_latest(self, grade: FinalGrade) -> bool:
        """Say whether this student's work came in a download that leaves out earlier attempts."""
        return False

    # Its own sheet, given as a roster

    id_column = ""  # the roster's column for its own ids, such as "slate_id"
    has_a_student_column = False  # its sheet has full names under `Student`, beside those ids
    sheet_has_the_times = False  # the time of submission is there, and not in the download

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        """Say whether a sheet with this header and these first rows is this system's export."""
        return False

    def column(self, title: str) -> str | None:
        """Return the roster's column for a title: "" for one to pass over, None if unknown."""
        return None

    def cells(self, column: str, text: str) -> dict[str, str]:
        """Return what a cell says, by the roster's columns. One cell may say several things."""
        return {column: text}

    def read_id(self, text: str) -> str:
        """Return the id in a cell of `id_column`. Raises KitError if it cannot be one."""
        return text

    def is_nobody(self, cells: Mapping[str, str]) -> bool:
        """Say whether a row is one of the system's own, and no student's."""
        return False

    def grade_columns(
        self, header: Sequence[str], below: Sequence[Sequence[str]]
    ) -> list[GradeColumn]:
        """Return the assignments that the sheet has."""
        return []

    # What goes back to it

    gradebook_file = ""  # the name of its import file, if it has one
    imports_by_login = False  # so it can take a class that came as folders named for logins
    treats_a_group_as_one = False  # one member's grade and feedback reach every member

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


def numeric_id(text: str) -> str:
    """Return an id of digits, less the `.0` that a spreadsheet adds. Raises KitError for others."""
    if not (match := re.fullmatch(r"([0-9]+)(?:\.0)?", text)):
        raise KitError(f"{text!r} is not a number")
    return match[1]


def points_in(text: str) -> float | None:
    """Return the number that a text is, with a decimal point or comma, or else None."""
    match = re.fullmatch(r"\d{1,6}([.,]\d+)?", text.strip())
    return float(match[0].replace(",", ".")) if match else None
