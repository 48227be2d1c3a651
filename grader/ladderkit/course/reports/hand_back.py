"""The feedback pages as zips, named so that Canvas and Moodle give each to its student."""

import html
import posixpath
import re
from collections.abc import Iterator, Sequence

from ladderkit.course.intake.students import Student
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.export.zips import write_zip, zipped

PAGE = "feedback.html"


def write_hand_back(students: Sequence[Student], grades: Sequence[Grade], out: OutFolder) -> None:
    """Only final grades, since each upload to Canvas adds another comment."""
    pairs = zip(students, grades, strict=True)
    final = [(s, grade) for s, grade in pairs if grade.status in ("graded", "excused")]
    for name, entries in (("canvas", _for_canvas), ("moodle", _for_moodle)):
        path = out.root / "return" / f"{name}.zip"
        if files := dict(entries(final, out)):
            write_zip(files, path)
        else:
            path.unlink(missing_ok=True)


def _for_canvas(
    final: Sequence[tuple[Student, Grade]], out: OutFolder
) -> Iterator[tuple[str, bytes]]:
    """Canvas shows it under the name of the student's own file, so it must be of that kind."""
    for student in (student for student, _ in final if student.upload):
        number, _, file = student.upload.partition("_")
        ending = re.sub(r"[^.a-z0-9]", "", posixpath.splitext(file)[1].lower()) or ".txt"
        who = f"feedback_{student.number}" if student.number else student.name
        page = out.feedback(student.id).read_bytes()
        content = zipped({PAGE: page}) if ending == ".zip" else _as_text(page.decode()).encode()
        yield f"{who}_{number}_feedback{ending}", content


def _for_moodle(
    final: Sequence[tuple[Student, Grade]], out: OutFolder
) -> Iterator[tuple[str, bytes]]:
    for student, grade in (pair for pair in final if pair[1].moodle_id):
        name = " ".join(re.findall(r"[^\W_]+", grade.name))[:60] or "Participant"
        page = out.feedback(student.id).read_bytes()
        yield f"{name}_{grade.moodle_id}_assignsubmission_file/{PAGE}", page


def _as_text(page: str) -> str:
    """Of our own page, in which any other `<` has been escaped."""
    body = re.sub(r"</t[dh]>\n?(?!</tr>)", " | ", page.partition("<body>")[2])
    text = html.unescape(re.sub(r"<[^>]*>", "", body.replace("<h2", "\n<h2")))
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
