"""Read Canvas's download and gradebook, and write the grades and feedback that go back."""

import math
import posixpath
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from html.parser import HTMLParser

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.intake.students import Attempt, Student
from ladderkit.course.names import bare_words
from ladderkit.course.systems.base import (
    LOGIN,
    SIS,
    FinalGrade,
    GradeColumn,
    System,
    Table,
    attempt_of,
    numeric_id,
    plain_title,
    points_in,
)
from ladderkit.course.systems.folders import plain_names
from ladderkit.export.zips import zipped

ANONYMOUS = "anonymous Canvas id"

_END = r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]+)" + _END, re.S)
_IDS = re.compile(r"_(?P<late>LATE_|late_)?(?P<id>\d+)" + _END, re.S)
_COPY_MARK = re.compile(r"(?:-\d+|-[0-9a-f-]{36}){1,4}(?=\.\w+$)")
_COLUMNS = {"id": "canvas_id", "sisuserid": "sis_id", "sisloginid": "login"}
_COLUMNS |= {"section": "system_section"}
_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\(\d+\)", re.S)
_TOTAL = re.compile(r".*((Current|Final) (Score|Points)| Grade)", re.I | re.S)
_POINTS_POSSIBLE = "points possible"
_NOBODY = {_POINTS_POSSIBLE, "student, test", "test student", "total"}


class Canvas(System):
    name = "Canvas"
    gradebook_file = "canvas.csv"
    id_column = "canvas_id"
    has_a_student_column = True
    imports_by_login = True
    treats_a_group_as_one = True

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
        readings = [found for part in parts if (found := list(self._readings(part)))]
        sure = [found[0].order for found in readings if found[0].late or len(found) == 1]
        usual = statistics.median(filter(None, sure)) if any(sure) else 0

        def oddness(upload: Upload) -> tuple[bool, float]:
            """Rank a reading of a name, the likeliest lowest.

            One assignment's files have numbers near each other, and real ids are long.
            """
            if usual:
                return not upload.late, abs(math.log2((upload.order + 1) / usual)) // 1
            return not upload.late, -min(len(upload.key), len(str(upload.order)))

        uploads = []
        for found in readings:
            best = min(found, key=oddness)
            others = [] if best is found[0] else [found[0].label]
            uploads.append(replace(best, misread_as=(*others, *plain_names(best.part))))
        return uploads if _are_really_from_canvas(uploads) else []

    def _readings(self, part: DownloadPart) -> Iterator[Upload]:
        """Yield each way to read a part's name as Canvas's `NAME_ID_NUMBER_FILE`.

        There may be several, since a group's name may end in digits and a file's may begin with
        them.
        """
        if match := _ANONYMOUS.fullmatch(part.name):
            name, order, late = match["name"], int(match["upload"] or 0), bool(match["late"])
            yield Upload(part, self.name, name, name, name, match["file"], order, late)
            return
        starts = (at for at, letter in enumerate(part.name) if letter == "_")
        for match in filter(None, (_IDS.fullmatch(part.name, at) for at in starts)):
            name, number = part.name[: match.start()], match["id"]
            label = "_".join(filter(None, (name, number)))
            order, late = int(match["upload"] or 0), bool(match["late"])
            yield Upload(part, self.name, number, label, name, match["file"], order, late)

    def student(self, uploads: Sequence[Upload]) -> Student:
        student = super().student(uploads)
        if not uploads[0].key.isdecimal():
            student = replace(student, ids={ANONYMOUS: uploads[0].key})
        files = (upload for upload in uploads if upload.file is not None and upload.order)
        answered = min(files, key=_awkwardness_to_answer, default=None)
        return replace(student, upload=f"{answered.order}_{answered.file}" if answered else "")

    def attempts(self, files: Sequence[Upload]) -> Iterable[Attempt]:
        """Group a student's files into attempts, by their numbers.

        Canvas renames a file that it has seen, so a name that comes again begins an attempt. So
        does the first late file. An attempt keeps the earlier files that it does not replace.
        """
        standing: dict[str, Upload] = {}  # the newest file of each name so far
        fresh: set[str] = set()  # the names that came in the current attempt
        for upload in sorted(files, key=lambda upload: (upload.late, upload.order)):
            name = _COPY_MARK.sub("", upload.file or "").lower()
            if name in fresh or any(standing[other].late != upload.late for other in fresh):
                yield attempt_with_its_names(list(standing.values()))
                fresh.clear()
            standing.pop(name, None)
            standing[name] = upload
            fresh.add(name)
        if standing:
            yield attempt_with_its_names(list(standing.values()))

    def spellings(self, name: str) -> list[str]:
        """Return the name with each likely surname first: `Ana de Example` as `deexampleana`."""
        words = bare_words(name)
        if ", " in name:
            return ["".join(bare_words(name.replace(", ", " ")))]
        return ["".join(words[at:] + words[:at]) for at in range(1, min(len(words), 4))]

    def gives_only_the_latest(self, grade: FinalGrade) -> bool:
        return bool(grade.upload)  # work that came by the API has none, and has every attempt

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        titles = set(map(plain_title, header))
        has_its_ids = "id" in titles and not titles.isdisjoint({"sisuserid", "sisloginid"})
        return has_its_ids or bool(_points_row(below))

    def column(self, title: str) -> str | None:
        if _ASSIGNMENT.fullmatch(title) or _TOTAL.fullmatch(title):
            return ""
        return _COLUMNS.get(plain_title(title))

    def read_id(self, text: str) -> str:
        return numeric_id(text)

    def is_nobody(self, cells: Mapping[str, str]) -> bool:
        """Say whether a row is one that Canvas puts above the students, or is its Test Student."""
        name = ", ".join(filter(None, map(cells.get, ("student", "last_name", "first_name"))))
        return not cells or name.casefold() in _NOBODY

    def grade_columns(
        self, header: Sequence[str], below: Sequence[Sequence[str]]
    ) -> list[GradeColumn]:
        points = dict(zip(header, _points_row(below), strict=False))
        return [
            GradeColumn(heading, match["title"], points_in(points.get(heading, "")), at)
            for at, heading in enumerate(header)
            if (match := _ASSIGNMENT.fullmatch(heading))
        ]

    def gradebook(self, grades: Sequence[FinalGrade], heading: str) -> Table:
        rows: Table = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]]
        for grade in grades:
            ids = [grade.ids.get(kind, "") for kind in (self.name, SIS, LOGIN)]
            rows.append([grade.name, *ids, "", "EX" if grade.score is None else grade.score])
        return rows

    def cautions(self, grades: Sequence[FinalGrade], max_score: float) -> Iterator[str]:
        if any(ANONYMOUS in grade.ids for grade in grades):
            yield "Canvas imports no grade of an anonymous assignment until its grades are posted"

    def can_reach(self, grade: FinalGrade) -> bool:
        return bool(grade.upload)

    def hand_back(self, pages: Sequence[tuple[FinalGrade, bytes]]) -> dict[str, bytes]:
        """Return a file of feedback for each student, named as the answer to one of their uploads.

        Canvas shows it under the name of the student's own file, so it is a zip if that was, and
        otherwise plain text.
        """
        files = {}
        for grade, page in pages:
            number, _, file = grade.upload.partition("_")
            ending = re.sub(r"[^.a-z0-9]", "", posixpath.splitext(file)[1].lower()) or ".txt"
            who = grade.ids.get(ANONYMOUS) or f"feedback_{grade.ids.get(self.name, '')}"
            content = zipped({"feedback.html": page}) if ending == ".zip" else _as_text(page)
            files[f"{who}_{number}_feedback{ending}"] = content
        return files


