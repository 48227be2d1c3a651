"""marking/MARKER.html: each write-up beside its code, with the rubric. It holds no case."""

import base64
import contextlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.assignment.settings import Settings
from ladderkit.course.intake.attempts import Attempt
from ladderkit.course.intake.students import folded, student_id
from ladderkit.course.reports.pages import template
from ladderkit.course.roster.marks import sheet_columns
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.digests import digest
from ladderkit.errors import SubmissionError
from ladderkit.submission.select import Submission
from ladderkit.text import unicode_text

MOST_CODE = 60_000  # characters, of one submission
MOST_ATTACHED = 5 * 2**20


@dataclass(frozen=True)
class ToMark:
    grade: Grade
    names: list[str]  # everyone who shares the mark
    writeup: Any
    code: dict[str, list[str]]
    attached: dict[str, str]  # documents that are not plain text, in Base64


def write_marking_pages(
    grades: Sequence[Grade], dealt: Mapping[str, str], settings: Settings, out: OutFolder
) -> None:
    teams, by_marker = defaultdict(list), defaultdict(list)
    for grade in grades:
        teams[folded(grade.team)].append(grade.name)
        if grade.student in dealt:
            by_marker[folded(student_id(dealt[grade.student]))].append(grade)
    for old in out.root.glob("marking/*.html"):
        if folded(old.stem) not in by_marker:
            old.unlink()
    for own in by_marker.values():
        assert settings.writeup  # or nothing would have been dealt
        marker, columns = dealt[own[0].student], sheet_columns(settings, settings.writeup)
        page = template("marking.html", "marking.js").generate(
            settings=settings,
            marker=marker,
            file=student_id(marker),
            columns=json.dumps(columns),
            rubric=digest(settings.title, settings.writeup.rows),
            work=(
                _to_mark(g, teams[folded(g.team)] if g.team else [g.name], settings, out)
                for g in own
            ),
        )
        out.write(out.root / "marking" / f"{student_id(marker)}.html", page)


def _to_mark(grade: Grade, names: list[str], settings: Settings, out: OutFolder) -> ToMark:
    writeup = json.loads(out.result(grade.student).read_bytes())["writeup"]
    submission = Submission({})
    with contextlib.suppress(SubmissionError):
        submission = Attempt("", kept=out.kept / grade.kept).read(settings)
    code, room = {}, MOST_CODE
    for name, content in submission.files.items():
        if name.endswith(".py") and room > 0:
            code[name] = unicode_text(content)[:room].splitlines()
            room -= len(content)
    documents = {**submission.files, **submission.documents}
    attached = {
        name: base64.b64encode(documents[name]).decode()
        for name in writeup.get("unread", ())
        if 0 < len(documents.get(name, b"")) <= MOST_ATTACHED
    }
    return ToMark(grade, names, writeup, code, attached)
