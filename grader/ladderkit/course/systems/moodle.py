"""Read Moodle's download and worksheet, and write the grades and feedback that go back."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.names import listed, looks_like_a_group
from ladderkit.course.systems.base import (
    FinalGrade,
    GradeColumn,
    System,
    Table,
    numeric_id,
    plain_title,
    points_in,
)
from ladderkit.text import counted

_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.S
)
# Older versions give each member of a group its files, as `GROUP-NAME`.
_IN_A_GROUP = re.compile(r"(?P<group>[^-]+(?:-(?:\d+|[A-Z]))*)-(?P<name>.+ .+)", re.S)
_COLUMNS = {
    "identifier": "moodle_id",
    "fullname": "name",
    "emailaddress": "login",
    "group": "group",
    "status": "status",
    "duedate": "system_due",
}
_ITS_OWN = re.compile(r"(.* )?Grade( .*)?|Feedback comments|Last modified \(grade\)", re.I | re.S)
_EXTENSION = re.compile(r"Extension granted until:?\s*(.*?\d:\d\d(?:\s?[AP]M)?|.+)", re.I | re.S)
_TIMELINESS = re.compile(r"\d+ [a-z]+ (late|early)\b", re.I)
_IN_NO_GROUP = re.compile(r"(Not a member of any|Member of more than one) group", re.I)


class Moodle(System):
    name = "Moodle"
    shows_only_current = True
    ids_last_a_term = False  # it numbers its participants anew for each assignment
    aliases_are_names = True
    names_groups_like_students = True
    default_group = "Default group"
    id_column = "moodle_id"
    sheet_has_the_times = True
    gradebook_file = "moodle.csv"

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
        matches = ((part, _NAME.fullmatch(part.name)) for part in parts)
        return [self._upload(part, match) for part, match in matches if match]

    def _upload(self, part: DownloadPart, match: re.Match[str]) -> Upload:
        name, number = match["name"], match["id"]
        group, own_name = group_and_name(name)
        return Upload(
            part,
            self.name,
            key=number or name,
            label=f"{name}_{number}" if number else name,
            name=name,
            file=match["file"] if match["plugin"] == "file" else None,
            team="" if group == self.default_group else group,
            aliases=(own_name,) if group else (),
        )

    def group_as_written(self, group: str) -> str:
        return re.sub(r"""[&<>"`|':\\/]""", "", group.replace("&", "&amp;"))

    def gives_only_the_latest(self, grade: FinalGrade) -> bool:
        return self.name in grade.ids

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        titles = set(map(plain_title, header))
        return "identifier" in titles and "student" not in titles

    def column(self, title: str) -> str | None:
        if title.casefold() == "last modified (submission)":
            return "modified"
        return "" if _ITS_OWN.fullmatch(title) else _COLUMNS.get(plain_title(title))

    def cells(self, column: str, text: str) -> dict[str, str]:
        if column == "group" and _IN_NO_GROUP.match(text):
            return {}
        if column != "status":
            return {column: text}
        said = {}
        if extension := _EXTENSION.search(text):
            said["granted"] = extension[1]
        if text.casefold().startswith("draft"):
            said["is_draft"] = "yes"
        if timeliness := _TIMELINESS.search(text):
            said["is_late"] = "yes" if timeliness[1].lower() == "late" else "no"
        return said

    def read_id(self, text: str) -> str:
        return numeric_id(text.removeprefix("Participant "))

    def grade_columns(
        self, header: Sequence[str], below: Sequence[Sequence[str]]
    ) -> list[GradeColumn]:
        """Return the one assignment that a worksheet is for. It has no title there."""
        firsts = dict(zip(map(plain_title, header), below[0] if below else (), strict=False))
        titles = [title.casefold() for title in header]
        at = titles.index("grade") if "grade" in titles else len(titles)
        return [GradeColumn("Grade", "", points_in(firsts.get("maximumgrade", "")), at)]

    def can_import(self, ids: Mapping[str, str]) -> bool:
        return ids.get(self.name, "").isdecimal()

    def gradebook(self, grades: Sequence[FinalGrade], heading: str) -> Table:
        rows: Table = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
        for grade in grades:
            if grade.score is not None:
                rows.append([f"Participant {self._number(grade)}", grade.name, grade.score, "-"])
        return rows

    def cautions(self, grades: Sequence[FinalGrade], max_score: float) -> Iterator[str]:
        if above := sum((grade.score or 0) > max_score for grade in grades if self._number(grade)):
            yield (
                f"moodle.csv has {counted(above, 'grade')} above {max_score:g}, which Moodle skips "
                "unless its maximum grade is raised"
            )
        if zeros := [grade.name for grade in grades if grade.score == 0]:
            yield f"some versions of Moodle skip a 0 when importing, so check: {listed(zeros)}"

    def can_reach(self, grade: FinalGrade) -> bool:
        return bool(self._number(grade))

    def hand_back(self, pages: Sequence[tuple[FinalGrade, bytes]]) -> dict[str, bytes]:
        files = {}
        for grade, page in pages:
            name = " ".join(re.findall(r"[^\W_]+", grade.name))[:60] or "Participant"
            files[f"{name}_{self._number(grade)}_assignsubmission_file/feedback.html"] = page
        return files

    def _number(self, grade: FinalGrade) -> str:
        """Return a student's participant number in Moodle, or "" if it is not known."""
        number = grade.ids.get(self.name, "")
        return number if number.isdecimal() else ""


def group_and_name(name: str) -> tuple[str, str]:
    """Split `GROUP-NAME` into the group and the name, or return "" and the whole name.

    It is split only if the group cannot be part of a name such as Jean-Luc.
    """
    if match := _IN_A_GROUP.fullmatch(name):
        group = match["group"]
        if looks_like_a_group(group) or re.search(r"[ \d]", group):
            return group, match["name"]
    return "", name