def _are_really_from_canvas(uploads: Sequence[Upload]) -> bool:
    """Say whether these names really came from Canvas.

    A name such as kim_2025_03_melt.zip only looks so. Canvas's numbers do not repeat. A few may all
    the same, if a student's name has changed or a file has been copied.
    """
    names, files = defaultdict(set), defaultdict(set)
    for upload in uploads:
        names[upload.key].add(upload.name)
        if not upload.part.is_folder:
            files[upload.key, upload.order].add(upload.file)
    shared = {key for key in names if len(names[key]) > 1}
    shared |= {key for key, order in files if len(files[key, order]) > 1}
    if not shared or any(upload.late for upload in uploads):
        return True
    has_a_year = any(re.fullmatch(r"(19|20)\d\d", key) for key in shared)
    orders = [order for _, order in files if order]
    return not has_a_year and len(names) > len(shared) and len(set(orders)) == len(orders)


def _awkwardness_to_answer(upload: Upload) -> tuple[bool, bool, int]:
    """Rank an upload as the one to return feedback by: a zip first, then text, newest first."""
    name = (upload.file or "").lower()
    return not name.endswith(".zip"), not name.endswith((".py", ".md", ".txt")), -upload.order


def attempt_with_its_names(uploads: Sequence[Upload]) -> Attempt:
    """Return these files as an attempt, undoing any renaming of .py files by Canvas."""
    # A student's own helper.py, renamed helper-1.py, could no longer be imported.
    restored, notes = [], []
    for upload in uploads:
        name = _COPY_MARK.sub("", upload.file or "")
        if name.endswith(".py") and name != upload.file:
            notes.append(f"{upload.file} was graded as {name}")
            upload = replace(upload, file=name)
        restored.append(upload)
    return attempt_of(f"the upload ending with {uploads[-1].file}", restored, notes)


def _points_row(below: Sequence[Sequence[str]]) -> Sequence[str]:
    """Return the "Points Possible" row under the header of a Canvas sheet, or else ()."""
    rows = (row for row in below[:3] if _POINTS_POSSIBLE in map(str.casefold, row))
    return next(rows, ())


class _PageText(HTMLParser):
    """Collects the words of a feedback page, with a bar between the cells of a table's row."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._is_in_body = self._is_after_a_cell = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "body":
            self._is_in_body = True
        if tag in ("td", "th") and self._is_after_a_cell:
            self.text = self.text.rstrip("\n") + " | "
        elif tag == "h2":
            self.text += "\n"

    def handle_endtag(self, tag: str) -> None:
        self._is_after_a_cell = tag in ("td", "th")

    def handle_data(self, data: str) -> None:
        if self._is_in_body:
            self.text += data


def _as_text(page: bytes) -> bytes:
    """Return a feedback page as plain text."""
    reader = _PageText()
    reader.feed(page.decode())
    reader.close()
    return (re.sub(r"\n{3,}", "\n\n", reader.text).strip() + "\n").encode()
