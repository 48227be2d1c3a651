"""Read Moodle's download and worksheet, and write the grades and feedback that go back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ladderkit.course.intake.download import Part, Upload
from ladderkit.course.names import looks_like_a_group
from ladderkit.course.systems.base import (
    FinalGrade,
    GradeColumn,
    System,
    Table,
    Values,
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
    "status": "granted",
    "duedate": "usual_due",
}
_ITS_OWN = re.compile(r"(.* )?Grade( .*)?|Feedback comments|Last modified \(grade\)", re.I | re.S)
_EXTENSION = re.compile(r"Extension granted until:?\s*(.*?\d:\d\d(?:\s?[AP]M)?|.+)", re.I | re.S)
_NO_GROUP = "Default group"


class Moodle(System):
    name = "Moodle"
    shows_only_current = True
    gradebook_file = "moodle.csv"

    def uploads(self, parts: Sequence[Part]) -> list[Upload]:
        matches = ((part, _NAME.fullmatch(part.name)) for part in parts)
        return [self._upload(part, match) for part, match in matches if match]

    def _upload(self, part: Part, match: re.Match[str]) -> Upload:
        name, number = match["name"], match["id"]
        group, own_name = group_and_name(name)
        return Upload(
            part,
            self.name,
            key=number or name,
            label=f"{name}_{number}" if number else name,
            name=name,
            file=match["file"] if match["plugin"] == "file" else None,
            team="" if group == _NO_GROUP else group,
            aliases=(own_name,) if group else (),
        )

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        titles = set(map(plain_title, header))
        return "identifier" in titles and "student" not in titles

    def column(self, title: str) -> str | None:
        if title.casefold() == "last modified (submission)":
            return "modified"
        return "" if _ITS_OWN.fullmatch(title) else _COLUMNS.get(plain_title(title))

    def cell(self, column: str, text: str) -> str:
        if column == "granted":
            extension = _EXTENSION.search(text)
            return extension[1] if extension else ""
        return "" if column == "group" and text == _NO_GROUP else text

    def complete(self, rows: Sequence[Values]) -> None:
        """Tell the class's deadline from students' extensions, in the rows' due dates.

        Once anyone has a deadline of their own, Moodle fills in everyone's. The commonest is the
        class's, and is no extension. Of two that tie, it is the earlier.
        """
        counts = Counter(row["usual_due"] for row in rows if "usual_due" in row)
        usual = min(counts, key=lambda due: (-counts[due], due), default=None)
        # Where only some rows have one, or there is only one row, each is a student's own.
        has_a_usual = len(rows) > 1 and counts.total() == len(rows)
        for row in rows:
            if "usual_due" not in row:
                continue
            own = row.pop("usual_due")
            if own != usual or not has_a_usual:
                row.setdefault("granted", own)
            if has_a_usual:
                row["usual_due"] = usual

    def grade_columns(
        self, header: Sequence[str], below: Sequence[Sequence[str]]
    ) -> list[GradeColumn]:
        """Return the one assignment that a worksheet is for. It has no title there."""
        firsts = dict(zip(map(plain_title, header), below[0] if below else (), strict=False))
        return [GradeColumn("Grade", "", points_in(firsts.get("maximumgrade", "")))]

    def gradebook(self, grades: Sequence[FinalGrade], heading: str) -> Table:
        rows: Table = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
        for grade in grades:
            if grade.score is None:
                continue
            number = self._number(grade)
            rows.append([f"Participant {number}" if number else "", grade.name, grade.score, "-"])
        return rows

    def cautions(self, grades: Sequence[FinalGrade], max_score: float) -> Iterator[str]:
        if above := sum((grade.score or 0) > max_score for grade in grades if self._number(grade)):
            yield (
                f"moodle.csv has {counted(above, 'grade')} above {max_score:g}, which Moodle skips "
                "unless its maximum grade is raised"
            )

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
