"""Write marking/MARKER.html: each write-up beside its code, with the rubric but no case."""

import base64
import contextlib
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from ladderkit.assignment.kit import read_part
from ladderkit.assignment.settings import Settings
from ladderkit.course.names import folded, student_id
from ladderkit.course.reports.listings import Listing, listings
from ladderkit.course.reports.pages import template
from ladderkit.course.reports.prose import as_prose
from ladderkit.course.roster.marks import NO_MARKER, rubric_column, sheet_columns
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.kept_work import KeptWork
from ladderkit.course.store.keys import KitVersion
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission
from ladderkit.text import unicode_text

MOST_ATTACHED = 5 * 2**20
_EXAMPLE = re.compile(r"^(?=# Example:)", re.MULTILINE)  # begins a marked write-up in RUBRIC.md


@dataclass(frozen=True)
class Attached:
    """A document that is not plain text."""

    save_as: str
    base64: str


@dataclass(frozen=True)
class Starter:
    """What every student was given, which a marker need not read again."""

    files: Mapping[str, bytes]
    form: str  # the blank write-up


@dataclass(frozen=True)
class ToMark:
    """What a marking page shows of one write-up."""

    grade: Grade
    names: list[str]  # everyone who shares the mark
    writeup: Any
    prose: Markup
    groups: Any  # what each group of cases earned
    code: list[Listing] | None  # None if the output folder does not have the files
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
    if not by_marker:
        return
    assert settings.writeup  # or nothing would have been dealt
    form = unicode_text(read_part(version.assignment.starter / settings.writeup.file))
    starter = Starter(version.starter_files(), form)
    guidance, *examples = [as_prose(part, form=part) for part in _EXAMPLE.split(version.guidance())]
    for own in by_marker.values():
        marker = dealt[own[0].student]
        page = template("marking.html", "marking.js").generate(
            settings=settings,
            marker=marker,
            is_shared=folded(marker) == NO_MARKER,
            nobody=NO_MARKER,
            file=student_id(marker),
            class_name=class_name,
            columns=json.dumps(sheet_columns(settings, settings.writeup)),
            rubric_column=rubric_column,
            guidance=guidance,
            examples=examples,
            work=(
                _to_mark(
                    g, [names[s] for s in g.who.members or [g.student]], starter, settings, out
                )
                for g in own
            ),
        )
        out.write(out.root / "marking" / f"{student_id(marker)}.html", page)


def _to_mark(
    grade: Grade, names: list[str], starter: Starter, settings: Settings, out: OutFolder
) -> ToMark:
    """Gather a student's write-up, code and attached documents, within the limits on size."""
    assert grade.work  # since it has a write-up
    result = out.result_table(grade.student)
    writeup = result["writeup"]
    submission, code = Submission({}), None
    with contextlib.suppress(SubmissionError):
        submission = KeptWork(out, grade.work.kept).read(settings)
        if grade.work.handed_in or grade.work.fixed:  # otherwise only a result was kept
            code = listings(submission.files, starter.files)
    documents = {**submission.files, **submission.documents}
    attached = {
        name: Attached(
            f"{grade.student} - {posixpath.basename(name)}",
            base64.b64encode(documents[name]).decode(),
        )
        for name in writeup.get("unread", ())
        if 0 < len(documents.get(name, b"")) <= MOST_ATTACHED
    }
    prose = as_prose(writeup["text"], starter.form)
    return ToMark(grade, names, writeup, prose, result["groups"], code, attached)
