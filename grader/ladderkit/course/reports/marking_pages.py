"""Write marking/MARKER.html: each write-up beside its code, with the rubric but no case."""

import base64
import contextlib
import json
import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.names import folded, student_id
from ladderkit.course.reports.pages import template
from ladderkit.course.roster.marks import rubric_column, sheet_columns
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission
from ladderkit.text import unicode_text

MOST_CODE = 60_000  # characters, of one submission
MOST_ATTACHED = 5 * 2**20


@dataclass(frozen=True)
class Attached:
    """A document that is not plain text."""

    save_as: str
    base64: str


@dataclass(frozen=True)
class ToMark:
    """What a marking page shows of one write-up."""

    grade: Grade
    names: list[str]  # everyone who shares the mark
    writeup: Any
    code: dict[str, list[str]]  # each file's lines
    attached: dict[str, Attached]


def write_marking_pages(
    grades: Sequence[Grade],
    dealt: Mapping[str, str],
    class_name: str,
    version: KitVersion,
    out: OutFolder,
) -> None:
    """Write a page for each marker, and delete the pages of those who now have nothing to mark.

    `dealt` gives the marker of each student's write-up.
    """
    settings, by_marker = version.settings, defaultdict(list)
    names = {grade.student: grade.who.name for grade in grades}
    for grade in grades:
        if grade.student in dealt:
            by_marker[folded(student_id(dealt[grade.student]))].append(grade)
    for old in out.root.glob("marking/*.html"):
        if folded(old.stem) not in by_marker:
            old.unlink()
    for own in by_marker.values():
        assert settings.writeup  # or nothing would have been dealt
        marker = dealt[own[0].student]
        page = template("marking.html", "marking.js").generate(
            settings=settings,
            marker=marker,
            file=student_id(marker),
            class_name=class_name,
            columns=json.dumps(sheet_columns(settings, settings.writeup)),
            rubric_column=rubric_column,
            guidance=version.guidance(),
            work=(
                _to_mark(g, [names[s] for s in g.who.members or [g.student]], settings, out)
                for g in own
            ),
        )
        out.write(out.root / "marking" / f"{student_id(marker)}.html", page)


def _to_mark(grade: Grade, names: list[str], settings: Settings, out: OutFolder) -> ToMark:
    """Gather a student's write-up, code and attached documents, within the limits on size."""
    assert grade.work  # since it has a write-up
    writeup = out.result_table(grade.student)["writeup"]
    submission = Submission({})
    with contextlib.suppress(SubmissionError):
        submission = Attempt("", kept=out.kept / grade.work.kept).read(settings)
    code, room = {}, MOST_CODE
    for name, content in submission.files.items():
        if name.endswith(".py") and room > 0:
            code[name] = unicode_text(content)[:room].splitlines()
            room -= len(content)
    documents = {**submission.files, **submission.documents}
    attached = {
        name: Attached(
            f"{grade.student} - {posixpath.basename(name)}",
            base64.b64encode(documents[name]).decode(),
        )
        for name in writeup.get("unread", ())
        if 0 < len(documents.get(name, b"")) <= MOST_ATTACHED
    }
    return ToMark(grade, names, writeup, code, attached)
